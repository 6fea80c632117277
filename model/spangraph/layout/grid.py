"""A table's columns, found from its cells."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

from spangraph.layout.pieces import MARK, WORDS, YEAR, Line, Piece


@dataclass(slots=True)
class Column:
    x0: float  # of its cells' text
    x1: float
    left: float = 0.0  # how far its cells could reach, short of the next column's text
    right: float = 0.0
    words: int = 0  # how many more of its cells are words or years than figures


def find_columns(rows: list[Line]) -> list[Column]:
    """Gather cells into columns and give each its column's number.

    The fullest rows go first, so a cell that straddles two columns joins one of them and never merges the two.
    """
    columns: list[Column] = []
    ends: list[float] = []
    placed: list[tuple[Piece, Column]] = []
    for number, row in enumerate(sorted(rows, key=len, reverse=True)):
        for cell in row:
            cell.row = number
            if cell.sort is MARK:
                continue
            x0, x1 = cell.x0, cell.x1
            at = bisect_left(ends, x0)
            if at == len(ends) or columns[at].x0 > x1:
                columns.insert(at, Column(x0, x1))
                ends.insert(at, x1)
            elif at + 1 < len(ends) and columns[at + 1].x0 < x1:  # figures are set flush right, and words flush left
                at += cell.sort is not WORDS and x1 - columns[at + 1].x0 > 0.3 * cell.size
            elif x0 < columns[at].x0 or x1 > ends[at]:
                columns[at].x0 = min(columns[at].x0, x0)
                columns[at].x1 = ends[at] = max(ends[at], x1)
            columns[at].words += 1 if cell.sort is WORDS or cell.sort is YEAR else -1
            placed.append((cell, columns[at]))
    numbers = _merge_strays(columns, placed)
    for cell, column in placed:
        cell.column = numbers[id(column)]
    set_reach(columns, rows[0][0].size)
    return columns


def _merge_strays(columns: list[Column], placed: list[tuple[Piece, Column]]) -> dict[int, int]:
    """Join close neighbours that share no row, such as centred dashes beside figures set flush right."""
    heights: dict[int, set[int]] = {id(column): set() for column in columns}
    for cell, column in placed:
        heights[id(column)].add(cell.row)
    size = placed[0][0].size if placed else 0.0
    kept: list[Column] = []
    numbers = {}
    for column in columns:
        own = heights[id(column)]
        if kept and column.x0 - kept[-1].x1 < 1.2 * size and own.isdisjoint(heights[id(kept[-1])]):
            kept[-1].x1 = column.x1
            kept[-1].words += column.words
            heights[id(kept[-1])] |= own
        else:
            kept.append(column)
        numbers[id(column)] = len(kept) - 1
    columns[:] = kept
    return numbers


def set_reach(columns: list[Column], size: float) -> None:
    if not columns:
        return
    for before, after in pairwise(columns):
        before.right, after.left = after.x0, before.x1
    first, last = columns[0], columns[-1]
    first.left = min(first.x0 - size, 2 * first.x1 - columns[1].x1 if len(columns) > 1 else first.x0 - 5 * size)
    first.left = max(first.left, first.x0 - 7 * size)
    last.right = last.x1 + 3 * size
