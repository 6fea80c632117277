"""Everything that runs jobs, put together. A server has one, and so has each worker."""

import logging
from collections.abc import Callable

from spangraph.extras import require
from spangraph_server import memory
from spangraph_server.jobs.brokers import Broker, LocalBroker
from spangraph_server.jobs.chores import Chore
from spangraph_server.jobs.embedder import Embedder
from spangraph_server.jobs.ledger import Ledger
from spangraph_server.jobs.processes import empty_childrens_caches
from spangraph_server.jobs.readers import Readers
from spangraph_server.jobs.runner import Runner
from spangraph_server.settings import Settings
from spangraph_server.store.records import STAGES, Record
from spangraph_server.store.storage import Storage

log = logging.getLogger(__name__)

RESEND_SECONDS = 0.5
RESEND_JOBS = 16  # at a time, so that a new upload never stands behind a whole library that is being processed anew


class Pipeline:
    def __init__(self, settings: Settings, storage: Storage, after_job: Callable[[Record], None]) -> None:
        self._storage = storage
        self._tidy_seconds = settings.lease_seconds / 6
        self.readers: Readers = Readers(settings, lambda: self.embedder.bulk.busy)
        self.embedder: Embedder = Embedder(settings, lambda: self.readers.bulk.busy)
        self.fingerprint = self.embedder.checkpoint.fingerprint
        self.ledger = Ledger(storage, self.fingerprint, settings.lease_seconds)
        self.broker: Broker
        if settings.broker_url:
            require("celery", "distributed", "SPANGRAPH_BROKER_URL")
            from spangraph_server.jobs.celery_broker import CeleryBroker

            self.broker = CeleryBroker(settings.broker_url.get_secret_value())
        else:
            self.broker = LocalBroker(lambda stage, number: self.runner.run(stage, number), settings.cores)
        self.runner = Runner(self.ledger, storage.blobs, self.readers, self.embedder, self.broker, after_job)
        self._position = storage.changes.head()
        self._chores = [
            Chore(self._free_memory, 1.0),
            Chore(self.runner.renew_leases, self._tidy_seconds),
            Chore(storage.documents.forget_deleted, settings.lease_seconds),
        ]

    def busy_cores(self) -> int:
        return self.readers.bulk.busy + self.embedder.bulk.busy

    def take_charge(self) -> None:
        """For a server: make its version the current one, and from now on see that every job gets done."""
        if not self._storage.database.shared:
            self.ledger.release_all()
            self._storage.documents.empty_trash(everything=True)
        self.ledger.take_over()
        self._tidy()
        self._chores += [Chore(self._resend, RESEND_SECONDS), Chore(self._tidy, self._tidy_seconds)]

    def close(self) -> None:
        self.runner.stop()
        for chore in self._chores:
            chore.stop()
        self.readers.close()
        self.embedder.bulk.close()
        self.broker.close()
        self.embedder.close()

    def _free_memory(self) -> None:
        """A delete on any machine empties the caches of every process."""
        if news := self._storage.changes.since(self._position):
            if self._storage.changes.has_deletes(news):
                memory.empty_caches()
                empty_childrens_caches()
            self._position = news[-1][0]
        memory.trim_heap()

    def _resend(self) -> None:
        """A job that waits while its queue is empty has lost its message, or never had one."""
        for stage in STAGES:
            if (numbers := self.ledger.waiting(stage, RESEND_JOBS)) and self.broker.is_empty(stage):
                for number in numbers:
                    self.broker.send(stage, number)

    def _tidy(self) -> None:
        if count := self.ledger.requeue_outdated():
            log.info("the model or the reader has changed, so documents are processed anew", extra={"count": count})
        self.ledger.requeue_expired()
        self._storage.documents.empty_trash()
