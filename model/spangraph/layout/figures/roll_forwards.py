"""Tables that lead from an opening balance through movements to a closing one, down the rows or across them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from spangraph.layout.document import NONE
from spangraph.layout.figures.captions import Reading
from spangraph.layout.figures.dates import Named
from spangraph.layout.figures.fiscal import Calendar, Dated, day_of, month_of
from spangraph.layout.figures.phrases import Phrase

_OPENING = re.compile(
    r"\b(?:beginning|start)(?: of|\W*$)|\b(?:beginning|opening)\b.{0,25}\bbalance|^(?:beginning|opening)\b"
    r"|saldo inicial|in[ií]cio d|principio de|début de|ouverture|anfangsbestand|期首|期初"
)
_CLOSING = re.compile(
    r"\bend of (?:the )?(?:fiscal )?(?:year|period|quarter)|(?:year|period)[- ]end\b|^ending\b|\bending\W*$"
    r"|\b(?:ending|closing)\b.{0,25}\bbalance|saldo final|(?:fim|final|fin) d[eou]l? (?:l')?(?:exerc|ejerc|p[eé]r|año)"
    r"|clôture|期末"
)
_ANY_END = re.compile(r"begin|start|open|end|clos|saldo|cio d|pio de|début|ouvert|anfang|fi[mn](?:al)? d|clôt|期")
_BALANCE = re.compile(r"balance|outstanding|vested|exercisable|saldo|solde|stand\b|残高|余额")
_VARIANCE = re.compile(r"%|change$|^$|\bvar|\bvs\b|increase.*decrease")
_FILLER = re.compile(r"\b(?:fiscal|years?|ended|ending|for|the|of|and|total|in|at|on)\b|\([^()]*\)|\[\w\]|[\W\d_]")
SCHEDULE = re.compile(r"thereafter|matur|payment|amortiz|commit|obligation|\bdue\b|expir|beyond|remain|be paid|future")


class Mark(Enum):
    PLAIN = auto()
    PERIOD = auto()  # "2024", "Second quarter", "Three months ended June 30, 2023"
    OPENING = auto()  # "Balance at beginning of year"
    CLOSING = auto()
    BALANCE = auto()  # "Balance at June 30, 2023"


class Line(NamedTuple):
    """What a row's label or a column's heading says of time."""

    mark: Mark = Mark.PLAIN
    named: Named = Named()

    @property
    def is_balance(self) -> bool:
        return self.mark not in (Mark.PLAIN, Mark.PERIOD)


class Step(NamedTuple):
    """A cell, seen along the direction in which its table may roll forward."""

    span: int
    place: int  # its row, if the table rolls down
    track: int  # its column
    line: Line
    reading: Reading


def read_line(label: str, phrases: list[Phrase], last_day: int) -> Line:
    """A date after `last_day`, the document's own, is when something falls due and dates no balance."""
    if len(phrases) == 1 and len(phrases[0].periods) == 1 and phrases[0].periods[0] != Named(months=0):
        phrase, named = phrases[0], phrases[0].periods[0]
        rest = _FILLER.sub(" ", label[: phrase.start] + label[phrase.stop :]).split()
        is_last = not _FILLER.sub("", label[phrase.stop :])
        if named.day and not named.months and not phrase.is_aside and "$" not in label[: phrase.start]:
            if (day_of(named) or 0) > last_day + 1 > 0:
                return Line(Mark.PERIOD, named)
            if named.months == 0 or is_last or _BALANCE.search(label):
                return Line(Mark.BALANCE, named)
        elif (
            not rest
            or (named.months and named.is_placed and not phrase.is_aside)
            or (named.year and not named.month and len(rest) <= 2 and SCHEDULE.search(label) and "notes" not in rest)
        ):
            return Line(Mark.PERIOD, named)
    if not _ANY_END.search(label):
        return Line()
    if _OPENING.search(label):
        return Line(Mark.OPENING)
    is_closing = _CLOSING.search(label) and (label.count(" ") < 9 or _BALANCE.search(label))
    return Line(Mark.CLOSING if is_closing else Mark.PLAIN)


def rolls_across(headings: list[str], lines: list[Line]) -> bool:
    """Whether columns, from left to right, lead to a balance. Dates that merely compare periods do not."""
    balances = [i for i, line in enumerate(lines) if line.is_balance]
    if any(lines[i].mark is not Mark.BALANCE for i in balances):
        return True
    between = [headings[i] for i in range(balances[0], balances[-1]) if i not in balances] if balances else []
    days = [day_of(lines[i].named) or 0 for i in balances]
    return bool(between) and days == sorted(set(days)) and not all(map(_VARIANCE.search, between))


def roll_forward(steps: list[Step], calendar: Calendar) -> dict[int, Dated]:
    """The periods of the balances, and of the movements between two of them, by span."""
    periods: dict[int, Dated] = {}
    shared: dict[int, int] = {}  # places whose day is the same on every track
    days: dict[int, dict[int, int]] = defaultdict(dict)  # by track and place
    for span, place, track, line, reading in steps:
        if line.is_balance:
            day = _balance_day(line, reading.dated, calendar)
            periods[span] = Dated(day, 0, reading.dated.year if day == NONE else calendar.year_of(day))
            if day != NONE:
                (shared if line.named.year else days[track])[place] = day
    movements = {
        track: _between(sorted((shared | days[track]).items()), calendar) for track in {s.track for s in steps}
    }
    for span, place, track, _, reading in steps:
        between = movements[track].get(place)
        if between and span not in periods and (shared or not (reading.named.is_placed and reading.named.months)):
            periods[span] = between
    return periods


def _between(balances: Iterable[tuple[int, int]], calendar: Calendar) -> dict[int, Dated]:
    periods: dict[int, Dated] = {}
    for (first, opening), (last, closing) in pairwise(balances):
        months = month_of(closing) - month_of(opening)
        if 0 < months <= 12:
            periods |= dict.fromkeys(range(first + 1, last), Dated(closing, months, calendar.year_of(closing)))
    return periods


def _balance_day(line: Line, period: Dated, calendar: Calendar) -> int:
    named = line.named
    if day := day_of(named):
        return calendar.balance_day(day)
    if line.mark is Mark.CLOSING:
        return period.end
    if line.mark is Mark.OPENING:
        return calendar.opening(calendar.as_flow(period))
    end = period.end if period.end != NONE else calendar.own.end
    if end == NONE:
        return NONE
    last = date.fromordinal(end)  # a day with no year is its last return up to the column's end
    day = day_of(named._replace(year=last.year - ((named.month, named.day) > (last.month, last.day))))
    return calendar.balance_day(day) if day else NONE
