"""Align the rows and the columns of two tables one to one, so that a cell is judged with its whole table in view."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from spangraph.columns import Floats, Ints
from spangraph.layout.document import NONE
from spangraph.matching.candidates import Candidates, Features
from spangraph.matching.pairing import Tally
from spangraph.matching.profile import Lines

_SAME_NAME, _TIED = 0.15, 0.25  # added to the cosine of two lines with one label, and of two that the figures tie
_NEIGHBOURS = 0.1  # the share of its neighbours' affinity that a pair takes, which orders rows that look alike
_UNLIKE = 0.5  # lines with less affinity are left without a partner
_LONGEST = 160  # lines of a table that are aligned at once, since the cost grows with the cube
_MOST_AFFINITIES = 1_000_000  # held at once

_MEASURES = (
    "partner", "has another partner", "is taken", "lead", "lead backwards", "previous in step", "next in step",
    "gap closed", "fit", "partnered", "partnered backwards", "named alike", "same place",
    "same place from end", "same count",
)  # fmt: skip


def table_features(found: Candidates) -> Features:
    a, b = found.a, found.b
    cells = np.flatnonzero((a.ledger.row[found.own] != NONE) & (b.ledger.row[found.theirs] != NONE))
    features: Features = {}
    for name, own, theirs, ties in (
        ("row", a.rows, b.rows, found.pairing.rows),
        ("column", a.columns, b.columns, None),
    ):
        measures = np.zeros((len(_MEASURES), len(found.own)), np.float32)
        if len(cells):
            lines = own.of_span[found.own[cells]], theirs.of_span[found.theirs[cells]]
            measures[:, cells] = _align(own, theirs, *lines, ties)
        features |= {f"{name} {measure}": values for measure, values in zip(_MEASURES, measures, strict=True)}
    return features


def _window(lines: Lines, line: Ints) -> tuple[Ints, Ints]:
    """The lines of each line's table, or a stretch of them around it if the table is very long."""
    start, stop = lines.start[lines.table[line]], lines.start[lines.table[line] + 1]
    around = np.maximum(start, line - (line - start) % (_LONGEST // 2) - _LONGEST // 4)
    start = np.where(stop - start > _LONGEST, around, start)
    return start, np.minimum(stop, start + _LONGEST)


def _align(a: Lines, b: Lines, own: Ints, theirs: Ints, ties: Tally | None) -> Floats:
    """[measures, entries] for line `own[i]` against line `theirs[i]`, once their two tables are aligned."""
    windows, pair = np.unique(np.c_[*_window(a, own), *_window(b, theirs)], axis=0, return_inverse=True)
    a_start, a_stop, b_start, b_stop = windows.T
    height, width = a_stop - a_start, b_stop - b_start
    if height @ width > _MOST_AFFINITIES:
        measures = np.empty((len(_MEASURES), len(own)), np.float32)
        for half in (2 * pair < len(windows), 2 * pair >= len(windows)):
            measures[:, half] = _align(a, b, own[half], theirs[half], ties)
        return measures

    # The affinities of all the pairs of tables lie in one flat array, so that only the solver runs in a loop.
    offset = np.r_[0, np.cumsum(height * width)]
    of_pair = np.repeat(np.arange(len(windows)), height * width)
    within = np.arange(offset[-1]) - offset[of_pair]
    y, x = np.divmod(within, width[of_pair])
    row, column = a_start[of_pair] + y, b_start[of_pair] + x
    cosine = np.concatenate([(a.vectors[i:j] @ b.vectors[k:m].T).ravel() for i, j, k, m in windows.tolist()])
    alike = (a.name[row] == b.name[column]) & (a.name[row] != 0)
    direct = cosine + _SAME_NAME * alike - _UNLIKE
    if ties:
        direct += _TIED * ties(row, column).clip(max=1)
    direct = direct.clip(min=0)
    affinity, step = direct.copy(), width[of_pair] + 1
    inner = np.flatnonzero((y > 0) & (x > 0))
    before = inner - step[inner]
    affinity[inner] += _NEIGHBOURS * direct[before]
    affinity[before] += _NEIGHBOURS * direct[inner]
    affinity *= direct > 0

    solved = [
        linear_sum_assignment(affinity[start : start + h * w].reshape(h, w), maximize=True)
        for start, h, w in zip(offset.tolist(), height.tolist(), width.tolist(), strict=False)
    ]
    in_pair = np.repeat(np.arange(len(windows)), np.minimum(height, width))
    ys, xs = map(np.concatenate, zip(*solved, strict=True))
    chosen = offset[in_pair] + ys * width[in_pair] + xs
    chosen = chosen[affinity[chosen] > 0]

    # A slot is one line of one side of one pair, with a spare slot after each table's last line.
    a_slots, b_slots = np.r_[0, np.cumsum(height + 1)], np.r_[0, np.cumsum(width + 1)]
    a_slot, b_slot = a_slots[of_pair] + y, b_slots[of_pair] + x
    partner, taken = np.full(a_slots[-1], -9), np.zeros(b_slots[-1], bool)
    partner[a_slot[chosen]], taken[b_slot[chosen]] = x[chosen], True
    partner[a_slots[1:] - 1] = width

    i, j = own - a_start[pair], theirs - b_start[pair]
    at, slot = offset[pair] + i * width[pair] + j, a_slots[pair] + i
    previous, following = np.where(i == 0, -1, partner[slot - 1]), partner[slot + 1]

    def share(weights: Floats, of: Ints) -> Floats:
        shares: Floats = (np.bincount(of_pair[chosen], weights[chosen], len(windows)) / of)[pair]
        return shares

    return np.array(
        [
            partner[slot] == j,
            (partner[slot] != j) & (partner[slot] >= 0),
            (partner[slot] != j) & taken[b_slots[pair] + j],
            _lead(affinity, a_slot, at),
            _lead(affinity, b_slot, at),
            previous == j - 1,
            following == j + 1,
            following - previous == 1,
            share(cosine, np.maximum(height, width)),
            share(np.ones(len(cosine)), height),
            share(np.ones(len(cosine)), width),
            share(alike, np.maximum(height, width)),
            i == j,
            height[pair] - i == width[pair] - j,
            (height == width)[pair],
        ],
        np.float32,
    )


def _lead(affinity: Floats, slot: Ints, at: Ints) -> Floats:
    """How far the affinities at some places stand above the best of the others in their slot."""
    best, second = np.zeros((2, slot.max() + 1))
    np.maximum.at(best, slot, affinity)
    top = affinity == best[slot]
    np.maximum.at(second, slot, np.where(top, 0, affinity))
    second = np.where(np.bincount(slot, top) > 1, best, second)
    lead: Floats = np.arcsinh((affinity[at] - np.where(top[at], second[slot[at]], best[slot[at]])) / 0.05)
    return lead
