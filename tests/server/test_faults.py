"""Kills, bad PDFs, a full disk and lost files, against one embedded server that is restarted as need be."""

import os
import resource
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from tests.server.helpers import assert_problem, assert_ready_once, files_holding, held, pages_of
from tests.servers import Server, is_alive, spangraph, until

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faulty")
    settings = {"query_process": False, "lease_seconds": 6, "max_queue": 6, "exact_spans": 0, "shutdown_seconds": 1}
    server = Server(folder, module="tests.server.faulty", FAULTS=folder / "faults", job_seconds=2, **settings)
    (folder / "faults").mkdir()
    yield server
    server.stop()


@pytest.fixture
def faults(running):
    yield (folder := running.settings["FAULTS"])
    for file in folder.iterdir():
        file.unlink()


@pytest.fixture
def server(running):
    if not running.process or running.process.poll() is not None:
        running.start(ready=False)
    for document in running.get("/v1/documents")["documents"]:
        running.http.delete(f"/v1/documents/{document['id']}")
    return running


def test_the_server_killed_at_every_step_of_one_job(server, faults, fresh):
    (faults / "hold-extract").touch()
    document = server.add(pdf := fresh(), wait=False)
    held(faults, "extract")
    server.kill()  # which checks that its busy children end too
    (faults / "hold-extract").unlink()
    for moment in ("after-commit_spans", "before-commit_vectors", "after-commit_vectors"):
        (faults / moment).touch()
        server.start(ready=False)
        assert server.process.wait(120) == -signal.SIGKILL
    server.start(ready=False)
    assert server.get(f"/v1/documents/{document}")["status"] == "ready"
    assert server.upload(pdf).status_code == 200
    assert_ready_once(server, document)


@pytest.mark.parametrize("moment", ["after-put", "before-remove_folder"])
def test_a_kill_during_an_upload_or_a_delete_leaves_no_pdf_behind(server, faults, fresh, moment):
    pdf = fresh()
    document = server.add(pdf) if moment == "before-remove_folder" else None
    (faults / moment).touch()
    with pytest.raises(httpx.TransportError):
        server.http.delete(f"/v1/documents/{document}") if document else server.upload(pdf)
    server.process.wait(120)
    assert files_holding(server.data_dir / "blobs", pdf)
    assert server.start(ready=False).get("/v1/documents")["documents"] == []
    assert not files_holding(server.data_dir, pdf)


@pytest.mark.parametrize("stage", ["extract", "embed"])
def test_a_child_killed_in_its_job(server, faults, fresh, stage):
    (faults / f"hold-{stage}").touch()
    document = server.add(fresh(), wait=False)
    held(faults, stage).kill()
    assert server.get(f"/v1/documents/{document}")["status"] == "processing"
    assert_problem(server.http.get(f"/v1/documents/{document}/spans"), 409, "not_ready")
    (faults / f"hold-{stage}").unlink()
    assert_ready_once(server, document)


def test_deleting_a_document_ends_its_job_and_answers_those_who_wait(server, faults):
    (faults / "hold-extract").touch()
    pdf = pages_of(["Cancelled"])
    document = server.add(pdf, wait=False)
    reader = held(faults, "extract")
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(server.upload, pdf, collection="waiting")
        until(lambda: server.get(f"/v1/documents/{document}")["collections"])
        assert server.http.delete(f"/v1/documents/{document}").status_code == 204
        assert_problem(waiting.result(), 404, "not_found")
    until(lambda: not is_alive(reader), "the reader to be stopped")
    assert not files_holding(server.data_dir, pdf)


def test_embeds_that_take_long_hold_up_no_export(server, faults, fresh):
    tracker = f"/v1/trackers/{server.post('/v1/trackers', name='exported')['id']}"
    (faults / "hold-extract").touch()
    with ThreadPoolExecutor() as threads:
        embeds = [threads.submit(server.http.post, "/v1/embed", files={"file": fresh()}) for _ in range(2)]
        try:
            until(lambda: len(list(server.data_dir.glob("scratch/*/upload.pdf"))) == 2, "both to have a thread")
            assert server.http.get(f"{tracker}/export.csv").is_success
        finally:
            (faults / "hold-extract").unlink()
        assert all(embed.result().is_success for embed in embeds)
    server.http.delete(tracker)


def test_a_full_queue_is_refused_and_then_drains_in_batches(server, faults, fresh):
    (faults / "hold-embed").touch()
    documents = [server.add(fresh(), wait=False) for _ in range(6)]
    refused = server.upload(fresh(), wait=False)
    assert_problem(refused, 429, "overloaded")
    assert int(refused.headers["retry-after"]) > 0
    until(lambda: {event["document"] for event in server.events("extract done")} >= set(documents))
    (faults / "hold-embed").unlink()
    for document in documents:
        assert_ready_once(server, document)
    assert list(faults.glob("batch-of-[2-6]"))


