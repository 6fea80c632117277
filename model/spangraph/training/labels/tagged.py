"""Labels from filings whose figures the filer tagged in XBRL.

Beside `NAME.pdf` lies `NAME.jsonl.gz` or `NAME.jsonl`, with a line for each figure: `page`, `bbox`, `text`, `concept`,
`dimensions` (an object), `start` (null for a balance) and `end`. Two figures are the same data point when they have the
same concept and dimensions, and their periods play the same role in their own filings.
"""

import gzip
import json
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np

from spangraph.columns import Bools, Ints
from spangraph.errors import InputError
from spangraph.layout.document import NONE, Document, Kind
from spangraph.matching.arithmetic import amounts, significant_digits
from spangraph.matching.arrays import join
from spangraph.matching.periods import DAYS_IN_MONTH, Extent, Periods
from spangraph.matching.wording import timeless_words
from spangraph.training.labels.corpus import FURTHEST, Links, Source

# An item is (fact * _EXTENTS + extent) * _AGES + age in quarters, where a fact is a concept with its dimensions.
_EXTENTS, _AGES = 8, 16
_DRIFT = 10  # days by which a year of 52 or 53 weeks strays from the calendar


@dataclass(frozen=True, slots=True)
class Tag:
    page: int
    x: float
    y: float
    digits: str
    concept: str
    dimensions: tuple[tuple[str, str], ...]
    end: int
    days: int  # 0 for a balance


def tag_file(pdf: Path) -> Path | None:
    return next((path for path in (pdf.with_suffix(".jsonl.gz"), pdf.with_suffix(".jsonl")) if path.is_file()), None)


