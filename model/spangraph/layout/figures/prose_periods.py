"""The period of each figure inside a sentence or a label."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle
from math import log
from typing import NamedTuple

from spangraph.layout.document import NONE
from spangraph.layout.figures.balances import DOUBT, OVERRULE
from spangraph.layout.figures.certainty import Link, Proposal, propose
from spangraph.layout.figures.dates import Named
from spangraph.layout.figures.fiscal import Calendar, Dated, last_day
from spangraph.layout.figures.odds import Evidence, Odds
from spangraph.layout.figures.phrases import Phrase
from spangraph.layout.figures.prose_units import Quantity
from spangraph.layout.figures.texts import Texts, sentence_starts
from spangraph.layout.figures.units import PERCENT, SHARES

_LIST_GAP = re.compile(r" {0,3}(?:,? (?:and|e|y|et|und)|,|and) (?:approximately |about |an? \w+ of )?")
_CONTRAST = re.compile(r"compared|versus|\bvs\b|\bwhile\b|\bwhereas\b|\b(?:up|down) [^;]{0,24}\bfrom\b")
_BREAK = re.compile(r";|, and\b|, but\b|\band (?:as|at|in|during|for)\b|\bfrom\b|\bwhich\b")
_COMPARISON = re.compile(
    r"(?:compared (?:to|with)|versus|vs\.?|from|than)(?: (?:the|same|periods?|comparable|corresponding|in|of|for))* $"
)
_PART = re.compile(r"of which|, with\b|, including\b")
_EARLIER_BALANCE = re.compile(r"(?:that|which) (?:was|were|had been) (?:\w+ )?included (?:in|within) [^,;$]{0,70}$")
_DIRECT = re.compile(r"(?:,? (?:respectively,? )?(?:(?:in|for|during|em|no|en|im) )?(?:(?:the|a|fiscal|year) )*)?")
_OPENS_CLAUSE = re.compile(r"(?:, and|, but|;) (?:in|during|for) (?:the |fiscal )*$")
_SAME = re.compile(r"(?:same|comparable|corresponding|prior[- ]year|respective)[^.]{0,24}$")
_ADJECTIVE = re.compile(r"\b(?:the|our|its|a|an|'s) (?:fiscal )?$")  # "the 2021 impairment test"
_TIMELESS = re.compile(r"\b(?:is|are|will|may|can|has|have|generally|remain\w*|expect\w*)\b")
_DISTANCES = (12, 30, 60, 120, 240)  # characters between a figure and its date
_NEAR = 60  # characters
_MOST_FIGURES = 60  # or dates, in one sentence; more is a table that was taken for prose

_Run = list[Quantity]


class Placed(NamedTuple):
    span: int
    named: Named
    evidence: Evidence  # of a balance or a flow
    link: Link


class ProsePeriods:
    def __init__(self, texts: Texts, calendar: Calendar, odds: Odds) -> None:
        self._texts, self._calendar, self._odds = texts, calendar, odds

    def read(self, text: str, quantities: list[Quantity], lead: str, row: list[Dated]) -> Iterator[Proposal]:
        """Date one block's figures. `lead` introduces the block; `row` has its cells' periods, if it has cells."""
        placed = list(self.place(text, quantities, lead))
        if row:
            placed = [found for found in placed if not _is_maturity(found.named, max(row))]
        for span, named, evidence, link in placed:
            odds = self._odds(evidence)
            period = _in_row(named, row) or self._settle(named, odds)
            yield propose(span, link, named, period, odds, self._calendar)
        if row and not placed and (len(row) == 1 or any(map(str.isalpha, text)) or text.endswith("%")):
            yield from self._read_by_row(text, quantities, row)

    def _read_by_row(self, text: str, quantities: list[Quantity], row: list[Dated]) -> Iterator[Proposal]:
        periods = list(dict.fromkeys(row))
        for run in _runs(text, quantities):
            facts = f"row:{_pairing(len(periods), len(run))}:{len(row) == 1} row:{_kind(run)}:{max(row).months == 0}"
            link = Link("row", facts, _around(text, run), is_direct=len(row) == 1)
            if len(periods) == 1 or (len(run) == 1 and all(period.months == 0 for period in row)):
                dealt = [max(periods)] * len(run)  # a coupon or a par value holds at the latest date
            else:
                dealt = periods if len(periods) == len(run) else []
            for quantity, period in zip(run, dealt, strict=False):
                yield propose(quantity.span, link, Named(), period, 0, self._calendar)

    def place(self, text: str, quantities: list[Quantity], lead: str) -> Iterator[Placed]:
        """What each sentence says of the time of its figures. One that says nothing goes on from the one before."""
        starts = [*sentence_starts(text), len(text)]
        sentences: dict[int, list[Quantity]] = defaultdict(list)
        for quantity in quantities:
            number = bisect_right(starts, quantity.start, hi=len(starts) - 1) - 1
            start = starts[number]
            sentences[number].append(
                Quantity(quantity.span, quantity.start - start, quantity.stop - start, *quantity[3:])
            )
        for number, members in sentences.items():
            sentence = text[starts[number] : starts[number + 1]]
            if len(members) > _MOST_FIGURES:
                continue
            phrases, is_carried = self._phrases(sentence), False
            if not phrases:
                earlier = (text[starts[i] : starts[i + 1]] for i in range(number - 1, max(number - 3, -1), -1))
                found = next(filter(None, map(self._phrases, earlier)), None) or (
                    self._phrases(lead) if number < 2 else []
                )
                if len({phrase.periods for phrase in found}) != 1 or _TIMELESS.search(sentence):
                    continue
                phrases, is_carried = [found[0]._replace(start=0, stop=0)], True
            yield from self._place_sentence(sentence, members, phrases, is_carried)

    def _phrases(self, sentence: str) -> list[Phrase]:
        phrases = [
            phrase
            for phrase in self._texts.phrases(sentence)
            if not phrase.is_aside
            and phrase.periods != (Named(months=0),)
            and not _is_adjective(phrase, sentence)
            and not (
                phrase.periods[0].months == 0
                and _EARLIER_BALANCE.search(sentence, max(0, phrase.start - 110), phrase.start)
            )
        ]
        if len(phrases) > _MOST_FIGURES:
            return []
        return _side_by_side(_completed(phrases, sentence), self._calendar.own.year)

    def _place_sentence(self, text: str, quantities: _Run, phrases: list[Phrase], is_carried: bool) -> Iterator[Placed]:
        runs = _runs(text, quantities)
        claims: dict[tuple[Phrase, str | None], list[_Run]] = defaultdict(list)
        for run, phrase in zip(runs, _attach(text, runs, phrases), strict=True):
            if phrase:
                claims[phrase, run[-1].measure.unit].append(run)
        is_ordered = "respectively" in text
        others = min(len({phrase.periods for phrase in phrases}) - 1, 2)
        for (phrase, _), claimants in claims.items():
            pairing = _pairing(len(phrase.periods), sum(map(len, claimants)))
            for run, periods in zip(claimants, _deal(phrase, claimants, is_ordered or is_carried), strict=True):
                around = _around(text, run)
                link = _link(text, run, runs, phrase, f"{pairing}:{is_ordered}", others, around)
                for quantity, named in zip(run, periods, strict=False):
                    if named.is_placed or named.months:
                        yield Placed(quantity.span, named, (self._facts(run, named, is_carried), *around), link)

    def _facts(self, run: _Run, named: Named, is_carried: bool) -> tuple[str, str]:
        place = "day" if named.day else "month" if named.month else "year"
        length = {None: "none", 0: "asof"}.get(named.months, "span")
        facts = f"prose prose:{place}:{length} prose:{length}:{is_carried} prose:{_kind(run)}"
        return "fact", facts + " prose:ahead" * ((named.year or 0) > self._calendar.own.year > 0)

    def _settle(self, named: Named, odds: float) -> Dated:
        calendar, own = self._calendar, self._calendar.own
        needed = OVERRULE if named.months else -OVERRULE if named.months == 0 else DOUBT
        if named.months is None and named.year and named.day is None:
            if named.month:
                end = last_day(12 * named.year + named.month - 1)
                return Dated(end, 0 if odds > DOUBT else 1 if odds < -DOUBT else NONE, calendar.year_of(end))
            if named.year != own.year and named.back is None:
                named = named._replace(months=12)
        elif named == Named(named.year, months=0) and named.year and named.year != own.year:
            named = named._replace(quarter=4)  # "at the end of 2022"
        period = calendar.resolve(named)
        if named.months == 0 and named.day == 1 and period.end != NONE:
            day = calendar.balance_day(period.end)
            period = Dated(day, 0, calendar.year_of(day))
        if odds > needed:
            # What falls due in a later year is, like a schedule's rows, a balance at the document's date.
            return (
                Dated(own.end, 0, period.year)
                if period.end > own.end > 0 and not named.day
                else period._replace(months=0)
            )
        if named.months == 0 or (named.months is None and named.day):
            return period._replace(months=NONE)
        return calendar.as_flow(period) if odds < -DOUBT else period


def _kind(run: _Run) -> str | None:
    unit = run[-1].measure.unit
    return unit if unit in (PERCENT, SHARES, None, "years") else "money"


def _around(text: str, run: _Run) -> Evidence:
    start, stop = run[0].start, run[-1].stop
    return (
        ("before", " ".join(text[max(0, start - 120) : start].split()[-12:])),
        ("after", " ".join(text[stop : stop + 60].split()[:6])),
    )


def _pairing(periods: int, figures: int) -> str:
    if periods == 1:
        return "shared" if figures > 1 else "single"
    return "paired" if periods == figures else "cycled" if periods < figures else "spread"


def _link(text: str, run: _Run, runs: list[_Run], phrase: Phrase, pairing: str, others: int, around: Evidence) -> Link:
    """`others` counts the sentence's other dates. A phrase that was carried has no place in it."""
    start, stop = run[0].start, run[-1].stop
    route = "carried" if not phrase.stop else "before" if phrase.stop <= start else "after"
    first, last = (stop, phrase.start) if route == "after" else (phrase.stop, start)
    skipped = min(sum(first <= other[0].start < last for other in runs), 2)
    facts = (
        f"{pairing} {_kind(run)} {route}:{pairing} {route}:far={bisect_right(_DISTANCES, last - first)} "
        f"{route}:skipped={skipped}:others={others} {route}:list={len(run) > 1}:{pairing} "
        f"{route}:opens={phrase.start < 16} "
        f"part={bool(_PART.search(text, 0, start))}:{min(len(phrase.periods), 2)}:{pairing}"
    )
    if route == "carried":
        return Link(route, facts, (("opening", " ".join(text[:40].split()[:4])), *around))
    words = (
        (f"until {route}", text[first:last][-120:]),
        ("before date", " ".join(text[max(0, phrase.start - 40) : phrase.start].split()[-3:])),
        ("after date", " ".join(text[phrase.stop : phrase.stop + 30].split()[:2])),
    )
    is_paired = not pairing.startswith("spread")
    is_near = route == "before" and is_paired and last - first < _NEAR
    is_direct = (route == "after" and is_paired and _DIRECT.fullmatch(text, first, last)) or (
        is_near
        and not skipped
        and run is runs[-1]
        and _OPENS_CLAUSE.search(text, max(0, phrase.start - 24), phrase.start)
    )
    return Link(route, facts, (*words, *around), bool(is_direct), is_near and not others)


