"""Give cells their headings, which a table may take over from the one before it, on this page or the last."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spangraph.columns import Ints
from spangraph.layout.document import NONE, Edge, Role
from spangraph.layout.page import HEADINGS, SECTIONS, Frame, Page
from spangraph.layout.sections import Entry, Open, nest
from spangraph.layout.wording import announces_table


@dataclass(slots=True)
class _Placed:
    """A table with its numbers counted through the whole document."""

    frame: Frame
    page: int
    start: int
    headings: list[list[int]]
    shared: set[int]
    dated: set[int]
    corner: int
    open_sections: list[Open]
    number: int = 0
    first_row: int = 0


def link_tables(
    pages: Sequence[Page],
    starts: list[int],
    missing: list[int],
    text: list[str],
    role: Ints,
    table: Ints,
    row: Ints,
    column: Ints,
    edges: Ints,
) -> None:
    """Number the tables and their rows through the document, and link each cell to its headings."""
    earlier: _Placed | None = None
    count = 0
    for page, start, gap in zip(pages, starts, missing, strict=False):
        earlier = None if gap else earlier
        for frame in page.frames:
            placed = _place(frame, page.number, start)
            spans = slice(start + frame.first, start + frame.stop)
            placed.number = count
            if earlier:
                _follow(placed, earlier, text, role)
            if earlier and placed.number == earlier.number:
                placed.open_sections = earlier.open_sections
                sections = np.array(nest([_shift(entry, start) for entry in frame.entries], placed.open_sections))
                in_rows = spans.start + np.flatnonzero(row[spans] != NONE)
                edges[in_rows[:, None], SECTIONS] = sections[row[in_rows]]
                row[in_rows] += placed.first_row
            table[spans], count = placed.number, placed.number + 1
            stacks = np.full((len(frame.columns) + 1, len(HEADINGS)), NONE, np.int32)
            for number, headings in enumerate(placed.headings):
                kept = _fewest(headings, placed.dated)
                stacks[number, : len(kept)] = kept
            edges[spans, Edge.HEADING : Edge.HEADING_4 + 1] = stacks[column[spans]]
            edges[spans, Edge.SIDE_HEADING] = _side_headings(placed)[column[spans]]
            edges[spans, Edge.CORNER] = placed.corner
            earlier = placed


def _fewest(headings: list[int], dated: set[int]) -> list[int]:
    """As many headings as there are edges: the nearest, but a date further up before any other."""
    most = len(HEADINGS)
    return headings[: most - 1] + sorted(headings[most - 1 :], key=lambda heading: heading not in dated)[:1]


def _side_headings(placed: _Placed) -> Ints:
    """A "Level 1" beside "Fair value at June 30, 2023" is at that date too. Labels, at NONE, get the last entry."""
    own = [next((heading for heading in stack if heading in placed.dated), NONE) for stack in placed.headings]
    dated = [number for number, heading in enumerate(own) if heading != NONE]
    side = np.full(len(own) + 1, NONE, np.int32)
    for number, heading in enumerate(own) if dated else ():
        if heading == NONE:
            at = bisect_left(dated, number)  # a date closes its group of columns, unless it opens the table
            side[number] = own[dated[at - 1 if at == len(dated) or dated[0] == 0 else at]]
    return side


def _shift(entry: Entry, start: int) -> Entry:
    return entry if entry.block == NONE else entry._replace(block=start + entry.block)


def _place(frame: Frame, page: int, start: int) -> _Placed:
    return _Placed(
        frame,
        page,
        start,
        [[start + heading for heading in stack] for stack in frame.headings],
        {start + heading for heading in frame.shared},
        {start + heading for heading in frame.dated},
        NONE if frame.corner == NONE else start + frame.corner,
        [section._replace(entry=_shift(section.entry, start)) for section in frame.open_sections],
    )


def _follow(placed: _Placed, earlier: _Placed, text: list[str], role: Ints) -> None:
    """A table whose own headings do not tell its columns apart reads those of the last table, if they line up."""
    if placed.page > earlier.page + 1:
        return
    between = range(earlier.start + earlier.frame.stop, placed.start + placed.frame.first)
    roles = role[between.start : between.stop]
    prose = np.count_nonzero(roles == Role.PROSE)
    matches = _line_up(placed.frame.columns, earlier.frame.columns, placed.page != earlier.page)
    if matches is None or prose > (4 if len(matches) > 1 or placed.page != earlier.page else 0):
        return
    lines = [text[between[at]] for at in np.flatnonzero(roles == Role.PROSE).tolist()]
    if any(line.endswith(":") or announces_table(line) for line in lines):  # footnotes may lie between, but no caption
        return
    own = {heading for stack in placed.headings for heading in stack}
    wording = [[[text[heading] for heading in stack] for stack in table.headings] for table in (placed, earlier)]
    titles = [text[between[at]].lower() for at in np.flatnonzero(roles == Role.TITLE).tolist()]
    repeats = wording[0] == wording[1] and prose < 2 and (not titles or any("continu" in title for title in titles))
    if placed.page != earlier.page and (repeats or not own):
        placed.number, placed.first_row = earlier.number, earlier.first_row + len(earlier.frame.entries)
    if own <= placed.shared and (len(matches) > 1 or not (own or titles)):
        replaced = earlier.shared if own else set()
        for stack, match in zip(placed.headings, matches, strict=True):
            if match != NONE:
                stack[:0] = [heading for heading in earlier.headings[match] if heading not in replaced]
        placed.shared |= earlier.shared - replaced
        placed.dated |= earlier.dated
        if placed.corner == NONE:
            placed.corner = earlier.corner


def _line_up(columns: list[tuple[float, float]], earlier: list[tuple[float, float]], turned: bool) -> list[int] | None:
    """For each column, the earlier table's column that it stands under, or NONE. Over the page, columns may shift."""
    matches = []
    at = 0
    for x0, x1 in columns:
        while at < len(earlier) and earlier[at][1] < x0:
            at += 1
        found = at < len(earlier) and earlier[at][0] <= x1
        matches.append(at if found else NONE)
        at += found
    if NONE in matches and turned and len(columns) == len(earlier):
        return list(range(len(columns)))
    return matches if 3 * matches.count(NONE) < len(matches) else None
