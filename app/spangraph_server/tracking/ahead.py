"""Working out trackers' points before anybody asks, in a process that gives way to all other work."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial

from spangraph.report import Report
from spangraph_server.jobs.processes import Cancelled, Pool, Recipe
from spangraph_server.problems import Problem
from spangraph_server.settings import Settings
from spangraph_server.store.catalog import Catalog, stored
from spangraph_server.store.storage import Storage
from spangraph_server.store.trackers import Tracker
from spangraph_server.tracking.follower import Follower
from spangraph_server.tracking.matcher import CODE, Files, match_files
from spangraph_server.tracking.saved import Trackers

IDLE_NICE = 10  # a tenth of a query's share of a core


class Ahead:
    def __init__(
        self,
        settings: Settings,
        storage: Storage,
        catalog: Catalog,
        follower: Follower,
        trackers: Trackers,
        busy_cores: Callable[[], int],
    ) -> None:
        self._seconds = settings.job_seconds
        self._storage = storage
        self._catalog = catalog
        self._follower = follower
        self._trackers = trackers
        self._busy_cores = busy_cores
        self._seen: tuple[int, int] | None = None  # the state of storage at the last whole round
        self._done: dict[str, int] = {}  # by tracker, a hash of what its series followed from
        self.closing = False

    def work_ahead(self) -> None:
        """One round. Its process starts only if a point is missing, and ends with the round."""
        state = self._storage.database.writes, self._catalog.position
        if state == self._seen or self._gives_way() or self._storage.documents.backlog():
            return
        trackers = self._trackers.store.listed()
        self._done = {tracker.id: self._done.get(tracker.id, 0) for tracker in trackers}
        with suppress(Cancelled), closing(Pool(Recipe(nice=IDLE_NICE), 1)) as pool:
            for tracker in trackers:
                with suppress(Problem, FileNotFoundError):  # past a limit, or a document went. A read will say so
                    self._complete(tracker, pool)
            self._seen = state

    def _complete(self, tracker: Tracker, pool: Pool) -> None:
        picks = self._trackers.store.picks(tracker.id)
        records, pending = self._follower.scope(None, tracker.collection)
        inputs = hash((repr(picks), *(record.vectors_key for record in records)))
        if self._done[tracker.id] != inputs and all(record.settled for record in pending):
            self._done[tracker.id] = inputs  # so that a tracker that fails does not hold up the others for ever
            try:
                with closing(self._trackers.memo(tracker, partial(self._work, pool))) as memo:
                    self._follower.track(self._trackers.leads(picks), records, match=memo.match)
                    memo.drop_unused()
            except Cancelled:
                self._done[tracker.id] = 0
                raise

    def _work(self, pool: Pool, source: Report, spans: Sequence[int], target: Report) -> list[str]:
        arguments = CODE, self._files(source), spans, self._files(target), self._follower.calibration
        return pool.call(match_files, *arguments, seconds=self._seconds, cancelled=self._gives_way)

    def _files(self, report: Report) -> Files:
        return report.id, *self._catalog.files(stored(report))

    def _gives_way(self) -> bool:
        """To documents that are being processed, and to a request, which works out its missing points itself."""
        return self.closing or self._trackers.is_being_read or self._busy_cores() > 0
