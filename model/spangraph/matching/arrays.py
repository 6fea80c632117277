"""Joins and groups over integer columns."""

import numpy as np

from spangraph.columns import Array, Bools, Floats, Ints, ranges


def join(left: Array, right: Array, most: int | None = None) -> tuple[Ints, Ints]:
    """Every `(i, j)` with `left[i] == right[j]`, by `i`, except for keys that `right` holds over `most` times."""
    order = np.argsort(right, kind="stable")
    keys = right[order]
    start = np.searchsorted(keys, left)
    count = np.searchsorted(keys, left, "right") - start
    if most is not None:
        count[count > most] = 0
    return np.repeat(np.arange(len(left)), count), order[ranges(start, start + count)]


def paired(first: Ints, second: Ints) -> Ints:
    """One key for each pair of indexes."""
    keys: Ints = (first.astype(np.int64) << 32) + second
    return keys


def groups(keys: Array) -> Ints:
    """Numbers from 0 that are equal where the keys are."""
    return np.unique(keys, return_inverse=True)[1]


def is_single(keys: Array) -> Bools:
    group = groups(keys)
    single: Bools = np.bincount(group)[group] == 1
    return single


def totals(keys: Array, weights: Array) -> Floats:
    """For each entry, the sum of the weights of all the entries with its key."""
    group = groups(keys)
    sums: Floats = np.bincount(group, weights).astype(float)
    return sums[group]


def peaks(group: Ints, values: Array, size: int, floor: float = 0.0) -> Floats:
    """The largest value in each of `size` groups."""
    peak = np.full(size, floor)
    np.maximum.at(peak, group, values.astype(float))
    return peak


def look_up(keys: Array, values: Array, wanted: Array, default: float = 0) -> Array:
    """The value under each wanted key. The keys are sorted."""
    if not len(keys):
        return np.full(wanted.shape, default, values.dtype)
    at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[at] == wanted, values[at], default)
