"""The words around each figure in a table, gathered once for a column and once for a row."""

from typing import NamedTuple

import numpy as np

from spangraph.layout.document import NONE, Document, Edge
from spangraph.layout.figures.texts import Texts

_COLUMN_EDGES = [
    *(Edge.HEADING, Edge.HEADING_2, Edge.HEADING_3, Edge.HEADING_4),
    *(Edge.CORNER, Edge.SUBTITLE, Edge.CAPTION, Edge.TITLE, Edge.PARENT_TITLE),
]
_ROW_EDGES = [Edge.ROW, Edge.SECTION, Edge.PARENT_SECTION]


class Column(NamedTuple):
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


def gather_tables(document: Document, texts: Texts, spans: list[int]) -> list[list[Cell]]:
    """The given spans as cells, table by table and row by row."""
    order = np.array(spans, np.intp)
    order = order[np.lexsort((document.column[order], document.row[order], document.table[order]))]
    edges = document.edges[order]
    columns: dict[tuple[int, ...], Column] = {}
    rows: dict[tuple[int, ...], Row] = {}
    tables: dict[int, list[Cell]] = {}
    for span, table, row_number, column_number, row_edges, column_edges in zip(
        order.tolist(),
        document.table[order].tolist(),
        document.row[order].tolist(),
        document.column[order].tolist(),
        map(tuple, edges[:, _ROW_EDGES].tolist()),
        map(tuple, edges[:, _COLUMN_EDGES].tolist()),
        strict=True,
    ):
        row = rows.get(row_edges) or rows.setdefault(row_edges, Row(*map(texts.whole, row_edges)))
        column = columns.get(column_edges) or columns.setdefault(column_edges, _column(texts, column_edges))
        tables.setdefault(table, []).append(Cell(span, row_number, column_number, row, column))
    return list(tables.values())


def _column(texts: Texts, edges: tuple[int, ...]) -> Column:
    headings = tuple(texts.whole(span) for span in reversed(edges[:4]) if span != NONE)
    corner, subtitle, caption, title, parent_title = map(texts.whole, edges[4:])
    lead = texts.last_sentence(edges[6])
    return Column(headings, " ".join(headings), corner, subtitle, caption, lead, title, parent_title)