def _in_row(named: Named, row: list[Dated]) -> Dated | None:
    """In a label, a bare year means that year's column, as in "net of allowances of $145 in 2022"."""
    periods = (
        {period for period in row if period.year == named.year} if named.year and named[1:5] == Named()[1:5] else ()
    )
    return next(iter(periods)) if len(periods) == 1 else None


def _is_maturity(named: Named, row: Dated) -> bool:
    """In a label, a later year or a bare month says when a debt falls due."""
    return (named.year or 0) > row.year or bool(named.month and not named.day and not named.months)


def _is_adjective(phrase: Phrase, text: str) -> bool:
    named = phrase.periods[0]
    return (
        named.months is None
        and named.back is None
        and bool(_ADJECTIVE.search(text, max(0, phrase.start - 12), phrase.start))
    )


def _completed(phrases: list[Phrase], text: str) -> list[Phrase]:
    """Fill in phrases that lean on another of the sentence, such as "the same period of 2022"."""
    complete: list[Phrase] = []
    for number, phrase in enumerate(phrases):
        named = phrase.periods[0]
        model = next((earlier for earlier in reversed(complete) if earlier.periods[0].months), None)
        is_bare = len(phrase.periods) == 1 and named.months is None and named.month is None
        if model and is_bare and (named.back or _SAME.search(text, max(0, phrase.start - 45), phrase.start)):
            periods = tuple(_moved(period, named) for period in model.periods[: model.lengths])
            phrase = phrase._replace(periods=periods, lengths=model.lengths)
        elif len(phrase.periods) == 1 and not named.is_placed:
            # "$1 and $2 for the three months and $3 and $4 for the six months ended June 30, 2023 and 2022"
            later = next((other for other in phrases[number + 1 :] if other.periods[0].is_placed), None)
            if later and later.lengths == 1:
                shared = (period._replace(months=named.months, quarter=named.quarter) for period in later.periods)
                phrase = phrase._replace(periods=tuple(shared))
                if all(period == Named(period.year) for period in later.periods) and named.months:
                    phrases[phrases.index(later)] = later._replace(periods=phrase.periods)
        complete.append(phrase)
    return complete


