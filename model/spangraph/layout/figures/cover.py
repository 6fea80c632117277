"""Finding a document's own period and fiscal calendar, from its first pages and its column headings."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date

import numpy as np

from spangraph.layout.document import NONE, Document, Kind, Role
from spangraph.layout.figures.cells import Cell
from spangraph.layout.figures.dates import Named
from spangraph.layout.figures.fiscal import Calendar, Dated, day_of, last_day, month_of
from spangraph.layout.figures.texts import Texts
from spangraph.layout.figures.words import folded

_COVER_PAGES = 2
_COVER_LINES = 120
_NOT_ITS_OWN = re.compile(r"(?:compared|versus|vs\.?|guidance|outlook|proxy|10-k)[^.]{0,45}$")


def read_calendar(document: Document, texts: Texts, tables: list[list[Cell]]) -> Calendar:
    headed: Counter[Named] = Counter()  # each period that heads a column, once for each table
    ends: Counter[int] = Counter()
    for cells in tables:
        for column in dict.fromkeys([cell.column for cell in cells]):  # in order, which breaks ties
            periods = texts.periods(column.heading)
            if len(periods) == 1 and periods[0].month is None and (corner := texts.periods(column.corner)):
                periods = texts.periods(f"{column.corner} {column.heading}") if len(corner) == 1 else periods
            headed.update(periods)
            ends.update(day for named in texts.periods(column.lead) if named.months and (day := day_of(named)))
    for named, count in headed.items():
        if day := day_of(named):
            ends[day] += 2 * count
    for cells in tables:
        for label in dict.fromkeys([cell.row.label for cell in cells]):
            ends.update(day for named in texts.periods(label) if named.day != 1 and (day := day_of(named)))

    cover = list(_cover_periods(document, texts))
    end = _own_end(cover, headed)
    if end == NONE:
        return _calendar_by_name(cover, headed, ends)
    for day in [day for day in ends if date.fromordinal(day).day == 1 and (end - day) % 7]:
        ends[day - 1] += ends.pop(day)  # only periods of whole weeks end on the first of a month
    months = _own_months(end, cover, headed)
    if months == NONE:
        return Calendar(ends, Dated(end, NONE, date.fromordinal(end).year))
    year_end = month_of(end) + 12 - months
    return Calendar(ends, Dated(end, months, _year_name(months, year_end, cover, headed, texts.everything)), year_end)


def _cover_periods(document: Document, texts: Texts) -> Iterator[Named]:
    for page in range(1, min(_COVER_PAGES, document.page_count) + 1):
        spans = document.on_page(page)
        is_line = document.kind[spans.start : spans.stop] != Kind.FIGURE
        is_line &= document.role[spans.start : spans.stop] != Role.HEADING
        text = folded(" ".join(texts.spans[spans[i]] for i in np.flatnonzero(is_line)[:_COVER_LINES]))
        for phrase in texts.phrases(text):
            if not phrase.is_aside and not _NOT_ITS_OWN.search(text, max(0, phrase.start - 60), phrase.start):
                yield from phrase.periods


def _own_end(cover: list[Named], headed: Counter[Named]) -> int:
    """The cover's "year ended" or "quarter ended", or else the latest date that often heads a column."""
    days: Counter[int] = Counter()
    for named, count in headed.items():
        if day := day_of(named):
            days[day] += count
    often = [day for day, count in days.items() if 4 * count >= max(days.values())]
    stated = [day for named in cover if named.months and (day := day_of(named))]
    if stated:
        first = max(day for day in stated[:3] if day == stated[0] or day in days)
        return first if first in days or not often or first > max(often) else max(often)
    if often:
        return max(often)
    if any(named.quarter and named.year for named in [*cover, *headed]):
        return NONE  # a date on such a cover is the day of publication
    dated = [named for named in cover if day_of(named)]
    dated.sort(key=lambda named: named.months != 0)
    return day_of(dated[0]) or NONE if dated else NONE


