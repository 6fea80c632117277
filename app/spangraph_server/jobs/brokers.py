"""Delivery of document numbers to whoever runs jobs. SQL holds the jobs, so a lost message loses nothing."""

import logging
import queue
import threading
from collections.abc import Callable
from typing import Protocol

from spangraph_server.store.records import STAGES, Stage

log = logging.getLogger(__name__)

EMBED_JOBS = 8  # that wait for the model together, and so can share a batch


def jobs_at_once(stage: Stage, cores: int) -> int:
    """One reading job more than the cores, since a job spends part of its time on storage."""
    return cores + 1 if stage == "extract" else EMBED_JOBS


class Broker(Protocol):
    def send(self, stage: Stage, number: int) -> None:
        """Never raises."""

    def is_empty(self, stage: Stage) -> bool: ...

    def close(self) -> None: ...


class LocalBroker:
    """Queues and threads in this process."""

    def __init__(self, run: Callable[[Stage, int], None], cores: int) -> None:
        self._run = run
        self._queues: dict[Stage, queue.SimpleQueue[int | None]] = {stage: queue.SimpleQueue() for stage in STAGES}
        self._threads = {
            threading.Thread(target=self._work, args=[stage], name=stage, daemon=True): stage
            for stage in STAGES
            for _ in range(jobs_at_once(stage, cores))
        }
        for thread in self._threads:
            thread.start()

    def send(self, stage: Stage, number: int) -> None:
        self._queues[stage].put(number)

    def is_empty(self, stage: Stage) -> bool:
        return self._queues[stage].empty()

    def close(self) -> None:
        for stage in self._threads.values():
            self._queues[stage].put(None)
        for thread in self._threads:
            thread.join()

    def _work(self, stage: Stage) -> None:
        for number in iter(self._queues[stage].get, None):
            assert number is not None
            try:
                self._run(stage, number)
            except Exception:
                log.exception("a job could not be recorded; it will be queued again")
