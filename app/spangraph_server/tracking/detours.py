"""Reach a far report by way of a nearer one.

Years after a row was renamed, neither its words nor its figures lead to it from the pick. But each report repeats the
figures of the one before, so a chain of sure matches does.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from spangraph.matching.points import Point
from spangraph.matching.tracking import can_stand_in
from spangraph.report import Place, Report
from spangraph_server.store.catalog import stored
from spangraph_server.tracking.matcher import Match
from spangraph_server.tracking.order import moment
from spangraph_server.tracking.restatements import Row

SURE = 0.95  # the least confidence of a whole chain. A second try must clear a higher bar than the first
REACH = 4  # reports that are tried from one match, enough to get from a quarter to the same one a year on
KIN = 0.25  # the share of labels and headings that two issues of one report have in common, and two companies do not


@dataclass(frozen=True)
class Way:
    """One pick's way through the reports."""

    pick: Place
    points: Row  # changed in place
    reviewed: Container[str]  # documents; a chain does not run past one


def take_detours(ways: Sequence[Way], reports: Sequence[Report], match: Match) -> None:
    """Try each point that is not matched again, from the nearest sure match between it and the pick."""
    moments = [moment(stored(report)) for report in reports]
    origins = [moment(stored(way.pick.report)) for way in ways]
    phrases = lru_cache(2 * REACH)(lambda report: frozenset(report.document.phrases))

    @cache
    def are_kin(a: Report, b: Report) -> bool:
        return len(phrases(a) & phrases(b)) >= KIN * min(len(phrases(a)), len(phrases(b)))

    for backwards in (False, True):
        passed: list[list[Point]] = [[] for _ in ways]
        for j in sorted(range(len(reports)), key=moments.__getitem__, reverse=backwards):
            beyond = [
                (way, points)
                for way, points, origin in zip(ways, passed, origins, strict=True)
                if (moments[j] < origin if backwards else moments[j] > origin)
            ]
            detours = []
            for way, points in beyond:
                usable = [(way, via, place) for via, place in _via(way, points, j) if are_kin(place.report, reports[j])]
                detours += usable[:1]
            for (way, via, place), hop in zip(detours, match([x[2] for x in detours], reports[j]), strict=True):
                if hop.status == "matched" and (confidence := round(via.confidence * hop.confidence, 4)) >= SURE:
                    evidence = f"by way of {stored(place.report).name}", *hop.evidence
                    way.points[j] = replace(hop, confidence=confidence, evidence=evidence)
            for way, points in beyond:
                if reports[j].id in way.reviewed:
                    points.clear()
                elif point := way.points[j]:
                    points.append(point)


def _via(way: Way, passed: Sequence[Point], target: int) -> list[tuple[Point, Place]]:
    """The sure matches from which an unmatched point may be tried again, nearest first."""
    point = way.points[target]
    if point is None or point.status == "matched":
        return []
    return [
        (via, via.match)
        for via in passed[: -REACH - 1 : -1]
        if via.status == "matched" and via.match and via.confidence >= SURE and can_stand_in(via.match, way.pick)
    ]
