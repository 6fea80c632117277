"""Whether a sentence establishes the period that was read for a figure.

"We paid $5 million in 2023" does. "$5 million of costs from the acquisition in 2021" does not, though a date follows
its figure too. One logistic model judges the end, and another the length of a period whose end holds.
`spangraph.training.certainty` fits them to the filers' own tags.
"""

from bisect import bisect
from pathlib import Path
from typing import NamedTuple

from spangraph.layout.document import NONE
from spangraph.layout.figures.dates import Named
from spangraph.layout.figures.fiscal import Calendar, Dated
from spangraph.layout.figures.odds import Evidence, WordModel

END_WEIGHTS = Path(__file__).with_name("sure_ends.json")
LENGTH_WEIGHTS = Path(__file__).with_name("sure_lengths.json")

_ENDS, _LENGTHS = WordModel(END_WEIGHTS), WordModel(LENGTH_WEIGHTS)
_SURE = 1.6  # log odds; on companies left out of the fit, under 2% of figures then end on another day than their tags
_BALANCE_ODDS = (-4, -2.5, -1.5, -0.8, 0, 0.8, 1.5, 2.5, 4)
_AGES = (-1, 0, 100, 380)  # days before the document's own end


class Link(NamedTuple):
    """How a figure came by its date."""

    route: str  # "before" or "after" it in its sentence, "carried" from an earlier one, or from its "row"
    facts: str
    words: Evidence
    is_direct: bool = False  # nothing else could claim the date, as in "$5 million for the year ended"
    is_sole: bool = (
        False  # the only date of its sentence comes just before, as in "Second quarter sales were $5 million"
    )


class Proposal(NamedTuple):
    """The period that was read for a figure."""

    span: int
    period: Dated
    grounds: Evidence = ()  # what both models are given
    # What is said outright needs no model, whose weights know only the wording of filings.
    is_end_plain: bool = True
    is_length_plain: bool = True

    def established(self) -> Dated:
        """As much of the period as is sure. Its year stays, as a hint for matching."""
        period = self.period
        if not self.is_end_plain and _ENDS.odds(self.grounds) < _SURE:
            return Dated(year=period.year)
        if not self.is_length_plain and _LENGTHS.odds(self.grounds) < _SURE:
            return Dated(period.end, NONE, period.year)
        return period


def propose(span: int, link: Link, named: Named, period: Dated, balance_odds: float, calendar: Calendar) -> Proposal:
    if period.end == NONE:
        return Proposal(span, period)
    own = calendar.own
    is_regular = period.end == own.end or (period.end < own.end and bool(named.day or not named.month))
    is_plain = (link.is_direct and is_regular) or (link.is_sole and period.end == own.end)
    is_stated = period.months == named.months and (balance_odds > 0) == (period.months == 0)
    grounds = _grounds(link, named, period, balance_odds, calendar)
    return Proposal(
        span, period, grounds, is_plain, (is_plain and (is_stated or link.route == "row")) or period.months == NONE
    )


def _grounds(link: Link, named: Named, period: Dated, balance_odds: float, calendar: Calendar) -> Evidence:
    own = calendar.own
    place = "day" if named.day else "month" if named.month else "quarter" if named.quarter else "year"
    said = f"{place if named.year or named.month else 'relative'}:{named.months and 'span'}"
    age = bisect(_AGES, own.end - period.end - 0.5) if own.end != NONE else 1
    when = f"age={age}:{calendar.ends[period.end] > 0}"
    length = "own" if period.months == own.months else period.months
    read = f"length={length}:{'annual' if own.months == 12 else 'interim'}"
    odds = f"odds={bisect(_BALANCE_ODDS, balance_odds)}:{period.months == 0}"
    route = link.route
    crossed = f"{route}:{when} {route}:{said} {said}:{when} {said}:{read} {said}:{odds} {when}:{read} {route}:{odds}"
    return (("fact", f"any {route} {said} {when} {read} {odds} {crossed}"), ("fact", link.facts), *link.words)
