"""Gather a training set from folders of reports, tagged filings and labelled pairs."""

import hashlib
import logging
import multiprocessing
import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

import numpy as np

from spangraph.errors import InputError, UnusablePdf
from spangraph.files import replacing
from spangraph.layout.document import NONE, Document, Role
from spangraph.training.labels.companies import company_name, merge_companies
from spangraph.training.labels.corpus import Corpus, Links, Source
from spangraph.training.labels.pairs import Pair, read_pairs
from spangraph.training.labels.series import in_time_order, mine_series
from spangraph.training.labels.tagged import Catalogue, link_filings, own_period, read_tags, tag_file

log = logging.getLogger(__name__)

Progress = Callable[[int, int], object]  # PDFs read, and how many there are


def build_corpus(
    series: Iterable[Path | str] = (),
    tagged: Iterable[Path | str] = (),
    pairs: Iterable[Path | str] = (),
    cache: Path | str | None = None,
    progress: Progress | None = None,
    workers: int | None = None,
) -> Corpus:
    """Read every PDF and label it.

    A source that yields no labels raises `InputError` with the reason. A file or subfolder that is of no use, within a
    source that is, is logged as a warning.
    """
    folders = {Path(root): _series_folders(Path(root)) for root in series}
    filings = {Path(root): _filings(Path(root)) for root in tagged}
    labelled = [pair for path in pairs for pair in read_pairs(Path(path))]
    if not (folders or filings or labelled):
        raise InputError("There is nothing to train on. Give a folder of reports, tagged filings or labelled pairs.")
    files = [pdf for found in folders.values() for pdfs in found.values() for pdf in pdfs]
    files += [pdf for pdfs in filings.values() for pdf in pdfs]
    files += [side.file for pair in labelled for side in (pair.left, pair.right)]

    builder = _Builder(read_documents(files, None if cache is None else Path(cache), progress, workers))
    for root, found in folders.items():
        _require_labels(root, [builder.add_series(folder, pdfs) for folder, pdfs in found.items()])
    for root, pdfs in filings.items():
        companies = defaultdict(list)
        for pdf in pdfs:
            companies[re.split(r"[_ ]", pdf.stem.casefold())[0]].append(pdf)
        _require_labels(root, [builder.add_filings(company, own) for company, own in companies.items()])
    builder.add_pairs(labelled)
    return Corpus(merge_companies(builder.sources, builder.links), builder.links, list(builder.catalogue.concepts))


def _require_labels(root: Path, faults: Sequence[str | None]) -> None:
    if all(faults):
        raise InputError(f"{root} yields no labels. {' '.join(filter(None, faults[:5]))}")
    for fault in filter(None, faults):
        log.warning("No labels: %s", fault)


def _pdfs(root: Path) -> list[Path]:
    if not root.is_dir():
        raise InputError(f"{root} is not a folder. Give a folder of PDFs.")
    found = sorted(p for p in root.rglob("*") if p.suffix.casefold() == ".pdf" and p.is_file() and p.name[0] != ".")
    if not found:
        raise InputError(f"{root} holds no PDFs.")
    return found


def _series_folders(root: Path) -> dict[Path, list[Path]]:
    folders = defaultdict(list)
    for pdf in _pdfs(root):
        folders[pdf.parent].append(pdf)
    if all(len(pdfs) == 1 for pdfs in folders.values()):  # a folder for each year
        return {root: [pdfs[0] for pdfs in folders.values()]}
    return folders


def _filings(root: Path) -> list[Path]:
    pdfs = _pdfs(root)
    if not any(map(tag_file, pdfs)):
        raise InputError(f"{root} holds no tags. Beside each NAME.pdf put its tags as NAME.jsonl.gz or NAME.jsonl.")
    for pdf in pdfs:
        if not tag_file(pdf):
            log.warning("Skipped %s: there is no %s.jsonl.gz beside it.", pdf, pdf.stem)
    return list(filter(tag_file, pdfs))


