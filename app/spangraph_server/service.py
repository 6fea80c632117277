"""The application, without HTTP. Routes call it, and so can a command:

with Service(Settings.load(data_dir=folder)) as service:
    record, _ = service.add(file, "q1.pdf")
    service.wait(record.id)
    hits = service.searcher.search(service.text_query("net sales"), Filters(k=3))
"""

import hashlib
import resource
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self
from weakref import WeakValueDictionary

from spangraph.columns import Floats
from spangraph.layout.document import Document
from spangraph.matching.search import Query
from spangraph.report import Place, Report
from spangraph_server.index import LibraryIndex
from spangraph_server.jobs.chores import Chore
from spangraph_server.jobs.pipeline import Pipeline
from spangraph_server.problems import Problem, upload_too_large
from spangraph_server.searcher import Searcher
from spangraph_server.settings import MEGABYTE, Settings
from spangraph_server.store.catalog import Catalog, stored
from spangraph_server.store.collections import collection_name
from spangraph_server.store.ids import document_id
from spangraph_server.store.records import Record, file_name
from spangraph_server.store.storage import Storage
from spangraph_server.tracking.ahead import Ahead
from spangraph_server.tracking.follower import Follower
from spangraph_server.tracking.saved import Trackers

OPEN_FILES = 65_536  # the catalog keeps thousands of files mapped


