"""What speaks against a span being a pick's counterpart in another report, though its vector is near.

This is the little of tracking's evidence that costs microseconds, so that every search by span can afford it.
"""

from collections.abc import Sequence

import numpy as np

from spangraph.columns import Array, Bools, Floats, Ints
from spangraph.layout.document import NONE, Document, Edge, Kind
from spangraph.matching.arithmetic import amounts, surprise
from spangraph.matching.arrays import paired
from spangraph.matching.periods import Periods, own_period
from spangraph.report import Place, Report

Parts = Sequence[tuple[Report, Ints]]  # a few spans of each of some reports

# Costs in cosine, from a softmax regression on the training companies' shortlists.
_CLAIMED = 0.4  # the share of the margin by which a span prefers another to the pick
_OTHER_SORT = 0.15  # text against a number, or an amount against a percentage
_OTHER_LENGTH, _BALANCE_AGAINST_FLOW = 0.03, 0.08
_OTHER_AGE, _NO_ECHO = 0.13, 0.2
_IN_PROSE = 0.4  # what is left of those two for a figure in a sentence, whose period and passage are less clear
_FULL_ECHO = 2.0  # the surprise of two figures of three digits, or of one of five


def _passages(document: Document, spans: Ints) -> Ints:
    """Equal for spans of one table row, or of one paragraph."""
    host = document.edges[spans, Edge.HOST]
    line = np.where(host == NONE, spans, host)
    row = document.row[line]
    return np.where(row == NONE, document.block[line], paired(document.table[line] + 1, row))


def _column(parts: Parts, name: str) -> Array:
    return np.concatenate([getattr(report.document, name)[spans] for report, spans in parts])


def _spread(parts: Parts, facts: Sequence[object]) -> Array:
    """Each report's facts, once for each of its spans."""
    return np.repeat(np.array(facts), [len(spans) for _, spans in parts], axis=0)


def _sorts(parts: Parts) -> Ints:
    """0 for text, 1 for an amount and 2 for a percentage."""
    percent = _spread(parts, [[*report.document.units, "percent"].index("percent") for report, _ in parts])
    sorts: Ints = ~np.isnan(_column(parts, "value")) * (1 + (_column(parts, "unit") == percent))
    return sorts


def _periods(parts: Parts) -> Periods:
    own = _spread(parts, [own_period(report.document) for report, _ in parts])
    return Periods.dated(_column(parts, "end"), _column(parts, "year"), _column(parts, "months"), own)


class Pick:
    """What is worked out once for a search by span."""

    def __init__(self, place: Place) -> None:
        document, own = place.report.document, np.array([place.index])
        page = int(document.page[place.index])
        near = np.arange(document.on_page(page - 1).start, document.on_page(page + 1).stop)
        # A quarter and its year to date are no rivals: an annual report's one column answers both.
        other_length: Bools = (document.end[near] == document.end[own]) & (
            document.months[near] != document.months[own]
        )
        self._rivals = place.report.vectors[near[~other_length]].astype(np.float32)  # [rivals, dimensions]
        self._period, self._sort = Periods.of(document, own), _sorts([(place.report, own)])
        self._say = _IN_PROSE if document.kind[place.index] == Kind.FIGURE else 1.0

        figures = np.unique(np.abs(document.value[near[_passages(document, near) == _passages(document, own)]]))
        weights = surprise(amounts(figures))
        telling = (weights >= 1) & (self._sort > 0)
        self._figures, self._weights = figures[telling], weights[telling] / _FULL_ECHO

    def misfit(self, parts: Parts, cosines: Floats) -> Floats:
        """What to take from each span's cosine, never less than nothing. Ten reports cost little more than one."""
        vectors = np.concatenate([report.vectors[spans] for report, spans in parts], dtype=np.float32)
        claims = (self._rivals @ vectors.T).max(axis=0)
        own, theirs = self._period, _periods(parts)
        other_age = own.both_dated(theirs) & ~own.same_age(theirs)
        silence = np.concatenate([self._silence(report.document, spans) for report, spans in parts])
        cost: Floats = (
            _CLAIMED * np.maximum(claims - cosines, 0)
            + _OTHER_SORT * (_sorts(parts) != self._sort)
            + np.where(
                own.balance_against_flow(theirs), _BALANCE_AGAINST_FLOW, _OTHER_LENGTH * own.other_extent(theirs)
            )
            + self._say * (_OTHER_AGE * other_age + _NO_ECHO * silence)
        )
        return cost

    def _silence(self, document: Document, spans: Ints) -> Floats:
        """From 0 to 1, how much less surely each span's row repeats figures of the pick's than the best of them does.

        A comparative column repeats them.
        """
        if len(spans) == 1 or not len(self._figures):
            return np.zeros(len(spans))
        printed = np.flatnonzero(np.isin(np.abs(document.value), self._figures))
        if not len(printed):
            return np.zeros(len(spans))
        passages = _passages(document, np.concatenate([printed, spans]))
        is_figure = self._figures[:, None] == np.abs(document.value[printed])  # [figures, printed]
        repeated = is_figure @ (passages[: len(printed), None] == passages[len(printed) :])  # [figures, spans]
        echoes = np.minimum(self._weights @ repeated, 1)
        silence: Floats = echoes.max() - echoes
        return silence
