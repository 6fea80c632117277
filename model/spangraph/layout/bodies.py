"""Which lines are rows of figures, and which rows make up one table's body."""

import re
from collections.abc import Iterator

from spangraph.layout.document import NONE
from spangraph.layout.figures import names_period
from spangraph.layout.pieces import BLANK, MARK, NUMBER, WORDS, YEAR, Line, Piece, step
from spangraph.layout.rows import Row
from spangraph.layout.wording import announces_table, ends_sentence, is_enumerator, is_listed, is_unfinished

_MOST_LINES_BETWEEN = 16  # two rows; the label of a class of shares can be a paragraph
_SMALL = re.compile(r"\(?\d\d?\)?")
_FOOTNOTE = re.compile(r"\(\d\)")


def find_rows(lines: list[Line], within: range) -> list[Row | None]:
    """Each line as a label and its cells, or None if it holds no figures or is a line of headings."""
    margin = min(line[0].x0 for line in lines)
    rows = [
        _as_row(line, lines[number - 1][0] if number else None, margin) if number in within else None
        for number, line in enumerate(lines)
    ]
    for outer, inner in ((0, 1), (-1, -2)) if len(lines) > 1 else ():
        if rows[outer] and _is_page_number(lines[outer], lines[inner]):
            rows[outer] = None
    for number in range(1, len(lines) - 1):
        above, line, below = lines[number - 1 : number + 2]
        if rows[number] and not rows[number - 1] and _is_in_header(above, line, below, bool(rows[number + 1])):
            rows[number] = None
        elif rows[number - 1] and not rows[number] and _holds_years(above, line, bool(rows[number + 1])):
            rows[number] = Row(line[:1], line[1:], True)
    return rows


def _holds_years(above: Line, line: Line, row_follows: bool) -> bool:
    """Whether a line of years is set like the row above it, and does not count down as headings do."""
    if len(line) < 2 or line[-1].sort is not YEAR or len(line[0].text) < 16 or line[0].text[0] == "(":
        return False
    years = [int(piece.text[:4]) for piece in line[1:] if piece.sort is YEAR]
    alike = abs(line[0].x0 - above[0].x0) < 1 and line[-1].bold == above[-1].bold and step(above[0], line[0]) < 1.7
    return (
        alike
        and not names_period(line[0].text)
        and not (row_follows and (len(years) < 2 or abs(years[0] - years[1]) == 1))
    )


def _is_in_header(above: Line, line: Line, below: Line, below_is_row: bool) -> bool:
    """Whether a line with a number or two is headings after all: "91+" among words, or "30" under "Ended June"."""
    figures = [piece for piece in line if piece.sort is NUMBER]
    if len(figures) > 2 or len(below) < 2 or step(line[0], below[0]) > 2.5:
        return False
    if below_is_row:
        words = [piece for piece in line[1:] if piece.sort is WORDS]
        heads = sum(any(cell.sort is NUMBER and cell.overlaps(piece) for cell in below) for piece in words)
        return heads > max(len(figures), 1)
    return bool(figures) and all(
        any(piece.sort is WORDS and piece.overlaps(figure) and step(piece, figure) < 1.35 for piece in above)
        for figure in figures
    )


def _is_page_number(line: Line, neighbour: Line) -> bool:
    """Whether the first or last line stands apart and has one small whole number, perhaps beside a running head."""
    figures = [piece.text for piece in line if piece.sort is NUMBER]
    return len(figures) == 1 and len(figures[0]) < 4 and figures[0].isdigit() and abs(step(neighbour[0], line[0])) > 2.2


