"""Which columns each heading stands over."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass

from spangraph.layout.document import Role
from spangraph.layout.figures import names_period
from spangraph.layout.grid import Column
from spangraph.layout.pieces import Line, Piece, join, step

# Costs are in font sizes of misalignment, so each says how far off centre a heading may be for that reason.
_NOT_CENTRED = 1.3  # most spanning headings are centred, but some are flush left or right
_TELLS_APART = 1.2  # gained for a column whose lower headings are the same as another's
_NAMES_PERIOD = 0.45  # gained for each column by a period, which usually holds for several
_SPANS = 0.2  # gained for each column by a heading that does not fit over one
_WRAPS = 0.3  # lost for each column by a heading that does
_CUTS_GROUP = 1.0  # lost by ending inside a lower spanning heading
_BREAKS_CYCLE = 2.0  # lost by starting in the middle of a repeated run of lower headings
_OVER_NOTHING = 3.0  # lost by leaving a heading without a column
_NOT_WORDING = re.compile(r"\(\w\)|[\s*-]")  # footnote marks and line breaks, which vary between equal headings
_WIDEST = 24  # columns tried on either side of a heading


@dataclass(slots=True)
class Heading:
    """A block of heading lines over the columns from `first` to `last`."""

    first: int
    last: int
    pieces: list[Piece]


def stack_headings(lines: list[Line], columns: list[Column]) -> list[list[Heading]]:
    """Each column's headings, nearest first. Lines over the same columns are one wrapped heading."""
    lines = _periods_first(lines)
    stacks: list[list[Heading]] = [[] for _ in columns]
    wording = [""] * len(columns)
    anchors = [[_nearest(piece, columns) for piece in line] for line in lines]
    awaited = {
        at
        for line, ats in zip(lines, anchors, strict=True)
        for piece, at in zip(line, ats, strict=True)
        if _fits(piece, columns[at])
    }
    headings = []
    for line, ats in zip(reversed(lines), reversed(anchors), strict=True):
        if ats == list(range(len(columns))):
            ranges: list[tuple[int, int] | None] = [(at, at) for at in ats]
        elif len(lines) == len(line) == 1 and (names_period(line[0].text) or not _fits(line[0], columns[ats[0]])):
            ranges = [(0, len(columns) - 1)]
        else:
            ranges = _share_out(line, ats, columns, stacks, wording, awaited)
        for piece, covered in zip(line, ranges, strict=True):
            piece.role = Role.HEADING
            if covered is None:
                continue
            first, last = covered
            below = stacks[first][-1] if stacks[first] else None
            if below and (below.first, below.last) == covered and (first == last or not is_aside(piece.text)):
                below.pieces.append(piece)
            else:
                headings.append(Heading(first, last, [piece]))
                for stack in stacks[first : last + 1]:
                    stack.append(headings[-1])
            piece.column = first
            if not is_aside(piece.text):
                words = _NOT_WORDING.sub("", piece.text).lower() or piece.text
                for at in range(first, last + 1):
                    wording[at] = words + wording[at]
    for heading in headings:
        join(heading.pieces, Role.HEADING)
    return stacks


def _periods_first(lines: list[Line]) -> list[Line]:
    """A few periods or remarks under a fuller line of headings span it, just as they would from above."""
    count = len(lines)
    while count > 1 and 2 * len(lines[count - 1]) <= max(map(len, lines[: count - 1])):
        if not all(
            is_aside(piece.text) or (names_period(piece.text) and len(piece.text) > 9) for piece in lines[count - 1]
        ):
            break
        count -= 1
    return lines[count:] + lines[:count]


def is_aside(text: str) -> bool:
    """Whether a heading is a remark in brackets, such as "(in millions)" or "(unaudited)"."""
    return text[0] == "(" and text[-1] == ")" and len(text) > 10 and not names_period(text)


def _nearest(piece: Piece, columns: list[Column]) -> int:
    """The column under a heading's middle. The room between two columns is mostly the right one's."""
    x = piece.x
    at = min(bisect_left(columns, x, key=lambda column: column.x1), len(columns) - 1)
    if at and x < columns[at].x0:
        before = columns[at - 1]
        if before.x1 - piece.x0 > max(piece.x1 - columns[at].x0, -0.5 * piece.size):
            return at - 1
    return at


def _fits(piece: Piece, column: Column) -> bool:
    return column.left - 1 <= piece.x0 and piece.x1 <= column.right + 1 and piece.x0 < column.x1


def _lines_up(piece: Piece, stack: list[Heading]) -> bool:
    """The lines of one wrapped heading are evenly spaced, and share a centre or an edge."""
    if not stack:
        return True
    *lower, below = stack[-1].pieces
    if lower and step(piece, below) > step(below, lower[-1]) + 0.15:
        return False
    return min(abs(piece.x - below.x), abs(piece.x0 - below.x0), abs(piece.x1 - below.x1)) < 0.5 * piece.size


