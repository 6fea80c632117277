"""What speaks against a span being a pick's counterpart in another report, though its vector is near.

This is the little of tracking's evidence that costs microseconds, so that every search by span can afford it.
"""

import numpy as np

from spangraph.columns import Bools, Floats, Ints
from spangraph.layout.document import NONE, Document, Edge, Kind
from spangraph.matching.arithmetic import amounts, surprise
from spangraph.matching.arrays import paired
from spangraph.matching.periods import Periods
from spangraph.report import Place, Report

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


def _sorts(document: Document, spans: Ints) -> Ints:
    """0 for text, 1 for an amount and 2 for a percentage."""
    percent = np.array([unit == "percent" for unit in (*document.units, "")])
    sorts: Ints = ~np.isnan(document.value[spans]) * (1 + percent[document.unit[spans]])
    return sorts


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
        self._period, self._sort = Periods.of(document, own), _sorts(document, own)
        self._say = _IN_PROSE if document.kind[place.index] == Kind.FIGURE else 1.0

        figures = np.unique(np.abs(document.value[near[_passages(document, near) == _passages(document, own)]]))
        weights = surprise(amounts(figures))
        telling = (weights >= 1) & (self._sort > 0)
        self._figures, self._weights = figures[telling], weights[telling] / _FULL_ECHO

    def misfit(self, report: Report, spans: Ints, cosines: Floats) -> Floats:
        """What to take from the cosine of each of a few spans, never less than nothing."""
        document = report.document
        claims = (self._rivals @ report.vectors[spans].astype(np.float32).T).max(axis=0)
        own, theirs = self._period, Periods.of(document, spans)
        other_age = own.both_dated(theirs) & ~own.same_age(theirs)
        echoes = self._echoes(document, spans)
        cost: Floats = (
            _CLAIMED * np.maximum(claims - cosines, 0)
            + _OTHER_SORT * (_sorts(document, spans) != self._sort)
            + np.where(
                own.balance_against_flow(theirs), _BALANCE_AGAINST_FLOW, _OTHER_LENGTH * own.other_extent(theirs)
            )
            + self._say * (_OTHER_AGE * other_age + _NO_ECHO * (echoes.max() - echoes))
        )
        return cost

    def _echoes(self, document: Document, spans: Ints) -> Floats:
        """From 0 to 1, how surely each span's row repeats figures of the pick's, as a comparative column does."""
        printed = np.flatnonzero(np.isin(np.abs(document.value), self._figures))
        if not len(printed):
            return np.zeros(len(spans))
        figure = self._figures.searchsorted(np.abs(document.value[printed]))
        repeated = np.zeros((len(self._figures), len(spans)), np.bool_)
        np.logical_or.at(repeated, figure, _passages(document, printed)[:, None] == _passages(document, spans))
        echoes: Floats = np.minimum(self._weights @ repeated, 1)
        return echoes