class Service:
    """Every method blocks and is safe across threads. Worker processes start when first needed, or at `warm_up`."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.poll_seconds = 0.05 if settings.database_url else 1.0  # for a job that another machine may finish
        self._waiters: WeakValueDictionary[str, Future[None]] = WeakValueDictionary()
        self._waiters_lock = threading.Lock()
        _allow_open_files()
        with ExitStack() as stack:
            self.storage = Storage(settings, settings.data_dir)
            stack.callback(self.storage.close)
            self.documents, self.collections = self.storage.documents, self.storage.collections
            self.pipeline = Pipeline(settings, self.storage, self._after_job)
            stack.callback(self.pipeline.close)
            self.checkpoint = self.pipeline.embedder.checkpoint
            self.catalog = Catalog(self.storage, self.checkpoint.fingerprint, settings.cache_mb * MEGABYTE)
            self.follower = Follower(settings, self.documents, self.catalog, self.checkpoint)
            self.trackers = Trackers(settings, self.storage, self.catalog, self.follower)
            self._starter = ThreadPoolExecutor(thread_name_prefix="start")
            stack.callback(self._starter.shutdown, wait=False)
            index = LibraryIndex(self.storage.folder / "index", self.checkpoint.fingerprint, self.checkpoint.dimensions)
            stack.callback(index.close)
            self.searcher = Searcher(settings, self.catalog, index)
            self._follower = Chore(self.searcher.update_index, 1.0)
            stack.callback(self._follower.stop)
            stack.callback(setattr, self.searcher, "closing", True)
            self.pipeline.take_charge()
            ahead = Ahead(settings, self.storage, self.catalog, self.follower, self.trackers, self.pipeline.busy_cores)
            stack.callback(Chore(ahead.work_ahead, 1.0).stop)
            stack.callback(setattr, ahead, "closing", True)
            self.close = stack.pop_all().close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def warm_up(self) -> Future[None]:
        """Start the worker processes and fill the index, in the background."""
        readers, embedder = self.pipeline.readers, self.pipeline.embedder
        pools = [embedder.quick, readers.quick] + ([] if self.settings.broker_url else [embedder.bulk, readers.bulk])
        steps = [*(pool.warm_up for pool in dict.fromkeys(pools)), self.searcher.warm_up]

        def run_steps() -> None:
            with ThreadPoolExecutor(len(steps)) as threads:
                for step in [threads.submit(step) for step in steps]:
                    step.result()

        return self._starter.submit(run_steps)

    def add(
        self, file: BinaryIO, name: str, password: str | None = None, collections: Sequence[str] = ()
    ) -> tuple[Record, bool]:
        """Store a PDF durably and queue its job. Also tells whether these bytes are new."""
        names = [collection_name(name) for name in collections]
        with self._checked(file, password) as (document, pdf, pages):
            known = self.documents.find(document)
            if (known is None or known.status == "failed") and self.documents.backlog() >= self.settings.max_queue:
                raise Problem("overloaded", f"{self.settings.max_queue} documents are waiting. Try again shortly.")
            if known:
                record, is_new = self.documents.add_again(document, names), False
            else:
                record, is_new = self.documents.add(document, pdf, file_name(name), pages, names)
        if record.status == "queued":
            self.pipeline.broker.send(record.stage, record.number)
        return record, is_new

    def wait(self, document: str) -> Record:
        """Until a document is searchable. Raises the problem that it failed with."""
        while True:
            change = self.next_change(document)
            if record := self.outcome(document):
                return record
            wait([change], self.poll_seconds)

    def outcome(self, document: str) -> Record | None:
        record = self.documents.get(document)
        if record.status == "failed":
            raise record.failure
        return record if record.status == "ready" else None

    def next_change(self, document: str) -> Future[None]:
        """Done when this process next ends a stage of the document's job, or deletes it."""
        with self._waiters_lock:
            change = self._waiters.setdefault(document, Future())
            if not change.running():
                change.set_running_or_notify_cancel()  # so that one waiter who gives up cannot cancel it for all
            return change

    def delete(self, document: str, force: bool = False) -> None:
        """Remove its PDF, text and vectors, and stop its job. It takes `force` if a tracker relies on it."""
        self.trackers.release(self.documents.get(document).id, force)
        record = self.documents.delete(document)
        self.pipeline.runner.cancel(record.number)
        self.catalog.catch_up()
        self._after_job(record)

    def embed(self, file: BinaryIO, password: str | None = None) -> tuple[Report, str]:
        """Read and embed a PDF without storing it. Also gives the edition of its spans."""
        with self._checked(file, password) as (document, pdf, pages):
            reading = self.pipeline.readers.read(pdf, pages)
            spans = pdf.with_suffix(".spans")
            spans.write_bytes(reading.spans)
            vectors = self.pipeline.embedder.embed(spans, pages, first=True)
        return Report(document, Document.from_bytes(reading.spans), vectors), reading.facts["edition"]

    def text_query(self, text: str) -> Query:
        return Query.of_text(text, self.pipeline.embedder.embed_texts([text])[0])

    def vector_query(self, vector: Floats) -> Query:
        if len(vector) != self.checkpoint.dimensions:
            remedy = f"this model's have {self.checkpoint.dimensions}. Use a vector from this server"
            raise Problem("invalid_request", f"The vector has {len(vector)} dimensions, and {remedy}.")
        return Query.of_vector(vector)

    def explain(self, place: Place) -> list[tuple[Place, float]]:
        """The spans that a span's vector was made from, heaviest first."""
        record = stored(place.report)
        assert record.spans_key
        with self.blob(record, record.spans_key) as spans:
            weights = self.pipeline.embedder.explain(spans, place.index)
        return [(Place(place.report, index), weight) for index, weight in weights]

    @contextmanager
    def blob(self, record: Record, key: str) -> Iterator[Path]:
        """One of a document's files. If a delete takes it away meanwhile, the document is `not_found`."""
        try:
            yield self.storage.blobs.path(key)
        except FileNotFoundError:
            self.documents.get(record.id)
            raise

    @contextmanager
    def _checked(self, file: BinaryIO, password: str | None) -> Iterator[tuple[str, Path, int]]:
        """The id of an upload, a decrypted scratch copy of it, and its number of pages."""
        digest, limit = hashlib.sha256(), self.settings.max_upload_mb
        with self.storage.scratch() as folder:
            with (pdf := folder / "upload.pdf").open("wb") as copy:
                while chunk := file.read(MEGABYTE):
                    digest.update(chunk)
                    copy.write(chunk)
                    if copy.tell() > limit * MEGABYTE:
                        raise upload_too_large(limit)
            yield document_id(digest.hexdigest()), pdf, self.pipeline.readers.check(pdf, password or None)

    def _after_job(self, record: Record) -> None:
        with self._waiters_lock:
            change = self._waiters.pop(record.id, None)
        if change:
            change.set_result(None)
        self._follower.wake()


def _allow_open_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < OPEN_FILES:
        with suppress(ValueError, OSError):  # macOS has a lower ceiling than it reports
            resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES if hard < 0 else min(OPEN_FILES, hard), hard))
