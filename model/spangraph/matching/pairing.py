"""What two reports have in common, whichever spans are picked: the figures that echo and the rows that they tie."""

from functools import lru_cache
from weakref import ref

import numpy as np

from spangraph.columns import Array, Floats, Ints
from spangraph.layout.document import NONE
from spangraph.matching.arithmetic import find_echoes
from spangraph.matching.arrays import join, look_up, paired
from spangraph.matching.periods import is_earlier
from spangraph.matching.profile import Profile

_LEAST_SUPPORT = 2.0  # less than mining asks for, since the calibration weighs an echo by its support
_MOST_REPEATS = 16


class Tally:
    """Weights summed by pairs of indexes."""

    def __init__(self, first: Ints, second: Ints, weights: Array) -> None:
        keys, group = np.unique(paired(first, second), return_inverse=True)
        self._keys = keys
        self.first, self.second = keys >> 32, keys & 0xFFFFFFFF
        self.weight: Floats = np.bincount(group, weights).astype(float)

    def __call__(self, first: Ints, second: Ints) -> Floats:
        return look_up(self._keys, self.weight, paired(first, second))


class Pairing:
    """Everything reads from `a` to `b`, whichever is the earlier. Holds no reference to either profile."""

    def __init__(self, a: Profile, b: Profile) -> None:
        self.forward = is_earlier(a.document, b.document)
        found: list[tuple[Array, ...]] = []
        if self.forward is not False:
            echoes = find_echoes(a.ledger, b.ledger, _LEAST_SUPPORT)
            found.append((echoes.earlier, echoes.later, np.full(len(echoes), NONE), echoes.less, echoes.weight))
        if self.forward is not True:
            echoes = find_echoes(b.ledger, a.ledger, _LEAST_SUPPORT)
            new = (echoes.less != NONE) | (self.forward is False)  # a plain repeat is found from either side
            backward = (echoes.later, echoes.earlier, echoes.less, np.full(len(echoes), NONE), echoes.weight)
            found.append(tuple(column[new] for column in backward))
        # Cell `own` of a, less `own_less`, equals cell `theirs` of b, less `their_less`.
        self.own, self.theirs, self.own_less, self.their_less, weight = map(np.concatenate, zip(*found, strict=True))
        self.repeat = repeat = (self.own_less == NONE) & (self.their_less == NONE)

        own_row, their_row = a.ledger.row[self.own], b.ledger.row[self.theirs]
        own_column, their_column = a.ledger.column[self.own], b.ledger.column[self.theirs]
        own_table, their_table = a.document.table[self.own], b.document.table[self.theirs]
        self.rows = Tally(own_row, their_row, weight + 0.2)
        self.tables = Tally(own_table, their_table, weight)
        self.row_in_table = Tally(own_row, their_table, weight + 0.2)
        self.table_in_row = Tally(own_table, their_row, weight + 0.2)
        self.cell_in_row = Tally(self.own, their_row, weight + 0.2)
        self.column_in_table = Tally(own_column, their_table, weight)
        self.repeated_columns = Tally(own_column[repeat], their_column[repeat], weight[repeat])
        self.totals = Tally(own_column[~repeat], their_column[~repeat], weight[~repeat])
        own_part = a.ledger.column[np.where(self.own_less == NONE, self.own, self.own_less)]
        their_part = b.ledger.column[np.where(self.their_less == NONE, self.theirs, self.their_less)]
        self.parts = Tally(own_part[~repeat], their_part[~repeat], weight[~repeat])
        self.row_order = np.argsort(paired(own_row, their_row), kind="stable")
        self.row_keys = paired(own_row, their_row)[self.row_order]

        # Equal figures with no column to back them are weaker, but they are all that prose and tiny tables have.
        own, theirs = a.numbers[a.digits[a.numbers] >= 2], b.numbers[b.digits[b.numbers] >= 2]
        i, j = join(a.figure[own], b.figure[theirs], _MOST_REPEATS)
        own, theirs = own[i], theirs[j]
        self.passages = Tally(a.passage[own], b.passage[theirs], a.surprise[own])
        self.figure_in_passage = Tally(own, b.passage[theirs], a.surprise[own])
        self.passage_has_figure = Tally(a.passage[own], theirs, a.surprise[own])
        self.printed = np.bincount(own, minlength=len(a.document)) > 0

        self.shared_labels = float(np.isin(a.rows.name, b.rows.name).mean()) if len(a.rows) else 0.0
        self.tied_rows = len(np.unique(own_row)) / max(len(a.rows), 1)

    def between_rows(self, own_row: int, their_row: int) -> Ints:
        """Indexes of the echoes from one row of `a` to one of `b`."""
        key = (int(own_row) << 32) + int(their_row)
        return self.row_order[self.row_keys.searchsorted(key) : self.row_keys.searchsorted(key, "right")]


def pairing_of(a: Profile, b: Profile) -> Pairing:
    return _recent_pairing(ref(a), ref(b))


@lru_cache(maxsize=64)
def _recent_pairing(own: ref[Profile], theirs: ref[Profile]) -> Pairing:
    a, b = own(), theirs()
    assert a and b
    return Pairing(a, b)
