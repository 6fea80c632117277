"""Links between the rows of two reports that rest on their figures alone.

A later report repeats an earlier one's figures in a comparative column, and its year to date less its quarter is the
earlier year to date. Either is an echo. One equal figure may be chance, so an echo counts only where several run down
the same pair of columns. Training mines its labels from echoes, and tracking checks its matches against them.
"""

from dataclasses import dataclass

import numpy as np

from spangraph.columns import Floats, Ints
from spangraph.layout.document import NONE, Document, Role
from spangraph.matching.arrays import groups, is_single, join, paired, totals

_STEPS = 10_000  # figures are compared as whole numbers of ten-thousandths
_MOST_REPEATS = 24  # a figure printed more often than this identifies nothing, and would make the join quadratic
_WIDEST_UNDATED = 8  # columns in a table whose every difference is tried because it names no period lengths
_OUT_OF_STEP = 0.25
_CERTAIN = 3.0  # the surprise that ties two columns: two figures of four digits, or three of three


def amounts(values: Floats) -> Ints:
    """Values as integers that can be compared exactly. What is not a number becomes 0."""
    amount: Ints = np.rint(np.nan_to_num(values).clip(-1e14, 1e14) * _STEPS).astype(np.int64)
    return amount


def significant_digits(amount: Ints) -> Ints:
    rest = np.abs(amount)
    for power in (10**8, 10**4, 10**4, 100, 10):
        rest = np.where(rest % power == 0, rest // power, rest)
    return np.searchsorted(10 ** np.arange(19), rest, "right")


def surprise(amount: Ints) -> Floats:
    """How little chance explains meeting this figure twice: 0 for one digit, up to 2 for five or more."""
    return np.take([0, 0, 0.4, 1, 1.5, 2], significant_digits(amount), mode="clip")


@dataclass(frozen=True, eq=False)
class Ledger:
    """The figures in a document's tables. Rows and columns are numbered through the whole document."""

    document: Document
    cells: Ints  # the spans that are numbers in a table's body
    row: Ints  # [spans] or NONE
    column: Ints  # [spans] or NONE
    amount: Ints  # [spans] signed
    total: Ints  # cells that may hold a year to date ...
    part: Ints  # ... each with the cell in its row that may hold the quarter

    @classmethod
    def of(cls, document: Document) -> Ledger:
        in_table = (document.table != NONE) & (document.row != NONE) & (document.column != NONE)
        cells = np.flatnonzero(in_table & document.is_number & (document.role == Role.BODY))
        row, column = np.full((2, len(document)), NONE)
        row[cells] = groups(paired(document.table[cells], document.row[cells]))
        column[cells] = groups(paired(document.table[cells], document.column[cells]))
        amount = amounts(document.value)

        figures = cells[amount[cells] != 0]
        months, end, width = document.months, document.end, np.bincount(row[cells])[row[figures]]
        undated = figures[(months[figures] == NONE) & (width >= 4) & (width <= _WIDEST_UNDATED)]
        longer, quarters = figures[months[figures] > 3], figures[months[figures] == 3]
        i, j = join(paired(row[longer], end[longer]), paired(row[quarters], end[quarters]), _MOST_REPEATS)
        k, m = join(row[undated], row[undated])
        k, m = k[k > m], m[k > m]
        return cls(document, cells, row, column, amount, np.r_[longer[i], undated[k]], np.r_[quarters[j], undated[m]])


@dataclass(frozen=True, eq=False)
class Echoes:
    """Cell `earlier[i]` comes again as cell `later[i]`, less cell `less[i]` unless that is NONE."""

    earlier: Ints
    later: Ints
    less: Ints
    tie: Ints  # a number from 0 for the columns that the echo runs between
    weight: Floats  # the figure's surprise, shared among the places where it stands in those columns
    support: Floats  # the weight of all the echoes between those columns

    def __len__(self) -> int:
        return len(self.earlier)


def find_echoes(a: Ledger, b: Ledger, least_support: float = _CERTAIN) -> Echoes:
    """The figures of `a` that `b` repeats or implies. Signs are ignored, as tables differ in how they print costs."""
    sources = a.cells[a.amount[a.cells] != 0]
    printed = b.cells[b.amount[b.cells] != 0]
    later, less = np.r_[printed, b.total], np.r_[np.full(len(printed), NONE), b.part]
    own = np.abs(a.amount[sources])
    theirs = np.abs(np.r_[b.amount[printed], b.amount[b.total] - b.amount[b.part]])
    own_column = a.column[sources]
    their_column = groups(paired(b.column[later], np.where(less == NONE, NONE, b.column[less])))

    # Figures of three digits or more propose pairs of columns, within which short figures count too.
    telling = np.flatnonzero(significant_digits(own) >= 3)
    i, j = join(own[telling], theirs, _MOST_REPEATS)
    proposed = paired(own_column[telling[i]], their_column[j])
    proposed = np.unique(proposed[totals(proposed, surprise(theirs[j])) >= least_support / 2])
    tie, i = join(proposed >> 32, own_column)
    figure = groups(np.r_[own, theirs])
    k, j = join(paired(proposed[tie] & 0xFFFFFFFF, figure[i]), paired(their_column, figure[len(own) :]), _MOST_REPEATS)
    tie, i = tie[k], i[k]

    weight = surprise(own[i]) / totals(paired(tie, figure[i]), np.ones(len(i)))
    # In long columns short figures meet by chance, but then the rows around them do not.
    row = a.row[sources[i]]
    place = paired(groups(paired(tie, row - b.row[later[j]] + len(b.row))), row)
    in_step = np.isin(place[:, None] + [-2, -1, 1, 2], place).any(axis=1)
    weight *= np.where(in_step | (significant_digits(own[i]) > 3), 1, _OUT_OF_STEP)
    support = totals(tie, weight)
    kept = support >= least_support
    return Echoes(sources[i][kept], later[j][kept], less[j][kept], groups(tie[kept]), weight[kept], support[kept])


def certain_rows(a: Ledger, b: Ledger, echoes: Echoes) -> Ints:
    """Indexes of echoes, one for each pair of rows that the figures tie to each other and to no other row."""
    rows = paired(a.row[echoes.earlier], b.row[echoes.later])
    tables = groups(paired(a.document.table[echoes.earlier], b.document.table[echoes.later]))
    clear = is_single(paired(echoes.tie, echoes.earlier)) & is_single(paired(echoes.tie, echoes.later))
    strength = totals(rows, clear * (echoes.weight + 0.1))
    first = np.unique(rows, return_index=True)[1]
    first = first[strength[first] >= 0.45]
    own, theirs = paired(tables[first], rows[first] >> 32), paired(tables[first], rows[first] & 0xFFFFFFFF)
    rivals = np.maximum(totals(own, strength[first]), totals(theirs, strength[first]))
    return first[strength[first] > 0.7 * rivals]
