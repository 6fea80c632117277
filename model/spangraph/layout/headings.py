"""Which columns each heading stands over."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter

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
_TAKES_ANOTHERS = 1.0  # lost for a column whose own heading stands further up
_OVER_NOTHING = 3.0  # lost by leaving a heading without a column
_NOT_WORDING = re.compile(r"\(\w\)|[\s*-]")  # footnote marks and line breaks, which vary between equal headings
_WIDEST = 24  # columns tried on either side of a heading


Range = tuple[int, int]  # the first and last of some columns
_Path = tuple[float, Range | None, "_Path | None"]  # its cost, its last heading's columns, and the path before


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
            ranges: list[Range | None] = [(at, at) for at in ats]
        elif len(lines) == len(line) == 1 and (names_period(line[0].text) or not _fits(line[0], columns[ats[0]])):
            ranges = [(0, len(columns) - 1)]
        else:
            ranges = _Tier(line, ats, columns, stacks, wording, awaited).share_out()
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


class _Tier:
    """One line of headings, and what the lines below it say about the columns."""

    def __init__(
        self,
        line: Line,
        anchors: list[int],
        columns: list[Column],
        stacks: list[list[Heading]],
        wording: list[str],
        awaited: set[int],
    ) -> None:
        self.line, self.anchors, self.columns, self.stacks = line, anchors, columns, stacks
        self.wording = wording  # of each column's headings so far
        self.awaited = awaited  # the columns that have a heading of their own somewhere in the header
        self.repeats = Counter(wording)
        self.texts = Counter(piece.text for piece in line)
        self.spanning = {
            piece.text
            for piece, at in zip(line, anchors, strict=True)
            if not (_fits(piece, columns[at]) and _lines_up(piece, stacks[at]))
        }
        # Lower headings that repeat once for each heading of this line mark out its groups.
        opener = next((words for words in wording if words and self.repeats[words] > 1), "")
        self.opener = opener if opener and self.repeats[opener] == len(line) else None
        # inside[i] says that a lower heading runs across the left edge of column i.
        self.inside = [
            bool(stack) and stack[-1].first < at and not is_aside(stack[-1].pieces[0].text)
            for at, stack in enumerate(stacks)
        ] + [False]

    def share_out(self) -> list[Range | None]:
        """Give each heading a range of columns, with the least cost for the whole line."""
        best: dict[int, _Path] = {0: (0.0, None, None)}  # by the first column that is still free
        for number in range(len(self.line)):
            free, path = min(best.items(), key=lambda item: item[1][0])
            following: dict[int, _Path] = {free: (path[0] + _OVER_NOTHING, None, path)}
            for first, options in self._options(number):
                before = min((path for free, path in best.items() if free <= first), key=itemgetter(0), default=None)
                for last, cost in options:
                    if before and (last + 1 not in following or before[0] + cost < following[last + 1][0]):
                        following[last + 1] = (before[0] + cost, (first, last), before)
            best = following
        ranges = []
        end = min(best.values(), key=itemgetter(0))
        while end[2] is not None:
            ranges.append(end[1])
            end = end[2]
        return ranges[::-1]

    def _gains(self, piece: Piece, anchor: int) -> tuple[float, float]:
        """What a heading gains for any column that it covers, and for one that it would tell apart from another."""
        column, stack = self.columns[anchor], self.stacks[anchor]
        spans, period = piece.text in self.spanning, names_period(piece.text) or is_aside(piece.text)
        gain = _NAMES_PERIOD if period else _SPANS if spans else -_WRAPS
        if not _fits(piece, column) or (period and spans):
            return gain, _TELLS_APART
        if not stack:
            return (-_WRAPS, 0.0) if column.words > 0 and not period else (gain, _TELLS_APART)
        # It may be the wrapped line of one column's heading, which must not spread to tell others apart.
        set_off = self.opener is not None or len(self.line) == 1 or step(piece, stack[-1].pieces[-1]) > 1.35
        could_span = gain > 0 or (self.texts[piece.text] == 1 and set_off)
        return gain, _TELLS_APART * (could_span and self.repeats[self.wording[anchor]] > 1)

    def _options(self, number: int) -> Iterator[tuple[int, list[tuple[int, float]]]]:
        """Each first column that a heading could have, with each last column and its cost."""
        piece, anchor, wording = self.line[number], self.anchors[number], self.wording
        before = self.anchors[number - 1] if number else -1
        after = self.anchors[number + 1] if number + 1 < len(self.line) else len(self.columns)
        lowest, highest = max(min(before + 1, anchor), anchor - _WIDEST), min(max(after - 1, anchor), anchor + _WIDEST)
        gain, tells = self._gains(piece, anchor)
        for first in range(lowest, anchor + 1):
            late = self.opener not in (None, wording[first]) and self.repeats[wording[first]] > 1
            gained, seen, options = 0.0, set(), []
            for last in range(first, highest + 1):
                words = wording[last]
                if not words:  # a column with nothing so far needs a heading, unless its own is still to come
                    own = last in self.awaited and last != anchor and not is_aside(piece.text)
                    gained += -_TAKES_ANOTHERS if own else _TELLS_APART
                elif words in seen:
                    gained += gain if len(self.line) == 1 else -_TELLS_APART
                else:
                    gained += tells + max(gain, 0) if tells and self.repeats[words] > 1 else gain
                seen.add(words)
                if last >= anchor:
                    cost = _misalignment(piece, self.columns[first], self.columns[last]) - gained
                    cost += _CUTS_GROUP * (self.inside[first] + self.inside[last + 1])
                    options.append((last, cost + _BREAKS_CYCLE * (late and last > first)))
            yield first, options
