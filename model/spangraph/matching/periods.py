"""The role of a period within its own report: this year, the year before, the last year end, the quarter."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from spangraph.columns import Bools, Ints
from spangraph.layout.document import NONE, Document

DAYS_IN_MONTH = 365.25 / 12
UNKNOWN = -(2**14)  # for a number of months, where NONE would be a month ahead


def months_back(own_end: int, end: Ints) -> Ints:
    """Whole months from some days to a report's last, all as ordinals."""
    months: Ints = np.rint((own_end - end.astype(int)) / DAYS_IN_MONTH).astype(int)
    return months


class Extent(IntEnum):
    BALANCE = 0
    YEAR_END = 1  # a balance at the end of an earlier fiscal year
    QUARTER = 2  # a first quarter too
    YEAR_TO_DATE = 3  # a whole year too
    OTHER = 4


@dataclass(frozen=True, eq=False)
class Periods:
    extent: Ints  # Extent, or NONE
    back: Ints  # months by which the period ends before the report's own, or UNKNOWN
    age: Ints  # the same, except that a year end counts back from the latest one

    @classmethod
    def relative(cls, back: Ints, months: Ints, own_months: int) -> Periods:
        year_end = (months == 0) & (own_months > 0) & (back > 0) & ((back - own_months) % 12 == 0)
        extent = np.where((months == own_months) | (own_months == NONE), Extent.YEAR_TO_DATE, Extent.OTHER)
        extent[months == 3], extent[months == 0] = Extent.QUARTER, Extent.BALANCE
        extent[year_end], extent[months == NONE] = Extent.YEAR_END, NONE
        return cls(extent, back, np.where(year_end, back - own_months, back))

    @classmethod
    def dated(cls, end: Ints, year: Ints, months: Ints, own: Ints) -> Periods:
        """`own` is the report's `own_period`, or one for each span. [3] or [spans, 3]"""
        own_end, own_year, own_months = own.T
        back = np.where((year == NONE) | (own_year == NONE), UNKNOWN, 12 * (own_year - year.astype(int)))
        back = np.where((end == NONE) | (own_end == NONE), back, months_back(own_end, end))
        return cls.relative(back, months, own_months)

    @classmethod
    def of(cls, document: Document, spans: Ints | slice = slice(None)) -> Periods:
        own = np.array(own_period(document))
        return cls.dated(document.end[spans], document.year[spans], document.months[spans], own)

    def __getitem__(self, spans: Ints) -> Periods:
        return Periods(self.extent[spans], self.back[spans], self.age[spans])

    def both_dated(self, other: Periods) -> Bools:
        dated: Bools = (self.back != UNKNOWN) & (other.back != UNKNOWN)
        return dated

    def same_age(self, other: Periods) -> Bools:
        """Both are this year's, or both the year before's, and so on."""
        same_kind = (self.extent == Extent.YEAR_END) == (other.extent == Extent.YEAR_END)
        same: Bools = self.both_dated(other) & ((self.back == other.back) | (same_kind & (self.age == other.age)))
        return same

    def other_extent(self, other: Periods) -> Bools:
        """Both lengths are known, and they play different parts, as a quarter and a year to date do."""
        own, others = np.maximum(self.extent, Extent.YEAR_END), np.maximum(other.extent, Extent.YEAR_END)
        differs: Bools = (self.extent != NONE) & (other.extent != NONE) & (own != others)
        return differs

    def balance_against_flow(self, other: Periods) -> Bools:
        known = (self.extent != NONE) & (other.extent != NONE)
        differs: Bools = known & ((self.extent <= Extent.YEAR_END) != (other.extent <= Extent.YEAR_END))
        return differs


def own_period(document: Document) -> tuple[int, int, int]:
    return document.period_end, document.period_year, document.period_months


def is_earlier(a: Document, b: Document) -> bool | None:
    """Whether `a` covers an earlier period than `b`, or None where they do not say or cover the same one."""
    for first, second in ((a.period_end, b.period_end), (a.period_year, b.period_year)):
        if NONE not in (first, second):
            return None if first == second else first < second
    return None


def days_apart(a: Document, b: Document) -> float:
    """Between the ends of two reports' periods; infinite where one does not say."""
    for first, second, days in ((a.period_end, b.period_end, 1), (a.period_year, b.period_year, 365)):
        if NONE not in (first, second):
            return days * abs(first - second)
    return np.inf
