"""Distributed mode under faults: Celery workers, a shared folder, and a Redis and PostgreSQL to stop."""

import signal
from contextlib import ExitStack, closing

import pytest

from tests.backends import Cluster, Postgres, Redis, free_ports
from tests.server.helpers import another_model, assert_problem, assert_ready_once, files_holding, held
from tests.servers import until


@pytest.fixture(scope="module")
def frail(tmp_path_factory):
    folder = tmp_path_factory.mktemp("frail")
    (folder / "faults").mkdir()
    with ExitStack() as stack:
        redis, postgres = (stack.enter_context(closing(backend())).start() for backend in (Redis, Postgres))
        shared = {"broker_url": redis.url(), "database_url": postgres.url(), "blob_url": folder / "shared"}
        cluster = Cluster(folder, module="tests.server.faulty", FAULTS=folder / "faults", lease_seconds=4, **shared)
        cluster.redis, cluster.postgres = redis, postgres
        stack.callback(cluster.stop)
        yield cluster.start()


@pytest.fixture
def faults(frail):
    yield (folder := frail.folder / "faults")
    for file in folder.iterdir():
        file.unlink()


@pytest.mark.parametrize("stage", ["extract", "embed"])
def test_a_worker_killed_in_its_job(frail, faults, fresh, stage):
    (faults / f"hold-{stage}").touch()
    document = frail.server.add(fresh(), wait=False)
    held(faults, stage)
    frail.workers[stage].kill()
    (faults / f"hold-{stage}").unlink()
    frail.workers[stage].start()
    assert_ready_once(frail.server, document)


def test_a_worker_killed_before_it_sends_the_next_stage(frail, faults, fresh):
    (faults / "after-commit_spans").touch()
    assert_ready_once(frail.server, frail.server.add(fresh()))
    assert frail.workers["extract"].process.wait(120) == -signal.SIGKILL
    frail.workers["extract"].start()


def test_a_worker_that_is_stopped_hands_its_job_back_and_redis_may_lose_the_message(frail, faults, fresh):
    worker = frail.workers["extract"]
    (faults / "hold-extract").touch()
    handed_back = frail.server.add(fresh(), wait=False)
    held(faults, "extract")
    assert worker.stop() == 0 and worker.events("extract cancelled")
    (faults / "hold-extract").unlink()
    in_redis = frail.server.add(fresh(), wait=False)
    frail.redis.stop()
    never_sent = frail.server.add(fresh(), wait=False)
    frail.redis.start()
    worker.command += ["--port", str(*free_ports(1))]
    worker.start()
    for document in (handed_back, in_redis, never_sent):
        assert_ready_once(frail.server, document)
    until(lambda: len(worker.events("extract done")) == 3)  # a job's pages are counted after it has been handed on
    url = worker.wait_for("listening")["url"]
    assert frail.server.http.get(f"{url}/healthz").is_success
    assert 'spangraph_pages_total{stage="extract"} 18' in frail.server.http.get(f"{url}/metrics").text


def test_deleting_a_document_ends_its_job_on_another_machine(frail, faults, fresh):
    (faults / "hold-extract").touch()
    document = frail.server.add(pdf := fresh(), wait=False)
    held(faults, "extract")
    frail.server.http.delete(f"/v1/documents/{document}")
    frail.workers["extract"].wait_for("extract cancelled")
    assert not files_holding(frail.folder / "shared", pdf)


def test_the_database_away_during_a_job(frail, faults, fresh):
    server = frail.server
    (faults / "hold-extract").touch()
    document = server.add(fresh(), wait=False)
    held(faults, "extract")
    frail.postgres.stop()
    (faults / "hold-extract").unlink()
    for reply in (server.http.get("/readyz"), server.http.get("/v1/documents"), server.upload(fresh())):
        assert_problem(reply, 503, "unavailable", "database")
    assert server.http.get("/healthz").is_success and server.http.get("/metrics").is_success
    frail.workers["extract"].wait_for("job failed")
    frail.postgres.start()
    assert server.http.get("/readyz").is_success
    assert_ready_once(server, document)
    assert server.get("/v1/documents")["documents"] == []


def test_a_rolling_change_of_model_never_mixes_vectors(frail, fresh, tmp_path):
    old, model = frail.server, another_model(tmp_path / "model")
    document = old.add(fresh())
    before = old.spans(document, page=3, embeddings=True)
    new = frail.add_replica(model=model)
    assert_problem(old.http.get("/readyz"), 503, "unavailable", "taken over")
    assert_problem(old.http.get(f"/v1/documents/{document}/spans"), 503, "unavailable")
    assert_problem(old.http.post("/v1/search", json={"text": "net income"}), 503, "unavailable")
    assert new.get(f"/v1/documents/{document}")["status"] == "queued"  # the old workers leave it alone
    for worker in frail.workers.values():
        worker.stop()
        worker.start(model=model)
    until(lambda: new.search(text="net income"))
    after = new.spans(document, page=3, embeddings=True)
    assert [span["id"] for span in after] == [span["id"] for span in before]
    assert after[0]["embedding"] != before[0]["embedding"]
    assert_problem(old.http.get(f"/v1/documents/{document}/spans"), 503, "unavailable")
