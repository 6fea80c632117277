"""This replica's view of the searchable documents, kept in step with the log of changes."""

import threading
import weakref
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select

from spangraph.columns import Floats
from spangraph.report import Place, Report
from spangraph_server.problems import Problem
from spangraph_server.store.blobs import open_report
from spangraph_server.store.ids import parse_span_id, unknown_span
from spangraph_server.store.matrices import Matrices
from spangraph_server.store.records import Record
from spangraph_server.store.storage import Storage
from spangraph_server.store.tables import documents, state

OPEN_REPORTS = 2048  # each holds two mapped files and a few kilobytes
RELOAD_AFTER = 500  # changes, past which reading every row is simpler than naming them


@dataclass(frozen=True, eq=False, repr=False)
class StoredReport(Report):
    record: Record
    matrices: Matrices

    @property
    def matrix(self) -> Floats:
        return self.matrices.of(self.record.number, self.vectors)


def stored(report: Report) -> Record:
    """The record behind a report that the catalog gave out."""
    assert isinstance(report, StoredReport)
    return report.record


class Catalog:
    """Only documents that were processed under this fingerprint are ever given out, so vectors never mix."""

    def __init__(self, storage: Storage, fingerprint: str, cache_bytes: int) -> None:
        self._storage = storage
        self._fingerprint = fingerprint
        self._matrices = Matrices(cache_bytes)
        self._lock = threading.Lock()
        self._open: OrderedDict[str, StoredReport] = OrderedDict()
        # Both are replaced and never changed, so a reader needs no lock.
        self.by_number: dict[int, Record] = {}
        self.by_id: dict[str, Record] = {}
        self._replaced = False
        self.position = storage.changes.head()  # in the log of changes
        self._load(None)

    def catch_up(self) -> None:
        """After this, the catalog holds every change that was committed before the call."""
        if news := self._storage.changes.since(self.position):
            with self._lock:
                if numbers := {number for position, number in news if position > self.position}:
                    self._load(None if None in numbers or len(numbers) > RELOAD_AFTER else numbers)
                    self.position = news[-1][0]

    def require_current(self) -> None:
        """Catch up. A server that has been replaced has no documents, and must not answer that it found nothing."""
        self.catch_up()
        if self._replaced:
            raise Problem("unavailable", "A server with another model or version has taken over. Try again.")

    def record(self, document: str) -> Record:
        return self.records([document])[0]

    def records(self, ids: Iterable[str]) -> list[Record]:
        """Raises `not_found` or `not_ready` for the first that is not searchable."""
        self.require_current()
        return [self.by_id.get(document) or self._late(document) for document in ids]

    def report(self, document: str) -> StoredReport:
        return self.open(self.record(document))

    def reports(self, ids: Iterable[str]) -> list[StoredReport]:
        return [self.open(record) for record in self.records(ids)]

    def collection(self, name: str) -> list[Record]:
        """Its searchable documents, in the order of upload."""
        members = self._storage.collections.members(name)
        self.require_current()
        return [record for document in members if (record := self.by_id.get(document))]

    def place(self, span: str) -> Place:
        return self.places([span])[0]

    def places(self, spans: Iterable[str]) -> list[Place]:
        parsed = [(span, *parse_span_id(span)) for span in spans]
        places = []
        for (span, _, edition, index), report in zip(parsed, self.reports(ids[1] for ids in parsed), strict=True):
            if edition != report.record.edition:
                raise Problem("gone", f"The document of span {span} has been read anew. Fetch its spans again.")
            if index >= len(report):
                raise unknown_span(span)
            places.append(Place(report, index))
        return places

    def open(self, record: Record) -> StoredReport:
        assert record.vectors_key
        if (report := self._open.get(record.vectors_key)) is not None:
            return report
        try:
            opened = open_report(record.id, *self.files(record))
        except (FileNotFoundError, ValueError, TypeError, KeyError) as error:
            self._storage.documents.process_anew(record)
            raise Problem("not_ready", f"Document {record.id} is being processed anew. Try again shortly.") from error
        report = StoredReport(record.id, opened.document, opened.vectors, record, self._matrices)
        weakref.finalize(report, self._matrices.drop, record.number)  # so also if a search outlasts a delete
        with self._lock:
            if record.number not in self.by_number:
                self._storage.blobs.forget(record.folder)
                return report
            report = self._open.setdefault(record.vectors_key, report)  # places are equal only within one object
            if len(self._open) > OPEN_REPORTS:
                self._open.popitem(last=False)
        return report

    def files(self, record: Record) -> tuple[Path, Path]:
        """Its spans and its vectors."""
        assert record.spans_key and record.vectors_key
        return self._storage.blobs.path(record.spans_key), self._storage.blobs.path(record.vectors_key)

    def _late(self, document: str) -> Record:
        """Say why a document is not in the catalog, unless it has just arrived."""
        record = self._storage.documents.get(document)
        if record.status == "failed":
            raise Problem("not_ready", f"Document {document} could not be processed. {record.error_detail}")
        if record.status != "ready" or record.fingerprint != self._fingerprint:
            raise Problem("not_ready", f"Document {document} is still being processed. Wait until it is ready.")
        self.catch_up()
        return record

    def _load(self, numbers: set[int | None] | None) -> None:
        query = select(documents).where(documents.c.status == "ready", documents.c.fingerprint == self._fingerprint)
        with self._storage.database.read() as sql:
            rows = sql.execute(query if numbers is None else query.where(documents.c.number.in_(numbers)))
            found = {row.number: Record.of(row) for row in rows}
            if numbers is None:
                self._replaced = sql.scalar(select(state.c.fingerprint)) != self._fingerprint
        by_number, by_id = dict(self.by_number), dict(self.by_id)
        left = [by_number.pop(n) for n in (list(by_number) if numbers is None else numbers) if n in by_number]
        for record in left:
            del by_id[record.id]
        self.by_number, self.by_id = by_number | found, by_id | {record.id: record for record in found.values()}
        for record in left:
            if found.get(record.number) != record:
                self._open.pop(record.vectors_key or "", None)
                self._storage.blobs.forget(record.folder)
