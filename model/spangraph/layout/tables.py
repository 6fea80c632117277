"""Find the tables of a panel: their bodies first, and then the headings over each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from spangraph.layout.document import NONE, Role
from spangraph.layout.figures import names_period
from spangraph.layout.grid import Column, find_columns
from spangraph.layout.headings import Heading, is_aside, stack_headings
from spangraph.layout.pieces import BLANK, MARK, NUMBER, WORDS, YEAR, Line, Piece, join, step
from spangraph.layout.rows import Row, gather_rows, link_rows
from spangraph.layout.wording import ends_sentence, is_continuation, is_enumerator, is_unfinished

_MOST_SECTION_LINES = 7  # between two rows of figures
_MOST_HEADING_LINES = 14
_FOOTNOTE = re.compile(r"\(\d\)")


@dataclass(slots=True)
class Table:
    lines: range  # of its panel
    columns: list[Column]
    headings: list[list[Heading]]  # of each column, nearest first
    corner: int
    rows: list[Row]
    open_sections: list[int]  # at its end, nearest first


def find_tables(lines: list[Line]) -> list[Table]:
    rows = [_as_row(line) for line in lines]
    tables: list[Table] = []
    for body in _bodies(lines, rows):
        table = _read_table(lines, rows, body, tables[-1].lines.stop if tables else 0)
        if table:
            tables.append(table)
    return tables


def _as_row(line: Line) -> Row | None:
    """The line as a label and its cells, if it holds figures and is not a line of headings."""
    if len(line) == 1:
        return Row([], line[:], True) if line[0].sort is NUMBER else None
    start = 0
    while start + 1 < len(line) and line[start + 1].sort is WORDS and _leads_in(line[start], line[start + 1]):
        start += 1
    first = line[start]
    cut = start + 1 if first.sort is WORDS or first.sort is YEAR else start
    sorts = [piece.sort for piece in line[cut:]]
    numbers, years = sorts.count(NUMBER), sorts.count(YEAR)
    if years and years >= numbers and (years > 1 or not numbers or first.sort is YEAR and WORDS in sorts):
        return None
    if not numbers and (BLANK not in sorts or WORDS in sorts):
        return None
    if sorts.count(WORDS) > numbers and all(_FOOTNOTE.fullmatch(p.text) for p in line[cut:] if p.sort is NUMBER):
        return None
    return Row(line[:cut], line[cut:], True)


def _leads_in(piece: Piece, following: Piece) -> bool:
    """Whether a piece is the bullet or number of the words that follow it."""
    return (piece.sort is MARK or is_enumerator(piece.text)) and following.x0 - piece.x1 < 5 * piece.size


def _first_figure(row: Row) -> Piece:
    return next(cell for cell in row.cells if cell.sort is NUMBER or cell.sort is BLANK or cell is row.cells[-1])


def _bodies(lines: list[Line], rows: list[Row | None]) -> Iterator[range]:
    """Runs of rows with nothing between them but section lines and wrapped lines."""
    start, last, edge = NONE, NONE, 0.0
    for number, row in enumerate(rows):
        if row is None:
            continue
        x0 = _first_figure(row).x0
        if start != NONE and _is_one_body(lines, last, number, min(edge, x0)):
            last, edge = number, min(edge, x0)
            continue
        if start != NONE:
            yield range(start, last + 1)
        start, last, edge = number, number, x0
    if start != NONE:
        yield range(start, last + 1)


def _is_one_body(lines: list[Line], upper: int, lower: int, edge: float) -> bool:
    """Whether two rows are of one table, whose figures start at `edge`."""
    if lower - upper > _MOST_SECTION_LINES + 1:
        return False
    if any(
        step(lines[n][0], lines[n + 1][0]) > (3 if len(lines[n + 1]) == 1 == lower - n else 4.5)
        for n in range(upper, lower)
    ):
        return False
    if lower == upper + 1:
        return True
    worded = [piece for piece in lines[upper][1:] + lines[lower][1:] if piece.sort is WORDS]
    margin = min(lines[upper][0].x0, lines[lower][0].x0, edge - 8 * lines[upper][0].size)
    long = 0
    for line in lines[upper + 1 : lower]:
        for piece in line:
            if piece.x1 <= edge or any(piece.overlaps(cell) for cell in worded if cell.x0 > margin + 4 * cell.size):
                continue
            if piece.sort is MARK and len(line) == 1:
                continue
            if piece.x0 > margin + 6 * piece.size:  # a heading
                return False
            long += 1
            if (
                long > 2
                or ends_sentence(piece.text)
                or (long > 1 and piece.text.endswith(":"))
                or "follow" in piece.text
            ):
                return False
    return True


def _read_table(lines: list[Line], as_rows: list[Row | None], body: range, ceiling: int) -> Table | None:
    filled = [row for row in as_rows[body.start : body.stop] if row]
    if len(filled) == 1 and len(lines[body.start]) == 1:
        return None
    _settle_labels(filled)
    for number, row in enumerate(filled):
        for cell in row.cells:
            cell.row = number
    columns = find_columns([row.cells for row in filled])
    if not columns:
        return None
    margin = min((row.label[0].x0 for row in filled if row.label), default=columns[0].left)
    zone = _Zone(columns, margin, lines)
    top, start = _find_header(lines, body.start, ceiling, zone)
    stop = body.stop
    while stop < len(lines) and not as_rows[stop] and _hangs(lines[stop - 1], lines[stop], zone):
        stop += 1

    rows = gather_rows([as_rows[n] or zone.split(lines[n]) for n in range(start, stop)])
    open_sections = link_rows(rows)
    _place_cells(rows, columns)
    header = [zone.split(line) for line in lines[top:start]]
    corner = [piece for line in header for piece in line.label]
    headings = stack_headings([line.cells for line in header if line.cells], columns)
    for heading in headings[0][:]:  # "(in millions)" across the whole table says nothing of any one column
        if heading.last == len(columns) - 1 > 0 and all(is_aside(piece.text) for piece in heading.pieces):
            corner += heading.pieces
            for stack in headings:
                stack.remove(heading)
    return Table(range(top, stop), columns, headings, join(corner, Role.HEADING), rows, open_sections)


def _settle_labels(rows: list[Row]) -> None:
    """A label stands left of every row's figures, whatever it says: "1-30" can be one, and "Yes" can be a cell."""
    labels = [row.label[-1] for row in rows if row.label]
    if not labels:
        return
    edge = min(_first_figure(row).x1 for row in rows if row.label)
    left, right = min(label.x0 for label in labels), max(label.x1 for label in labels)
    worded = [row.cells[0].x0 for row in rows if row.label and row.cells[0].sort is WORDS]
    edge = min([edge, *worded]) - 1
    for row in rows:
        first = row.cells[0]
        if row.label and row.label[0].x0 > edge:
            row.label, row.cells = [], row.label + row.cells
        elif (
            not row.label
            and len(row.cells) > 1
            and first.x1 < min(edge, right + 1)
            and first.x0 < left + 4 * first.size
        ):
            row.label, row.cells = [first], row.cells[1:]


