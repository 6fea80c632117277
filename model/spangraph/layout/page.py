"""Lay out one page: everything that can be known without the pages around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, compress
from statistics import median

import numpy as np

from spangraph.columns import Floats, Ints
from spangraph.layout.charts import find_charts
from spangraph.layout.document import NONE, Edge, Kind, Role
from spangraph.layout.figures import find_figures, names_date
from spangraph.layout.graph import nearest_neighbours
from spangraph.layout.headings import Heading
from spangraph.layout.panels import put_labels_first, split_panels
from spangraph.layout.pieces import BLANK, MARK, WORDS, YEAR, Line, Piece, lines_of, pieces_of, step
from spangraph.layout.prose import Block, read_prose
from spangraph.layout.rows import as_entry
from spangraph.layout.sections import Entry, Open, nest
from spangraph.layout.spans import PageSpans
from spangraph.layout.tables import Table, find_tables
from spangraph.layout.worded import find_worded_tables
from spangraph.layout.wording import names_day

HEADINGS = [Edge.HEADING, Edge.HEADING_2, Edge.HEADING_3, Edge.HEADING_4]
SECTIONS = [Edge.SECTION, Edge.PARENT_SECTION, Edge.TOP_SECTION]
_ROW_EDGES = [
    Edge.ROW, *SECTIONS, Edge.ROW_ABOVE, Edge.ROW_BELOW, Edge.DATED_ABOVE, Edge.DATED_BELOW, Edge.TOTAL, Edge.ROW_2,
]  # fmt: skip
_FOOTNOTE = re.compile(r"\(\w\)|\d")
_OUTER_BLOCKS = 5  # at the top of a page, and 3 at its foot, that could be running heads


@dataclass(slots=True)
class Frame:
    """What a later table may take over from this one. Its numbers are those of spans on the page."""

    first: int
    stop: int
    columns: list[tuple[float, float]]  # x0 and x1
    headings: list[list[int]]  # of each column, nearest first
    shared: list[int]  # the headings that stand over every column
    dated: list[int]  # the headings whose date may hold for the columns beside them
    corner: int
    entries: list[Entry]  # of each row
    open_sections: list[Open]  # at its end


@dataclass(frozen=True, slots=True, eq=False)
class Page:
    """One page's part of a `Document`, with spans in reading order and numbered from 0. Figures come last."""

    number: int
    size: tuple[float, float]
    unread: bool
    text: list[str]
    box: Floats  # [spans, 4]
    codes: Ints  # [spans, 7] kind, role, block, offset, table, row, column
    edges: Ints  # [spans, Edge] without headings and titles, which may lie on other pages
    frames: list[Frame]  # of each table
    blocks: list[Block]  # outside tables


def lay_out_page(spans: PageSpans) -> Page:
    pieces: list[Piece] = []
    tables: list[Table] = []
    frames: list[Frame] = []
    blocks: list[Block] = []
    size = median(spans.size.tolist()) if len(spans) else 0.0
    every = pieces_of(spans)
    prose_size = max(size, median([piece.size for piece in every if len(piece.text) > 70] or [size]))
    is_mark = spans.mark.tolist()
    for small in np.flatnonzero(spans.size < 0.72 * size).tolist():  # a mark so far raised that it stands alone
        is_mark[small] |= bool(_FOOTNOTE.fullmatch(spans.text[small]))
    panels = list(
        split_panels(lines_of(piece for piece in every if not is_mark[piece.source]))
    )  # before any piece moves
    for panel in panels:
        put_labels_first(panel)
        for line in panel:
            for piece in line:
                piece.index = piece.block = len(pieces)
                pieces.append(piece)
        left, right = min(line[0].x0 for line in panel), max(line[-1].x1 for line in panel)
        done = 0
        for table in _find_all_tables(panel):
            blocks += read_prose(panel[done : table.lines.start], left, right, prose_size)
            frames.append(_frame(table, panel))
            for piece in pieces[frames[-1].first : frames[-1].stop]:
                piece.table = len(tables)
            tables.append(table)
            done = table.lines.stop
        blocks += read_prose(panel[done:], left, right, prose_size)
    _mark_outer(blocks, pieces)
    for mark in compress(every, is_mark):
        mark.index = mark.block = len(pieces)
        mark.role, mark.sort = Role.MARGIN, MARK
        pieces.append(mark)

    order = np.array([piece.source for piece in pieces], np.intp)
    place = np.full(len(pieces) + 1, NONE, np.int32)
    place[order] = np.arange(len(pieces))
    edges = np.full((len(pieces), len(Edge)), NONE, np.int32)
    edges[:, : Edge.ROW] = place[nearest_neighbours(spans.box, spans.line)[order]]
    _link_rows(tables, frames, edges)
    codes: list[tuple[int, ...]]
    codes = [(p.table == NONE, p.role, p.block, 0, p.table, p.row, p.column) for p in pieces]  # Kind.TEXT is 1
    text = [spans.text[piece.source] for piece in pieces]
    box = spans.box[order]

    figures = list(_figures(pieces))
    if figures:
        hosts = [host.index for host, _, _ in figures]
        text += [host.text[start:stop] for host, start, stop in figures]
        codes += [(Kind.FIGURE, Role.INLINE, p.block, start, p.table, p.row, p.column) for p, start, _ in figures]
        box = np.vstack([box, [spans.box_of(host.source, start, stop) for host, start, stop in figures]])
        edges = np.vstack([edges, edges[hosts]])
        edges[len(pieces) :, Edge.HOST] = hosts
    box = spans.shown(box).astype(np.float32)
    packed = np.fromiter(chain.from_iterable(codes), np.int32).reshape(-1, 7)
    return Page(spans.number, (spans.width, spans.height), spans.unread, text, box, packed, edges, frames, blocks)


