"""Restatements between any two reports of a series. Matching alone only compares each with the pick's own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from spangraph.layout.document import NONE
from spangraph.matching.points import Point, Restatement
from spangraph.report import Place, Report
from spangraph_server.tracking.extents import row_figures
from spangraph_server.tracking.matcher import Match

Row = list[Point | None]

# Reports that are compared for one period. A year's four can all give the last year end; more are other companies'.
MOST_ORIGINALS = 4


def add_restatements(rows: Sequence[Row], reports: Sequence[Report], match: Match) -> None:
    """Put each on the point that was restated and on the point whose report restates it, unless they have one."""
    columns = defaultdict(list)
    for i, report in enumerate(reports):
        columns[report.id].append(i)

    def mark(row: Row, restatement: Restatement) -> None:
        original, later = restatement.original, restatement.restated.report.id
        for i in columns[original.report.id] + columns[later]:
            point = row[i]
            if point and point.status == "matched" and not point.restatement:  # noqa: SIM102
                if point.match == original or reports[i].id == later:
                    row[i] = replace(point, restatement=restatement)

    suspects: defaultdict[Report, list[tuple[Row, Place, Place]]] = defaultdict(list)
    for row in rows:
        known = [point.restatement for point in row if point and point.restatement]
        originals = {restatement.original for restatement in known}
        for restatement in known:
            mark(row, restatement)
        for early, late in _differing(row):
            if early not in originals:
                suspects[late.report].append((row, early, late))
    for report, pairs in suspects.items():
        for (row, _, late), point in zip(pairs, match([early for _, early, _ in pairs], report), strict=True):
            if point.restatement and point.match == late:
                mark(row, point.restatement)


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
        document, cells = late.report.document, row_figures(late)
        printed = set(abs(document.value[cells]).tolist())
        for period in set(zip(document.end[cells].tolist(), document.months[cells].tolist(), strict=True)):
            for early in by_period.get(period, [])[:MOST_ORIGINALS]:
                first = early.report.document
                if first.period_end < document.period_end and abs(first.value[early.index]) not in printed:
                    yield early, late
