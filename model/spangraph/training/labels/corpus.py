"""A training set: read documents, and the pairs of their spans that show the same data point."""

import lzma
import random
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from spangraph.columns import Array, Bools, Ints, pack, unpack
from spangraph.layout.document import NONE, Document, Edge

Origin = Literal["series", "tagged", "within", "pairs"]

FURTHEST = 4  # reports are linked up to this many issues apart

_BOX_STEPS = 8  # a saved box is rounded to an eighth of a point, which makes it four times smaller
_LABELS = ("item", "concept", "plain")
_SPANS = ("left", "right", "absent")


@dataclass(frozen=True, eq=False)
class Source:
    """One document, with what its filer's tags say about each span."""

    name: str
    company: str
    document: Document
    item: Ints  # [spans] concept, dimensions and period role as one id that holds across companies, or NONE
    concept: Ints  # [spans] an index into `Corpus.concepts`, or NONE
    plain: Bools  # [spans] tagged with no dimensions

    @classmethod
    def untagged(cls, name: str, company: str, document: Document) -> Source:
        none = np.full(len(document), NONE, np.int32)
        return cls(name, company, document, none, none, np.zeros(len(document), bool))


@dataclass(frozen=True, eq=False)
class Links:
    """Span `left[i]` of source `a` shows the same data point as span `right[i]` of source `b`.

    A span may have several counterparts, since a report repeats its facts.
    """

    a: int
    b: int  # may equal `a`
    origin: Origin
    left: Ints
    right: Ints
    absent: Ints = field(default_factory=lambda: np.empty(0, np.int32))  # spans of `a` with no counterpart in `b`


@dataclass(frozen=True, eq=False)
class Corpus:
    sources: list[Source]
    links: list[Links]
    concepts: list[str]

    @property
    def companies(self) -> list[str]:
        return sorted({source.company for source in self.sources})

    def of_companies(self, companies: Collection[str]) -> Corpus:
        kept = [i for i, source in enumerate(self.sources) if source.company in companies]
        number = {old: new for new, old in enumerate(kept)}
        links = [replace(x, a=number[x.a], b=number[x.b]) for x in self.links if x.a in number and x.b in number]
        return Corpus([self.sources[i] for i in kept], links, self.concepts)

    def split(self, fraction: float, seed: int) -> tuple[Corpus, Corpus]:
        """The part to train on, which is never empty, and about `fraction` of the companies held out."""
        companies = self.companies
        random.Random(seed).shuffle(companies)
        held = min(max(round(fraction * len(companies)), fraction > 0), len(companies) - 1)
        return self.of_companies(companies[held:]), self.of_companies(companies[:held])

    def save(self, path: Path | str) -> None:
        columns: dict[str, Array] = {}
        sources = []
        for i, source in enumerate(self.sources):
            own, facts = unpack(source.document.to_bytes())
            own |= {name: getattr(source, name) for name in _LABELS}
            # The column's name comes first, so that like data lie together for the compressor.
            columns |= {f"{name}/{i}": _squeeze(name, column) for name, column in own.items()}
            dtypes = {name: column.dtype.str for name, column in own.items()}
            sources.append({"name": source.name, "company": source.company, "facts": facts, "dtypes": dtypes})
        for i, links in enumerate(self.links):
            columns |= {f"links.{name}/{i}": _squeeze(name, getattr(links, name)) for name in _SPANS}
        listed = [(links.a, links.b, links.origin) for links in self.links]
        data = pack(columns, {"sources": sources, "links": listed, "concepts": self.concepts})
        Path(path).write_bytes(lzma.compress(data, preset=3))

    @classmethod
    def load(cls, path: Path | str) -> Corpus:
        columns, saved = unpack(lzma.decompress(Path(path).read_bytes()))
        sources = []
        for i, entry in enumerate(saved["sources"]):
            own = {name: _restore(name, columns[f"{name}/{i}"], dtype) for name, dtype in entry["dtypes"].items()}
            labels = [own.pop(name) for name in _LABELS]
            sources.append(
                Source(entry["name"], entry["company"], Document.from_bytes(pack(own, entry["facts"])), *labels)
            )
        links = [
            Links(a, b, origin, *(_restore(name, columns[f"links.{name}/{i}"], "<i4") for name in _SPANS))
            for i, (a, b, origin) in enumerate(saved["links"])
        ]
        return cls(sources, links, saved["concepts"])


def _squeeze(name: str, column: Array) -> Array:
    """The column as steps from one span to the next, which are mostly small and repetitive."""
    if name == "box":
        column = np.rint(column * _BOX_STEPS).astype(np.int32)
    if column.dtype.kind != "i":
        return column
    if name == "edges":  # a neighbour lies at a steady distance, and a reading edge at a steady place
        column = column.astype(np.int32)
        column[:, : Edge.ROW] -= np.arange(len(column), dtype=np.int32)[:, None]
    steps = np.diff(column.astype(np.int64).T, prepend=0)
    return steps.astype(np.int16 if np.abs(steps).max(initial=0) < 2**15 else np.int32)


def _restore(name: str, saved: Array, dtype: Any) -> Array:
    if saved.dtype.kind != "i":
        return saved.copy()
    column = np.cumsum(saved, axis=-1, dtype=np.int64).T
    if name == "edges":
        column[:, : Edge.ROW] += np.arange(len(column))[:, None]
    return np.ascontiguousarray(column / _BOX_STEPS if name == "box" else column, dtype)
