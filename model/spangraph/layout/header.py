"""Where a table's header starts and ends: the lines over its body that stand over its columns."""

from dataclasses import dataclass

from spangraph.layout.figures import names_period, names_scale
from spangraph.layout.grid import Column
from spangraph.layout.headings import is_aside
from spangraph.layout.pieces import WORDS, Line, Piece, step
from spangraph.layout.rows import Row
from spangraph.layout.wording import announces_table, ends_sentence, is_continuation, is_unfinished

_MOST_HEADING_LINES = 14
_MOST_SECTION_LINES = 14  # between the headings and the first figures


@dataclass(frozen=True, slots=True)
class Zones:
    """The parts of a table's width: labels from `margin` on, and then the columns."""

    margin: float
    columns: list[Column]
    size: float  # of its figures

    def is_label(self, piece: Piece) -> bool:
        first = self.columns[0]
        if piece.x0 < min(self.margin + 2 * piece.size, max(first.left, first.x0 - 4 * piece.size)):
            return True
        return piece.x1 < first.x0 and piece.x < first.left

    def split(self, line: Line) -> Row:
        count = next((n for n, piece in enumerate(line) if not self.is_label(piece)), len(line))
        return Row(line[:count], line[count:], False)

    def is_prose(self, line: Line) -> bool:
        """Whether a line is a sentence, or runs from the labels' side right across a column."""
        piece, first = line[-1], self.columns[0]
        if announces_table(piece.text) or (len(line) == 1 and piece.text.count(" ") > 7 and ends_sentence(piece.text)):
            return True
        if self.is_label(piece):
            return ends_sentence(piece.text) or piece.x1 > first.x1
        long = len(line) <= 2 and len(piece.text) > 60
        return long and (piece.x0 < first.left - 6 * piece.size or ends_sentence(piece.text))

    def is_title(self, lines: list[Line], number: int) -> bool:
        """Whether a line is centred on the whole table and set off from the headings, or set much larger than they."""
        piece, below, first, last = lines[number][0], lines[number + 1][-1], self.columns[0], self.columns[-1]
        if lines[number][-1].size > 1.3 * max(below.size, self.size) and not any(
            names_period(other.text) for other in lines[number]
        ):
            return True
        if len(lines[number]) > 1:
            return False
        apart = step(piece, below) > 1.8 or piece.text.isupper()
        if piece.size > 1.1 * max(below.size, self.size) and apart and not names_period(piece.text):
            return True
        if piece.x0 < first.left - 3 * piece.size and piece.x < first.x0:
            return True
        off_centre = abs(piece.x - (self.margin + last.x1) / 2)
        if off_centre > min(2.5 * piece.size, abs(piece.x - (first.x0 + last.x1) / 2)):
            return False
        above = lines[number - 1] if number else []
        stacked = (
            len(above) == 1
            and abs(above[0].x - piece.x) < 2
            and not self.is_label(above[0])
            and len(lines[number + 1]) > 1
        )
        return (
            piece.size > 1.06 * below.size
            or step(piece, below) > 2.1
            or (stacked and above[0].size > below.size * 1.06)
        )


def find_header(lines: list[Line], body: int, ceiling: int, zones: Zones) -> tuple[int, int]:
    """Where the headings start, and where the rows do: section lines may lie between the headings and the figures."""
    start = body
    while start > ceiling and body - start < _MOST_SECTION_LINES:
        line = lines[start - 1]
        text = line[-1].text
        if step(line[0], lines[start][0]) > 4.5 or announces_table(text):
            break
        if zones.is_label(line[-1]) or _wraps_cell(line, lines[body], zones):
            if ends_sentence(text) and zones.is_prose(line):
                break
        elif zones.is_prose(line):
            break
        elif names_period(text) or not zones.is_title(lines, start - 1):
            top = _top_of_header(lines, start - 1, ceiling, zones)
            while start < body and _ends_corner(lines[start - 1][0], lines[start], zones):
                start += 1
            return top, start
        start -= 1
    start = body
    while start > max(ceiling, body - 3) and _leads_rows(lines, start - 1, zones):
        start -= 1
    return start, start


def _ends_corner(above: Piece, line: Line, zones: Zones) -> bool:
    """Whether a line just under the headings is a remark on the scale or the corner's last line, and no section."""
    text = line[0].text
    if len(line) > 1 or text.endswith(":"):
        return False
    wraps = zones.is_label(above) and step(above, line[0]) < 1.4 and _wraps_corner(above, line[0], zones)
    return wraps or is_aside(text) or names_scale(text[:24])


def _wraps_cell(line: Line, row: Line, zones: Zones) -> bool:
    """Whether a line above the first row holds only the first lines of that row's cells of words."""
    if step(line[-1], row[-1]) < 0.75:
        return True
    worded = [cell for cell in row if cell.sort is WORDS and step(line[-1], cell) < 1.3]
    cells = [piece for piece in line if not zones.is_label(piece)]
    if not all(any(cell.overlaps(piece) and cell.bold == piece.bold for cell in worded) for piece in cells):
        return False
    return any(zones.is_label(piece) or is_unfinished(piece.text) for piece in line)


def _top_of_header(lines: list[Line], bottom: int, ceiling: int, zones: Zones) -> int:
    top = number = bottom
    while number > max(ceiling, bottom - _MOST_HEADING_LINES):
        number -= 1
        line, below = lines[number], lines[number + 1]
        distance = step(line[-1], below[-1])
        if zones.is_prose(line) or distance > (3.2 if len(line) > 1 or names_period(line[0].text) else 2.4):
            break
        if zones.is_label(line[-1]):  # the corner's lines, if they wrap or more headings stand above them
            if top - number > 2:
                break
            if top == number + 1 and distance < 1.4 and _wraps_corner(line[-1], below[0], zones):
                top = number
        elif zones.is_title(lines, number) or (top > number + 1 and distance > 1.8):
            break
        else:
            top = number
    return top


def _wraps_corner(piece: Piece, below: Piece, zones: Zones) -> bool:
    if not zones.is_label(below):
        return step(piece, below) < 0.8
    return is_unfinished(piece.text) or is_continuation(below.text)


def _leads_rows(lines: list[Line], number: int, zones: Zones) -> bool:
    """Whether a line over a table without headings is a section or the start of a label, and not a title."""
    piece, below = lines[number][-1], lines[number + 1][0]
    if not zones.is_label(piece) or zones.is_prose(lines[number]) or is_continuation(piece.text):
        return False
    if step(piece, below) > 2 or piece.size > 1.15 * below.size:
        return False
    return piece.text.endswith(":") or is_continuation(below.text) or below.x0 > piece.x0 + 2 or not piece.bold
