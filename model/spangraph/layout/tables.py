"""Find the tables of a panel: their bodies first, and then the headings over each."""

from collections.abc import Iterator
from dataclasses import dataclass

from spangraph.layout.bodies import find_bodies, find_rows, first_figure
from spangraph.layout.document import NONE, Role
from spangraph.layout.figures import names_period
from spangraph.layout.grid import Column, find_columns
from spangraph.layout.header import Zones, find_header
from spangraph.layout.headings import Heading, is_aside, stack_headings
from spangraph.layout.pieces import WORDS, Line, join, step
from spangraph.layout.rows import Row, gather_rows, link_rows
from spangraph.layout.wording import is_continuation, is_unfinished


@dataclass(slots=True)
class Table:
    lines: range  # of its panel
    columns: list[Column]
    headings: list[list[Heading]]  # of each column, nearest first
    corner: int
    rows: list[Row]


def find_tables(lines: list[Line], within: range) -> Iterator[Table]:
    """The tables of figures among some of a panel's lines."""
    rows = find_rows(lines, within)
    ceiling = within.start
    for body in find_bodies(lines, rows):
        if table := _read_table(lines, rows, body, range(ceiling, within.stop)):
            ceiling = table.lines.stop
            yield table


def _read_table(lines: list[Line], as_rows: list[Row | None], body: range, free: range) -> Table | None:
    filled = [row for row in as_rows[body.start : body.stop] if row]
    if len(filled) == 1 and len(lines[body.start]) == 1:
        return None
    _settle_labels(filled)
    columns = find_columns([row.cells for row in filled])
    if not columns:
        return None
    zones = Zones(
        min((row.label[0].x0 for row in filled if row.label), default=columns[0].left),
        columns,
        filled[0].cells[-1].size,
    )
    top, start = find_header(lines, body.start, free.start, zones)
    stop = body.stop
    while stop < free.stop and not as_rows[stop] and _hangs(lines[stop - 1], lines[stop], zones):
        stop += 1
    rows = gather_rows([as_rows[n] or zones.split(lines[n]) for n in range(start, stop)])
    return build_table(range(top, stop), columns, [zones.split(line) for line in lines[top:start]], rows)


def build_table(lines: range, columns: list[Column], header: list[Row], rows: list[Row]) -> Table:
    corner = [piece for line in header for piece in line.label]
    if opening := _opening_section(corner, rows):
        rows.insert(0, opening)
        corner = [piece for piece in corner if piece not in opening.label]
    link_rows(rows)
    _place_cells(rows, columns)
    headings = stack_headings([line.cells for line in header if line.cells], columns)
    for heading in headings[0][:]:  # "(in millions)" across the whole table says nothing of any one column
        if heading.last == len(columns) - 1 > 0 and all(is_aside(piece.text) for piece in heading.pieces):
            corner += heading.pieces
            for stack in headings:
                stack.remove(heading)
    return Table(lines, columns, headings, join(corner, Role.HEADING), rows)


def _opening_section(corner: Line, rows: list[Row]) -> Row | None:
    """The corner is really the first section if a later one is worded like it, as two dates are."""
    label = [piece for piece in corner if not is_aside(piece.text)]
    text = " ".join([piece.text for piece in label])
    words = text.lower().split()
    for row in rows[1:] if label and rows[0].filled else ():
        theirs = row.text.lower().split()
        alike = words[:2] == theirs[:2] or words[-2:] == theirs[-2:]
        if theirs and not row.filled and (alike or (names_period(text) and names_period(row.text))):
            return Row(label, [], False, join(label, Role.SECTION), text, indent=row.label[0].x0)
    return None


def _settle_labels(rows: list[Row]) -> None:
    """A label stands left of every row's figures, whatever it says: "1-30" can be one, and "Yes" can be a cell."""
    labelled = [row for row in rows if row.label]
    if not labelled:
        return
    left, right = min(row.label[-1].x0 for row in labelled), max(row.label[-1].x1 for row in labelled)
    inside = [row for row in labelled if row.cells[0].sort is WORDS and row.cells[0].x1 < right]
    aligned = sum(abs(row.label[0].x0 - inside[0].cells[0].x0) < 2 for row in labelled) if inside else 0
    for row in inside if 3 * (len(inside) + aligned) < len(labelled) else ():  # a gap in a few labels makes no column
        row.label, row.cells = [*row.label, row.cells[0]], row.cells[1:]
    edge = min(row.cells[0].x0 if row.cells[0].sort is WORDS else first_figure(row).x1 for row in labelled) - 1
    for row in rows:
        first = row.cells[0]
        if row.label:
            if row.label[0].x0 > edge:
                row.label, row.cells = [], row.label + row.cells
        elif len(row.cells) > 1 and first.x1 < min(edge, right + 1) and first.x0 < left + 4 * first.size:
            row.label, row.cells = [first], row.cells[1:]


def _hangs(above: Line, line: Line, zones: Zones) -> bool:
    """Whether a line under the last figures finishes their label or a cell of words."""
    first = line[0]
    distance = step(above[0], first)
    if distance < 0.8:
        return True
    if distance > 1.5 or len(line) > 1 or first.x1 > zones.columns[0].x0:
        return False
    return is_continuation(first.text) or is_unfinished(above[0].text)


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
