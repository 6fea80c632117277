"""A read document: one row for each span, held as columns. Every later stage starts from this."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import date
from enum import IntEnum

import numpy as np

from spangraph.columns import Array, Bools, Floats, Ints, Strings, pack, unpack

NONE = -1  # in any column of indexes: there is no such thing


class Kind(IntEnum):
    CELL = 0  # one line of a table cell, labels and headings included
    TEXT = 1  # a line of prose or a heading, within its column
    FIGURE = 2  # a number inside a longer span


class Role(IntEnum):
    """What a span does on its page."""

    PROSE = 0
    TITLE = 1  # a heading over prose or over a table
    HEADING = 2  # a column heading
    SECTION = 3  # a table line that heads the rows below it
    LABEL = 4  # a row label
    BODY = 5  # a cell in a table's body
    INLINE = 6  # a figure inside another span
    MARGIN = 7  # a running head, a footer, a page number, or the footnote mark after an amount


class Edge(IntEnum):
    """The columns of `Document.edges`: where a reader's eye goes from a span.

    The first four are the paper's. The rest are reading edges, which lead to the first line of a block.
    """

    UP = 0
    DOWN = 1
    LEFT = 2
    RIGHT = 3
    ROW = 4  # the row's label
    SECTION = 5  # the section that the row is in; for an unlabelled total, the section that it sums
    PARENT_SECTION = 6
    HEADING = 7  # the column's own heading
    HEADING_2 = 8  # those stacked or spanning above it, nearest first
    HEADING_3 = 9
    HEADING_4 = 10
    CORNER = 11  # what stands over the row labels, often the scale or "Years ended June 30,"
    ROW_ABOVE = 12  # the labels of the neighbouring rows
    ROW_BELOW = 13
    DATED_ABOVE = 14  # the nearest label or section that names a date or period, as in a roll-forward
    DATED_BELOW = 15
    CAPTION = 16  # the sentence that introduces the table
    TITLE = 17  # the nearest heading over the table or paragraph, on this page or an earlier one
    PARENT_TITLE = 18  # the heading over that one, such as the note's or the statement's
    SUBTITLE = 19  # a line between the title and the table, such as "(in millions)"
    PAGE_TOP = 20  # the page's first line that is not a running head
    HOST = 21  # the span that holds a figure
    ROW_2 = 22  # a cell of words between the label and the figures, such as "Other current assets"
    TOP_SECTION = 23  # the outermost section, where there are more than two
    TOTAL = 24  # the label of the total that closes the row's group
    CHAPTER = 25  # the nearest numbered heading, such as "Note 7. Debt", however many headings lie between
    SIDE_HEADING = 26  # for a column whose own headings give no date, the nearest heading beside it that does


@dataclass(frozen=True, slots=True)
class Period:
    end: date | None
    months: int | None  # 0 for a balance at a date


@dataclass(frozen=True, slots=True)
class Context:
    row: str | None
    column: str | None
    section: str | None
    title: str | None


@dataclass(frozen=True, slots=True)
class Span:
    """One row of a `Document`, for showing to a user."""

    index: int
    page: int
    bbox: tuple[float, float, float, float]
    text: str
    kind: str
    value: float | None
    scale: int | None
    unit: str | None
    period: Period | None
    context: Context


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """Spans are sorted by page. Indexes in any column count through the whole document."""

    page_size: Floats  # [pages, 2] width and height in points, as a viewer shows the page
    unread: Ints  # numbers of the pages that show something which could not be read

    text: Sequence[str]  # [spans]
    page: Ints  # [spans] from 1
    box: Floats  # [spans, 4] x0, top, x1, bottom
    kind: Ints  # [spans] Kind
    role: Ints  # [spans] Role
    block: Ints  # [spans] first line of its paragraph, wrapped label or wrapped heading, whose lines are in span order
    offset: Ints  # [spans] where a figure's text starts in its host's; 0 for other spans

    table: Ints  # [spans] or NONE; a table that continues on the next page keeps its number
    row: Ints  # [spans] within the table, from 0; NONE for headings
    column: Ints  # [spans] within the table, from 0 for the first after the labels; NONE for labels
    edges: Ints  # [spans, Edge] the span that each edge leads to, or NONE
    context: Ints  # [spans, 4] row, column, section and title as indexes into `phrases`, or NONE
    phrases: Sequence[str]

    value: Floats  # [spans] float64, as printed and signed; NaN where the span is not one number
    scale: Ints  # [spans] a power of ten, or NONE
    unit: Ints  # [spans] an index into `units`, or NONE
    units: Sequence[str]  # ISO currency codes, "percent", "shares", "USD/share" and the like
    end: Ints  # [spans] the period's last day as `date.toordinal`, or NONE
    months: Ints  # [spans] 0 for a balance, or NONE
    year: Ints  # [spans] the year by which the document names that period, even if `end` is unknown, or NONE

    period_end: int = NONE  # the document's own period, in the same terms as `end`, `months` and `year`
    period_months: int = NONE  # since the fiscal year began: 12 in an annual report, 9 in a third quarter's
    period_year: int = NONE

    def __len__(self) -> int:
        return len(self.page)

    def __repr__(self) -> str:
        return f"Document({self.page_count} pages, {len(self)} spans)"

    @property
    def page_count(self) -> int:
        return len(self.page_size)

    @property
    def is_number(self) -> Bools:
        return ~np.isnan(self.value)

    def on_page(self, number: int) -> range:
        return range(*np.searchsorted(self.page, np.array([number, number + 1], self.page.dtype)).tolist())

    def span_at(self, page: int, x: float, y: float, slack: float = 1.0) -> int | None:
        """The smallest span that holds a point."""
        spans = self.on_page(page)
        x0, top, x1, bottom = self.box[spans.start : spans.stop].T
        holds = np.flatnonzero((x0 - slack <= x) & (x <= x1 + slack) & (top - slack <= y) & (y <= bottom + slack))
        return spans[holds[np.argmin(((x1 - x0) * (bottom - top))[holds])]] if len(holds) else None

    def span(self, index: int) -> Span:
        x0, top, x1, bottom = (round(side, 2) for side in self.box[index].tolist())
        value, scale, unit = float(self.value[index]), int(self.scale[index]), int(self.unit[index])
        end, months = int(self.end[index]), int(self.months[index])
        period = Period(None if end == NONE else date.fromordinal(end), None if months == NONE else months)
        return Span(
            index=int(index),
            page=int(self.page[index]),
            bbox=(x0, top, x1, bottom),
            text=self.text[index],
            kind=Kind(self.kind[index]).name.lower(),
            value=None if np.isnan(value) else value,
            scale=None if scale == NONE else 10**scale,
            unit=None if unit == NONE else self.units[unit],
            period=None if end == months == NONE else period,
            context=Context(*(None if i == NONE else self.phrases[i] for i in self.context[index].tolist())),
        )

    def to_bytes(self) -> bytes:
        columns: dict[str, Array] = {}
        facts = {}
        for field in fields(self):
            content = getattr(self, field.name)
            if isinstance(content, np.ndarray):
                columns[field.name] = content
            elif isinstance(content, Sequence):
                strings = content if isinstance(content, Strings) else Strings.of(content)
                columns[field.name], columns[f"{field.name}.bounds"] = strings.data, strings.bounds
            else:
                facts[field.name] = int(content)
        return pack(columns, facts)

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Document:
        columns, parts = unpack(data)
        for name, column in columns.items():
            if "." not in name:
                bounds = columns.get(f"{name}.bounds")
                parts[name] = column if bounds is None else Strings(column, bounds)
        return cls(**parts)
