"""Jobs, migrations and search, on the stores themselves and without a model."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import text

from spangraph.columns import pack
from spangraph.layout import read_document
from spangraph.matching.search import Query
from spangraph_server.index import LibraryIndex
from spangraph_server.jobs import pdf_tasks
from spangraph_server.jobs.ledger import LOST, Ledger
from spangraph_server.jobs.readers import MAX_RANGE, page_ranges
from spangraph_server.searcher import Filters, Searcher
from spangraph_server.settings import Settings
from spangraph_server.store.catalog import Catalog
from spangraph_server.store.ids import edition
from spangraph_server.store.matrices import Matrices
from spangraph_server.store.migrations import all_tables
from spangraph_server.store.records import file_name
from spangraph_server.store.storage import Storage
from spangraph_server.store.tables import metadata


@pytest.fixture(params=["sqlite", "postgres"])
def storage(request, tmp_path):
    shared = {}
    if request.param == "postgres":
        shared = {"database_url": request.getfixturevalue("postgres").new_database(), "blob_url": str(tmp_path / "b")}
    with closing(Storage(Settings(data_dir=tmp_path, **shared), tmp_path)) as opened:
        Ledger(opened, "v1", 60).take_over()
        yield opened


@pytest.fixture(scope="module")
def document(samples):
    return read_document(samples[1].pdf)


def add(storage, number=0):
    (pdf := storage.folder / "upload.pdf").write_bytes(b"%PDF-")
    return storage.documents.add(f"{number:024}", pdf, "a.pdf", 6, [])[0]


def add_ready(storage, number, document, vectors):
    ledger, record = Ledger(storage, "v1", 60), add(storage, number)
    storage.blobs.put(f"{record.folder}/spans", document.to_bytes())
    storage.blobs.put(f"{record.folder}/vectors", pack({"vectors": vectors.astype(np.float16)}, {}))
    ledger.commit_spans(ledger.claim(record.number, "extract"), f"{record.folder}/spans", pdf_tasks.facts(document))
    ledger.commit_vectors(ledger.claim(record.number, "embed"), f"{record.folder}/vectors")
    return storage.documents.get(record.id)


def test_migrations_make_the_tables_that_the_code_declares(storage):
    assert all_tables() and storage.database.is_up_to_date()
    with storage.database.read() as sql:
        assert compare_metadata(MigrationContext.configure(sql), metadata) == []


def test_a_database_from_a_newer_version_is_refused(storage):
    with storage.database.write() as sql:
        sql.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(ValueError, match="newer spangraph"):
        storage.database.migrate()


def test_one_of_many_claims_wins(storage):
    ledger, record = Ledger(storage, "v1", 60), add(storage)
    assert Ledger(storage, "v2", 60).claim(record.number, "extract") is None
    assert ledger.claim(record.number, "embed") is None
    with ThreadPoolExecutor(8) as threads:
        claims = list(threads.map(lambda _: ledger.claim(record.number, "extract"), range(8)))
    assert sum(claim is not None for claim in claims) == 1


def test_a_worker_that_lost_its_lease_cannot_commit_and_the_third_loss_fails_the_job(storage):
    ledger, record, claims = Ledger(storage, "v1", 0.001), add(storage), []
    for _ in range(3):
        claims.append(ledger.claim(record.number, "extract"))
        assert ledger.renew(claims) == {(record.number, len(claims))}
        assert not any(ledger.commit_spans(claim, "late", {}) for claim in claims[:-1])
        time.sleep(0.01)
        ledger.requeue_expired()
        time.sleep(0.01)
    failed = storage.documents.get(record.id)
    assert (failed.status, failed.error_detail, failed.spans_key) == ("failed", LOST.detail, None)
    assert not ledger.commit_spans(claims[-1], "late", {})


def test_a_job_cannot_commit_across_a_change_of_version(storage):
    old, new, record = Ledger(storage, "v1", 60), Ledger(storage, "v2", 60), add(storage)
    old.commit_spans(old.claim(record.number, "extract"), "spans", {})
    claim = old.claim(record.number, "embed")
    new.take_over()
    assert new.requeue_outdated() == 1
    assert new.claim(record.number, "extract")
    assert not old.commit_vectors(claim, "vectors")


def test_the_index_gives_what_exact_search_gives_under_any_filters(storage, document):
    numbers, chance = np.random.default_rng(0), random.Random(0)
    for number in range(12):
        cluster = numbers.normal(size=(len(document), 16)) + 3 * numbers.normal(size=16)
        add_ready(storage, number, document, cluster / np.linalg.norm(cluster, axis=1, keepdims=True))
    catalog = Catalog(storage, "v1", 100_000)
    with closing(LibraryIndex(storage.folder / "index", "v1", 16)) as index:
        exact, indexed = (Searcher(Settings(exact_spans=spans), catalog, index) for spans in (10**9, 0))
        for _ in range(60):
            filters = Filters(
                documents=chance.choice([None, chance.sample(sorted(catalog.by_id), chance.randint(1, 9))]),
                pages=chance.choice([None, [1], [3, 4], [99]]),
                kinds=chance.choice([None, ["figure"], ["cell", "text"]]),
                k=chance.choice([1, 10, 40]),
                per_document=chance.choice([None, 1, 4]),
            )
            query, skip = Query.of_vector(numbers.normal(size=16)), chance.choice([None, f"{3:024}"])
            scores = [[hit.score for hit in one.search(query, filters, skip=skip)] for one in (exact, indexed)]
            assert scores[1] == pytest.approx(scores[0], abs=1e-4), filters


def test_lost_files_are_never_a_silent_gap_in_a_named_document(storage, document):
    repairable, lost = (add_ready(storage, number, document, np.ones((len(document), 1))) for number in range(2))
    storage.blobs.remove(repairable.vectors_key)
    storage.blobs.remove_folder(lost.folder)
    with closing(LibraryIndex(storage.folder / "index", "v1", 1)) as index:
        searcher = Searcher(Settings(), Catalog(storage, "v1", 0), index)
        for record, cause in ((repairable, "processed anew"), (lost, "are missing")):
            with pytest.raises(ValueError, match=cause):
                searcher.search(Query.of_vector(np.ones(1)), Filters(documents=[record.id]))
    assert [storage.documents.get(record.id).status for record in (repairable, lost)] == ["queued", "ready"]


def test_an_edition_changes_with_any_place_or_text_and_not_with_meaning(document):
    assert edition(replace(document, value=document.value + 1)) == edition(document)
    assert edition(replace(document, box=document.box + 0.5)) != edition(document)
    assert edition(replace(document, text=[*document.text[1:], document.text[0]])) != edition(document)


def test_matrices_stay_within_their_bytes():
    matrices, vectors = Matrices(2 * 400), [np.ones((10, 10), np.float16) for _ in range(3)]
    first, second = matrices.of(0, vectors[0]), matrices.of(1, vectors[1])
    assert matrices.of(0, vectors[0]) is first
    matrices.of(2, vectors[2])
    assert matrices.of(0, vectors[0]) is first and matrices.of(1, vectors[1]) is not second
    assert matrices.of(0, 2 * vectors[0]).max() == 2


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, 5000), st.integers(1, 64))
def test_ranges_cover_each_page_once(pages, cores):
    ranges = page_ranges(pages, cores)
    assert [page for numbers in ranges for page in numbers] == list(range(1, pages + 1))
    assert all(0 < len(numbers) <= MAX_RANGE for numbers in ranges)


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(st.characters()))
def test_any_file_name_becomes_one_printable_line(given_name):
    name = file_name(given_name)
    assert name.encode() and name.isprintable() and not {"/", "\\"} & set(name)
