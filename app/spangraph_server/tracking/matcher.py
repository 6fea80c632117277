"""Matching as a function from spans of one report to their points in another, written as text that can be stored."""

import hashlib
import pickle
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import orjson

from spangraph.fingerprint import PACKAGE, digest
from spangraph.matching.calibration import Calibration
from spangraph.matching.points import Alternative, Point, Restatement
from spangraph.matching.tracking import track
from spangraph.report import Place, Report
from spangraph_server.store.blobs import open_report

Match = Callable[[Sequence[Place], Report], list[Point]]  # a point in the report for each place
Files = tuple[str, Path, Path]  # a document's id, spans and vectors

CODE = digest([*sorted(PACKAGE.glob("matching/*.py")), PACKAGE / "report.py", Path(__file__)])


def version_of(calibration: Calibration, fingerprint: str) -> str:
    """Changes with anything that could change a point between two given documents."""
    return digest([], CODE, fingerprint, hashlib.sha256(pickle.dumps(calibration)).hexdigest())


def match_as_text(source: Report, spans: Sequence[int], target: Report, calibration: Calibration) -> list[str]:
    def number(place: Place | None) -> int | None:
        """Spans of the source are negative."""
        return None if place is None else int(place.index if place.report.id == target.id else ~place.index)

    def text(point: Point) -> str:
        others = [(number(other.place), other.confidence) for other in point.alternatives]
        change = point.restatement and (number(point.restatement.original), number(point.restatement.restated))
        parts = point.status, point.confidence, number(point.match), point.evidence, others, change
        return orjson.dumps(parts, option=orjson.OPT_SERIALIZE_NUMPY).decode()

    return list(map(text, track([Place(source, span) for span in spans], target, calibration)))


def point_of(text: str, source: Report, target: Report) -> Point:
    """Undo `match_as_text`."""

    def place(number: int) -> Place:
        return Place(target, number) if number >= 0 else Place(source, ~number)

    status, confidence, match, evidence, others, change = orjson.loads(text)
    alternatives = tuple(Alternative(place(other), chance) for other, chance in others)
    restatement = change and Restatement(*map(place, change))
    return Point(
        status, confidence, None if match is None else place(match), tuple(evidence), alternatives, restatement
    )


def match_files(code: str, source: Files, spans: Sequence[int], target: Files, calibration: Calibration) -> list[str]:
    """For a worker process, which may have imported newer code than its parent has."""
    if code != CODE:
        raise RuntimeError("The installed code has changed since the start. Restart to use it.")
    return match_as_text(_opened(*source), spans, _opened(*target), calibration)


_opened = lru_cache(maxsize=64)(open_report)
