"""Joining neighbouring mentions of time into the periods that they list."""

import re
from typing import NamedTuple

from spangraph.layout.figures.dates import Mention, Named, find_mentions

_LINK = re.compile(
    r"(?:[ ,&:*'-]|\(\w{1,2}\)|\b(?:and|or|the|of|for|in|on|during|ended|ending|end|to|then|fiscal|calendar|years?|"
    r"periods?|both|each|s|de|del|do|em|el|e|y|et|und|findos?|terminados?|encerrados?|clos|le)\b|[年期度])*+"
)
_RANGE = re.compile(r" ?(?:[-–—~～至]|to|through|thru|a|al|au|bis|から) ?")
_ASIDE_BEFORE = re.compile(
    r"\b(?:due|matur\w+|expir\w+|through|until|by|within|next|than|over|beginning|starting|commencing|since|after|before|"
    r"prior to|subsequent to|payable|dated)"
    r"(?: (?:in|on|at|of|date|dates|various|the|from|between|fiscal|year|end))* $"
)
_ASIDE_AFTER = re.compile(
    r" (?:or (?:more|less|greater|longer)|(?:[a-z-]+ ){0,2}(?:notes|plan|program|facility|act)\b)"
)
_LONGEST_LIST = 12


class Phrase(NamedTuple):
    """A run of words such as "the three and six months ended June 30, 2023 and 2022"."""

    start: int
    stop: int
    periods: tuple[Named, ...]  # date by date, and within a date length by length
    lengths: int = 1  # how many periods share each date
    is_aside: bool = False  # it names a deadline or a thing, as in "due 2036" or "the 2019 Plan"


def find_phrases(text: str, day_first: bool | None = None) -> list[Phrase]:
    """The periods that a `folded` text names, in order."""
    runs: list[list[Mention]] = []
    for mention in find_mentions(text, day_first):
        last = runs[-1][-1] if runs else None
        if last and (whole := _range(last.named, mention.named, text[last.stop : mention.start])):
            runs[-1][-1] = Mention(last.start, mention.stop, whole)
        elif last and len(runs[-1]) < _LONGEST_LIST and _LINK.fullmatch(text, last.stop, mention.start):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    return [phrase for run in runs if (phrase := _phrase(run, text))]


def _range(first: Named, last: Named, gap: str) -> Named | None:
    """The period from one date or quarter to another. A heading may stack its first day right over its last."""
    if not (_RANGE.fullmatch(gap) or (gap == " " and first.day == 1 and (last.day or 0) >= 28)):
        return None
    if first.quarter and last.quarter and first.year is None and first.months == last.months == 3:
        return last._replace(months=3 * (last.quarter - first.quarter + 1)) if last.quarter > first.quarter else None
    if first.month is None or last.month is None or first.months or last.months:
        return None
    months = last.month - first.month + ((last.day or 30) - (first.day or 1)) / 30
    months = months + 12 * (last.year - first.year) if first.year and last.year else months % 12 or 12
    return last._replace(months=round(months)) if months >= 0.5 else None


def _phrase(run: list[Mention], text: str) -> Phrase | None:
    groups: list[tuple[list[Named], list[Named]]] = []  # lengths, and the dates that they share
    for before, mention in zip([None, *run], run, strict=False):
        named = mention.named
        # In "2023 second quarter" the length follows its year.
        follows = before and before.named.month is None and named.months and mention.start - before.stop <= 2
        if not groups or (groups[-1][1] and not named.is_placed and not (follows and not groups[-1][0])):
            groups.append(([], []))
        groups[-1][named.is_placed].append(named)
    periods: list[Named] = []
    shared = 1
    for lengths, dates in groups:
        if not dates and text[run[-1].start : run[-1].stop] == "at":
            lengths = lengths[:-1]
        lengths = [length for length in lengths if length.months] or lengths[:1]  # "as of and for the year ended"
        shared = len(lengths) if len(groups) == 1 and lengths else 1
        if not dates:
            periods += lengths
        for date in _completed(dates):
            periods += [_with_length(date, length) for length in lengths] or [date]
    if not periods:
        return None
    start, stop = run[0].start, run[-1].stop
    is_name = len(run) == 1 and run[0].named.day is None and _ASIDE_AFTER.match(text, stop)
    return Phrase(
        start, stop, tuple(periods), shared, bool(is_name or _ASIDE_BEFORE.search(text, max(0, start - 40), start))
    )


def _with_length(date: Named, length: Named) -> Named:
    return date._replace(quarter=date.quarter or length.quarter, months=length.months)


def _completed(dates: list[Named]) -> list[Named]:
    """Share what a list says once: the day in "June 30, 2023 and 2022", the year in "May 1 and June 30, 2023"."""
    complete: list[Named] = []
    for date in dates:
        last = complete[-1] if complete else None
        if last and last.month and date.year and date == Named(date.year):
            date = last._replace(year=date.year)
            if last.year is None:
                complete.pop()
        elif last and date.month and last.year and last.month is None and date.year in (None, last.year):
            date = date._replace(year=last.year, quarter=last.quarter, months=date.months or last.months)
            complete.pop()  # "2023 June 30", as stacked headings read
        complete.append(date)
    for i in reversed(range(len(complete) - 1)):
        if complete[i].year is None and complete[i].month and complete[i + 1].month:
            complete[i] = complete[i]._replace(year=complete[i + 1].year)
    return complete


def agreed(periods: list[Named]) -> Named:
    """What the periods say without contradicting each other."""
    if len(periods) <= 1:
        return periods[0] if periods else Named()
    said = [set(values) - {None} for values in zip(*periods, strict=True)]
    if len(said[4]) > 1:
        said[4].discard(0)
    if len(said[1]) > 1 or len(said[2]) > 1:
        said[1] = said[2] = set()
    return Named(*(values.pop() if len(values) == 1 else None for values in said))
