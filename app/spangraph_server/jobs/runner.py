"""The two job functions. The server's own threads and Celery's workers both call `Runner.run`."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from spangraph.columns import pack
from spangraph_server import metrics
from spangraph_server.faults import as_problem
from spangraph_server.jobs.brokers import Broker
from spangraph_server.jobs.embedder import Embedder
from spangraph_server.jobs.ledger import Ledger
from spangraph_server.jobs.processes import Cancelled, Crashed
from spangraph_server.jobs.readers import Readers
from spangraph_server.store.blobs import Blobs
from spangraph_server.store.records import Record, Stage

log = logging.getLogger(__name__)

PROGRESS_SECONDS = 0.3  # between two writes of a job's progress


@dataclass(eq=False)
class Job:
    claim: Record
    cancelled: threading.Event = field(default_factory=threading.Event)

    def key(self, suffix: str) -> str:
        """Each attempt writes its own blob, so one that has lost its claim cannot overwrite the winner's."""
        return f"{self.claim.folder}/{self.claim.attempt}.{suffix}"


@dataclass
class Runner:
    ledger: Ledger
    blobs: Blobs
    readers: Readers
    embedder: Embedder
    broker: Broker
    after_job: Callable[[Record], None]
    _jobs: set[Job] = field(default_factory=set)
    _stopping: bool = False

    def run(self, stage: Stage, number: int) -> None:
        """Safe to call twice, late, or for a deleted document: only a claim makes it do anything."""
        claim = None if self._stopping else self.ledger.claim(number, stage)
        if claim is None:
            return
        job, started, outcome = Job(claim), time.monotonic(), "failed"
        self._jobs.add(job)
        try:
            (self._extract if stage == "extract" else self._embed)(job)
            metrics.PAGES.labels(stage).inc(claim.pages)
            outcome = "done"
        except Cancelled:
            outcome = "cancelled"
            self.ledger.release(claim)
        except Exception as error:
            self._fail(job, error)
        finally:
            self._jobs.discard(job)
            self.after_job(claim)
            seconds = time.monotonic() - started
            metrics.JOB_SECONDS.labels(stage, outcome).observe(seconds)
            facts = {"document": claim.id, "attempt": claim.attempt, "pages": claim.pages, "seconds": round(seconds, 3)}
            log.info("%s %s", stage, outcome, extra=facts)

    def _extract(self, job: Job) -> None:
        claim, noted = job.claim, time.monotonic()

        def note_progress(pages: int) -> None:
            nonlocal noted
            if time.monotonic() - noted > PROGRESS_SECONDS and pages < claim.pages:
                noted = time.monotonic()
                if not self.ledger.note_progress(claim, pages):
                    raise Cancelled

        reading = self.readers.read(self.blobs.path(claim.pdf_key), claim.pages, note_progress, job.cancelled.is_set)
        self._keep(job.key("spans"), reading.spans, lambda key: self.ledger.commit_spans(claim, key, reading.facts))
        self.broker.send("embed", claim.number)

    def _embed(self, job: Job) -> None:
        claim = job.claim
        assert claim.spans_key
        vectors = self.embedder.embed(self.blobs.path(claim.spans_key), claim.pages, cancelled=job.cancelled.is_set)
        content = pack({"vectors": vectors}, {"fingerprint": claim.fingerprint})
        self._keep(job.key("vectors"), content, lambda key: self.ledger.commit_vectors(claim, key))
        if claim.attempt > 2:
            self._remove_earlier_attempts(job)

    def _keep(self, key: str, content: bytes, commit: Callable[[str], bool]) -> None:
        self.blobs.put(key, content)
        if not commit(key):
            self.blobs.remove(key)
            raise Cancelled

    def _remove_earlier_attempts(self, job: Job) -> None:
        for key in self.blobs.keys(job.claim.folder):
            attempt = PurePosixPath(key).name.partition(".")[0]
            if attempt.isdigit() and int(attempt) < job.claim.attempt and key != job.claim.spans_key:
                self.blobs.remove(key)

    def _fail(self, job: Job, error: Exception) -> None:
        problem = as_problem(error)
        passing = problem.status >= 500 or isinstance(error.__cause__, Crashed)  # it may have been killed from outside
        cause = error.__cause__ or (error if passing else None)
        if not job.cancelled.is_set():
            log.warning("job failed", extra={"document": job.claim.id, "code": problem.code}, exc_info=cause)
        self.ledger.fail(job.claim, problem, retry=passing)

    def renew_leases(self) -> None:
        """Also how a worker learns that a document was deleted, or that its job went to another."""
        if jobs := self._jobs.copy():
            held = self.ledger.renew([job.claim for job in jobs])
            for job in jobs:
                if (job.claim.number, job.claim.attempt) not in held:
                    job.cancelled.set()

    def cancel(self, number: int) -> None:
        for job in self._jobs.copy():
            if job.claim.number == number:
                job.cancelled.set()

    def stop(self) -> None:
        """Start no more jobs, and hand back those under way."""
        self._stopping = True
        for job in self._jobs.copy():
            job.cancelled.set()
