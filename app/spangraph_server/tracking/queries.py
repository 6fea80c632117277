"""Turn words into a pick. A search always answers, so this also says whether the answer can be trusted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from spangraph.layout.document import NONE, Document, Edge, Kind, Role
from spangraph.layout.figures.dates import TO_DATE
from spangraph.matching.search import Query, search
from spangraph.matching.wording import name_parts, timeless_words
from spangraph.report import Place, Report
from spangraph_server.problems import Problem
from spangraph_server.tracking.extents import widen
from spangraph_server.tracking.naming import label_of, qualifier_of

CANDIDATES = 100
OTHERS = 3
_FILLERS = {"total", "and", "s", "in", "from", "to", "on", "by", "consolidated", "balance", "date", "before", "last"}
_ASIDE = re.compile(r"\([^()]*\)")
_YEAR = re.compile(r"(?:19|20)\d\d")


class Naming(NamedTuple):
    """How well some words name a figure, and what it then takes to be sure. Chosen on tagged training filings."""

    bonus: float  # to its score
    least_score: float
    least_lead: float  # over any rival


UNNAMED = Naming(0, 0.63, 0.1)
NAMED = Naming(0.1, 0.45, 0.08)  # they give its whole label, and nothing foreign to it
EXACT = Naming(0.15, 0.35, 0.03)  # they also give the section and heading that narrow it
NAMESAKE_LEAD = 0.15  # over a rival that the words name just as well, as "diluted" names earnings and shares


@dataclass(frozen=True, slots=True)
class Found:
    text: str
    place: Place
    sure: bool
    naming: Naming
    others: Sequence[Place]  # the next best, each of another name

    @property
    def notice(self) -> str | None:
        """For a weak match, which a user must not overlook."""
        if self.sure:
            return None
        others = "; ".join(f"“{label_of(other)}”" for other in self.others)
        found = f"Weak match: “{self.text}” may not mean “{label_of(self.place)}”. Pick it in the report's own words."
        return f"{found} Also near: {others}." if others else found


def find(text: str, query: Query, reports: Sequence[Report]) -> Found:
    """The figure that some words mean in the first report with figures.

    If that is in doubt, another report may agree with it, or have a line that the words name, as a discontinued one.
    """
    candidates = (found for report in reports if (found := _find_in(text, query, report)))
    first = next(candidates, None)
    if first is None:
        raise Problem("invalid_request", "There are no figures to pick from. Give documents that have some.")
    for found in () if first.sure else candidates:
        if found.sure and label_of(found.place) == label_of(first.place) and _in_period(text, query, first.place):
            return replace(first, sure=True)
        if (
            found.sure
            and found.naming != UNNAMED
            and (first.naming == UNNAMED or not _in_period(text, query, first.place))
        ):
            return found
    return first


def _find_in(text: str, query: Query, report: Report) -> Found | None:
    document = report.document
    figures = np.flatnonzero(document.is_number & np.isin(document.role, [Role.BODY, Role.INLINE]))
    hits = search(query, [report], k=CANDIDATES, candidates={report.id: figures})
    if not hits:
        return None
    asked = _words(text)
    namings = {hit.place: _naming(asked, hit.place, hit is hits[0]) for hit in hits}
    best, *rest = sorted(hits, key=lambda hit: -hit.score - namings[hit.place].bonus)
    naming = namings[best.place]
    place = _of_length_asked(query, best.place)
    rivals = list(islice((hit for hit in rest if _is_rival(best.place, hit.place, asked)), 4 * OTHERS))
    lead = min((best.score + naming.bonus - hit.score - namings[hit.place].bonus for hit in rivals), default=1)
    namesakes = [hit.score for hit in rivals if naming == NAMED == namings[hit.place]]
    is_clear = lead >= naming.least_lead and best.score - max(namesakes, default=-1) >= NAMESAKE_LEAD
    sure = best.score >= naming.least_score and is_clear and _in_period(text, query, place)
    others: dict[str, Place] = {}
    for hit in rivals:
        others.setdefault(label_of(hit.place), hit.place)
    return Found(text, place, sure, naming, list(others.values())[:OTHERS])


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    """Without plurals, fillers and words for periods. Numbers stay, since they can name a row."""
    parts = name_parts(text)
    kept = (word for word in parts if timeless_words(word) or (word[0].isdigit() and not _YEAR.fullmatch(word)))
    return frozenset(re.sub(r"(ies|y|s)$", "", word) or word for word in kept if word not in _FILLERS)


def _name(place: Place) -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    """The words of a figure's label, the further words that narrow it, and all that stand around it."""
    document, context = place.report.document, place.span.context
    label = label_of(place) if document.kind[place.index] == Kind.FIGURE else context.row or ""
    own = _words(_ASIDE.sub(" ", label)) or _words(context.section or "")
    narrowing = _words(f"{context.section or ''} {qualifier_of(place)}") - own
    total = "" if (line := document.edges[place.index, Edge.TOTAL]) == NONE else document.text[line]
    return own, narrowing, narrowing | _words(f"{label} {context.column or ''} {context.title or ''} {total}")


def _naming(asked: frozenset[str], place: Place, is_nearest: bool) -> Naming:
    """For the model's own choice the words may leave one out, as in "total liabilities and equity"."""
    own, narrowing, around = _name(place)
    is_whole = own <= asked or (is_nearest and asked < own and len(asked) == len(own) - 1 > 1)
    if not (own and is_whole and asked <= around):
        return UNNAMED
    return EXACT if own | narrowing <= asked else NAMED


def _is_rival(best: Place, other: Place, asked: frozenset[str]) -> bool:
    """Another figure that could be meant: not a repeat, another period, or a part of it that nobody asked for."""
    document, pair = best.report.document, [best.index, other.index]
    sizes, ends, months = np.abs(document.value[pair]), document.end[pair], document.months[pair]
    if (
        sizes[0] == sizes[1]
        or (NONE not in ends and ends[0] != ends[1])
        or (months.min() > 0 and months[0] != months[1])
    ):
        return False
    (own, narrowing, _), (theirs, their_narrowing, _) = _name(best), _name(other)
    is_part = own == theirs and not narrowing and their_narrowing and not their_narrowing & asked
    return not (is_part and months[0] == months[1] and sizes[1] < sizes[0])


def _length_asked(query: Query, document: Document) -> int | None:
    months = query.period.months if query.period else None
    return document.period_months if months == TO_DATE else months


def _of_length_asked(query: Query, place: Place) -> Place:
    """The cell beside it for the length asked, or else the quarter in an interim report, so that picks are alike."""
    document, own = place.report.document, place.index
    wanted = _length_asked(query, document) or (12 if document.period_months == 12 else 3)
    if document.role[own] != Role.BODY or document.months[own] in (NONE, 0, wanted):
        return place
    heading = timeless_words(place.span.context.column or "")
    row = (cell for cell in widen(place, "row") if document.end[cell.index] == document.end[own])
    alike = [cell for cell in row if timeless_words(cell.span.context.column or "") == heading]
    return next((cell for cell in alike if document.months[cell.index] == wanted), place)


def _in_period(text: str, query: Query, place: Place) -> bool:
    """Words that name no period mean the report's own. A year may also be part of a name, as in "notes due 2036"."""
    document, context = place.report.document, place.span.context
    year, months = int(document.year[place.index]), int(document.months[place.index])
    if months > 0 and _length_asked(query, document) not in (None, 0, months):
        return False
    if not (query.period and query.period.is_placed) and NONE != year < document.period_year:
        return False
    return all(named in f"{year} {context.row} {context.column} {context.section}" for named in _YEAR.findall(text))