def _own_months(end: int, cover: list[Named], headed: Counter[Named]) -> int:
    """How far into its fiscal year a document's end falls."""
    stated = [named.months for named in cover if named.months and named.months > 0 and day_of(named) == end]
    if stated and max(stated) in (6, 9, 12):
        return max(stated)
    lengths: Counter[int] = Counter()
    earlier: Counter[int] = Counter()  # months since other dates, of which the commonest is the last year's end
    for named, count in headed.items():
        day = day_of(named)
        if named.months and (day == end or (day is None and named.quarter is None)):
            lengths[named.months] += count
        if day and named.months in (None, 0, 12) and month_of(end) - month_of(day) in (3, 6, 9):
            earlier[month_of(end) - month_of(day)] += count * (3 if named.months else 1)
    longest = max((6, 9, 12), key=lambda months: lengths[months])
    quarter = next((named.quarter for named in cover if named.quarter), None)
    # A quarter's report may show whole years too, as guidance or for comparison.
    is_interim = (stated and earlier) or (quarter and any(named.months == 3 for named in headed))
    if lengths[longest] and 4 * lengths[longest] >= lengths[3] and not (longest == 12 and is_interim):
        return longest
    if quarter:
        return 3 * quarter
    if earlier:
        return earlier.most_common(1)[0][0]
    # "December 2024" is the last year's end only if no other month of the past year heads a column.
    gaps = {month_of(end) - (12 * named.year + named.month - 1) for named in headed if named.year and named.month}
    if (within := gaps & set(range(1, 12))) in ({3}, {6}, {9}) and 12 in gaps:
        return within.pop()
    years = {named.year for named in headed if named.year and named.month is None}
    is_annual = not stated and not lengths and len(years) > 1 and abs(end - last_day(month_of(end))) <= 7
    return 12 if is_annual and date.fromordinal(end).year == max(years) else NONE


def _year_name(months: int, year_end: int, cover: list[Named], headed: Counter[Named], text: str) -> int:
    """A year that ends early in 2024 is fiscal 2024 at one company and fiscal 2023 at another."""
    late = year_end // 12
    if year_end % 12 >= 5:
        return late
    for named in cover:
        if named.month is None and named.year in (late, late - 1) and 3 * (named.quarter or 0) == months:
            return named.year
    bare = Counter[int]()
    for named, count in headed.items():
        if named.year and named.month is None and (months == 12 or named.quarter or named.months == 12):
            bare[named.year] += count
    if bare[late] + bare[late - 1] >= 3:
        return late if 2 * bare[late] >= bare[late - 1] else late - 1
    as_late, as_early = (text.count(f"fiscal {year}") for year in (late, late - 1))
    return late - 1 if as_early > 2 + 10 * as_late else late


def _calendar_by_name(cover: list[Named], headed: Counter[Named], ends: Counter[int]) -> Calendar:
    """The calendar of a document, such as a set of slides, that gives its period only as "Q2 2025" or "2024"."""
    quarters = Counter[tuple[int, int]]()
    for named, count in headed.items():
        if named.year and named.quarter:
            quarters[named.year, named.quarter] += count
    titled = next(((named.year, named.quarter) for named in cover if named.year and named.quarter), None)
    often = [name for name, count in quarters.items() if 3 * count >= max(quarters.values())]
    if name := titled or max(often, default=None):
        year, quarter = name
        month = 12 * year + 3 * quarter - 1
        # It follows the calendar year only if it was published soon after that quarter's end, or gives no date at all.
        dates = [12 * named.year + named.month - 1 for named in cover if named.year and named.month]
        if not dates or any(0 <= other - month <= 3 for other in dates):
            return Calendar(ends, Dated(last_day(month), 3 * quarter, year), 12 * year + 11)
        return Calendar(ends, Dated(NONE, 3 * quarter, year))
    for named in cover:
        if named.year and named.month:
            return Calendar(ends, Dated(last_day(12 * named.year + named.month - 1), NONE, named.year))
    years = Counter[int]()
    for named, count in headed.items():
        if named.year:
            years[named.year] += count
    latest = max((year for year, count in years.items() if 2 * count >= max(years.values())), default=None)
    return Calendar(ends, Dated(year=latest or next((named.year for named in cover if named.year), NONE)))
