"""A table's rows: labels wrapped over lines, and the sections that they stand in."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from spangraph.layout.document import NONE, Role
from spangraph.layout.figures import names_date, names_period
from spangraph.layout.pieces import WORDS, Line, join, step
from spangraph.layout.wording import is_continuation, is_total, is_unfinished

_WORD = re.compile(r"\w{4,}")


@dataclass(slots=True)
class Row:
    """A row of cells, or with no cells a section line. Its links are the numbers of blocks."""

    label: Line
    cells: Line
    filled: bool  # it has figures, and not only the wrapped lines of cells
    block: int = NONE
    text: str = ""
    indent: float | None = None  # if it is not where the label starts
    sections: list[int] = field(default_factory=list)  # nearest first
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
            and not (starts and following.filled)
        )
    word = len(first.text.split(" ", 1)[0]) + 1
    full = last.x1 + (first.x1 - first.x0) * word / len(first.text) > limit and last.x1 - last.x0 > 9 * last.size
    return tight or (full and first.y - last.y < 0.97 * pitch) or (first.text[0] == "(" and first.text[-1] == ")")


@dataclass(slots=True)
class _Open:
    """A section that later rows may still fall in."""

    row: Row
    indent: float
    rank: tuple[bool, ...]
    indents: bool | None = None  # whether its rows are indented, once the first has been seen


def link_rows(rows: list[Row]) -> list[int]:
    """Find each row's sections and neighbours. Gives the sections still open at the end, nearest first."""
    labelled = [row for row in rows if row.label]
    stack = _nest(rows, labelled)
    filled = [row for row in labelled if row.filled]
    bold = 2 * sum(row.label[0].bold for row in filled) > len(filled)
    above = dated = NONE
    dates = [bool(row.label) and names_date(row.text) for row in rows]
    for row, is_dated in zip(rows, dates, strict=True):
        row.above, row.dated_above = above, dated
        if not row.label and row.cells[0].sort is WORDS:  # a blank label beside words repeats the last one
            row.block = above
        if row.label:
            above = row.block if row.filled else above
            dated = row.block if is_dated or (not row.filled and names_period(row.text)) else dated
    below = dated = total = NONE
    for row, is_dated in zip(reversed(rows), reversed(dates), strict=True):
        row.below, row.dated_below, row.total = below, dated, total
        if row.label and row.filled:
            below = row.block
            dated = row.block if is_dated else dated
            total = row.block if is_total(row.text) or (row.label[0].bold and not bold) else total
        elif row.filled:
            total = NONE
    return [section.row.block for section in reversed(stack)] if filled else []


def _nest(rows: list[Row], labelled: list[Row]) -> list[_Open]:
    """A section runs until a line as far left and as prominent, the end of its indented rows, or its total."""
    margin = min((row.label[0].x0 for row in labelled if row.filled), default=0.0)
    deepest = max((row.label[0].x0 for row in labelled if row.filled), default=0.0)
    stack: list[_Open] = []
    position = 0
    for row in rows:
        if not row.label:  # an unlabelled total
            row.sections = [section.row.block for section in reversed(stack)]
            continue
        position += 1
        first = row.label[0]
        indent, slack = row.indent or first.x0, 0.3 * first.size
        later = labelled[position : position + 2]
        total = row.filled and is_total(row.text)
        if not row.filled:
            if indent > deepest + 2 * first.size:  # centred, as "ASSETS" often is
                indent = margin - 2 * first.size
            leads = bool(later) and not later[0].filled and later[0].label[0].x0 < indent + slack
            rank = (names_period(row.text), first.bold, row.text.isupper(), leads)
            while stack and stack[-1].indent > indent - slack:
                top = stack[-1]
                if top.indent < indent + slack and top.rank > rank and not top.row.filled:
                    break
                stack.pop()
        else:
            rank = ()
            while stack and stack[-1].indent > indent - slack:
                top = stack[-1]
                level = top.indent < indent + slack
                if level and not top.row.filled and (not top.indents or (total and _sums(row, top.row))):
                    break
                if not level and top.indents is None and not top.row.filled:  # its rows hang left of it
                    top.indent = indent
                    break
                stack.pop()
        if stack and stack[-1].indents is None:
            stack[-1].indents = indent > stack[-1].indent + slack
        row.sections = [section.row.block for section in reversed(stack)]
        if total:
            for depth in range(len(stack) - 1, -1, -1):
                if not stack[depth].indents and _sums(row, stack[depth].row):
                    del stack[depth:]
                    break
        elif not row.filled or _heads(later, indent + slack):
            stack.append(_Open(row, indent, rank))
    return stack


def _heads(later: list[Row], indent: float) -> bool:
    """Whether a row with figures heads the rows below it. One indented row alone is more often a subtotal."""
    inner = [row for row in later if row.label[0].x0 > indent and not is_total(row.text)]
    return len(inner) == 2 or (bool(inner) and inner[0] is later[0] and "%" in inner[0].text)


def _sums(total: Row, section: Row) -> bool:
    """Whether a total closes a section: it repeats the section's words, or has none of its own."""
    own = set(_WORD.findall(total.text.lower())) - {"total"}
    theirs = set(_WORD.findall(section.text.lower()))
    return not names_period(section.text) and (not own or 2 * len(own & theirs) > min(len(own), len(theirs)))
