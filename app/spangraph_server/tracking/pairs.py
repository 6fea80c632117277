"""A tracker's reviews as labelled pairs for `spangraph train`, in a ZIP file with the PDFs that they name."""

import csv
import io
from typing import IO
from zipfile import ZipFile

from spangraph.report import Place, Report
from spangraph.training.labels.pairs import COLUMNS
from spangraph_server.problems import Problem
from spangraph_server.service import Service
from spangraph_server.store.catalog import stored
from spangraph_server.store.trackers import Tracker
from spangraph_server.text import slug

_ACROSS = (0.5, 0.02, 0.98, 0.25, 0.75)  # shares of a span's width; the middle of a line may lie in one of its figures


def write_pairs(service: Service, tracker: Tracker, out: IO[bytes]) -> None:
    rows: list[tuple[object, ...]] = []
    reports: dict[str, Report] = {}

    def file(report: Report) -> str:
        name = f"reports/{slug(stored(report).name)}-{report.id[:8]}.pdf"
        reports[name] = report
        return name

    for lead in service.trackers.leads(service.trackers.store.picks(tracker.id)):
        for review in lead.reviews.values():
            if lead.place and (review.verdict == "rejected" or review.place):
                right = _point(review.place) if review.place and review.verdict != "rejected" else ("", "", "")
                rows.append((file(lead.place.report), *_point(lead.place), file(review.report), *right))
    if not rows:
        raise Problem("not_found", "The tracker has no reviewed points. Confirm, correct or reject some first.")
    table = io.StringIO()
    csv.writer(table).writerows([COLUMNS, *rows])
    with ZipFile(out, "w") as archive:
        archive.writestr("pairs.csv", table.getvalue())
        for name, report in reports.items():
            with service.blob(stored(report), stored(report).pdf_key) as pdf:
                archive.write(pdf, name)


def _point(place: Place) -> tuple[int, float, float]:
    span = place.span
    x0, top, x1, bottom = span.bbox
    points = [(span.page, round(x0 + share * (x1 - x0), 1), round((top + bottom) / 2, 1)) for share in _ACROSS]
    return next((point for point in points if place.report.at(*point) == place), points[0])