@linux_only
def test_a_disk_that_takes_no_more_refuses_uploads_and_loses_nothing(server, fresh):
    kept, pdf, process = server.add(fresh()), fresh(), psutil.Process(server.process.pid)
    unlimited = process.rlimit(resource.RLIMIT_FSIZE)
    process.rlimit(resource.RLIMIT_FSIZE, (0, unlimited[1]))
    try:
        assert_problem(server.upload(pdf), 507, "storage_full")
        assert_problem(server.upload(pdf + bytes(2 << 20)), 507, "storage_full")
        assert server.search(text="net income", documents=[kept])
    finally:
        process.rlimit(resource.RLIMIT_FSIZE, unlimited)
    assert [document["id"] for document in server.get("/v1/documents")["documents"]] == [kept]
    assert_ready_once(server, server.add(pdf))
    assert_ready_once(server, kept)


def test_a_disk_that_fills_during_a_job_fails_it_with_that_reason(server, faults, fresh):
    (faults / "full").touch()
    assert_problem(server.upload(pdf := fresh()), 507, "storage_full")
    (faults / "full").unlink()
    assert_ready_once(server, server.add(pdf))


def test_uploads_deletes_and_searches_at_the_same_time(server, fresh):
    kept = server.add(fresh())
    pick = server.cell(kept, 3, "Net income")["id"]

    def found():
        return {hit["span"]["document"] for hit in server.search(span=pick, per_document=1, k=50)}

    def churn(_):
        for _ in range(4):
            document = server.add(fresh(2))
            assert document in found()
            assert server.http.delete(f"/v1/documents/{document}").status_code == 204
            assert document not in found()

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(churn, range(4)))
    assert found() == set()
    assert_ready_once(server, kept)


def test_a_delete_removes_the_pdf_its_text_and_its_vectors(server):
    document = server.add(pdf := pages_of(["Project Nightjar"] * 40))
    vector = server.spans(document, embeddings=True)[0]["embedding"]
    assert server.search(vector=vector, k=1)[0]["span"]["document"] == document
    (stored,) = server.data_dir.glob("blobs/*/*.vectors")
    stored_vector = stored.read_bytes()[-2 * len(vector) :]
    until(lambda: (server.data_dir / "index").exists() and stored_vector in (server.data_dir / "index").read_bytes())

    server.http.delete(f"/v1/documents/{document}")
    assert server.search(vector=vector) == []
    assert not files_holding(server.data_dir / "blobs", pdf) + files_holding(server.data_dir / "blobs", b"Nightjar")
    until(lambda: stored_vector not in (server.data_dir / "index").read_bytes(), "the index's file to be rewritten")
    assert not files_holding(server.data_dir, b"Nightjar")


def test_a_second_server_on_the_same_folder_is_refused(server):
    second = spangraph("serve", "--port", 0, "--data-dir", server.data_dir)
    assert second.returncode == 1 and "already using the data folder" in second.stderr
    assert server.get("/v1/documents")["documents"] == []


def test_a_stop_hands_jobs_back_and_a_start_repairs_the_index_and_lost_vectors(server, faults, fresh):
    whole, lost = server.add(fresh(1)), server.add(fresh(2))
    before = server.search(text="total assets", per_document=3)
    (faults / "hold-extract").touch()
    unfinished = server.add(pdf := pages_of(["Unfinished"]), wait=False)
    held(faults, "extract")
    with ThreadPoolExecutor() as threads, httpx.Client(base_url=server.url, trust_env=False, timeout=120) as http:
        waiting = threads.submit(http.post, "/v1/documents?wait=true&collection=last", files={"file": pdf})
        until(lambda: server.get(f"/v1/documents/{unfinished}")["collections"])
        assert server.stop() == 0
        assert_problem(waiting.result(), 503, "unavailable", "stopping")
    (faults / "hold-extract").unlink()

    (server.data_dir / "index").write_bytes(os.urandom(5000))
    max(server.data_dir.glob("blobs/*/*.vectors"), key=lambda file: file.stat().st_mtime).write_bytes(b"")
    server.start()
    assert [server.settled(document)["status"] for document in (whole, lost, unfinished)] == ["ready"] * 3
    server.http.delete(f"/v1/documents/{unfinished}")
    after = server.search(text="total assets", per_document=3)
    for hits in before, after:  # vectors from another batch differ in their last digit, which can turn a near tie
        hits.sort(key=lambda hit: hit["span"]["id"])
    assert [hit["span"] for hit in after] == [hit["span"] for hit in before]
    assert [hit["score"] for hit in after] == pytest.approx([hit["score"] for hit in before], abs=0.01)


@linux_only
def test_a_pdf_that_crashes_hangs_or_fills_its_reader_fails_alone(server, fresh):
    bad = {
        mark: server.add(pages_of(["Bad"]) + f"%{mark}\n".encode(), wait=False) for mark in ("crash", "hang", "greedy")
    }
    assert_ready_once(server, server.add(fresh()))
    errors = {mark: server.settled(document)["error"] for mark, document in bad.items()}
    assert errors["crash"]["code"] == "damaged" and "ended unexpectedly" in errors["crash"]["detail"]
    assert errors["hang"]["code"] == "too_large" and "SPANGRAPH_JOB_SECONDS" in errors["hang"]["detail"]
    assert errors["greedy"]["code"] == "too_large" and "SPANGRAPH_JOB_MEMORY_MB" in errors["greedy"]["detail"]
    assert_ready_once(server, server.add(fresh()))