def _as_row(line: Line, above: Piece | None, margin: float) -> Row | None:
    if len(line) == 1:
        return Row([], line[:], True) if line[0].sort is NUMBER else None
    start = 0
    while start + 1 < len(line) and line[start + 1].sort is WORDS and _leads_in(line[start], line[start + 1]):
        start += 1
    cut = start + _is_label(line[start], above, margin)
    sorts = [piece.sort for piece in line[cut:]]
    numbers, years = sorts.count(NUMBER), sorts.count(YEAR)
    if not numbers and not (cut and BLANK in sorts and not years and WORDS not in sorts):
        return None
    if (
        years >= numbers > 0 or sorts.count(WORDS) > numbers
    ):  # headings may hold a count of weeks or a footnote's number
        figures = [piece.text for piece in line[cut:] if piece.sort is NUMBER]
        if all(map((_SMALL if years > 1 else _FOOTNOTE).fullmatch, figures)) and figures:
            return None
    return Row(line[:cut], line[cut:], True)


def _is_label(first: Piece, above: Piece | None, margin: float) -> bool:
    """Even a number can name its row: a bond's rate at the margin, or the end of a wrapped label."""
    if first.sort is WORDS or first.sort is YEAR:
        return True
    if first.sort is MARK:
        return False
    wraps = above is not None and abs(above.x0 - first.x0) < first.size and is_unfinished(above.text)
    return wraps or first.x0 < margin + 3 * first.size


def _leads_in(piece: Piece, following: Piece) -> bool:
    """Whether a piece is the bullet or number of the words that follow it."""
    return (piece.sort is MARK or is_enumerator(piece.text)) and following.x0 - piece.x1 < 5 * piece.size


def first_figure(row: Row) -> Piece:
    for cell in row.cells:
        if cell.sort is NUMBER or cell.sort is BLANK:
            return cell
    return row.cells[-1]


def find_bodies(lines: list[Line], rows: list[Row | None]) -> Iterator[range]:
    """Runs of rows with nothing between them but section lines and wrapped lines."""
    start, last, margin, edge = NONE, NONE, 0.0, 0.0
    for number, row in enumerate(rows):
        if row is None:
            continue
        left, x0 = lines[number][0].x0, first_figure(row).x0
        if start != NONE and _is_one_body(lines, last, number, min(margin, left), min(edge, x0)):
            last, margin, edge = number, min(margin, left), min(edge, x0)
            continue
        if start != NONE:
            yield range(start, last + 1)
        start, last, margin, edge = number, number, left, x0
    if start != NONE:
        yield range(start, last + 1)


def _is_one_body(lines: list[Line], upper: int, lower: int, margin: float, edge: float) -> bool:
    """Whether two rows are of one table, whose rows start at `margin` and whose figures start at `edge`."""
    above, below = lines[upper], lines[lower]
    if lower - upper > _MOST_LINES_BETWEEN + 1:
        return False
    widest = 7 if len(below) > 2 and abs(above[-1].x1 - below[-1].x1) < 3 else 4.5
    if any(step(lines[n][0], lines[n + 1][0]) > widest for n in range(upper, lower)):
        return False
    apart = lower - upper > 2 or step(lines[lower - 1][0], below[0]) > 2
    if len(below) == 1 and apart and not any(map(below[0].overlaps, above[1:] or above)):  # a page number
        return False
    if lower == upper + 1:
        return True
    size = above[0].size
    margin = min(margin, edge - 8 * size)
    worded = [piece for piece in above + below if piece.sort is WORDS and piece.x0 > margin + 4 * size]
    last_figure = max((piece.x1 for piece in above + below if piece.sort is NUMBER), default=edge)
    long = 0
    for line in lines[upper + 1 : lower]:
        text = line[-1].text
        if announces_table(text) or (len(text) > 40 and text[-1] == "." and ends_sentence(text)):
            return False
        for piece in line:
            if piece.x1 <= edge or (piece.sort is MARK and len(line) == 1):
                continue
            if piece.x0 > margin + 6 * piece.size:  # a heading, unless it is a line of a wrapped cell
                beside = min(step(above[0], piece), step(piece, below[0])) < 0.8
                outside = piece.x0 > last_figure and not names_period(piece.text)
                if not (beside or outside or piece.sort is BLANK or any(map(piece.overlaps, worded))):
                    return False
                continue
            long += 1
            text = piece.text
            if long > 2 or ends_sentence(text) or is_listed(text) or line[0].sort is not WORDS:
                return False
    return True