def _find_all_tables(panel: list[Line]) -> list[Table]:
    """Charts, then tables of figures in the lines that are left, then tables of words."""
    tables = list(find_charts(panel))
    for find in find_tables, find_worded_tables:
        bounds = [0, *(bound for table in tables for bound in (table.lines.start, table.lines.stop)), len(panel)]
        free = [range(start, stop) for start, stop in zip(bounds[::2], bounds[1::2], strict=True) if start < stop]
        tables += [table for within in free for table in find(panel, within)]
        tables.sort(key=lambda table: table.lines.start)
    return tables


def _figures(pieces: list[Piece]) -> Iterator[tuple[Piece, int, int]]:
    for piece in pieces:
        if piece.sort is WORDS or piece.sort is BLANK:
            for start, stop in find_figures(piece.text):
                yield piece, start, stop


def _frame(table: Table, panel: list[Line]) -> Frame:
    every = list({id(heading): heading for stack in table.headings for heading in stack}.values())
    return Frame(
        first=panel[table.lines.start][0].index,
        stop=panel[table.lines.stop - 1][-1].index + 1,
        columns=[(column.x0, column.x1) for column in table.columns],
        headings=[[heading.pieces[0].block for heading in stack] for stack in table.headings],
        shared=[h.pieces[0].block for h in every if h.last - h.first + 1 == len(table.columns)],
        dated=[heading.pieces[0].block for heading in _dated(every)],
        corner=table.corner,
        entries=[as_entry(row) for row in table.rows],
        open_sections=[],
    )


def _dated(headings: list[Heading]) -> list[Heading]:
    """Those that name a day, or else years that each open a group of columns. Years in a row are a schedule."""
    texts = [" ".join([piece.text for piece in reversed(heading.pieces)]) for heading in headings]
    dates = [(heading, text) for heading, text in zip(headings, texts, strict=True) if names_date(text)]
    if days := [heading for heading, text in dates if names_day(text)]:
        return days
    firsts = {heading.first for heading, _ in dates}
    return [heading for heading, _ in dates] if 0 in firsts and 1 not in firsts else []


def _link_rows(tables: list[Table], frames: list[Frame], edges: Ints) -> None:
    links, members, counts = [], [], []
    later: list[tuple[Piece, Line]] = []
    for table, frame in zip(tables, frames, strict=True):
        for row, sections in zip(table.rows, nest(frame.entries, frame.open_sections), strict=True):
            naming = [cell for cell in row.cells if _names_row(cell, table)]
            worded = naming[0].block if naming else NONE
            later += [(cell, row.cells) for cell in naming if cell.column > naming[0].column]
            label = row.block if row.filled else NONE
            near = row.above, row.below, row.dated_above, row.dated_below, row.total
            links.append((label, *sections, *near, worded))
            members += [piece.index for piece in row.label + row.cells]
            counts.append(len(row.label) + len(row.cells))
    if links:
        edges[np.array(members)[:, None], _ROW_EDGES] = np.repeat(np.array(links, np.int32), counts, axis=0)
    for name, cells in later:
        edges[[cell.index for cell in cells if cell.column >= name.column], Edge.ROW_2] = name.block


def _names_row(cell: Piece, table: Table) -> bool:
    """Whether a cell helps to name its row, as words or a year of maturity do."""
    return cell.sort is WORDS or (cell.sort is YEAR and table.columns[cell.column].words > 0)


def _mark_outer(blocks: list[Block], pieces: list[Piece]) -> None:
    """Mark the short blocks that open and close the page, among which the document finds its running heads."""
    reached = 0
    for block in blocks[:_OUTER_BLOCKS]:
        if block.first != reached or not block.text:
            break
        block.head, reached = True, block.stop
    reached = len(pieces)
    for block in blocks[:-4:-1]:
        if block.stop != reached or not block.text:
            break
        block.foot, reached = True, block.first
        block.apart = reached > 0 and abs(step(pieces[reached - 1], pieces[reached])) > 1.8
