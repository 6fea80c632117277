"""Jobs in SQL. A job is claimed by raising its attempt number, and commits only while that number holds."""

import time
from collections.abc import Collection
from typing import Any

from sqlalchemy import Update, select, tuple_, update

from spangraph_server.problems import Problem
from spangraph_server.store.documents import CURRENT_FINGERPRINT, FRESH_JOB, UNSETTLED
from spangraph_server.store.records import Record, Stage
from spangraph_server.store.storage import Storage
from spangraph_server.store.tables import documents, state

MAX_ATTEMPTS = 3
LOST = Problem("unavailable", f"The worker was lost {MAX_ATTEMPTS} times on this PDF. Send it again to retry.")

job = documents.c


def _still_held(claim: Record) -> Update:
    return update(documents).where(job.number == claim.number, job.attempt == claim.attempt, job.held)


class Ledger:
    def __init__(self, storage: Storage, fingerprint: str, lease_seconds: float) -> None:
        self._database = storage.database
        self._changes = storage.changes
        self._fingerprint = fingerprint
        self._lease_seconds = lease_seconds

    def waiting(self, stage: Stage, limit: int) -> list[int]:
        """Jobs that could be claimed now, new uploads before documents that are being processed anew."""
        query = select(job.number).where(*self._claimable(stage)).order_by(job.vectors_key.is_not(None), job.number)
        with self._database.read() as sql:
            return list(sql.scalars(query.limit(limit)))

    def claim(self, number: int, stage: Stage) -> Record | None:
        """None if the job is gone, done, held by another or meant for another version."""
        claiming = update(documents).where(job.number == number, *self._claimable(stage))
        lease = {"status": "processing", "held": True, "attempt": job.attempt + 1, "due": self._lease_end()}
        with self._database.write() as sql:
            row = sql.execute(claiming.values(lease).returning(documents)).first()
        return Record.of(row) if row else None

    def renew(self, claims: Collection[Record]) -> set[tuple[int, int]]:
        """Extend leases. Returns the number and attempt of those that still hold."""
        keys = [(claim.number, claim.attempt) for claim in claims]
        renewal = update(documents).where(tuple_(job.number, job.attempt).in_(keys), job.held)
        with self._database.write() as sql:
            rows = sql.execute(renewal.values(due=self._lease_end()).returning(job.number, job.attempt))
            return {(row.number, row.attempt) for row in rows}

    def note_progress(self, claim: Record, pages: int) -> bool:
        return self._change(_still_held(claim).values(pages_read=pages, due=self._lease_end()))

    def commit_spans(self, claim: Record, key: str, facts: dict[str, Any]) -> bool:
        next_stage = {"stage": "embed", "held": False, "failures": 0, "due": 0, "pages_read": claim.pages}
        return self._change(_still_held(claim).values(spans_key=key, **facts, **next_stage))

    def commit_vectors(self, claim: Record, key: str) -> bool:
        with self._database.write() as sql:
            held = bool(sql.execute(_still_held(claim).values(status="ready", held=False, vectors_key=key)).rowcount)
            if held:
                self._changes.append(sql, claim.number)
        return held

    def fail(self, claim: Record, problem: Problem, *, retry: bool) -> None:
        self._change(self._after_failure(_still_held(claim), claim, problem, retry))

    def release(self, claim: Record) -> None:
        """Hand a job back untried, at shutdown."""
        self._change(_still_held(claim).values(held=False, due=0))

    def release_all(self) -> None:
        """For the only process on a database, at its start: whoever held these jobs is gone."""
        self._change(update(documents).where(UNSETTLED).values(held=False, due=0))

    def requeue_expired(self) -> None:
        expired = UNSETTLED, job.held, job.due < time.time()
        with self._database.read() as sql:
            lost = [Record.of(row) for row in sql.execute(select(documents).where(*expired))]
        for claim in lost:
            self._change(self._after_failure(_still_held(claim).where(*expired), claim, LOST, retry=True))

    def take_over(self) -> None:
        """Make this process's fingerprint the one that documents must have."""
        taking = update(state).where(state.c.fingerprint != self._fingerprint).values(fingerprint=self._fingerprint)
        with self._database.write() as sql:
            if sql.execute(taking).rowcount:
                self._changes.append(sql, None)

    def is_current(self) -> bool:
        with self._database.read() as sql:
            return bool(sql.scalar(select(state.c.fingerprint)) == self._fingerprint)

    def requeue_outdated(self) -> int:
        """Queue the documents that another version processed. From here on, no replica searches them."""
        outdated = job.fingerprint != CURRENT_FINGERPRINT
        with self._database.read() as sql:
            if not sql.execute(select(job.number).where(outdated).limit(1)).first():
                return 0
        with self._database.write() as sql:
            anew = update(documents).where(outdated).values(fingerprint=CURRENT_FINGERPRINT, **FRESH_JOB)
            count = sql.execute(anew).rowcount
            self._changes.append(sql, None)
        return count

    def _claimable(self, stage: Stage) -> tuple[Any, ...]:
        return UNSETTLED, ~job.held, job.stage == stage, job.fingerprint == self._fingerprint, job.due <= time.time()

    def _after_failure(self, change: Update, claim: Record, problem: Problem, retry: bool) -> Update:
        failures = claim.failures + 1
        if retry and failures < MAX_ATTEMPTS:
            pause = self._lease_seconds / 30 * failures**4  # 1 s for a killed process, then 16 s for storage to return
            return change.values(held=False, failures=failures, due=time.time() + pause)
        return change.values(held=False, status="failed", error_code=problem.code, error_detail=problem.detail)

    def _lease_end(self) -> float:
        return time.time() + self._lease_seconds

    def _change(self, change: Update) -> bool:
        with self._database.write() as sql:
            return bool(sql.execute(change).rowcount)