def _side_by_side(phrases: list[Phrase], own_year: int) -> list[Phrase]:
    """Beside a bare "2023", a bare "2022" is the same part of the year before, which matters in an interim report."""
    if not any(Named(own_year) in phrase.periods for phrase in phrases):
        return phrases
    before = {Named(own_year - 1): Named(own_year - 1, back=1)}
    return [phrase._replace(periods=tuple(before.get(p, p) for p in phrase.periods)) for phrase in phrases]


def _moved(period: Named, to: Named) -> Named:
    year = to.year or (period.year - (to.back or 0) if period.year else None)
    return period._replace(year=year, back=None if year else to.back)


def _runs(text: str, quantities: list[Quantity]) -> list[_Run]:
    """Lists of like figures, as in "$99 million, $92 million and $80 million"."""
    runs: list[_Run] = []
    for quantity in quantities:
        last = runs[-1][-1] if runs else None
        units = {quantity.measure.unit, last and last.measure.unit} - {None}
        if last and len(units) < 2 and _LIST_GAP.fullmatch(text, last.stop, quantity.start):
            runs[-1].append(quantity)
        else:
            runs.append([quantity])
    return runs


def _attach(text: str, runs: list[_Run], phrases: list[Phrase]) -> list[Phrase | None]:
    """The phrase that dates each run of figures: one that follows closely, or else the one that opened its clause."""
    attached: list[Phrase | None] = []
    for number, run in enumerate(runs):
        start, stop = run[0].start, run[-1].stop
        limit = runs[number + 1][0].start if number + 1 < len(runs) else len(text)
        before = _last_subject(text, [phrase for phrase in phrases if phrase.stop <= start])
        after = next((phrase for phrase in phrases if phrase.stop > start), None)
        if (after and _CONTRAST.search(text, stop, after.start)) or (after and _is_bracketed(text, stop, after, limit)):
            after = None
        if after is None or before is None:
            attached.append(before or after)
            continue
        is_clear = not _BREAK.search(text, stop, after.start + 3)
        is_fresh = before.start >= (runs[number - 1][-1].stop if number else 0) and before not in attached
        is_spent = before in attached and before.start > runs[attached.index(before)][0].start
        fits = [phrase for phrase in (after, before) if len(phrase.periods) == len(run) > 1]
        if len(fits) == 1:
            attached.append(fits[0])
        elif is_clear and after.start < limit and (not is_fresh or after.start - stop < 12):
            attached.append(after)
        else:
            attached.append(
                after if is_spent and not is_fresh and not _PART.search(text, before.stop, start) else before
            )
    return attached


