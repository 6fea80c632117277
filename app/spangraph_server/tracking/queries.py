"""Turn words into a pick. A search always answers, so this also says whether the answer can be trusted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spangraph.layout.document import NONE, Kind, Role
from spangraph.layout.figures.dates import TO_DATE, Named
from spangraph.matching.search import Hit, Query, search
from spangraph.matching.wording import name_parts, timeless_words
from spangraph.report import Place, Report
from spangraph_server.problems import Problem
from spangraph_server.tracking.naming import label_of, qualifier_of

CANDIDATES = 100
OTHERS = 3
# Chosen on tagged training filings. Each pair is the least score and the least lead over any rival of a sure pick.
NAMED = 0.45, 0.08  # if the words are the figure's own
UNNAMED = 0.63, 0.1
BONUS = 0, 0.1, 0.15  # to a score, by `_naming`

_FILLERS = {"total", "and", "s", "in", "from", "to", "on", "by", "consolidated", "balance", "date", "before", "last"}
_ASIDE = re.compile(r"\([^()]*\)")
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True, slots=True)
class Found:
    text: str
    place: Place
    sure: bool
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
    """The figure that some words mean, from the first report that leaves no doubt, or else the first with figures."""
    weak = None
    for report in reports:
        if found := _find_in(text, query, report):
            if found.sure:
                return found
            weak = weak or found
    if weak is None:
        raise Problem("invalid_request", "There are no figures to pick from. Give documents that have some.")
    return weak


def _find_in(text: str, query: Query, report: Report) -> Found | None:
    document = report.document
    figures = np.flatnonzero(document.is_number & np.isin(document.role, [Role.BODY, Role.INLINE]))
    hits = search(query, [report], k=CANDIDATES, candidates={report.id: figures})
    if not hits:
        return None
    asked = _words(text)
    bonus = {hit.place: BONUS[_naming(asked, hit.place, hit is hits[0])] for hit in hits}
    best, *rest = sorted((Hit(hit.place, hit.score + bonus[hit.place]) for hit in hits), key=lambda hit: -hit.score)
    rivals = [hit for hit in rest if _rivals(best.place, hit.place)]
    least_score, least_lead = NAMED if bonus[best.place] else UNNAMED
    is_clear = not rivals or best.score - rivals[0].score >= least_lead
    sure = is_clear and best.score - bonus[best.place] >= least_score and _in_period_asked(text, query, best.place)
    others: dict[str, Place] = {}
    for hit in rivals[: 4 * OTHERS]:
        others.setdefault(label_of(hit.place), hit.place)
    return Found(text, best.place, sure, list(others.values())[:OTHERS])


def _words(text: str) -> set[str]:
    """Without plurals, fillers and words for periods. Numbers stay, since they can name a row."""
    parts = name_parts(text)
    kept = (word for word in parts if timeless_words(word) or (word[0].isdigit() and not _YEAR.fullmatch(word)))
    return {re.sub(r"(ies|y|s)$", "", word) or word for word in kept if word not in _FILLERS}


def _naming(asked: set[str], place: Place, is_nearest: bool) -> int:
    """1 if the words give a figure's whole label and nothing foreign to it, and 2 if they also give what narrows it.

    For the model's own choice they may leave out a word, as in "total liabilities and equity".
    """
    context = place.span.context
    in_prose = place.report.document.kind[place.index] == Kind.FIGURE
    label = label_of(place) if in_prose else context.row or ""
    own = _words(_ASIDE.sub(" ", label)) or _words(context.section or "")
    narrowing = _words(f"{context.section or ''} {qualifier_of(place)}")
    is_whole = own <= asked or (is_nearest and asked < own and len(asked) == len(own) - 1 > 1)
    if not (own and is_whole and asked <= _words(f"{label} {context.column or ''} {context.title or ''}") | narrowing):
        return 0
    return 1 + (own | narrowing <= asked)


def _rivals(best: Place, other: Place) -> bool:
    """Another figure that could be meant instead. A repeat, or the same row in another period, is none."""
    document, a, b = best.report.document, best.index, other.index
    if abs(document.value[a]) == abs(document.value[b]):
        return False
    ends, months = document.end[[a, b]], document.months[[a, b]]
    other_end = NONE not in ends and ends[0] != ends[1]
    return not (other_end or (months.min() > 0 and months[0] != months[1]))


def _in_period_asked(text: str, query: Query, place: Place) -> bool:
    """Words that name no period mean the report's own. A year may also be part of a name, as in "notes due 2036"."""
    document, context = place.report.document, place.span.context
    year, months = int(document.year[place.index]), int(document.months[place.index])
    asked = query.period or Named()
    if asked.months and months > 0 and months != (document.period_months if asked.months == TO_DATE else asked.months):
        return False
    if not asked.is_placed and NONE != year < document.period_year:
        return False
    return all(named in f"{year} {context.row} {context.column} {context.section}" for named in _YEAR.findall(text))
