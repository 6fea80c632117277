"""A document together with its vectors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spangraph.columns import Floats, Ints
from spangraph.layout.document import Document, Span


@dataclass(frozen=True, eq=False)
class Report:
    id: str  # two reports are the same one when their ids are equal
    document: Document
    vectors: Floats  # [spans, dimensions] float16, of unit length

    def __len__(self) -> int:
        return len(self.document)

    def __repr__(self) -> str:
        return f"Report({self.id!r}, {self.document.page_count} pages, {len(self)} spans)"

    def __getitem__(self, index: int) -> Place:
        return Place(self, range(len(self))[index])

    @cached_property
    def matrix(self) -> Floats:
        """The vectors in float32, which BLAS can multiply. Made on first use and kept: 4 bytes a number."""
        return self.vectors.astype(np.float32)

    def similarity(self, vector: Floats, spans: Ints) -> Floats:
        """The cosine of a unit vector with some spans. A few are read where they lie, without making `matrix`."""
        few = 8 * len(spans) < len(self)
        cosines: Floats = self.vectors[spans].astype(np.float32) @ vector if few else (self.matrix @ vector)[spans]
        return cosines

    def at(self, page: int, x: float, y: float) -> Place | None:
        """The smallest span that holds a point."""
        index = self.document.span_at(page, x, y)
        return None if index is None else Place(self, index)


@dataclass(frozen=True, slots=True)
class Place:
    """One span of one report."""

    report: Report
    index: int

    @property
    def span(self) -> Span:
        return self.report.document.span(self.index)

    @property
    def vector(self) -> Floats:
        vector: Floats = self.report.vectors[self.index].astype("float32")
        return vector
