"""Rank the spans of some reports against a span, words, a vector or an analogy."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spangraph.columns import Floats, Ints
from spangraph.errors import InputError
from spangraph.layout.document import Document, Edge, Kind, Span
from spangraph.layout.figures.dates import Named
from spangraph.layout.figures.queries import split_query
from spangraph.matching import ranking
from spangraph.matching.misfit import Pick
from spangraph.network.vocabulary import split_words
from spangraph.report import Place, Report

# How many of a report's nearest spans, beyond those asked for, may move up in the ranking.
_PERIODS_CHECKED, _FITS_CHECKED = 300, 12
# Reports get their closer look a few at a time. More at once are cheaper each, but more of them turn out needless.
_REPORTS_AT_ONCE, _SPANS_AT_ONCE = 16, 80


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
    words: int = 0  # how many others it has
    plain: bool = False  # rank by cosine alone

    @cached_property
    def pick(self) -> Pick:
        return Pick(self.given[0])

    @classmethod
    def of_vector(cls, vector: Floats, given: tuple[Place, ...] = ()) -> Query:
        largest = np.abs(vector).max()
        if not 0 < largest < np.inf:
            raise InputError("The vector has no direction: give finite numbers that are not all zero.")
        vector = (vector / largest).astype(np.float32)
        return cls(vector / np.linalg.norm(vector), given)

    @classmethod
    def of_span(cls, place: Place) -> Query:
        return cls.of_vector(place.vector, (place,))

    @classmethod
    def of_text(cls, text: str, vector: Floats) -> Query:
        """`vector` is the text's, from `Model.embed_texts`."""
        rest, period = split_query(text)
        return replace(cls.of_vector(vector), period=period, words=len(split_words(rest)))

    @classmethod
    def of_analogy(cls, a: Place, b: Place, c: Place) -> Query:
        """As `a` is to `b`, so `c` is to the answer."""
        return cls.of_vector(b.vector - a.vector + c.vector, (a, b, c))


class _Shortlist(NamedTuple):
    most: float  # that any of its spans can score
    order: int  # of the report among those given, which settles ties
    report: Report
    spans: Ints
    scores: Floats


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
        scores = ranking.favour_figures(report.document, query.words, spans, scores)
        count += _PERIODS_CHECKED
    elif len(query.given) == 1 and query.given[0].report.id == report.id:
        scores = ranking.favour_equal_figures(report.document, query.given[0].index, spans, scores)
    elif query.given:
        count += _FITS_CHECKED
    return _best(spans, scores, count)


def _lowered(query: Query, lists: Sequence[_Shortlist]) -> list[Floats]:
    if query.plain or not (query.period is not None or query.given):
        return [one.scores for one in lists]
    if query.period is not None:
        return [ranking.favour_period(one.report.document, query.period, one.spans, one.scores) for one in lists]
    if len(query.given) > 1:
        return [ranking.favour_corner(query.given, one.report.document, one.spans, one.scores) for one in lists]
    lowered = {}
    if others := [one for one in lists if one.report.id != query.given[0].report.id]:
        scores = np.concatenate([one.scores for one in others])
        scores = scores - query.pick.misfit([(one.report, one.spans) for one in others], scores)
        for one in others:
            lowered[one.order], scores = scores[: len(one.spans)], scores[len(one.spans) :]
    return [lowered.get(one.order, one.scores) for one in lists]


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
            shortlists.append(_Shortlist(float(scores[scores.argmax()]), order, report, spans, scores))
    shortlists.sort(key=lambda one: -one.most)
    best: list[tuple[float, int, int, Report]] = []  # negated score, order, span
    while shortlists:
        size = min(_REPORTS_AT_ONCE, _SPANS_AT_ONCE // len(shortlists[0].spans) + 1)
        some, shortlists = shortlists[:size], shortlists[size:]
        for one, lowered in zip(some, _lowered(query, some), strict=True):
            spans, scores = _best(one.spans, lowered, count)
            pairs = zip(spans.tolist(), scores.tolist(), strict=True)
            best += [(-score, one.order, span, one.report) for span, score in pairs]
        best = sorted(best, key=lambda hit: hit[:3])[:k]
        if len(best) == k:  # a closer look only lowers scores
            del shortlists[bisect_right(shortlists, best[-1][0], key=lambda one: -one.most) :]
    return [Hit(Place(report, span), -score) for score, _, span, report in best]