def _is_bracketed(text: str, stop: int, phrase: Phrase, next_figure: int) -> bool:
    """Whether a phrase shares brackets with the next figure, as in "$167 (2023: $166)"."""
    opened = text.rfind("(", stop, phrase.start)
    return opened >= 0 and opened < next_figure < text.find(")", opened)


def _last_subject(text: str, earlier: list[Phrase]) -> Phrase | None:
    """The last phrase that says when, rather than what is compared with."""
    subjects = [phrase for phrase in earlier if not _COMPARISON.search(text, max(0, phrase.start - 50), phrase.start)]
    return (subjects or earlier)[-1] if earlier else None


def _deal(phrase: Phrase, runs: list[_Run], is_ordered: bool) -> list[list[Named]]:
    """Hand a phrase's periods to the figures that it dates, in the order that "respectively" gives."""
    periods = list(phrase.periods)
    figures = [quantity for run in runs for quantity in run]
    if len(periods) == 1 or (not is_ordered and len(figures) == 1):
        return [periods[:1] * len(run) for run in runs]
    if len(figures) % len(periods) or (len(figures) > len(periods) and len(runs) == len(figures)):
        return [periods if len(run) == len(periods) else [] for run in runs]
    if phrase.lengths == 2 and len(periods) == 4:
        # "The three and six months of 2023 and 2022" are listed in either order. The longer has the larger figure.
        a, b, c, d = (log(quantity.size + 0.1) for quantity in figures[:4])
        if abs(c - a - log(2)) + abs(d - b - log(2)) < abs(b - a - log(2)) + abs(d - c - log(2)):
            periods[1:3] = periods[2], periods[1]
    dealt = cycle(periods)
    return [[next(dealt) for _ in run] for run in runs]
