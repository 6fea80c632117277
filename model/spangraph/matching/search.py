"""Rank the spans of some reports against a span, words, a vector or an analogy."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spangraph.columns import Floats, Ints
from spangraph.errors import InputError
from spangraph.layout.document import Document, Edge, Kind, Span
from spangraph.layout.figures.dates import Named
from spangraph.layout.figures.queries import split_query
from spangraph.matching import ranking
from spangraph.matching.misfit import Pick
from spangraph.report import Place, Report

# How many of a report's nearest spans, beyond those asked for, may move up in the ranking.
_PERIODS_CHECKED, _FITS_CHECKED = 300, 12


@dataclass(frozen=True, slots=True)
class Hit:
    place: Place
    score: float

    @property
    def span(self) -> Span:
        return self.place.span


@dataclass(frozen=True)
class Query:
    vector: Floats  # [dimensions] float32, of unit length
    given: tuple[Place, ...] = ()  # never returned, nor the lines that hold them
    period: Named | None = None  # what a query in words says of time
    plain: bool = False  # rank by cosine alone

    @cached_property
    def pick(self) -> Pick:
        return Pick(self.given[0])

    @classmethod
    def of_vector(cls, vector: Floats, given: tuple[Place, ...] = (), period: Named | None = None) -> "Query":
        largest = np.abs(vector).max()
        if not 0 < largest < np.inf:
            raise InputError("The vector has no direction: give finite numbers that are not all zero.")
        vector = (vector / largest).astype(np.float32)
        return cls(vector / np.linalg.norm(vector), given, period)

    @classmethod
    def of_span(cls, place: Place) -> "Query":
        return cls.of_vector(place.vector, (place,))

    @classmethod
    def of_text(cls, text: str, vector: Floats) -> "Query":
        """`vector` is the text's, from `Model.embed_texts`."""
        return cls.of_vector(vector, period=split_query(text)[1])

    @classmethod
    def of_analogy(cls, a: Place, b: Place, c: Place) -> "Query":
        """As `a` is to `b`, so `c` is to the answer."""
        return cls.of_vector(b.vector - a.vector + c.vector, (a, b, c))


def _allowed(document: Document, spans: Ints, pages: Collection[int] | None, kinds: Collection[str] | None) -> Ints:
    if pages is not None:
        spans = spans[np.isin(document.page[spans], list(pages))]
    if kinds is not None:
        spans = spans[np.isin(document.kind[spans], [Kind[kind.upper()] for kind in kinds])]
    return spans


def _best(spans: Ints, scores: Floats, count: int) -> tuple[Ints, Floats]:
    if len(spans) <= count:
        return spans, scores
    best = np.sort(np.argpartition(-scores, count)[:count])
    return spans[best], scores[best]


def _shortlist(query: Query, report: Report, spans: Ints, count: int) -> tuple[Ints, Floats]:
    """The spans worth a closer look, with the most that each can score."""
    scores = report.similarity(query.vector, spans)
    if query.plain:
        return _best(spans, scores, count)
    if query.period is not None:
        count += _PERIODS_CHECKED
    elif len(query.given) == 1 and query.given[0].report.id == report.id:
        scores = ranking.favour_equal_figures(report.document, query.given[0].index, spans, scores)
    elif query.given:
        count += _FITS_CHECKED
    return _best(spans, scores, count)


def _lowered(query: Query, report: Report, spans: Ints, scores: Floats) -> Floats:
    if query.plain:
        return scores
    if query.period is not None:
        return ranking.favour_period(report.document, query.period, spans, scores)
    if len(query.given) == 1 and query.given[0].report.id != report.id:
        return scores - query.pick.misfit(report, spans, scores)
    if len(query.given) > 1:
        return ranking.favour_corner(query.given, report.document, spans, scores)
    return scores


def search(
    query: Query,
    reports: Iterable[Report],
    *,
    k: int = 10,
    pages: Collection[int] | None = None,
    kinds: Collection[str] | None = None,
    per_document: int | None = None,
    candidates: Mapping[str, Ints] | None = None,
) -> list[Hit]:
    """The best `k` spans. The search is exact, or only among `candidates` (span indexes by report id) from an index."""
    count, shortlists = min(k, per_document or k), []
    for order, report in enumerate(reports):
        document = report.document
        spans = _allowed(
            document, np.arange(len(report)) if candidates is None else candidates[report.id], pages, kinds
        )
        for place in query.given:
            if place.report.id == report.id:
                spans = spans[(spans != place.index) & (spans != document.edges[place.index, Edge.HOST])]
        if len(spans):
            spans, scores = _shortlist(query, report, spans, count)
            shortlists.append((float(scores.max()), order, report, spans, scores))
    best: list[tuple[float, int, int, Report]] = []  # negated score, then the order given, which settles ties
    for most, order, report, spans, scores in sorted(shortlists, key=lambda shortlist: -shortlist[0]):
        if len(best) == k and most < -best[-1][0]:
            break  # a closer look only lowers scores, so no later report can have a hit
        spans, scores = _best(spans, _lowered(query, report, spans, scores), count)
        best += [(-score, order, span, report) for span, score in zip(spans.tolist(), scores.tolist(), strict=True)]
        best = sorted(best, key=lambda hit: hit[:3])[:k]
    return [Hit(Place(report, span), -score) for score, _, span, report in best]