def read_tags(path: Path) -> list[Tag]:
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    except (OSError, EOFError) as error:
        raise InputError(f"{path} cannot be read: {error}. Save the tags again.") from error
    tags = []
    for number, line in enumerate(data.splitlines(), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            x0, top, x1, bottom = map(float, row["bbox"])
            end = date.fromisoformat(row["end"]).toordinal()
            days = end - date.fromisoformat(row["start"]).toordinal() + 1 if row.get("start") else 0
            dimensions = tuple(sorted((axis, str(member)) for axis, member in (row.get("dimensions") or {}).items()))
            place = int(row["page"]), (x0 + x1) / 2, (top + bottom) / 2
            tags.append(Tag(*place, _digits(row["text"]), str(row["concept"]), dimensions, end, days))
        except (KeyError, ValueError, TypeError, AttributeError) as error:
            fault = f"it has no {error}" if isinstance(error, KeyError) else error
            needs = "Each line is a JSON object with page, bbox, text, concept, dimensions, start and end."
            raise InputError(f"{path}, line {number}: {fault}. {needs}") from error
    return tags


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def own_period(tags: Sequence[Tag]) -> tuple[int, int]:
    """The filing's last day, and the months since its fiscal year began: the latest and longest that many tags use."""
    ends = Counter(tag.end for tag in tags)
    end = max(day for day, count in ends.items() if count >= 0.3 * max(ends.values()))
    lengths = Counter(3 * round(tag.days / DAYS_IN_MONTH / 3) for tag in tags if tag.end == end and tag.days)
    if not lengths or lengths.most_common(1)[0][0] >= 12:
        return end, 12
    return end, max(months for months, count in lengths.items() if months < 12 and count >= 0.2 * max(lengths.values()))


class Catalogue:
    """Numbers the concepts and facts that tags name, alike for every filing."""

    def __init__(self) -> None:
        self.concepts: dict[str, int] = {}
        self._facts: dict[Hashable, int] = {}

    def label(self, name: str, company: str, document: Document, tags: Sequence[Tag]) -> Source:
        item, concept = np.full((2, len(document)), NONE, np.int32)
        plain = np.zeros(len(document), bool)
        own_end, own_months = own_period(tags)
        days = np.array([(own_end - tag.end, tag.days) for tag in tags])
        months = 3 * np.rint(days / DAYS_IN_MONTH / 3).astype(int)
        periods = Periods.relative(months[:, 0], months[:, 1], own_months)
        regular = (np.abs(days - months * DAYS_IN_MONTH) <= [_DRIFT, 2.5 * _DRIFT]).all(axis=1)
        regular &= (months[:, 1] > 0) == (days[:, 1] > 0)
        regular &= (periods.extent != Extent.OTHER) & (periods.age >= 0) & (periods.age < 3 * _AGES)
        is_number = document.is_number
        for i, tag in enumerate(tags):
            span = document.span_at(tag.page, tag.x, tag.y)
            if span is None or not is_number[span] or _digits(document.text[span]) != tag.digits:
                continue
            # A period with no role, such as the day of an acquisition, is the same only on the same dates.
            key = (tag.concept, tag.dimensions, None if regular[i] else (tag.end, tag.days))
            extent, age = (periods.extent[i], periods.age[i] // 3) if regular[i] else (Extent.OTHER, 0)
            item[span] = (self._facts.setdefault(key, len(self._facts)) * _EXTENTS + extent) * _AGES + age
            concept[span] = self.concepts.setdefault(tag.concept, len(self.concepts))
            plain[span] = not tag.dimensions
        return Source(name, company, document, item, concept, plain)


def _extent(item: Ints) -> Ints:
    return np.where(item == NONE, NONE, item // _AGES % _EXTENTS)


def _has_one_length(source: Source) -> bool:
    """An annual report or a first quarter's, whose one length of period counts as quarter and as year to date."""
    extent = _extent(source.item)
    fewer, more = sorted(np.count_nonzero(extent == kind) for kind in (Extent.QUARTER, Extent.YEAR_TO_DATE))
    return bool(fewer < 0.15 * more)


def counterparts(a: Source, b: Source, lenient: bool = False) -> tuple[Ints, Ints]:
    """Spans of `a` and of `b` that show the same data point.

    A year or a first quarter goes with the other length of period only where neither span has a closer counterpart or,
    if `lenient`, where that of `a` has none.
    """
    own, theirs = np.flatnonzero(a.item != NONE), np.flatnonzero(b.item != NONE)
    i, j = join(a.item[own], b.item[theirs])
    if _has_one_length(a) or _has_one_length(b):
        extent = _extent(a.item[own])
        step = np.select([extent == Extent.QUARTER, extent == Extent.YEAR_TO_DATE], [_AGES, -_AGES], 0)
        k, m = join(np.where(step == 0, NONE, a.item[own] + step), b.item[theirs])
        kept = ~np.isin(k, i) & (lenient | ~np.isin(m, j))
        i, j = np.r_[i, k[kept]], np.r_[j, m[kept]]
    return own[i].astype(np.int32), theirs[j].astype(np.int32)


def _printed(a: Source, b: Source) -> Bools:
    figure = np.abs(amounts(a.document.value))
    return np.isin(figure, np.abs(amounts(b.document.value))) & (significant_digits(figure) >= 3)


def untagged_in(a: Source, b: Source) -> Ints:
    """Tagged spans of `a` that are probably absent from `b`, which has neither their concept nor their figure."""
    return np.flatnonzero((a.concept != NONE) & ~np.isin(a.concept, b.concept) & ~_printed(a, b))


def absences(a: Source, b: Source) -> Ints:
    """Tagged spans of `a` that surely have no counterpart in `b`.

    Filers change their tags, so a missing tag is not enough: the label and the figure must be missing too. A fact that
    `b` gives only for later periods is absent as well, as the third column of an annual report is from a quarter's.
    """
    labels = {timeless_words(b.document.phrases[i]) for i in set(b.document.context[:, 0].tolist()) if i != NONE}
    known = np.array([timeless_words(phrase) in labels for phrase in a.document.phrases] + [False])
    gone: Bools = ~np.isin(a.concept, b.concept) & ~known[a.document.context[:, 0]] & ~_printed(a, b)

    fact, flows = a.item // (_EXTENTS * _AGES), (Extent.QUARTER, Extent.YEAR_TO_DATE)
    too_old = np.isin(_extent(a.item), flows) & (a.item % _AGES == 8) & np.isin(fact, b.item // (_EXTENTS * _AGES))
    absent = np.flatnonzero((a.item != NONE) & (gone | too_old))
    return np.setdiff1d(absent, counterparts(a, b, lenient=True)[0]).astype(np.int32)


def link_filings(sources: Sequence[Source], first: int = 0) -> list[Links]:
    """Links among one company's filings in time order, which are the corpus's sources from number `first` on."""
    links = []
    for i, a in enumerate(sources):
        left, right = counterparts(a, a)
        within = (a.document.kind[left] == Kind.FIGURE) & (a.document.kind[right] == Kind.CELL)
        links.append(Links(first + i, first + i, "within", left[within], right[within]))
        for j, b in enumerate(sources[i + 1 : i + 1 + FURTHEST], i + 1):
            links.append(Links(first + i, first + j, "tagged", *counterparts(a, b), absences(a, b)))
    return [found for found in links if len(found.left)]
