"""Follow picked spans into another report, and say how sure each answer is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from spangraph.columns import Ints
from spangraph.matching.calibration import Calibration, best_figure
from spangraph.matching.candidates import Candidates, find_candidates
from spangraph.matching.evidence import describe_absence, describe_match, find_restatement, rests_on_place
from spangraph.matching.features import measure
from spangraph.matching.pairing import pairing_of
from spangraph.matching.periods import Periods, days_apart
from spangraph.matching.points import Alternative, Point, Restatement, Status
from spangraph.matching.profile import profile_of
from spangraph.report import Place, Report

_BATCH = 256  # picks measured at once, which bounds the memory
_ALTERNATIVES = 3
_BY_PLACE = 0.9  # of the bar for a match. Labels hold too few replaced rows for the calibration to learn this doubt


def track(
    picks: Sequence[Place], target: Report, calibration: Calibration, guides: Sequence[Sequence[Place]] = ()
) -> list[Point]:
    """A point in `target` for each pick. No pick's answer depends on the others.

    `guides[i]` are places in other reports that a user confirmed for pick `i`. The search starts from whichever of
    them, or the pick, is nearest in time to the target.
    """
    starts = [starts_for(pick, guides[i] if guides else (), [target])[0] for i, pick in enumerate(picks)]
    points: dict[Place, Point] = {}
    spans = defaultdict(list)
    for start, pick in zip(starts, picks, strict=True):
        if start.report.id == target.id:
            reason = "the pick itself" if start == pick else "confirmed"
            points[start] = Point("matched", 1.0, Place(target, start.index), (reason,))
        else:
            points[start] = Point("absent", 1.0, None, ("the report has no span of this kind",))
            spans[start.report].append(start.index)
    for source, indexes in spans.items():
        for found in candidate_batches(source, target, np.unique(indexes)):
            points |= _judge(source, target, found, calibration)
    return [points[start] for start in starts]


def starts_for(pick: Place, guides: Sequence[Place], targets: Sequence[Report]) -> list[Place]:
    """For each target, the guide that lies in it, or else whichever of the pick and its guides is nearest in time."""
    inside = {place.report.id: place for place in (pick, *guides)}
    usable = [*(guide for guide in reversed(guides) if can_stand_in(guide, pick)), pick]
    return [
        inside.get(target.id) or min(usable, key=lambda place: days_apart(place.report.document, target.document))
        for target in targets
    ]


def can_stand_in(other: Place, pick: Place) -> bool:
    """From a first quarter, nobody could tell whether the quarter or the year to date was picked."""
    own, theirs = (Periods.of(place.report.document, np.array([place.index])) for place in (pick, other))
    return not own.other_extent(theirs)[0]


def candidate_batches(source: Report, target: Report, picks: Ints) -> Iterator[Candidates]:
    """Numbers are looked for among numbers, and text among text."""
    a, b = profile_of(source), profile_of(target)
    for numbers in (True, False):
        alike = picks[a.is_number[picks] == numbers]
        if (b.is_number == numbers).any():
            for start in range(0, len(alike), _BATCH):
                yield find_candidates(a, b, pairing_of(a, b), alike[start : start + _BATCH])


def _judge(source: Report, target: Report, found: Candidates, calibration: Calibration) -> dict[Place, Point]:
    features = measure(found)
    chances = calibration.chances(features, found.filled)
    best, confidence = best_figure(chances, found.agree)
    entry = found.filled.cumsum().reshape(found.filled.shape)[np.arange(len(best)), best] - 1
    of_best = np.array([values[entry] for values in features.values()], float).T.tolist()
    order = np.argsort(-chances[:, :-1], axis=1).tolist()

    points = {}
    for i, (own, slot, spans) in enumerate(zip(found.picks.tolist(), best.tolist(), found.spans.tolist(), strict=True)):
        pick, measured = Place(source, own), dict(zip(features, of_best[i], strict=True))
        sure, none = confidence[i].round(4).tolist(), round(float(chances[i, -1]), 4)
        doubts = ("only its place in the table speaks for it",) * rests_on_place(found, own, spans[slot], measured)
        if doubts:
            sure[slot] = min(sure[slot], _BY_PLACE * calibration.matched)
        status: Status = (
            "matched" if sure[slot] >= calibration.matched else "absent" if none >= calibration.absent else "uncertain"
        )

        shown = found.agree[i, slot] & (status != "absent") | ~found.filled[i]
        others: list[Alternative] = []
        for other in order[i]:
            if not shown[other] and len(others) < _ALTERNATIVES:
                others.append(Alternative(Place(target, spans[other]), sure[other]))
                shown |= found.agree[i, other]
        alternatives = tuple(sorted(others, key=lambda other: -other.confidence))
        if status == "absent":
            points[pick] = Point(status, none, None, tuple(describe_absence(found, own, measured)), alternatives)
            continue

        match, restatement = Place(target, spans[slot]), None
        evidence = (*doubts, *describe_match(found, own, match.index, measured))
        if status == "matched" and (restated := find_restatement(found, own, match.index)):
            forward, cell = restated
            restatement = Restatement(pick, Place(target, cell)) if forward else Restatement(match, Place(source, cell))
        points[pick] = Point(status, sure[slot], match, evidence, alternatives, restatement)
    return points
