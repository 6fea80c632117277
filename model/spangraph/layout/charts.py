"""Bar and line charts, read as tables whose headings stand below their figures."""

from collections.abc import Iterator
from itertools import pairwise

from spangraph.layout.figures import names_period
from spangraph.layout.grid import Column, set_reach
from spangraph.layout.pieces import BLANK, NUMBER, WORDS, YEAR, Line, Piece
from spangraph.layout.rows import Row
from spangraph.layout.tables import Table, build_table

_LONGEST_LABEL = 20  # characters under one bar
_LEAST_BARS = 3


def find_charts(lines: list[Line]) -> Iterator[Table]:
    ceiling = 0
    for number, line in enumerate(lines):
        if len(line) >= _LEAST_BARS and _is_axis(line) and (chart := _read_chart(lines, number, ceiling)):
            ceiling = number + 1
            yield chart


def _is_axis(line: Line) -> bool:
    """Short labels, which name periods or are evenly spaced."""
    if not all(piece.sort in (WORDS, YEAR) and len(piece.text) <= _LONGEST_LABEL for piece in line):
        return False
    gaps = [after.x - before.x for before, after in pairwise(line)]
    return max(gaps) < 1.15 * min(gaps) or all(names_period(piece.text) for piece in line)


def _read_chart(lines: list[Line], axis: int, ceiling: int) -> Table | None:
    """The figures centred over an axis. Unlike a table's rows they stand at uneven heights and have no labels."""
    labels = lines[axis]
    reach = 0.3 * min(after.x - before.x for before, after in pairwise(labels))
    bars: list[Line] = [[] for _ in labels]
    top, ragged, regular = axis, 0, 0
    for number in range(axis - 1, ceiling - 1, -1):
        line = lines[number]
        figures = [piece for piece in line if piece.sort is NUMBER or piece.sort is BLANK]
        placed = [(piece, bar) for piece in figures if (bar := _bar_under(piece, labels, reach)) is not None]
        if any(piece.sort is WORDS and labels[0].x0 < piece.x1 and piece.x0 < labels[-1].x1 for piece in line):
            break
        if placed:
            top = number
            if line[0].sort is WORDS:
                regular += 1
            elif len(placed) < len(labels):
                ragged += 1
        for piece, bar in placed:
            bars[bar].insert(0, piece)
    if ragged < max(2, 2 * regular) or sum(map(bool, bars)) < max(_LEAST_BARS, 0.7 * len(labels)):
        return None

    columns = [Column(label.x0, label.x1) for label in labels]
    set_reach(columns, labels[0].size)
    rows = [Row([], [], True) for _ in range(max(map(len, bars)))]  # the top figure of each bar, then the next
    for column, bar_figures in enumerate(bars):
        for row, piece in zip(rows, bar_figures, strict=False):
            piece.column = column
            row.cells.append(piece)
    header = [Row([], labels, False)]
    above = lines[top - 1] if top > ceiling else []
    if 1 < len(above) <= len(labels) / _LEAST_BARS:  # the titles of charts side by side
        header.insert(0, Row([], above, False))
        top -= 1
    return build_table(range(top, axis + 1), columns, header, rows)


def _bar_under(piece: Piece, labels: Line, reach: float) -> int | None:
    return next((number for number, label in enumerate(labels) if abs(label.x - piece.x) < reach), None)
