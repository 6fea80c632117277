"""How a figure stands among the others of its document: how large it is, and whether it is a total or a part of one.

Labels often leave this unsaid. "Operating profit" heads the company's line and each segment's, and the total of a note
may have no label at all.
"""

import numpy as np

from spangraph.columns import Bools, Floats, Ints
from spangraph.layout.document import NONE, Document
from spangraph.matching.arithmetic import Ledger, significant_digits
from spangraph.matching.arrays import groups, join, paired, peaks

_NESTING = 3  # totals of totals of totals
_MOST_EQUAL = 8  # running sums in one column; more are a run of nils
_FEWEST_SUMS = 0.3  # the share of a line's cells that must add up
_LARGE = 0.98  # the quantile of a document's amounts that stands for its size, about its revenue or assets


def log_shares(document: Document, is_amount: Bools) -> Floats:
    """Each amount against the document's large ones, as a power of ten. NaN where that cannot be said."""
    is_amount = is_amount & (np.nan_to_num(document.value) != 0)
    if (document.scale[is_amount] > 0).any():
        is_amount &= document.scale != NONE
    powers = np.full(len(document), np.nan)
    if is_amount.any():
        own = np.log10(np.abs(document.value[is_amount])) + np.maximum(document.scale[is_amount], 0)
        powers[is_amount] = own - np.quantile(own, _LARGE)
    return powers


def _sums(line: Ints, amount: Ints) -> tuple[Bools, Bools]:
    """Which cells are the sum of two or more just before them in their line, and which are parts of such a sum."""
    total, part = np.zeros((2, len(line)), np.bool_)
    for _ in range(_NESTING):
        live = np.flatnonzero(~part & (amount != 0))
        before = np.cumsum(amount[live]) - amount[live]
        key = paired(np.tile(line[live], 2), groups(np.r_[before - amount[live], before]))
        last, first = join(key[: len(live)], key[len(live) :], _MOST_EQUAL)
        found = (first < last - 1) & (significant_digits(amount[live[last]]) >= 2)
        last, first = last[found], first[found]
        total[live[last]] = True
        covered = np.bincount(first, minlength=len(live)) - np.bincount(last, minlength=len(live))
        part[live[covered.cumsum() > 0]] = True
    return total, part


def sum_roles(ledger: Ledger, *, down: bool) -> Ints:
    """For each of a ledger's cells: 1 among totals, 2 among their parts, 3 among both and 0 among neither.

    Sums run down the columns, or else along the rows. A row, or a column, is judged as a whole, since rounding spoils
    some of its sums.
    """
    along, across = (ledger.column, ledger.row) if down else (ledger.row, ledger.column)
    cells = ledger.cells[np.lexsort((across[ledger.cells], along[ledger.cells]))]
    least = _FEWEST_SUMS * np.bincount(across[cells], ledger.amount[cells] != 0)
    total, part = (np.bincount(across[cells], found) > least for found in _sums(along[cells], ledger.amount[cells]))
    roles: Ints = (total + 2 * part)[across[ledger.cells]]
    return roles


def row_peaks(ledger: Ledger, values: Floats) -> Floats:
    """For each of a ledger's cells, the largest value in its row."""
    rows = ledger.row[ledger.cells]
    return peaks(rows, np.nan_to_num(values, nan=-np.inf), rows.max(initial=0) + 1, -np.inf)[rows]