class _Zone:
    """The parts of a table's width: labels on the left, and columns from `edge` on."""

    def __init__(self, columns: list[Column], margin: float, lines: list[Line]) -> None:
        self.columns = columns
        self.margin = margin
        self.edge = columns[0].x0
        self.lines = lines

    def is_label(self, piece: Piece) -> bool:
        if piece.x0 < min(self.margin + 2 * piece.size, self.columns[0].left):
            return True
        return piece.x1 < self.edge and piece.x < self.columns[0].left

    def split(self, line: Line) -> Row:
        count = next((n for n, piece in enumerate(line) if not self.is_label(piece)), len(line))
        return Row(line[:count], line[count:], False)

    def is_prose(self, line: Line) -> bool:
        """Whether a line runs from the labels' margin into the columns, or ends a sentence."""
        piece = line[-1]
        if not self.is_label(piece):
            return piece.x0 < self.columns[0].left - 6 * piece.size and len(line) <= 2 and len(piece.text) > 60
        return ends_sentence(piece.text) or "follow" in piece.text or piece.x1 > self.columns[0].x1

    def is_title(self, line: Line) -> bool:
        """Whether a line is centred on the whole table, labels included, rather than on its columns."""
        piece, first, last = line[0], self.columns[0], self.columns[-1]
        if len(line) > 1 or first.left - self.margin < 5 * piece.size:
            return False
        if piece.x0 < first.left - 3 * piece.size and piece.x < first.x0:
            return True
        on_table = abs(piece.x - (self.margin + last.x1) / 2)
        return on_table < 1.5 * piece.size and on_table < abs(piece.x - (first.x0 + last.x1) / 2)


