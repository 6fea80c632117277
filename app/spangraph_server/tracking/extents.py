"""From one span of a table to all the figures of its row, its column or the table."""

from typing import Literal

import numpy as np

from spangraph.columns import Ints
from spangraph.layout.document import NONE, Edge, Role
from spangraph.report import Place
from spangraph_server.problems import Problem

Reach = Literal["cell", "row", "column", "table"]


def row_figures(place: Place) -> Ints:
    """The figures of a figure's table row, itself among them. Empty if it is in no table's body."""
    document, span = place.report.document, place.index
    if document.role[span] != Role.BODY or document.row[span] == NONE or np.isnan(document.value[span]):
        return np.empty(0, int)
    cells = np.flatnonzero((document.row == document.row[span]) & (document.table == document.table[span]))
    figures: Ints = cells[~np.isnan(document.value[cells]) & (document.role[cells] == Role.BODY)]
    return figures


def widen(place: Place, reach: Reach) -> list[Place]:
    """In reading order."""
    if reach == "cell":
        return [place]
    document = place.report.document
    host = int(document.edges[place.index, Edge.HOST])
    span = place.index if host == NONE else host
    lines = {"row": document.row, "column": document.column, "table": document.table}[reach]
    figures = document.is_number & (document.role == Role.BODY) & (document.table == document.table[span])
    cells = np.flatnonzero(figures & (lines == lines[span]))
    if lines[span] == NONE or not len(cells):
        raise Problem("invalid_request", f"That span is in no {reach} of figures. Give one of the {reach}'s figures.")
    cells = cells[np.lexsort((document.column[cells], document.row[cells]))]
    return [Place(place.report, cell) for cell in cells.tolist()]
