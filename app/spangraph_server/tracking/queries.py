"""Turn words into a pick. A search always answers, so this also says whether the answer can be trusted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spangraph.layout.document import NONE, Kind, Role
from spangraph.matching.search import Hit, Query, search
from spangraph.matching.wording import name_parts, timeless_words
from spangraph.report import Place, Report
from spangraph_server.problems import Problem
from spangraph_server.tracking.naming import label_of, qualifier_of

CANDIDATES = 100
OTHERS = 3
NAMED_BONUS = 0.1  # for a figure that the words name, and as much again if they leave out nothing that narrows it
CLOSE = 0.03  # a rival within this of the best score makes the words ambiguous
STRONG, CLEAR = 0.7, 0.1  # the score, and the lead over any rival, of a figure that is trusted under other words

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
    named = {hit.place: _naming(asked, hit.place) for hit in hits}
    best, *rest = sorted((Hit(h.place, h.score + NAMED_BONUS * named[h.place]) for h in hits), key=lambda h: -h.score)
    rivals = [hit for hit in rest if _rivals(best.place, hit.place)]
    lead = best.score - rivals[0].score if rivals else 1
    sure = lead >= CLOSE if named[best.place] else best.score >= STRONG and lead >= CLEAR
    others = {label_of(hit.place): hit.place for hit in reversed(rivals[: 4 * OTHERS])}
    ranked = [hit.place for hit in rivals if hit.place in others.values()]
    return Found(text, best.place, sure and _in_year_asked(text, best.place), ranked[:OTHERS])


def _words(text: str) -> set[str]:
    """Without plurals, fillers and words for periods. Numbers stay, since they can name a row."""
    parts = name_parts(text)
    kept = (word for word in parts if timeless_words(word) or (word[0].isdigit() and not _YEAR.fullmatch(word)))
    return {re.sub(r"(ies|y|s)$", "", word) or word for word in kept if word not in _FILLERS}


def _naming(asked: set[str], place: Place) -> int:
    """1 if the words give a figure's whole label and nothing foreign to it, and 2 if they also give what narrows it."""
    context = place.span.context
    in_prose = place.report.document.kind[place.index] == Kind.FIGURE
    label = label_of(place) if in_prose else context.row or ""
    own = _words(_ASIDE.sub(" ", label)) or _words(context.section or "")
    narrowing = _words(f"{context.section or ''} {qualifier_of(place)}")
    if not (own and own <= asked <= _words(f"{label} {context.column or ''} {context.title or ''}") | narrowing):
        return 0
    return 1 + (narrowing <= asked)


def _rivals(best: Place, other: Place) -> bool:
    """Another figure that could be meant instead. A repeat, or the same row in another period, is none."""
    document, a, b = best.report.document, best.index, other.index
    if abs(document.value[a]) == abs(document.value[b]):
        return False
    ends, months = document.end[[a, b]], document.months[[a, b]]
    other_end = NONE not in ends and ends[0] != ends[1]
    return not (other_end or (months.min() > 0 and months[0] != months[1]))


def _in_year_asked(text: str, place: Place) -> bool:
    span = place.span
    printed = (
        f"{place.report.document.year[place.index]} {span.context.row} {span.context.column} {span.context.section}"
    )
    return all(year in printed for year in _YEAR.findall(text))
