"""A library of ten million spans, multiplied from real embeddings."""

import hashlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from benchmarks import wide
from benchmarks.harness import Run, figures, heading, memory, row, seconds, spread, time_searches, upload_all
from spangraph.columns import Floats, pack, unpack
from spangraph.layout.document import Document
from spangraph.network.checkpoint import describe
from spangraph_server.index import LibraryIndex
from spangraph_server.jobs.ledger import Ledger
from spangraph_server.jobs.pdf_tasks import facts
from spangraph_server.settings import Settings
from spangraph_server.store.ids import document_id, parse_span_id
from spangraph_server.store.records import Record
from spangraph_server.store.storage import Storage
from tests.servers import Server

SPANS = 10_000_000
QUERIES = 400
K = 10
DRIFT = 0.25  # leaves a copy at a cosine of about 0.95 from its original
TIE = 1e-4  # a hit that scores this close to the exact tenth is as good as it


@dataclass
class Exact:
    """The best scores of each query among all the vectors shown so far."""

    queries: Floats  # [queries, dimensions]
    best: Floats  # [queries, K], ascending

    def see(self, vectors: Floats) -> None:
        scores = self.queries @ vectors.astype(np.float32).T
        better = scores.max(axis=1) > self.best[:, 0]
        self.best[better] = np.sort(np.partition(np.hstack([self.best[better], scores[better]]), -K)[:, -K:])


def measure(run: Run) -> None:
    with run.server() as server:
        documents = upload_all(server, [report.path.read_bytes() for report in run.corpus.reports])
        asking = documents[::8]  # never copied, so that no query has near twins waiting for it
        spans = [span for one in asking for span in figures(server, one, run.scaled(QUERIES, 20) // len(asking) + 1)]
        server.stop()
        exact, total, count = _multiply(server, documents, asking, [span["id"] for span in spans], run.scaled(SPANS))

        heading(f"Library of {total:,} spans in {count:,} documents", "Measure", "Result")
        row("Start to ready with no index", f"{seconds(server.start):.1f} s")
        server.stop()
        _settle_index(server)
        row("Start to ready", f"{seconds(server.start):.1f} s")
        queries = [{"span": span["id"], "k": K} for span in spans]
        row("Search by span, first pass after the start", spread(time_searches(server, queries)))
        row("Search by span", spread(time_searches(server, queries)))
        others = [one for one in _ids(server) if one not in asking]
        recall = [
            sum(hit["score"] >= best[0] - TIE for hit in server.search(vector=query.tolist(), k=K, documents=others))
            for query, best in zip(exact.queries, exact.best, strict=True)
        ]
        row(f"Recall@{K} against exact search, {len(recall)} queries", f"{np.mean(recall) / K:.3f}")
        row("Memory, mapped files aside", f"{memory(server) / 1e9:.2f} GB")
        wide.measure_libraries(run, server, _ids(server))


def _ids(server: Server) -> list[str]:
    ids, cursor = [], {}
    while True:
        page = server.get("/v1/documents", **cursor)
        ids += [document["id"] for document in page["documents"]]
        if not page["next"]:
            return ids
        cursor = {"cursor": page["next"]}


def _multiply(
    server: Server, documents: list[str], asking: list[str], spans: list[str], wanted: int
) -> tuple[Exact, int, int]:
    """Fill a stopped server's folder with copies. Also gives how many spans and documents it then has."""
    settings = Settings(data_dir=server.data_dir, database_url=None, blob_url=None, broker_url=None)
    with closing(Storage(settings, server.data_dir)) as storage:
        records = [storage.documents.get(document) for document in documents]
        vectors = {one.id: unpack(storage.blobs.path(one.vectors_key).read_bytes())[0]["vectors"] for one in records}
        queries = np.array([vectors[document][index] for document, _, index in map(parse_span_id, spans)], np.float32)
        exact = Exact(queries / np.linalg.norm(queries, axis=1, keepdims=True), np.full((len(spans), K), -1.0, "f4"))
        originals = [record for record in records if record.id not in asking]
        for record in originals:
            exact.see(vectors[record.id])
        total, count = sum(map(len, vectors.values())), len(records)
        for record, copy in _drifted(originals, vectors):
            if total >= wanted:
                break
            _store(storage, record, copy, f"copy-{count}.pdf")
            exact.see(copy)
            total, count = total + len(copy), count + 1
    return exact, total, count


def _drifted(records: list[Record], vectors: dict[str, Floats]) -> Iterator[tuple[Record, Floats]]:
    """Each copy of a span moves along the difference of two random real vectors, so noise has the data's own shape."""
    random = np.random.default_rng(0)
    real = {record.id: vectors[record.id].astype(np.float32) for record in records}
    pool = np.concatenate(list(real.values()))
    for record in cycle(records):
        to, away = pool[random.integers(len(pool), size=(2, len(real[record.id])))]
        moved = real[record.id] + DRIFT * (to - away)
        yield record, (moved / np.linalg.norm(moved, axis=1, keepdims=True)).astype(np.float16)


def _store(storage: Storage, original: Record, vectors: Floats, name: str) -> None:
    """Take a copy through the job's stages, with the original's PDF and spans."""
    ledger, blobs = Ledger(storage, original.fingerprint, 60), storage.blobs
    document = document_id(hashlib.sha256(name.encode()).hexdigest())
    record, _ = storage.documents.add(document, blobs.path(original.pdf_key), name, original.pages, [])
    spans = blobs.path(original.spans_key).read_bytes()
    blobs.put(key := f"{record.folder}/1.spans", spans)
    ledger.commit_spans(ledger.claim(record.number, "extract"), key, facts(Document.from_bytes(spans)))
    blobs.put(key := f"{record.folder}/2.vectors", pack({"vectors": vectors}, {"fingerprint": original.fingerprint}))
    ledger.commit_vectors(ledger.claim(record.number, "embed"), key)


def _settle_index(server: Server) -> None:
    """Finish the regrouping that a running server would finish in the background."""
    checkpoint = describe()
    with closing(LibraryIndex(server.data_dir / "index", checkpoint.fingerprint, checkpoint.dimensions)) as index:
        index.settle()
