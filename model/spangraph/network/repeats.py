"""Where else a document prints the same figure. A note's "Total" is better named by the statement that repeats it."""

import numpy as np

from spangraph.columns import Ints
from spangraph.layout.document import NONE, Document, Edge, Role
from spangraph.matching.arithmetic import amounts, significant_digits
from spangraph.matching.arrays import groups, join, paired, totals

_MOST = 12  # a figure that is printed more often for one period is a common one, and repeats by chance


def find_repeats(document: Document) -> tuple[Ints, Ints]:
    """For each span, the first and the last labelled cell of another table with its figure and period, or NONE."""
    amount = np.abs(amounts(document.value))
    spans = np.flatnonzero(amount)
    digits = significant_digits(amount[spans])
    spans, digits = spans[digits >= 2], digits[digits >= 2]
    key = paired(groups(amount[spans]), document.end[spans] * 16 + document.months[spans])
    cells = np.flatnonzero((document.role[spans] == Role.BODY) & (document.edges[spans, Edge.ROW] != NONE))
    i, j = join(key, key[cells], _MOST)
    apart = document.table[spans[i]] != document.table[spans[cells[j]]]
    own, other, digits = spans[i[apart]], spans[cells[j[apart]]], digits[i[apart]]
    # Four digits are evidence enough, as are two shorter figures in the same pair of rows or sentences.
    row = np.where(document.edges[own, Edge.ROW] == NONE, document.block[own], document.edges[own, Edge.ROW])
    sure = totals(paired(row, document.edges[other, Edge.ROW]), digits - 1) >= 3
    first, last = np.full((2, len(document)), NONE)
    first[own[sure][::-1]], last[own[sure]] = other[sure][::-1], other[sure]
    return first, np.where(last == first, NONE, last)
