"""The period of each figure in a table, from its headings, its labels and the rows around it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from spangraph.layout.document import NONE
from spangraph.layout.figures.balances import Evidence, balance_odds
from spangraph.layout.figures.cells import Cell, Column, Row
from spangraph.layout.figures.dates import Named
from spangraph.layout.figures.fiscal import Calendar, Dated, day_of, month_of
from spangraph.layout.figures.phrases import agreed
from spangraph.layout.figures.texts import Texts

_OPENING = re.compile(
    r"\b(?:beginning|start)(?: of|\W*$)|\b(?:beginning|opening)\b.{0,25}\bbalance|^(?:beginning|opening)\b"
    r"|saldo inicial|in[ií]cio d|principio de|début de|ouverture|anfangsbestand|期首|期初"
)
_CLOSING = re.compile(
    r"\bend of (?:the )?(?:fiscal )?(?:year|period|quarter)|(?:year|period)[- ]end\b|\b(?:ending|closing)\b.{0,25}\bbalance"
    r"|^ending\b|\bending\W*$|saldo final|(?:fim|final|fin) d[eou]l? (?:l')?(?:exerc|ejerc|per|pér|año)|clôture|期末"
)
_BALANCE = re.compile(r"balance|outstanding|vested|exercisable|saldo|solde|stand\b|残高|余额")
_SCHEDULE = re.compile(r"thereafter|matur|payment|amortiz|commit|obligation|\bdue\b|expir|beyond|remain")
_FILLER = re.compile(r"\b(?:fiscal|years?|ended|ending|for|the|of|and|total|in|at|on)\b|\(.*?\)|[\W\d_]+")


class Mark(Enum):
    """What a row's label says of time."""

    PLAIN = auto()
    OPENING = auto()  # "Balance at beginning of year"
    CLOSING = auto()
    BALANCE = auto()  # "Balance at June 30, 2023"
    PERIOD = auto()  # "2024", "Second quarter", "Three months ended June 30, 2023"


class Reading(NamedTuple):
    """What the words around a cell say of its period."""

    named: Named
    dated: Dated
    facts: str  # how that was found, as evidence for `balance_odds`