def read_documents(
    files: Iterable[Path], cache: Path | None, progress: Progress | None = None, workers: int | None = None
) -> dict[Path, Document | UnusablePdf]:
    """Each file's document, or why it has none. Files with the same bytes share one document."""
    from spangraph.fingerprint import reader_fingerprint

    with tempfile.TemporaryDirectory() as scratch:
        folder = (cache or Path(scratch)) / reader_fingerprint()
        folder.mkdir(parents=True, exist_ok=True)
        entries = {
            file: folder / f"{hashlib.sha256(file.read_bytes()).hexdigest()}.spans" for file in dict.fromkeys(files)
        }
        unread = {entry: file for file, entry in entries.items() if not entry.exists()}
        faults, total = {}, len(set(entries.values()))
        if progress:
            progress(total - len(unread), total)
        if unread:
            count = min(workers or os.cpu_count() or 1, len(unread))
            pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"))
            try:
                results = zip(unread, pool.map(_read_into, unread.values(), unread), strict=True)
                for done, (entry, fault) in enumerate(results, total - len(unread) + 1):
                    faults[entry] = fault
                    if progress:
                        progress(done, total)
            except BrokenProcessPool as error:
                suspects = [file.name for entry, file in unread.items() if entry not in faults and not entry.exists()]
                raise InputError(f"The PDF reader crashed on {' or '.join(suspects[:count])}. Leave it out.") from error
            finally:
                pool.shutdown(cancel_futures=True)
        read = {entry: faults.get(entry) or Document.from_bytes(entry.read_bytes()) for entry in set(entries.values())}
    return {file: read[entry] for file, entry in entries.items()}


def _read_into(file: Path, entry: Path) -> UnusablePdf | None:
    from spangraph.layout import read_document

    try:
        document = read_document(file.read_bytes())
    except UnusablePdf as fault:
        return fault
    with replacing(entry) as draft:
        draft.write_bytes(document.to_bytes())
    return None


class _Builder:
    """Collects sources and links. Each `add_` method that returns text is saying why it found no labels."""

    def __init__(self, read: Mapping[Path, Document | UnusablePdf]) -> None:
        self._read = read
        self.sources: list[Source] = []
        self.links: list[Links] = []
        self.catalogue = Catalogue()

    def _usable(self, files: Sequence[Path]) -> dict[Document, Path]:
        usable: dict[Document, Path] = {}
        for file in files:
            document = self._read[file]
            if isinstance(document, UnusablePdf):
                log.warning("Skipped %s: %s", file, document)
            else:
                usable.setdefault(document, file)
        return usable

    def add_series(self, folder: Path, files: Sequence[Path]) -> str | None:
        name = folder.resolve().name
        sources = in_time_order(
            [
                Source.untagged(f"{name}/{file.relative_to(folder).as_posix()}", company_name(name), document)
                for document, file in self._usable(files).items()
            ]
        )
        if len(sources) < 2:
            return f"{folder} needs two or more different, readable reports, and has {len(sources)}."
        links = mine_series([source.document for source in sources], len(self.sources))
        if not links:
            if not any((source.document.role == Role.BODY).any() for source in sources):
                return f"The reports in {folder} have no tables, and no sentences in common."
            return (
                f"No report in {folder} repeats a column of another's figures. Give consecutive issues of one report."
            )
        self.sources += sources
        self.links += links
        return None

    def add_filings(self, company: str, files: Sequence[Path]) -> str | None:
        filings = []
        for document, file in self._usable(files).items():
            path = tag_file(file)
            tags = read_tags(path) if path else []
            source = self.catalogue.label(file.name, company, document, tags) if tags else None
            if source and (source.item != NONE).any():
                filings.append((own_period(tags), source))
            else:
                log.warning("Skipped %s: none of its %d tags lies on a figure with the same digits.", file, len(tags))
        if not filings:
            return f"No tag of {company} lies on a figure. A bbox is x0, top, x1, bottom in points from the top left."
        sources = [source for _, source in sorted(filings, key=lambda filing: filing[0])]
        self.links += link_filings(sources, len(self.sources))
        self.sources += sources
        return None

    def add_pairs(self, pairs: Sequence[Pair]) -> None:
        numbers = {source.document: number for number, source in enumerate(self.sources)}
        found = defaultdict(list)
        for pair in pairs:
            ends, spans = [], []
            for side in (pair.left, pair.right):
                document = self._read[side.file]
                if isinstance(document, UnusablePdf):
                    raise InputError(f"{side.where}: {side.file.name} cannot be read. {document}")
                if document not in numbers:
                    numbers[document] = len(self.sources)
                    company = company_name(pair.company or side.file.stem)
                    self.sources.append(Source.untagged(side.file.name, company, document))
                ends.append(numbers[document])
                spans.append(NONE if (span := side.span_in(document)) is None else span)
            found[ends[0], ends[1]].append(spans)
        for (a, b), rows in found.items():
            left, right = np.unique(np.array(rows, np.int32), axis=0).T
            absent = np.setdiff1d(left, left[right != NONE])
            self.links.append(Links(a, b, "pairs", left[right != NONE], right[right != NONE], absent))
