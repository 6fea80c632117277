"""A table's rows: labels wrapped over lines, and the rows around each."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from spangraph.layout.document import NONE, Role
from spangraph.layout.figures import names_date, names_period
from spangraph.layout.pieces import WORDS, Line, join, step
from spangraph.layout.sections import Entry
from spangraph.layout.wording import is_continuation, is_total, is_unfinished

_BALANCE = re.compile(r"eginning|[Ee]nd of|\b[Ee]nding|[Oo]pening|[Cc]losing")


@dataclass(slots=True)
class Row:
    """A row of cells, or with no cells a section line. Its links are the numbers of blocks."""

    label: Line
    cells: Line
    filled: bool  # it has figures, and not only the wrapped lines of cells
    block: int = NONE
    text: str = ""
    indent: float | None = None  # if it is not where the label starts
    above: int = NONE
    below: int = NONE
    dated_above: int = NONE
    dated_below: int = NONE
    total: int = NONE


def gather_rows(lines: list[Row]) -> list[Row]:
    """Join the lines of each wrapped label into one row, wherever among them its figures stand."""
    limit = max((line.label[-1].x1 for line in lines if line.label and line.filled), default=0.0)
    limit = max(limit, min(line.cells[0].x0 - 5 * line.cells[0].size for line in lines if line.filled))
    pitches = [b.cells[0].y - a.cells[0].y for a, b in pairwise(lines) if a.filled and b.filled]
    pitch = median(pitches) if pitches else 0.0
    rows: list[Row] = []
    for number, line in enumerate(lines):
        following = lines[number + 1] if number + 1 < len(lines) else None
        if rows and _continues(rows[-1], line, following, limit, pitch):
            row = rows[-1]
            row.label += line.label
            row.cells += line.cells
            row.filled |= line.filled
        else:
            rows.append(line)
    for row in rows:
        row.block = join(row.label, Role.LABEL if row.filled else Role.SECTION)
        row.text = " ".join([piece.text for piece in row.label])
    return rows


def _continues(row: Row, line: Row, following: Row | None, limit: float, pitch: float) -> bool:
    if row.filled and line.filled:
        return step(row.cells[0], line.cells[0]) < 0.7 and not (row.label and line.label)
    if not line.label:  # figures beside or just under their label, or the wrapped line of a cell
        if line.filled:
            return not row.label or step(row.label[-1], line.cells[0]) < 1.7
        return not (following and following.filled and is_unfinished(line.cells[-1].text))
    if not row.label:
        return not row.filled or step(row.cells[0], line.label[0]) < 0.8
    last, first = row.label[-1], line.label[0]
    distance = step(last, first)
    if row.filled and step(row.cells[0], first) < 0.8:  # the figures stand between the lines of their label
        return True
    if distance > 1.75 or last.text.endswith(":"):
        return False
    if is_continuation(first.text) or (is_unfinished(last.text) and last.text[-1] not in "-–—"):
        return True
    if last.bold != first.bold or first.x0 < row.label[0].x0 - first.size / 2:
        return False
    tight = first.y - last.y < 0.86 * pitch
    if row.filled:
        starts = following is not None and bool(following.label) and is_continuation(following.label[0].text)
        above = row.cells[0].y < row.label[0].bottom  # figures on a label's last line end it
        return (
            above
            and (tight or first.text[0] == "(")
            and not first.text.endswith(":")
            and not (starts and following and following.filled)
        )
    sibling = following is not None and bool(following.label) and abs(following.label[0].x0 - first.x0) < 1
    if sibling and first.x0 > last.x0 + 2 and first.text[0] != "(":  # the first of a section's indented rows
        return False
    word = len(first.text.split(" ", 1)[0]) + 1
    full = last.x1 + (first.x1 - first.x0) * word / len(first.text) > limit and last.x1 - last.x0 > 9 * last.size
    return tight or (full and first.y - last.y < 0.97 * pitch) or (first.text[0] == "(" and first.text[-1] == ")")


def link_rows(rows: list[Row]) -> None:
    """Find each row's neighbours, the dates that it lies between and the total that closes its group."""
    filled = [row for row in rows if row.label and row.filled]
    mostly_bold = 2 * sum([row.label[0].bold for row in filled]) > len(filled)
    dates = [bool(row.label) and _marks_time(row) for row in rows]
    above = dated = NONE
    for row, is_dated in zip(rows, dates, strict=True):
        row.above, row.dated_above = above, dated
        if row.label:
            above = row.block if row.filled else above
            dated = row.block if is_dated else dated
    below = dated = total = NONE
    for row, is_dated in zip(reversed(rows), reversed(dates), strict=True):
        row.below, row.dated_below, row.total = below, dated, total
        if row.label and row.filled:
            below = row.block
            dated = row.block if is_dated else dated
            total = row.block if (row.label[0].bold and not mostly_bold) or is_total(row.text) else total
        elif row.filled:
            total = NONE
    _share_labels(rows)


def _share_labels(rows: list[Row]) -> None:
    """A blank label beside words repeats the last one, or the nearest if labels stand at the middle of their rows."""
    blank = [row for row in rows if not row.label and row.cells[0].sort is WORDS]
    if not blank:
        return
    height = {row.block: row.label[0].y for row in rows if row.label}
    centred = blank[0].above == NONE
    for row in blank:
        near = [block for block in ((row.above, row.below) if centred else (row.above,)) if block != NONE]
        row.block = min(near, key=lambda block: abs(height[block] - row.cells[0].y), default=NONE)


def _marks_time(row: Row) -> bool:
    return names_date(row.text) or bool(_BALANCE.search(row.text)) if row.filled else names_period(row.text)


def as_entry(row: Row) -> Entry:
    if not row.label:
        return Entry(NONE, "", 0.0, 0.0, False, True)
    first = row.label[0]
    return Entry(row.block, row.text, row.indent or first.x0, first.size, first.bold, row.filled)
