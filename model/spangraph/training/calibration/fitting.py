"""Fit the calibration's network, and set its bars for `matched` and `absent`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from spangraph.columns import Bools, Floats, ranges
from spangraph.matching.calibration import Calibration, best_figure, softmax_with_none
from spangraph.training.calibration.cases import Cases

_HIDDEN = 24
_BATCH = 256
_WEIGHTS = ("own", "pooled", "bias", "output")
_BY_PLACE = 0.3  # the share of the loss that wants the labelled place, and not just any repeat of its figure
_MEMBERS = 4
_MOST_WRONG = 0.02  # of the cases, counting those with no counterpart and the labels' own errors
_BARS = np.array([0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995, 0.999])
_ABSENT = 0.6


def fit_afresh(cases: Cases, random: np.random.Generator, steps: int = 3000, decay: float = 2e-3) -> Calibration:
    """The mean of a few networks, each from its own random start. This needs some tens of companies."""
    members = [_fit(_untrained(cases, random), cases, random, steps, 0.01, decay, keep=False) for _ in range(_MEMBERS)]
    return replace(_averaged(members), matched=float(_BARS[0]), absent=_ABSENT, cases=len(cases))


def adapt(start: Calibration, cases: Cases, random: np.random.Generator) -> Calibration:
    """Move a calibration towards some cases, the further the more of them there are."""
    return _fit(start, cases, random, steps=300, rate=0.003, decay=0.005 + 200 / len(cases), keep=True)


def bar_for(checks: Sequence[tuple[Calibration, Cases]]) -> float:
    """The lowest confidence above which few enough cases are wrongly matched, with a margin for a small sample."""
    confidence, right, _ = map(np.concatenate, zip(*(outcomes(*check) for check in checks), strict=True))
    weight = np.concatenate([cases.weight for _, cases in checks])
    wrong = ((confidence >= _BARS[:, None]) & ~right) @ weight
    safe = wrong + np.sqrt(wrong + 1) <= _MOST_WRONG * weight.sum()
    return float(_BARS[safe.argmax() if safe.any() else -1])


def _untrained(cases: Cases, random: np.random.Generator) -> Calibration:
    values = np.array(list(cases.features.values()))
    shape = len(values), _HIDDEN
    own, pooled = (random.normal(0, 0.5 / np.sqrt(len(values)), shape).astype(np.float32) for _ in range(2))
    output = np.resize(np.array([0.3, -0.3], np.float32), _HIDDEN)
    mean, deviation = values.mean(axis=1), values.std(axis=1).clip(min=0.2)
    bias = np.full(_HIDDEN, 0.1, np.float32)
    return Calibration(tuple(cases.features), mean, deviation, own, pooled, bias, output, 1.0, 1.0, 0)


def _averaged(members: Sequence[Calibration]) -> Calibration:
    """One wider network whose score is the mean of theirs. They standardise their features alike."""
    weights: dict[str, Any] = {
        name: np.concatenate([getattr(member, name) for member in members], axis=-1) for name in _WEIGHTS
    }
    weights["output"] /= len(members)
    return replace(members[0], **weights)


def _fit(
    start: Calibration, cases: Cases, random: np.random.Generator, steps: int, rate: float, decay: float, keep: bool
) -> Calibration:
    """Adam on the chance of the right figure. Weights decay towards those of `start` if `keep`, or else to zero."""
    model = replace(start, **{name: getattr(start, name).copy() for name in _WEIGHTS})
    own, pooled = model.inputs(cases.features, cases.filled)
    bounds = np.r_[0, np.cumsum(cases.filled.sum(axis=1))]
    right = np.c_[cases.right, ~cases.right.any(axis=1)]
    labelled = np.where(cases.labelled.any(axis=1, keepdims=True), np.c_[cases.labelled, right[:, -1]], right)
    figure, place = (np.maximum(allowed, cases.doubt[:, None]) for allowed in (right, labelled))
    moments = {name: np.zeros((2, *getattr(model, name).shape), np.float32) for name in _WEIGHTS}
    weight = cases.weight
    for step, batch in enumerate(random.choice(len(cases), (steps, _BATCH), p=weight / weight.sum()), 1):
        filled, entries, shared = cases.filled[batch], own[ranges(bounds[batch], bounds[batch + 1])], pooled[batch]
        hidden = model.hidden(entries, shared, filled)
        chances = softmax_with_none(hidden @ model.output, filled) + 1e-12
        wanted = (1 - _BY_PLACE) * _given(chances, figure[batch]) + _BY_PLACE * _given(chances, place[batch])
        error = ((chances - wanted)[:, :-1][filled] / _BATCH).astype(np.float32)
        inner = error[:, None] * model.output * (hidden > 0)
        by_pick = np.add.reduceat(inner, np.flatnonzero(filled.nonzero()[1] == 0))
        gradients = entries.T @ inner, shared.T @ by_pick, by_pick.sum(axis=0), error @ hidden
        pace = rate * min(step / 20, 1 - step / (steps + 1))
        for name, gradient in zip(_WEIGHTS, gradients, strict=True):
            values, (first, second) = getattr(model, name), moments[name]
            gradient += decay * (values - keep * getattr(start, name))
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            values -= pace * first / (np.sqrt(second / (1 - 0.99**step)) + 1e-7)
    return model


def _given(chances: Floats, allowed: Floats) -> Floats:
    given: Floats = chances * allowed / (chances * allowed).sum(axis=1, keepdims=True)
    return given


def outcomes(calibration: Calibration, cases: Cases) -> tuple[Floats, Bools, Floats]:
    """For each case, the best figure's confidence, whether it is right, and the chance of no counterpart."""
    chances = calibration.chances(cases.features, cases.filled)
    best, confidence = best_figure(chances, cases.agree)
    each = np.arange(len(cases))
    return confidence[each, best], cases.right[each, best], chances[:, -1]
