"""t-SNE maps of spans, as in the paper's Figure 4. They are computed in a process of their own, one at a time."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from spangraph.columns import Floats, Ints
from spangraph_server.jobs.processes import BULK_NICE, Pool, Recipe, TimedOut
from spangraph_server.pictures import page_spans
from spangraph_server.problems import Problem
from spangraph_server.store.catalog import StoredReport
from spangraph_server.tsne import tsne, warm_up

MAX_POINTS = 1000  # about 2 s of one core, and as many marks as a panel can show apart
KEPT_MAPS = 256  # 16 kB each at most


@dataclass(frozen=True)
class Subject:
    page: int | None  # None for the whole document
    figures: bool  # only spans that are one number
    seed: int


@dataclass(frozen=True)
class Projection:
    spans: Ints  # [points] in order
    points: Floats  # [points, 2] from 0 to 1
    total: int  # how many spans there were to choose from


def choose_spans(report: StoredReport, subject: Subject) -> tuple[Ints, int]:
    """At most `MAX_POINTS` spans, drawn evenly by chance, and the number that they were drawn from."""
    within = range(len(report)) if subject.page is None else page_spans(report.document, subject.page)
    spans = np.arange(within.start, within.stop)
    if subject.figures:
        spans = spans[~np.isnan(report.document.value[within.start : within.stop])]
    if len(spans) <= MAX_POINTS:
        return spans, len(spans)
    return np.sort(np.random.default_rng(subject.seed).choice(spans, MAX_POINTS, replace=False)), len(spans)


@lru_cache(maxsize=KEPT_MAPS)
def _shelf(vectors: str | None, subject: Subject) -> list[Projection]:
    """Where a map is kept, which is empty until it has been drawn."""
    return []


class Projector:
    def __init__(self, seconds: int) -> None:
        self._seconds = seconds
        self._pool = Pool(Recipe(warm_up, BULK_NICE), 1)
        self._turn = threading.Lock()
        self.close = self._pool.close

    def project(self, report: StoredReport, subject: Subject, abandoned: Callable[[], bool]) -> Projection | None:
        """None if the caller has left by the time that its turn comes, as one who scrolls past a page does."""
        if kept := _shelf(report.record.vectors_key, subject):
            return kept[0]
        spans, total = choose_spans(report, subject)
        with self._turn:
            if not kept:
                if abandoned():
                    return None
                kept.append(Projection(spans, self._points(report.vectors[spans], subject.seed), total))
            return kept[0]

    def _points(self, vectors: Floats, seed: int) -> Floats:
        try:
            return self._pool.call(tsne, vectors, seed, seconds=self._seconds)
        except TimedOut:
            remedy = "Try again when the server is less busy, or raise SPANGRAPH_REQUEST_SECONDS"
            raise Problem("unavailable", f"The map took more than {self._seconds} s. {remedy}.") from None
