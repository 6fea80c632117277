"""What a table's headings, sections, caption and title together say of a cell's period."""

import re
from typing import NamedTuple

from spangraph.layout.document import NONE
from spangraph.layout.figures.cells import Column
from spangraph.layout.figures.dates import Named
from spangraph.layout.figures.fiscal import Calendar, Dated, day_of
from spangraph.layout.figures.odds import Evidence
from spangraph.layout.figures.phrases import agreed
from spangraph.layout.figures.texts import Texts

_COMPARED = re.compile(r"\bvs\b|\bversus\b|\bchange\b|\bvar\b|compared")
_EVENT = re.compile(r"(?:as of|at) (?:\w+ ){1,3}dates?\b")  # "as of the acquisition date", which is not the document's


class Reading(NamedTuple):
    named: Named
    dated: Dated
    is_open: bool = False  # several lengths are listed, and nothing says which applies
    evidence: Evidence = ()


class Header(NamedTuple):
    """What the headings of a table's columns say together."""

    is_dated: bool
    shared: tuple[Named, ...]  # a period for the columns that name none


class Captions:
    def __init__(self, texts: Texts, calendar: Calendar) -> None:
        self._texts, self._calendar = texts, calendar

    def read(self, header: Header, column: Column, named: Named, section: str, parent_section: str) -> Reading:
        """The period of a column's cells in the rows that share these sections, and whose label says `named`.

        Each source, from the nearest outward, fills in what the nearer ones left open.
        """
        periods = self._texts.periods
        heading = self._heading_periods(column)
        sources = {
            "heading": heading,
            "section": periods(section),
            "parent": periods(parent_section),
            "corner": periods(column.corner),
            "neighbour": list(header.shared),
            "subtitle": periods(column.subtitle),
            "caption": periods(column.lead),
            "title": periods(column.title),
        }
        if _is_vintage(f"{column.heading} {column.lead} {column.title} {section}"):
            return self._vintage(column, named, sources)
        if len(years := {period.year for period in heading if period.year}) > 1:
            if not (_COMPARED.search(column.heading) or min(years) > self._calendar.own.year > 0):
                return Reading(Named(), Dated())
            sources["heading"] = [
                period for period in heading if period.year == heading[0].year
            ]  # "2024 vs. 2023", "2030-2034"
        elif named.year and any(period.year for period in heading):
            named = Named()  # under a dated heading, a date in the label tells the rows apart
        length_from = "label" if named.months is not None else "none"
        is_open = is_torn = False
        for name, listed in sources.items():
            if not listed:
                continue
            fitting = [period for period in listed if self._fits(named, period)]
            named = _filled(named, agreed(fitting))
            # Of several dates, the latest holds only for a column such as "Rate" that stands beside dated ones.
            years = {period.year for period in fitting if period.year and (period.month or period.months)}
            is_torn |= len(years) > 1 and not header.is_dated
            lengths = {period.months for period in fitting or listed if period.months is not None}
            if name in ("subtitle", "title") and lengths == {12} and heading:
                continue  # "for the year ended" heads every page of some annual reports, balance sheet notes too
            if named.months is None and lengths and not is_open:
                is_open = len(lengths - {0}) > 1
                if not is_open and (fitting or named.day is None or name != "caption"):
                    named, length_from = named._replace(months=max(lengths)), name
        if (
            named.year is None
            and named.back is None
            and (is_torn or (not named.is_placed and _EVENT.search(column.lead)))
        ):
            return Reading(Named(), Dated())
        place = "day" if named.month else "year" if named.year else "none"
        length = "open" if is_open else {None: "none", 0: "asof"}.get(named.months, "span")
        kind = "annual" if self._calendar.own.months == 12 else "interim"
        facts = f"table place={place} length={length} {length}:{length_from} {place}:{length}:{kind}"
        return Reading(named, self._calendar.resolve(named), is_open, _evidence(column, facts))

    def headers(self, columns: list[Column]) -> dict[Column, Header]:
        """From one set of headings, left to right, the period of each column that names none.

        "2023 | Level 1 | Level 2" has one date for all. In "2023 | % | 2022 | %" each share goes with its left.
        """
        dates = {column: tuple(p for p in self._heading_periods(column) if p.year) for column in columns}
        if _is_vintage(" ".join(column.heading for column in columns)):
            periods = {named for listed in dates.values() for named in listed if named.day}
        else:
            periods = {named for listed in dates.values() for named in listed if dates[columns[0]]}
        shared = Header(any(dates.values()), tuple(periods) if len(periods) == 1 else ())
        headers = dict.fromkeys(columns, shared)
        if len(columns) > 3 and all(len(dates[column]) == 1 - n % 2 for n, column in enumerate(columns)):
            pairs = zip(columns[::2], columns[1::2], strict=False)
            headers |= {
                right: Header(True, dates[left]) for left, right in pairs if not _COMPARED.search(right.heading)
            }
        return headers

    def _vintage(self, column: Column, label: Named, sources: dict[str, list[Named]]) -> Reading:
        """Loans by year of origination are balances at the table's date, whatever year heads them."""
        own = agreed(sources.pop("heading"))
        upper = self._texts.periods(" ".join(column.headings[:-1]))
        for listed in (upper, *sources.values(), [own]):
            if len(days := {day for period in listed if (day := day_of(period))}) == 1:
                day = days.pop()
                year = label.year or (own.year if own.day is None else None) or self._calendar.year_of(day)
                named = agreed(listed)
                length = "span" if named.months else "asof"
                return Reading(
                    named,
                    Dated(day, named.months or 0, year),
                    False,
                    _evidence(column, f"table length={length} vintage"),
                )
        return Reading(Named(), Dated(year=label.year or own.year or NONE))

    def _heading_periods(self, column: Column) -> list[Named]:
        """A title that lists every column's date may stand over the headings, so drop the upper ones while they do."""
        for top in range(len(column.headings)):
            periods = self._texts.periods(" ".join(column.headings[top:]))
            if all(len({period[field] for period in periods} - {None}) <= 1 for field in (0, 1)):
                return periods or self._texts.periods(column.heading)
        return self._texts.periods(column.heading)

    def _fits(self, named: Named, other: Named) -> bool:
        """Whether two descriptions could be of one period."""
        if named.year and named.month is None and self._calendar.own.months == 12 and (day := day_of(other)):
            return self._calendar.year_of(day) == named.year
        return all(a is None or b is None or a == b for a, b in zip(named[:4], other[:4], strict=True))


def _is_vintage(text: str) -> bool:
    return "origination" in text or "vintage" in text or "accident year" in text


def _filled(named: Named, other: Named) -> Named:
    """`named`, with the place in time that it lacks taken from `other`."""
    if named.month is None and other.month and (named.quarter is None or other.quarter == named.quarter):
        named = named._replace(month=other.month, day=other.day, year=other.year or named.year)
    if named.back is not None:
        return named._replace(year=other.year and other.year - named.back, back=None if other.year else named.back)
    return named._replace(year=named.year or other.year, quarter=named.quarter or other.quarter, back=other.back)


def _evidence(column: Column, facts: str) -> Evidence:
    return (
        ("fact", facts),
        ("heading", column.heading),
        ("corner", column.corner),
        ("caption", column.lead),
        ("title", column.title),
    )
