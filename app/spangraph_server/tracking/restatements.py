"""Restatements between any two reports of a series. Matching alone only compares each with the pick's own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from spangraph.layout.document import NONE
from spangraph.matching.calibration import Calibration
from spangraph.matching.points import Point, Restatement
from spangraph.matching.profile import profile_of
from spangraph.matching.tracking import track
from spangraph.report import Place, Report

Row = list[Point | None]


def add_restatements(rows: Sequence[Row], calibration: Calibration) -> None:
    """Put each on the point that was restated and on the point whose report restates it, unless they have one."""
    suspects: defaultdict[Report, list[tuple[Row, Place, Place]]] = defaultdict(list)
    for row in rows:
        known = [point.restatement for point in row if point and point.restatement]
        for restatement in known:
            _mark(row, restatement)
        for early, late in _differing(row):
            if all(restatement.original != early for restatement in known):
                suspects[late.report].append((row, early, late))
    for report, pairs in suspects.items():
        verdicts = track([early for _, early, _ in pairs], report, calibration)
        for (row, _, late), point in zip(pairs, verdicts, strict=True):
            if point.restatement and point.match == late:
                _mark(row, point.restatement)


def _mark(row: Row, restatement: Restatement) -> None:
    for i, point in enumerate(row):
        if point and point.match and point.status == "matched" and not point.restatement:  # noqa: SIM102
            if point.match == restatement.original or point.match.report.id == restatement.restated.report.id:
                row[i] = replace(point, restatement=restatement)


def _differing(row: Row) -> Iterator[tuple[Place, Place]]:
    """Pairs of matches where the second's table row has the first's period, but not its figure."""
    matches = [point.match for point in row if point and point.match and point.status == "matched"]
    if len(matches) < 2:
        return
    by_period = defaultdict(list)
    for match in matches:
        document = match.report.document
        if document.end[match.index] != NONE:
            by_period[int(document.end[match.index]), int(document.months[match.index])].append(match)
    for late in matches:
        profile, document = profile_of(late.report), late.report.document
        if (line := profile.ledger.row[late.index]) == NONE:
            continue
        cells = profile.row_cells(line)
        printed = set(abs(document.value[cells]).tolist())
        for period in set(zip(document.end[cells].tolist(), document.months[cells].tolist(), strict=True)):
            for early in by_period.get(period, ()):
                first = early.report.document
                if first.period_end < document.period_end and abs(first.value[early.index]) not in printed:
                    yield early, late
