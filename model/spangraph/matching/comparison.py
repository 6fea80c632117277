"""Align two whole reports: what matches, what is new, what is gone and what was restated."""

from dataclasses import dataclass, replace

import numpy as np

from spangraph.layout.document import Role
from spangraph.matching.calibration import Calibration
from spangraph.matching.points import Point, Restatement
from spangraph.matching.tracking import track
from spangraph.report import Place, Report


@dataclass(frozen=True)
class Alignment:
    matches: list[tuple[Place, Point]]  # figures of the first report, each matched or uncertain
    new: list[Place]  # figures that only the second has
    gone: list[Place]  # figures that only the first has
    restated: list[Restatement]


def align(a: Report, b: Report, calibration: Calibration) -> Alignment:
    """Covers every figure in a table's body or in a sentence."""
    figures = _figures(a)
    points = list(zip(figures, track(figures, b, calibration), strict=True))
    matches = _one_to_one([(place, point) for place, point in points if point.match])
    taken = {point.match.index for _, point in matches if point.match and point.status == "matched"}
    rest = [place for place in _figures(b) if place.index not in taken]
    return Alignment(
        matches,
        new=[place for place, point in zip(rest, track(rest, a, calibration), strict=True) if not point.match],
        gone=[place for place, point in points if not point.match],
        restated=list(dict.fromkeys(point.restatement for _, point in matches if point.restatement)),
    )


def _figures(report: Report) -> list[Place]:
    document = report.document
    spans = np.flatnonzero(document.is_number & np.isin(document.role, [Role.BODY, Role.INLINE]))
    return [Place(report, index) for index in spans.tolist()]


def _one_to_one(matches: list[tuple[Place, Point]]) -> list[tuple[Place, Point]]:
    """Where different figures of one period claim the same span, only the surest keeps its match."""

    def claim(place: Place, point: Point) -> tuple[Place | None, int]:
        return point.match, int(place.report.document.months[place.index])

    def figure(place: Place) -> tuple[float, int]:
        return abs(place.report.document.value[place.index]), int(place.report.document.table[place.index])

    holders = {claim(place, point): place for place, point in sorted(matches, key=lambda match: match[1].confidence)}
    settled = []
    for place, point in matches:
        (value, table), (held, holder_table) = figure(place), figure(holders[claim(place, point)])
        if point.status == "matched" and value != held and table == holder_table >= 0:
            evidence = (*point.evidence, "another cell of its table has the better claim")
            point = replace(point, status="uncertain", evidence=evidence, restatement=None)
        settled.append((place, point))
    return settled
