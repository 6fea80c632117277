"""The scale, unit and period of figures inside sentences and labels."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from spangraph.layout.document import NONE
from spangraph.layout.figures.balances import Evidence, balance_odds
from spangraph.layout.figures.currencies import NAME, currency_in, currency_of
from spangraph.layout.figures.dates import Named
from spangraph.layout.figures.fiscal import Calendar, Dated
from spangraph.layout.figures.numbers import Number
from spangraph.layout.figures.phrases import Phrase
from spangraph.layout.figures.scales import scale_after
from spangraph.layout.figures.table_units import OTHER_UNITS, PER_SHARE, PERCENT, SHARES, Measure
from spangraph.layout.figures.texts import Texts, sentence_starts

_UNIT_AFTER = re.compile(
    r" {0,2}(?:(?P<points>percentage points?|p\.p\.|pp\b)|(?P<percent>percent|per cent|por ciento|por cento|prozent)"
    r"|(?P<basis>basis points?|bps?\b)|(?P<per_share>(?:per|a) (?:[\w-]+ ){0,3}?share\b|/share)"
    r"|(?P<shares>(?:(?!of |in |and )[\w-]+ ){0,3}?(?:shares|options|[rp]sus|warrants)\b)"
    rf"|(?P<time>-?(?:years?|months?|days?)\b)|(?P<times>x\b|times\b)|(?:of |de |d')?(?P<currency>{NAME})(?![a-z]))"
)
_UNITS = {
    "points": "percentage points",
    "percent": PERCENT,
    "basis": "basis points",
    "shares": SHARES,
    "times": "times",
}
_PER_SHARE_BEFORE = re.compile(r"(?:per (?:\w+ ){0,2}share|\beps\b|par value|price)[^$]{0,50}$")
_LIST_GAP = re.compile(
    r" {0,3}(?:\([^()]{0,40}\) ?)?(?:,? (?:and|or|e|y|et|und)|,|and) (?:approximately |about |an? \w+ of )?"
)
_RANGE_GAP = re.compile(r" ?(?:to|and|-|–) ?")
_RESTATED = re.compile(r",? ?(?:or|\()(?: approximately)? ?| ?\(")
_BREAK = re.compile(
    r";|compared|versus|\bvs\b|\bwhile\b|\bwhereas\b|, and\b|, but\b|\band (?:as|at|in|during|for)\b|\bfrom\b"
)
_COMPARISON = re.compile(
    r"(?:compared (?:to|with)|versus|vs\.?|from|than|over)(?: (?:the|same|periods?|comparable|corresponding|in|of|for))* $"
)
_SAME = re.compile(r"(?:same|comparable|corresponding|prior[- ]year|respective)[^.]{0,24}$")


class Figure(NamedTuple):
    span: int
    start: int  # in the whole text of its block
    stop: int
    number: Number


class Quantity(NamedTuple):
    """A figure with the words that belong to it, as in "$13.6 billion" or "2.5 million shares"."""

    span: int
    start: int
    stop: int
    measure: Measure


def measure_figures(text: str, figures: list[Figure], unstated: int) -> list[Quantity]:
    """Measure the figures of one block. Money that has no scale word takes the scale `unstated`."""
    quantities: list[Quantity] = []
    following: Quantity | None = None
    for figure in reversed(figures):
        scale, stop = scale_after(text, figure.stop) or (None, figure.stop)
        mark = figure.number.mark
        unit = PERCENT if mark == "%" else currency_of(mark) or OTHER_UNITS.get(mark) if mark else None
        is_money = bool(mark) and unit not in (PERCENT, *OTHER_UNITS.values())
        if words := _UNIT_AFTER.match(text, stop):
            if words["per_share"] and scale is None:
                unit, scale, stop = unit and unit + PER_SHARE, 0, words.end()
            elif not mark and words.lastgroup != "per_share":
                stop, is_money = words.end(), bool(words["currency"])
                unit = _UNITS.get(words.lastgroup or "") or currency_in(words[0]) or words[0].strip(" -s") + "s"
        elif scale is None and following and _RANGE_GAP.fullmatch(text, stop, following.start):
            shared = following.measure
            is_listed = "and" in text[stop : following.start] and "between" not in text[max(0, figure.start - 9) : stop]
            if not mark or (unit and (shared.unit or "").startswith(unit) and not (is_listed and shared.scale)):
                scale, unit = shared.scale if mark or not is_listed or shared.unit == SHARES else 0, shared.unit
        if scale is None and is_money:
            is_price = figure.number.decimals >= 2 and _PER_SHARE_BEFORE.search(text, max(0, stop - 80), figure.start)
            unit = unit + PER_SHARE if unit and is_price else unit
            scale = 0 if figure.number.decimals >= 2 else unstated
        following = Quantity(figure.span, figure.start, stop, Measure(0 if scale is None else scale, unit))
        quantities.append(following)
    return quantities[::-1]


class Placed(NamedTuple):
    span: int
    named: Named | None
    evidence: Evidence


class ProsePeriods:
    def __init__(self, texts: Texts, calendar: Calendar) -> None:
        self._texts, self._calendar = texts, calendar

    def read(self, text: str, quantities: list[Quantity]) -> Iterator[tuple[int, Dated]]:
        for span, named, evidence in self.place(text, quantities):
            if named is not None:
                yield span, self._settle(named, evidence)

    def place(self, text: str, quantities: list[Quantity]) -> Iterator[Placed]:
        """What each sentence of a block says of the time of its figures."""
        starts = sentence_starts(text)
        sentences: dict[int, list[Quantity]] = {}
        for quantity in quantities:
            sentences.setdefault(bisect_right(starts, quantity.start) - 1, []).append(quantity)
        for number, members in sentences.items():
            start, stop = starts[number], starts[number + 1] if number + 1 < len(starts) else len(text)
            sentence = text[start:stop]
            members = [Quantity(q.span, q.start - start, q.stop - start, q.measure) for q in members]
            yield from self._place_sentence(sentence, members)

    def _place_sentence(self, text: str, quantities: list[Quantity]) -> Iterator[Placed]:
        phrases = _with_shared_lengths([p for p in self._texts.phrases(text) if not p.is_aside], text)
        lists = _lists(text, quantities)
        for members, phrase in zip(lists, _attach(text, lists, phrases), strict=True):
            periods = _deal(phrase, len(members), lists.index(members), len(lists)) if phrase else [None] * len(members)
            for quantity, named in zip(members, periods, strict=True):
                yield Placed(quantity.span, named, _evidence(text, members, quantity, named, phrase))

    def _settle(self, named: Named, evidence: Evidence) -> Dated:
        calendar = self._calendar
        period = calendar.resolve(named)
        if named.months == 0 or balance_odds(evidence) > 0:
            return period._replace(months=0)
        if named.months is None and named.month is None:
            period = calendar.resolve(named._replace(months=12))
            return (
                calendar.resolve(named)._replace(months=NONE)
                if period.end > calendar.own.end and period.year == calendar.own.year
                else period
            )
        return period._replace(months=1) if named.months is None and named.day is None else period


def _with_shared_lengths(phrases: list[Phrase], text: str) -> list[Phrase]:
    """In "the second quarter of 2023 against the same period of 2022" the later phrase borrows from the earlier."""
    shared: list[Phrase] = []
    for phrase in phrases:
        model = next((earlier for earlier in reversed(shared) if earlier.periods[0].is_placed), None)
        named = phrase.periods[0]
        is_bare = len(phrase.periods) == 1 and named.months is None and named.month is None
        if model and is_bare and (named.back or _SAME.search(text, max(0, phrase.start - 30), phrase.start)):
            periods = [_moved(period, named) for period in model.periods[: model.lengths]]
            phrase = phrase._replace(periods=tuple(periods), lengths=model.lengths)
        shared.append(phrase)
    return [phrase for phrase in shared if any(named.is_placed or named.months for named in phrase.periods)]


def _moved(period: Named, to: Named) -> Named:
    year = to.year or (period.year - (to.back or 0) if period.year else None)
    return period._replace(year=year, back=None if year else to.back)


def _lists(text: str, quantities: list[Quantity]) -> list[list[Quantity]]:
    """Runs of like figures, as in "$99 million, $92 million and $80 million"."""
    lists: list[list[Quantity]] = []
    for quantity in quantities:
        last = lists[-1][-1] if lists else None
        is_alike = last and (
            last.measure.unit == quantity.measure.unit or None in (last.measure.unit, quantity.measure.unit)
        )
        if last and is_alike and _LIST_GAP.fullmatch(text, last.stop, quantity.start):
            lists[-1].append(quantity)
        else:
            lists.append([quantity])
    return lists


def _attach(text: str, lists: list[list[Quantity]], phrases: list[Phrase]) -> list[Phrase | None]:
    """The phrase that dates each list of figures."""
    attached: list[Phrase | None] = []
    opening = [phrase for phrase in phrases if phrase.stop <= lists[0][0].start]
    for number, members in enumerate(lists):
        start, stop = members[0].start, members[-1].stop
        previous = lists[number - 1][-1].stop if number else 0
        limit = lists[number + 1][0].start if number + 1 < len(lists) else len(text)
        after = next((phrase for phrase in phrases if phrase.start >= stop), None)
        before = next((phrase for phrase in reversed(phrases) if phrase.stop <= start), None)
        if before and _COMPARISON.search(text, max(0, before.start - 50), before.start):
            before = next((phrase for phrase in phrases if phrase.stop <= start), before)
        is_clear = bool(after and not _BREAK.search(text, stop, after.start + 3))
        is_next = is_clear and after is not None and after.start < limit
        is_fresh = bool(before and before.start >= previous and before not in attached)
        fits = [phrase for phrase in (after, before) if phrase and len(phrase.periods) == len(members) > 1]
        if len(fits) == 1:
            attached.append(fits[0])
        elif is_next and after and (not is_fresh or after.start - stop < 12):
            attached.append(after)
        elif is_fresh:
            attached.append(before)
        elif opening and before:
            attached.append(before if before not in attached or before in opening else opening[-1])
        else:
            attached.append(after if is_clear or before is None else before)
    return attached


def _deal(phrase: Phrase, count: int, rank: int, lists: int) -> list[Named | None]:
    """One period for each of `count` figures, in the order that "respectively" gives."""
    periods = phrase.periods
    if len(periods) == count:
        return list(periods)
    if len(periods) == 1:
        return [periods[0]] * count
    if len(periods) == count * lists:
        return list(periods[rank * count : (rank + 1) * count])
    return [None] * count


def _evidence(
    text: str, members: list[Quantity], quantity: Quantity, named: Named | None, phrase: Phrase | None
) -> Evidence:
    if named is None:
        return ()
    place = "day" if named.day else "month" if named.month else "year"
    length = {None: "none", 0: "asof"}.get(named.months, "span")
    unit = quantity.measure.unit if quantity.measure.unit in (PERCENT, SHARES, None, "years") else "money"
    start, stop = members[0].start, members[-1].stop
    return (
        ("fact", f"prose prose:{place}:{length} prose:{length} prose:{unit}"),
        ("before", " ".join(text[max(0, start - 120) : start].split()[-12:])),
        ("after", " ".join(text[stop : stop + 60].split()[:6])),
    )
