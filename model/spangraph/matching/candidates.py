"""The few spans of a report that might answer each pick, and how their vectors compare."""

from dataclasses import dataclass

import numpy as np

from spangraph.columns import Array, Bools, Floats, Ints
from spangraph.layout.document import NONE
from spangraph.matching.arrays import join
from spangraph.matching.pairing import Pairing
from spangraph.matching.periods import UNKNOWN
from spangraph.matching.profile import LABEL, Profile

MOST = 12  # candidates for a pick
_REACH = 0.35  # how far below the best cosine a candidate may lie
_TIE_BONUS = 0.15  # brings in the cells of a row that the figures tie to the pick's, however it was reworded
_NAME_BONUS = 0.1  # and those of a row with the pick's label and section
_MOST_NAMESAKES = 200
_RIVALS = 24  # the spans most like a pick in its own report, which may have the better claim to a candidate

Features = dict[str, Array]  # a number for each candidate, by name


@dataclass(frozen=True, eq=False)
class Candidates:
    """One entry for each pick with each of its candidates. `filled` lays the entries out by pick."""

    a: Profile
    b: Profile
    pairing: Pairing
    picks: Ints  # [picks] spans of a
    spans: Ints  # [picks, slots] spans of b, nearest first
    filled: Bools  # [picks, slots]
    own: Ints  # [entries] the pick
    theirs: Ints  # [entries] the candidate
    agree: Bools  # [picks, slots, slots] two candidates show the same figure


def _nearest(scores: Floats, count: int) -> Ints:
    count = min(count, scores.shape[1])
    nearest = np.argpartition(scores, -count, axis=1)[:, -count:]
    return np.take_along_axis(nearest, np.argsort(-np.take_along_axis(scores, nearest, 1), axis=1, kind="stable"), 1)


def find_candidates(a: Profile, b: Profile, pairing: Pairing, picks: Ints) -> Candidates:
    """The picks are all numbers or all text, and `b` has a span of that kind."""
    pool, vectors = b.pool(bool(a.is_number[picks[0]]))
    scores = a.vectors[picks].astype(np.float32) @ vectors.T
    pick, tie = join(a.ledger.row[picks], pairing.rows.first)
    tied, cell = join(pairing.rows.second[tie], b.ledger.row[pool])
    scores[pick[tied], cell] += _TIE_BONUS * pairing.rows.weight[tie[tied]].clip(max=1)
    pick, cell = join(a.row_name[picks], b.row_name[pool], _MOST_NAMESAKES)
    scores[pick, cell] += _NAME_BONUS * (b.row_name[pool[cell]] != 0)
    nearest = _nearest(scores, MOST)
    scores = np.take_along_axis(scores, nearest, 1)
    spans, filled = pool[nearest], scores >= scores[:, :1] - _REACH
    agree = same_figure(b, spans[:, :, None], spans[:, None, :]) & filled[:, None, :] & filled[:, :, None]
    return Candidates(a, b, pairing, picks, spans, filled, picks[filled.nonzero()[0]], spans[filled], agree)


def same_figure(report: Profile, first: Ints, second: Ints) -> Bools:
    """Whether two spans of a report print one fact. A short figure needs its label and period to agree as well."""
    document, periods = report.document, report.periods
    label = report.names[document.context[:, LABEL]]
    same_period = (periods.back[first] == periods.back[second]) & (periods.extent[first] == periods.extent[second])
    same_period &= periods.back[first] != UNKNOWN
    same_place = same_period & (label[first] == label[second]) & (document.table[first] != document.table[second])
    equal = (report.figure[first] == report.figure[second]) & ((report.digits[first] >= 3) | same_place)

    # "$3.6 billion" is 3,595 in millions.
    coarse = np.where(document.scale[first] > document.scale[second], first, second)
    last_digit = 10.0 ** (
        np.floor(np.log10(report.size[coarse].clip(min=1e-9))) + 1 - report.digits[coarse].clip(min=2)
    )
    rounded = np.abs(report.size[first] - report.size[second]) <= last_digit / 2
    rounded &= (document.scale[first] != document.scale[second]) & (report.size[coarse] > 0) & same_period
    rounded &= (document.scale[first] != NONE) & (document.scale[second] != NONE)
    same: Bools = (first == second) | (report.is_number[first] & (equal | rounded))
    return same


def vector_features(found: Candidates) -> Features:
    a, b, filled = found.a, found.b, found.filled
    own, theirs = a.vectors[found.picks].astype(np.float32), b.vectors[found.spans].astype(np.float32)
    cosine = np.where(filled, (theirs @ own[:, :, None])[:, :, 0], -1)  # [picks, slots]
    best = cosine.max(axis=1, keepdims=True)
    next_figure = np.maximum(np.where(found.agree, -1, cosine[:, None, :]).max(axis=2), best - _REACH)

    # The way back: is the candidate nearer to the pick, or to another figure of the pick's report?
    pool, vectors = a.pool(bool(a.is_number[found.picks[0]]))
    near = _nearest(own @ vectors.T, _RIVALS)
    back = theirs @ vectors[near].transpose(0, 2, 1)  # [picks, slots, rivals]
    twin = same_figure(a, found.picks[:, None], pool[near])[:, None, :]
    through_twin = np.maximum(np.where(twin, back, -1).max(axis=2), cosine)
    rival = np.where(twin, -1, back).max(axis=2)
    features = {
        "cosine": cosine,
        "distance": np.log(1.005 - cosine.clip(max=1)),
        "behind best": np.sqrt(best - cosine),
        "nearest": cosine == best,
        "margin": _spread(cosine - next_figure),
        "reverse margin": _spread(cosine - rival),
        "reverse margin by a repeat": _spread(through_twin - rival),
        "reverse match": through_twin > rival,
        "repeats": np.log(found.agree.sum(axis=2).clip(min=1)),
    }
    return {name: values[filled] for name, values in features.items()}


def _spread(margin: Floats) -> Floats:
    """Near zero a hundredth of a margin matters, and far from it a tenth hardly does."""
    spread: Floats = np.arcsinh(margin.clip(-0.4, 0.4) / 0.02)
    return spread
