"""Altered reports, for the cases that labels hardly hold: a part that is gone, no periods, no figures in common."""

from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np

from spangraph.columns import Bools, Floats, Ints
from spangraph.layout.document import NONE, Document, Edge
from spangraph.matching.arrays import groups, paired
from spangraph.matching.profile import HEADING, SECTION, Profile
from spangraph.report import Report

Embed = Callable[[Sequence[Document]], Sequence[Floats]]

# Edges that go on past an erased span.
_PASSING = (Edge.UP, Edge.DOWN, Edge.LEFT, Edge.RIGHT, Edge.ROW_ABOVE, Edge.ROW_BELOW)
_NOT_BY_SPAN = ("page_size", "unread", "phrases", "units")


def undated(report: Report, embed: Embed | None) -> Report:
    unknown = np.full_like(report.document.end, NONE)
    document = replace(report.document, end=unknown, months=unknown, period_end=NONE, period_months=NONE)
    return Report(report.id, document, embed([document])[0] if embed else report.vectors)


def with_other_figures(report: Report) -> Report:
    """Every value a little larger, so that none is an echo. Vectors do not carry exact figures, so they stay."""
    value = report.document.value
    grown = np.where(value % 1 == 0, np.rint(1.137 * value), np.round(1.137 * value, 2))
    return replace(report, document=replace(report.document, value=grown))


def without(report: Report, erased: Bools, embed: Embed | None) -> Report:
    document = erase(report.document, erased)
    return Report(report.id, document, embed([document])[0] if embed else report.vectors[~erased])


def rows_of(document: Document, spans: Ints) -> Bools:
    """Every span in the table rows of some spans, or in their lines if they are outside tables."""
    line = np.where(document.edges[:, Edge.HOST] == NONE, np.arange(len(document)), document.edges[:, Edge.HOST])
    in_row = (document.table[line] != NONE) & (document.row[line] != NONE)
    key = np.where(in_row, paired(document.table[line] + 1, document.row[line]), line)
    return np.isin(key, key[spans])


def columns_of(report: Profile, cells: Ints) -> Bools:
    """Every span in the columns that share a table and a heading with some cells, whatever their periods."""
    document = report.document
    column = paired(document.table, document.column)
    return np.isin(column, column[_alike(report, cells, HEADING)])


def sections_of(report: Profile, cells: Ints) -> Bools:
    """Every span in the sections of some cells, with the lines that head them."""
    heads = report.document.edges[cells, Edge.SECTION]
    return rows_of(report.document, np.r_[_alike(report, cells, SECTION), heads[heads != NONE]])


def tables_of(report: Profile, cells: Ints) -> Bools:
    return np.isin(report.document.table, report.document.table[cells])


def _alike(report: Profile, cells: Ints, part: int) -> Ints:
    """The cells with the table and the heading or section of one of these, where it has a name and the table others."""
    document, every = report.document, report.ledger.cells
    name = report.names[document.context[every, part]]
    key = paired(document.table[every], groups(name))
    mixed = np.bincount(np.unique(key) >> 32)[document.table[every]] > 1
    alike: Ints = every[np.isin(key, key[np.isin(every, cells)]) & (name != 0) & mixed]
    return alike


def _closed_up(table: Ints, line: Ints, lost: Ints) -> Ints:
    """Row or column numbers, less the number of lost ones before each in its table."""
    own = paired(table, line)
    lost = np.setdiff1d(lost, own)
    before = lost.searchsorted(own) - lost.searchsorted(paired(table, np.zeros_like(line)))
    return np.where(line == NONE, NONE, line - before).astype(line.dtype)


def erase(document: Document, erased: Bools) -> Document:
    """The document as it would have been read without those spans."""
    kept = np.flatnonzero(~erased)
    gone = np.r_[erased, False]  # an index of NONE reads the last entry
    edges = document.edges.copy()
    for edge in _PASSING:
        for _ in range(8):
            passing = gone[edges[:, edge]]
            edges[passing, edge] = document.edges[edges[passing, edge], edge]
    number = np.where(gone, NONE, np.r_[np.cumsum(~erased) - 1, NONE])

    columns: dict[str, Any] = {
        field.name: column[kept]
        for field in fields(document)
        if isinstance(column := getattr(document, field.name), np.ndarray) and field.name not in _NOT_BY_SPAN
    }
    for name in ("row", "column"):
        lost = paired(document.table, getattr(document, name))[erased]
        columns[name] = _closed_up(columns["table"], columns[name], lost)
    block = number[document.block[kept]]
    texts = list(document.text)
    columns["text"] = [texts[i] for i in kept.tolist()]
    columns["edges"] = number[edges[kept]].astype(edges.dtype)
    columns["block"] = np.where(block == NONE, np.arange(len(kept)), block).astype(document.block.dtype)
    return replace(document, **columns)