def _misalignment(piece: Piece, first: Column, last: Column) -> float:
    """How badly a heading sits over a range of columns, whose left edge is only known to lie in a gap."""
    x, size = piece.x, piece.size
    low, high = (first.left + last.x1) / 2, (first.x0 + last.x1) / 2
    centred = (max(low - x, x - high, 0) + 0.15 * abs(x - (low + high) / 2)) / size
    flush = min(max(first.left - piece.x0, piece.x0 - first.x0, 0), max(abs(piece.x1 - last.x1) - size / 2, 0)) / size
    overflow = (max(first.left - piece.x0, 0) + max(piece.x1 - last.right, 0)) / size
    if first is last:
        return min(centred, abs(piece.x1 - last.x1) / size, flush + 0.5) + 2 * overflow
    return min(centred, flush + _NOT_CENTRED) + 2 * overflow


def _share_out(
    line: Line,
    anchors: list[int],
    columns: list[Column],
    stacks: list[list[Heading]],
    wording: list[str],
    awaited: set[int],
) -> list[tuple[int, int] | None]:
    """Give each heading of a line a range of columns, with the least cost for the whole line."""
    count = len(columns)
    repeats, texts = Counter(wording), Counter(piece.text for piece in line)
    # inside[i] says that a lower heading runs across the left edge of column i.
    inside = [
        bool(stack) and stack[-1].first < at and not is_aside(stack[-1].pieces[0].text)
        for at, stack in enumerate(stacks)
    ] + [False]
    spanning = {
        piece.text
        for piece, at in zip(line, anchors, strict=True)
        if not (_fits(piece, columns[at]) and _lines_up(piece, stacks[at]))
    }
    # Lower headings that repeat once for each heading of this line mark out its groups.
    opener = next((words for words in wording if words and repeats[words] > 1), None)
    cyclic = opener is not None and repeats[opener] == len(line)
    Path = tuple[float, tuple[int, int] | None, "Path | None"]
    best: dict[int, Path] = {0: (0.0, None, None)}  # by the first column that is still free
    for number, (piece, anchor) in enumerate(zip(line, anchors, strict=True)):
        lowest = max(min(anchors[number - 1] + 1, anchor) if number else 0, anchor - _WIDEST)
        highest = min(max(anchors[number + 1] - 1, anchor) if number + 1 < len(line) else count - 1, anchor + _WIDEST)
        if names_period(piece.text) or is_aside(piece.text):
            gain = _NAMES_PERIOD
        else:
            gain = _SPANS if piece.text in spanning else -_WRAPS
        tells = _TELLS_APART
        if gain != _NAMES_PERIOD and _fits(piece, columns[anchor]) and wording[anchor]:
            # It may be the wrapped line of one column's heading, which must not spread to tell others apart.
            loose = step(piece, stacks[anchor][-1].pieces[-1]) > 1.35
            could_span = gain > 0 or (texts[piece.text] == 1 and (cyclic or loose or len(line) == 1))
            tells *= could_span and repeats[wording[anchor]] > 1
        free, path = min(best.items(), key=lambda item: item[1][0])
        following: dict[int, Path] = {free: (path[0] + _OVER_NOTHING, None, path)}
        for first in range(lowest, anchor + 1):
            before = min((path for free, path in best.items() if free <= first), key=lambda p: p[0], default=None)
            if before is None:
                continue
            gained, seen = 0.0, set()
            late = cyclic and wording[first] != opener and repeats[wording[first]] > 1
            for last in range(first, highest + 1):
                words = wording[last]
                if not words:  # a column with nothing so far needs a heading, unless its own is still to come
                    own = last in awaited and last != anchor and not is_aside(piece.text)
                    gained += -1.0 if own else _TELLS_APART
                elif words in seen:
                    gained += gain if len(line) == 1 else -_TELLS_APART
                else:
                    gained += tells + max(gain, 0) if repeats[words] > 1 and tells else gain
                seen.add(words)
                if last >= anchor:
                    cost = before[0] - gained + _CUTS_GROUP * (inside[first] + inside[last + 1])
                    cost += _misalignment(piece, columns[first], columns[last]) + _BREAKS_CYCLE * (
                        late and last > first
                    )
                    if last + 1 not in following or cost < following[last + 1][0]:
                        following[last + 1] = (cost, (first, last), before)
        best = following
    ranges = []
    end = min(best.values(), key=lambda path: path[0])
    while end[2] is not None:
        ranges.append(end[1])
        end = end[2]
    return ranges[::-1]
