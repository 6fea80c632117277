"""A matcher that works each of a tracker's points out only once.

It knows nothing of reviews or collections. They only decide which span is followed into which document, so nothing
that a user does can make a stored point stale.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Sequence

from sqlalchemy.exc import SQLAlchemyError

from spangraph.matching.points import Point
from spangraph.report import Place, Report
from spangraph_server.store.catalog import stored
from spangraph_server.store.points import Key, PointStore
from spangraph_server.tracking.matcher import point_of

log = logging.getLogger(__name__)

Work = Callable[[Report, Sequence[int], Report], list[str]]  # `match_as_text`, wherever it runs

SAVE_SECONDS = 1.0  # the most work that an interruption loses


class Memo:
    """For one reading of one tracker. Close it to store the last points."""

    def __init__(self, store: PointStore, version: str, work: Work) -> None:
        self._store, self._version, self._work = store, version, work
        self._known = store.load()
        self._unused = set(self._known)
        self._new: dict[Key, str] = {}
        self._saved = time.monotonic()

    def match(self, starts: Sequence[Place], target: Report) -> list[Point]:
        keys = [self._key(start, target) for start in starts]
        self._unused.difference_update(keys)
        missing: defaultdict[Report, dict[Key, int]] = defaultdict(dict)
        for start, key in zip(starts, keys, strict=True):
            if key not in self._known:
                missing[start.report][key] = key.span
        for source, spans in missing.items():
            found = dict(zip(spans, self._work(source, list(spans.values()), target), strict=True))
            self._known |= found
            self._new |= found
        if time.monotonic() - self._saved > SAVE_SECONDS:
            self.close()
        return [point_of(self._known[key], start.report, target) for start, key in zip(starts, keys, strict=True)]

    def drop_unused(self) -> None:
        """After reading the whole tracker: remove the points of earlier picks, reviews and versions."""
        if self._unused:
            self._store.remove(self._unused)

    def close(self) -> None:
        new, self._new, self._saved = self._new, {}, time.monotonic()
        try:
            if new:
                self._store.add(new)
        except SQLAlchemyError as error:  # a delete came first, or the disk is full. The answer is good all the same
            log.info("points were not stored", extra={"cause": type(error).__name__})

    def _key(self, start: Place, target: Report) -> Key:
        own, other = stored(start.report), stored(target)
        return Key(own.number, int(start.index), other.number, f"{self._version} {own.attempt} {other.attempt}")
