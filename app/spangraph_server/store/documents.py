"""Storing, listing and deleting documents."""

import logging
import secrets
import time
from pathlib import Path
from typing import Any

from sqlalchemy import delete, func, insert, select, update

from spangraph_server.problems import Problem, unknown_document
from spangraph_server.store.blobs import Blobs
from spangraph_server.store.changes import Changes
from spangraph_server.store.collections import Collections
from spangraph_server.store.database import Database
from spangraph_server.store.ids import DOCUMENT_ID
from spangraph_server.store.records import Record, pdf_key
from spangraph_server.store.tables import documents, memberships, state, trash

log = logging.getLogger(__name__)

UPLOAD_SECONDS = 3600  # after which the blob of an upload that never got its row is removed
LATE_WRITE_SECONDS = 120  # for which a job that has not yet heard of a delete might still write a blob

FRESH_JOB: dict[str, Any] = {
    "status": "queued",
    "stage": "extract",
    "held": False,
    "failures": 0,
    "due": 0,
    "pages_read": 0,
    "error_code": None,
    "error_detail": None,
}
UNSETTLED = documents.c.status.in_(["queued", "processing"])
CURRENT_FINGERPRINT = select(state.c.fingerprint).scalar_subquery()


class Documents:
    def __init__(self, database: Database, blobs: Blobs, changes: Changes, collections: Collections) -> None:
        self._database = database
        self._blobs = blobs
        self._changes = changes
        self._collections = collections

    def find(self, document: str) -> Record | None:
        if not DOCUMENT_ID.fullmatch(document):
            return None
        with self._database.read() as sql:
            row = sql.execute(select(documents).where(documents.c.id == document)).first()
        return Record.of(row) if row else None

    def get(self, document: str) -> Record:
        record = self.find(document)
        if record is None:
            raise unknown_document(document)
        return record

    def listed(
        self, *, collection: str | None = None, status: str | None = None, after: int = 0, limit: int | None = None
    ) -> list[Record]:
        """In the order of upload, from the first whose number is above `after`."""
        query = select(documents).where(documents.c.number > after).order_by(documents.c.number).limit(limit)
        if collection is not None:
            query = query.join(memberships).where(memberships.c.collection == self._collections.require(collection))
        if status:
            query = query.where(documents.c.status == status)
        with self._database.read() as sql:
            return [Record.of(row) for row in sql.execute(query)]

    def counts(self) -> dict[str, int]:
        with self._database.read() as sql:
            rows = sql.execute(select(documents.c.status, func.count()).group_by(documents.c.status))
            return {status: count for status, count in rows}  # noqa: C416

    def backlog(self) -> int:
        """Uploads that wait to be processed. Documents that are being processed anew do not count."""
        with self._database.read() as sql:
            return sql.execute(select(func.count()).where(UNSETTLED, documents.c.vectors_key.is_(None))).scalar_one()

    def add(self, document: str, pdf: Path, name: str, pages: int, collections: list[str]) -> tuple[Record, bool]:
        """Store a checked PDF and queue its job. Also tells whether it is new: another upload may have won the race."""
        folder = secrets.token_hex(12)
        with self._database.write() as sql:
            sql.execute(insert(trash).values(folder=folder, due=time.time() + UPLOAD_SECONDS))
        with pdf.open("rb") as content:
            self._blobs.put(pdf_key(folder), content)
        facts = {"id": document, "name": name, "size": pdf.stat().st_size, "pages": pages, "folder": folder}
        job = {"created": time.time(), "attempt": 0, "fingerprint": CURRENT_FINGERPRINT, **FRESH_JOB}
        adding = self._database.insert(documents).values(**facts, **job).on_conflict_do_nothing()
        with self._database.write() as sql:
            if row := sql.execute(adding.returning(documents)).first():
                sql.execute(delete(trash).where(trash.c.folder == folder))
                self._collections.join(sql, collections, [row.number])
                return Record.of(row), True
        self._blobs.remove_folder(folder)
        return self.add_again(document, collections), False

    def add_again(self, document: str, collections: list[str]) -> Record:
        """The same bytes once more: join the collections, and try again if they failed before."""
        this = documents.c.id == document
        with self._database.write() as sql:
            retry = update(documents).where(this, documents.c.status == "failed")
            sql.execute(retry.values(fingerprint=CURRENT_FINGERPRINT, **FRESH_JOB))
            row = sql.execute(select(documents).where(this).with_for_update()).first()
            if row is None:
                raise unknown_document(document)
            self._collections.join(sql, collections, [row.number])
        return Record.of(row)

    def process_anew(self, record: Record) -> None:
        """For a document whose spans or vectors are lost. Raises if its PDF is lost too, as when a mount is away."""
        try:
            self._blobs.path(record.pdf_key)
        except FileNotFoundError:
            if (now := self.find(record.id)) is None or now.folder != record.folder:  # deleted a moment ago
                raise unknown_document(record.id) from None
            remedy = "Put them back, or delete the document"
            raise Problem("unavailable", f"The files of document {record.id} are missing. {remedy}.") from None
        unchanged = documents.c.vectors_key == record.vectors_key, documents.c.status == "ready"
        with self._database.write() as sql:
            if sql.execute(update(documents).where(*unchanged).values(FRESH_JOB)).rowcount:
                log.warning("stored spans or vectors are missing or damaged", extra={"document": record.id})
                self._changes.append(sql, record.number)

    def delete(self, document: str) -> Record:
        number = self.get(document).number
        with self._database.write() as sql:
            row = sql.execute(delete(documents).where(documents.c.number == number).returning(documents)).first()
            if row is None:
                raise unknown_document(document)
            sql.execute(insert(trash).values(folder=row.folder, due=time.time() + LATE_WRITE_SECONDS))
            self._changes.append(sql, number)
        try:
            self._blobs.remove_folder(row.folder)
        except OSError:
            log.warning("blobs stay in the trash until storage is back", extra={"document": document})
        self._database.purge()
        return Record.of(row)

    def forget_deleted(self) -> None:
        """Drop this machine's copies of documents that were deleted while it was not looking."""
        if copied := self._blobs.copied_folders():
            with self._database.read() as sql:
                copied -= set(sql.scalars(select(documents.c.folder)))
            for folder in copied:
                self._blobs.forget(folder)

    def empty_trash(self, everything: bool = False) -> None:
        """`everything` is for a process that knows of no upload or job under way anywhere."""
        query = select(trash.c.folder) if everything else select(trash.c.folder).where(trash.c.due <= time.time())
        with self._database.read() as sql:
            folders = sql.scalars(query).all()
        for folder in folders:
            self._blobs.remove_folder(folder)
            with self._database.write() as sql:
                sql.execute(delete(trash).where(trash.c.folder == folder))