class TablePeriods:
    def __init__(self, texts: Texts, calendar: Calendar) -> None:
        self._texts, self._calendar = texts, calendar
        self._marks: dict[str, tuple[Mark, Named]] = {}
        self._readings: dict[tuple[Column, Named, str, str], Reading] = {}

    def read(self, cells: list[Cell]) -> Iterator[tuple[int, Dated]]:
        """The span and period of each cell of one table."""
        readings = [self._reading(cell) for cell in cells]
        fixed = self._roll_forward(cells, readings)
        is_schedule = any("thereafter" in cell.row.label or "thereafter" in cell.column.heading for cell in cells)
        for cell, reading in zip(cells, readings, strict=True):
            yield cell.span, fixed.get(cell.span) or self._settle(cell, reading, is_schedule)

    def evidence(self, cell: Cell) -> Evidence:
        row, column = cell.row, cell.column
        return (
            ("fact", self._reading(cell).facts),
            ("label", row.label),
            ("section", row.section),
            ("heading", column.heading),
            ("caption", column.lead),
            ("title", column.title),
        )

    def _mark(self, label: str) -> tuple[Mark, Named]:
        if label not in self._marks:
            self._marks[label] = self._read_label(label)
        return self._marks[label]

    def _read_label(self, label: str) -> tuple[Mark, Named]:
        phrases = self._texts.phrases(label)
        if len(phrases) == 1 and len(phrases[0].periods) == 1:
            phrase, named = phrases[0], phrases[0].periods[0]
            rest = _FILLER.sub(" ", label[: phrase.start] + label[phrase.stop :]).split()
            is_last = not _FILLER.sub("", label[phrase.stop :])
            if named.day and not named.months and not phrase.is_aside and "$" not in label:
                if named.months == 0 or is_last or _BALANCE.search(label):
                    return Mark.BALANCE, named
            elif not rest or (named.months and named.is_placed and not phrase.is_aside):
                return Mark.PERIOD, named
            elif (
                named.year
                and named.month is None
                and len(rest) <= 2
                and _SCHEDULE.search(label)
                and "notes" not in rest
            ):
                return Mark.PERIOD, named
        if _OPENING.search(label):
            return Mark.OPENING, Named()
        return Mark.CLOSING if _CLOSING.search(label) else Mark.PLAIN, Named()

    def _reading(self, cell: Cell) -> Reading:
        row = cell.row
        mark, named = self._mark(row.label)
        periods = self._texts.periods
        key = (
            cell.column,
            named if mark is Mark.PERIOD else Named(),
            row.section if self._texts.phrases(row.section) and periods(row.section) else "",
            row.parent_section if self._texts.phrases(row.parent_section) and periods(row.parent_section) else "",
        )
        reading = self._readings.get(key)
        if reading is None:
            reading = self._readings[key] = self._combine(*key)
        return reading

    def _combine(self, column: Column, named: Named, section: str, parent_section: str) -> Reading:
        """Let each source, from the nearest outward, fill in what the nearer ones left open."""
        periods = self._texts.periods
        sources = {
            "heading": self._heading_periods(column),
            "section": periods(section),
            "parent": periods(parent_section),
            "corner": periods(column.corner),
            "subtitle": periods(column.subtitle),
            "caption": periods(column.lead),
            "title": periods(column.title),
        }
        length_from = "label" if named.months is not None else "none"
        is_open = False  # whether a source lists several lengths and so settles none
        for name, listed in sources.items():
            if not listed:
                continue
            if name == "heading" and len({period.year for period in listed} - {None}) > 1:
                return Reading(Named(), Dated(), "place=several")
            fitting = [period for period in listed if self._fits(named, period)]
            named = _filled(named, agreed(fitting))
            lengths = {period.months for period in fitting or listed if period.months is not None}
            if named.months is None and not is_open and lengths:
                is_open = len(lengths - {0}) > 1
                if not is_open and (fitting or named.day is None or name != "caption"):
                    named, length_from = named._replace(months=max(lengths)), name
        place = "day" if named.month else "year" if named.year else "none"
        length = "open" if is_open else {None: "none", 0: "asof"}.get(named.months, "span")
        interim = "annual" if self._calendar.own.months == 12 else "interim"
        facts = f"table place={place} length={length} {length}:{length_from} {place}:{length}:{interim}"
        return Reading(named, self._calendar.resolve(named), facts)

    def _heading_periods(self, column: Column) -> list[Named]:
        """A title that lists every column's date may stand over the headings, so drop the upper ones while they do."""
        for top in range(len(column.headings)):
            periods = self._texts.periods(" ".join(column.headings[top:]))
            if len({period.year for period in periods} - {None}) <= 1 and len({p.month for p in periods} - {None}) <= 1:
                return periods or self._texts.periods(column.heading)
        return self._texts.periods(column.heading)

    def _fits(self, named: Named, other: Named) -> bool:
        """Whether two descriptions could be of one period."""
        if named.year and named.month is None and self._calendar.own.months == 12 and (day := day_of(other)):
            return self._calendar.year_of(day) == named.year
        return all(a is None or b is None or a == b for a, b in zip(named[:4], other[:4], strict=True))

    def _roll_forward(self, cells: list[Cell], readings: list[Reading]) -> dict[int, Dated]:
        """Date the balances that name their own day, and the movements between two of them."""
        marks = [self._mark(cell.row.label) for cell in cells]
        if all(mark in (Mark.PLAIN, Mark.PERIOD) for mark, _ in marks):
            return {}
        calendar = self._calendar
        fixed: dict[int, Dated] = {}
        anchors: dict[int, dict[int, int]] = defaultdict(dict)  # column, row, day
        shared: dict[int, int] = {}  # rows whose day is the same in every column
        for cell, reading, (mark, named) in zip(cells, readings, marks, strict=True):
            if mark not in (Mark.PLAIN, Mark.PERIOD):
                day = self._balance_day(mark, named, reading)
                fixed[cell.span] = Dated(day, 0, reading.dated.year if day == NONE else calendar.year_of(day))
                if day != NONE:
                    (shared if named.year else anchors[cell.column_number])[cell.row_number] = day
        spans_of: dict[int, dict[int, Dated]] = {}
        for cell, reading in zip(cells, readings, strict=True):
            column = cell.column_number
            if column not in spans_of:
                spans_of[column] = self._between(sorted((shared | anchors[column]).items()))
            between = spans_of[column].get(cell.row_number)
            if (
                between
                and cell.span not in fixed
                and (shared or not (reading.named.is_placed and reading.named.months))
            ):
                fixed[cell.span] = between
        return fixed

    def _between(self, anchors: list[tuple[int, int]]) -> dict[int, Dated]:
        periods = {}
        for (first, opening), (last, closing) in pairwise(anchors):
            months = month_of(closing) - month_of(opening)
            if 0 < months <= 12:
                periods |= dict.fromkeys(
                    range(first + 1, last), Dated(closing, months, self._calendar.year_of(closing))
                )
        return periods

    def _balance_day(self, mark: Mark, named: Named, reading: Reading) -> int:
        calendar, period = self._calendar, reading.dated
        if day := day_of(named):
            return calendar.balance_day(day)
        if mark is Mark.CLOSING:
            return period.end
        if mark is Mark.OPENING:
            return calendar.opening(period._replace(months=self._flow_months(period)))
        # A day with no year is its last return up to the column's end.
        end = period.end if period.end != NONE else calendar.own.end
        if end == NONE:
            return NONE
        last = date.fromordinal(end)
        day = day_of(named._replace(year=last.year - ((named.month, named.day) > (last.month, last.day))))
        return calendar.balance_day(day) if day else NONE

    def _flow_months(self, period: Dated) -> int:
        """A flow whose length is not stated runs from the start of the fiscal year."""
        if period.months > 0 or period.end == NONE:
            return period.months or NONE
        return self._calendar.months_into_year(period.end)

    def _settle(self, cell: Cell, reading: Reading, is_schedule: bool) -> Dated:
        period, own = reading.dated, self._calendar.own
        is_future = period.year > own.year > 0 or period.end > own.end > 0
        if is_future and (
            is_schedule or _SCHEDULE.search(f"{cell.column.lead} {cell.row.label} {cell.column.heading}")
        ):
            return Dated(own.end, 0, period.year)  # what is owed at the document's date, and falls due in that year
        if period.end == NONE and period.year == NONE:
            return Dated(own.end, 0, own.year) if is_schedule else period
        odds = balance_odds(self.evidence(cell))
        if odds > 0:
            return period._replace(months=0)
        return period if "length=open" in reading.facts else period._replace(months=self._flow_months(period))


def _filled(named: Named, other: Named) -> Named:
    """`named`, with the place in time that it lacks taken from `other`."""
    if named.month is None and other.month and (named.quarter is None or other.quarter == named.quarter):
        named = named._replace(month=other.month, day=other.day, year=other.year or named.year)
    quarter = named.quarter or other.quarter
    back = other.back if named.back is None else named.back
    return named._replace(year=named.year or (other.year if named.back is None else None), quarter=quarter, back=back)
