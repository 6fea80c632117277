"""The words around each figure in a table, gathered once for a column and once for a row."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spangraph.columns import Ints
from spangraph.layout.document import NONE, Document, Edge
from spangraph.layout.figures.texts import Texts

_COLUMN_EDGES = [
    *(Edge.HEADING, Edge.HEADING_2, Edge.HEADING_3, Edge.HEADING_4),
    *(Edge.CORNER, Edge.SUBTITLE, Edge.CAPTION, Edge.TITLE, Edge.PARENT_TITLE),
]
_ROW_EDGES = [Edge.ROW, Edge.SECTION, Edge.PARENT_SECTION]


@dataclass(slots=True, eq=False)  # cells share one object, so identity is a cheap key
class Column:
    """All text here and in `Row` is `folded`, and empty where there is none."""

    headings: tuple[str, ...]  # from the top down
    heading: str  # those, joined
    corner: str
    subtitle: str
    caption: str  # the paragraph before the table
    lead: str  # its last sentence
    title: str
    parent_title: str


class Row(NamedTuple):
    label: str
    section: str
    parent_section: str


class Cell(NamedTuple):
    span: int
    row_number: int
    column_number: int
    row: Row
    column: Column


def gather_tables(document: Document, texts: Texts, spans: Ints) -> list[list[Cell]]:
    """The given spans as cells, table by table and row by row."""
    spans = spans[np.lexsort((document.column[spans], document.row[spans], document.table[spans]))]
    edges = document.edges[spans]
    last_sentence = cache(texts.last_sentence)

    @cache
    def row(*edges: int) -> Row:
        return Row(*map(texts.whole, edges))

    @cache
    def column(*edges: int) -> Column:
        headings = tuple(texts.whole(span) for span in reversed(edges[:4]) if span != NONE)
        corner, subtitle, caption, title, parent_title = map(texts.whole, edges[4:])
        return Column(
            headings, " ".join(headings), corner, subtitle, caption, last_sentence(edges[6]), title, parent_title
        )

    rows = map(row, *edges[:, _ROW_EDGES].T.tolist(), strict=True)
    columns = map(column, *edges[:, _COLUMN_EDGES].T.tolist(), strict=True)
    places = spans.tolist(), document.row[spans].tolist(), document.column[spans].tolist()
    cells = list(map(Cell, *places, rows, columns, strict=True))
    starts = np.flatnonzero(np.diff(document.table[spans], prepend=NONE)).tolist()
    return [cells[start:stop] for start, stop in pairwise([*starts, len(cells)])]
