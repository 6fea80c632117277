"""Tables that hold only words, found among the lines that no table of figures has taken."""

from collections.abc import Iterator

from spangraph.layout.grid import find_columns
from spangraph.layout.pieces import WORDS, YEAR, Line, step
from spangraph.layout.rows import Row, gather_rows
from spangraph.layout.tables import Table, build_table
from spangraph.layout.wording import is_continuation, is_enumerator

_LEAST_LINES = 3  # with a label and a cell, the headings included


def find_worded_tables(lines: list[Line], within: range) -> Iterator[Table]:
    start = within.start
    while start < within.stop:
        stop = _extent(lines, start, within.stop) if _is_split(lines[start]) else start + 1
        table = _read_table(lines, range(start, stop)) if stop - start >= _LEAST_LINES else None
        if table:
            yield table
        start = stop


def _is_split(line: Line) -> bool:
    """Whether a line is cut by a real gap, and not only after its bullet or number."""
    if len(line) < 2 or line[0].sort not in (WORDS, YEAR) or is_enumerator(line[0].text):
        return False
    return line[1].x0 - line[0].x1 > line[0].size


def _extent(lines: list[Line], start: int, limit: int) -> int:
    """A table runs on while its lines keep the gap after the labels clear."""
    left, right = lines[start][0].x1, lines[start][1].x0
    stop = start + 1
    for number in range(start + 1, limit):
        line = lines[number]
        distance = step(lines[number - 1][0], line[0])
        middle = (left + right) / 2
        left = max([left, *(piece.x1 for piece in line if piece.x0 < min(middle, left))])
        right = min([right, *(piece.x0 for piece in line if piece.x0 >= min(middle, left))])
        if distance > 3.5 or right - left < line[0].size / 2:
            break
        if _is_split(line) or (
            stop == number and distance < 1.5 and (line[0].x0 >= right or is_continuation(line[0].text))
        ):
            stop = number + 1
    return stop


def _read_table(lines: list[Line], extent: range) -> Table | None:
    split = [lines[number] for number in extent if _is_split(lines[number])]
    if len(split) < _LEAST_LINES:
        return None
    edge = split[0][0].x1
    parts = []
    for number in extent:
        label = [piece for piece in lines[number] if piece.x0 < edge]
        cells = lines[number][len(label) :]
        parts.append(Row(label, cells, bool(label and cells) and not is_continuation(label[0].text)))
    headed = len(split[0]) > 2 or (split[0][-1].bold and not split[-1][-1].bold)
    header, body = parts[:headed], parts[headed:]
    columns = find_columns([row.cells for row in body if row.filled]) if any(row.filled for row in body) else []
    return build_table(extent, columns, header, gather_rows(body)) if columns else None
