"""A document's fiscal calendar: which day a year, a quarter or a month ends on, and what its year is called."""

from calendar import monthrange
from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from spangraph.layout.document import NONE
from spangraph.layout.figures.dates import TO_DATE, Named

_DRIFT = 10  # days by which a period of whole weeks may miss a month's end
# A year of whole weeks ends on a weekday that is the last in a month, the nearest to its end or the first after it.
_WEEK_RULES = (range(-6, 1), range(-3, 4), range(1, 8))


class Dated(NamedTuple):
    """A period in the terms of `Document`."""

    end: int = NONE
    months: int = NONE
    year: int = NONE


def day_of(named: Named) -> int | None:
    """The ordinal of a full date."""
    if named.year and named.month and named.day and named.day <= monthrange(named.year, named.month)[1]:
        return date(named.year, named.month, named.day).toordinal()
    return None


def month_of(day: int) -> int:
    """The month whose end is nearest to a day, counted from January of year 0."""
    near = date.fromordinal(day - 15)
    return 12 * near.year + near.month - 1


def last_day(month: int) -> int:
    return date((month + 1) // 12, (month + 1) % 12 + 1, 1).toordinal() - 1


@dataclass
class Calendar:
    """Months are counted as by `month_of`."""

    ends: Counter[int]  # the days on which the document says that periods end, and how often
    own: Dated = field(default_factory=Dated)
    year_end: int | None = None  # the last month of the fiscal year that is called `own.year`

    def __post_init__(self) -> None:
        self._stated: dict[int, int] = {}
        for day, _ in sorted(self.ends.items(), key=lambda item: item[1]):
            if abs(day - last_day(month_of(day))) <= _DRIFT:
                self._stated[month_of(day)] = day
        if self.year_end is not None and self.own.end != NONE:
            self._stated[month_of(self.own.end)] = self.own.end
        self._closed: dict[int, int] = {}

    def close(self, month: int) -> int:
        """The day on which the books close for a month, or NONE where whole weeks leave it open."""
        if month not in self._closed:
            self._closed[month] = self._stated.get(month) or self._infer_close(month)
        return self._closed[month]

    def _infer_close(self, month: int) -> int:
        stated = {other: day for other, day in self._stated.items() if self.ends[day] > 1 or day == self.own.end}
        alike = {other: day for other, day in stated.items() if (other - month) % 12 == 0}
        alike = alike or {other: day for other, day in stated.items() if (other - month) % 3 == 0}
        drifts = [day - last_day(other) for other, day in alike.items()]
        if not any(drifts):
            return last_day(month)
        nearest = min(alike, key=lambda other: abs(other - month))
        if len({day % 7 for day in alike.values()}) > 1:
            return NONE
        if (nearest - month) % 12:
            days = {day + 91 * (month - other) // 3 for other, day in alike.items() if abs(other - month) == 3}
        else:
            rules = [rule for rule in _WEEK_RULES if all(drift in rule for drift in drifts)]
            days = {last_day(month) + drift for rule in rules for drift in rule}
            days = {day for day in days if (day - alike[nearest]) % 7 == 0}
        return days.pop() if len(days) == 1 else NONE

    def year_of(self, day: int) -> int:
        """The name of the fiscal year that holds a day."""
        if self.year_end is None:
            return date.fromordinal(day).year
        month = month_of(day) + (day > max(self.close(month_of(day)), last_day(month_of(day))) + _DRIFT)
        return self.own.year - (self.year_end - month) // 12

    def months_into_year(self, day: int) -> int:
        return NONE if self.year_end is None else (month_of(day) - self.year_end - 1) % 12 + 1

    def as_flow(self, period: Dated) -> Dated:
        """A flow whose length is not stated runs from the start of the fiscal year."""
        if period.months > 0 or period.end == NONE:
            return period
        return Dated(period.end, self.months_into_year(period.end), period.year)

    def opening(self, period: Dated) -> int:
        """The day before a period begins."""
        if period.end == NONE or period.months <= 0:
            return NONE
        return self.close(month_of(period.end) - period.months)

    def balance_day(self, day: int) -> int:
        """An opening balance is dated the day before: "at January 1" is the close of December 31."""
        drifts = self.own.end != NONE and self.own.end != last_day(month_of(self.own.end))
        if self.ends[day] > self.ends[day - 1] or (drifts and not self.ends[day - 1] and (self.own.end - day) % 7 == 0):
            return day
        return day - 1 if self.ends[day - 1] or date.fromordinal(day).day == 1 else day

    def resolve(self, named: Named) -> Dated:
        """Put dates to what some words say. A bare year is the document's own period, in that year."""
        months = NONE if named.months is None else named.months
        end = self._end(named)
        if end == NONE:
            year = named.year or (self.own.year - named.back if named.back is not None and self.own.year > 0 else NONE)
            return Dated(NONE, max(months, NONE), year)
        if months == TO_DATE:
            months = self.months_into_year(end)
        return Dated(end, months, self.year_of(end))

    def _end(self, named: Named) -> int:
        if named.month:
            year = named.year or self._latest_year(named)
            if year is None:
                return NONE
            if named.day:
                return day_of(named._replace(year=year)) or NONE
            return self.close(12 * year + named.month - 1)
        if self.year_end is None:
            return NONE
        if named.year is None and named.back is None and named.months is None:
            return NONE
        year = named.year or self.own.year - (named.back or 0)
        if named.quarter:
            elapsed = 3 * named.quarter
        elif named.months in (6, 9, 12):
            elapsed = named.months
        elif named.months in (None, 0, TO_DATE) or (named.months == 3 and (self.own.months < 12 or not named.year)):
            elapsed = self.own.months
        else:
            return NONE
        return self.close(self.year_end + 12 * (year - self.own.year - 1) + elapsed)

    def _latest_year(self, named: Named) -> int | None:
        """The year of a day and month that are given without one: their last return up to the document's own end."""
        if self.own.end == NONE:
            return None
        own = date.fromordinal(self.own.end)
        return own.year - ((named.month or 0, named.day or 0) > (own.month, own.day)) - (named.back or 0)