def _find_header(lines: list[Line], body: int, ceiling: int, zone: _Zone) -> tuple[int, int]:
    """Where the headings start, and where the rows do: section lines may lie between the headings and the figures."""
    start = body
    while start > ceiling and body - start < _MOST_SECTION_LINES:
        line = lines[start - 1]
        if step(line[0], lines[start][0]) > 4.5:
            break
        if not zone.is_label(line[-1]) and not zone.is_title(line) and not _wraps_cell(line, lines[body], zone):
            if not zone.is_prose(line):
                top = _top_of_header(lines, start - 1, ceiling, zone)
                if is_aside(lines[start][0].text) and start < body and len(lines[start]) == 1:
                    start += 1
                return top, start
            break
        if zone.is_prose(line) and (ends_sentence(line[-1].text) or "follow" in line[-1].text):
            break
        start -= 1
    start = body
    while start > max(ceiling, body - 3) and _leads_rows(lines, start - 1, zone):
        start -= 1
    return start, start


def _wraps_cell(line: Line, row: Line, zone: _Zone) -> bool:
    """Whether a line above the first row holds only the first lines of that row's cells of words."""
    cells = [piece for piece in line if not zone.is_label(piece)]
    return all(
        any(
            cell.sort is WORDS and cell.overlaps(piece) and cell.bold == piece.bold and step(piece, cell) < 1.3
            for cell in row
        )
        for piece in cells
    ) and any(zone.is_label(piece) or is_unfinished(piece.text) for piece in line)


def _top_of_header(lines: list[Line], bottom: int, ceiling: int, zone: _Zone) -> int:
    top = number = bottom
    while number > max(ceiling, bottom - _MOST_HEADING_LINES):
        number -= 1
        line, below = lines[number], lines[number + 1]
        distance = step(line[-1], below[-1])
        if zone.is_prose(line) or distance > (3.2 if len(line) > 1 or names_period(line[0].text) else 2.4):
            break
        if zone.is_label(line[-1]):  # the corner's lines, if they wrap or more headings stand above them
            if top - number > 2:
                break
            if top == number + 1 and distance < 1.4 and _wraps_corner(line[-1], below[0], zone):
                top = number
        elif zone.is_title(line) or (top > number + 1 and distance > 1.8):
            break
        else:
            top = number
    return top


def _wraps_corner(piece: Piece, below: Piece, zone: _Zone) -> bool:
    if not zone.is_label(below):
        return step(piece, below) < 0.8
    return is_unfinished(piece.text) or is_continuation(below.text)


def _leads_rows(lines: list[Line], number: int, zone: _Zone) -> bool:
    """Whether a line over a table without headings is a section or the start of a label, and not a title."""
    piece, below = lines[number][-1], lines[number + 1][0]
    if (
        not zone.is_label(piece)
        or zone.is_prose(lines[number])
        or is_continuation(piece.text)
        or step(piece, below) > 2
    ):
        return False
    return piece.text.endswith(":") or is_continuation(below.text) or below.x0 > piece.x0 + 2 or not piece.bold


def _hangs(above: Line, line: Line, zone: _Zone) -> bool:
    """Whether a line under the last figures finishes their label."""
    first = line[0]
    if len(line) > 1 or not zone.is_label(first) or first.x1 > zone.edge:
        return False
    distance = step(above[0], first)
    return distance < 0.8 or (distance < 1.5 and (is_continuation(first.text) or is_unfinished(above[0].text)))


def _place_cells(rows: list[Row], columns: list[Column]) -> None:
    """Number the rows, and put signs and the wrapped lines of cells in the columns that they stand in."""
    for number, row in enumerate(rows):
        for piece in row.label:
            piece.row = number
        worded: dict[int, Line] = {}
        for cell in row.cells:
            cell.row, cell.role = number, Role.BODY
            if cell.column == NONE:
                x = cell.x0 - cell.size if cell.text[0] in "%)(" else cell.x0
                cell.column = next((n for n, column in enumerate(columns) if x < column.x1), len(columns) - 1)
            if cell.sort is WORDS:
                worded.setdefault(cell.column, []).append(cell)
        for pieces in worded.values():
            join(pieces, Role.BODY)
