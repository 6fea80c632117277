"""Safe defaults and limits."""

import asyncio
import http.client
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from spangraph_server.api import guard
from spangraph_server.api.context import THREADS, Lanes
from spangraph_server.problems import Problem
from tests.server.helpers import assert_problem, pages_of
from tests.servers import Server, spangraph

KEY = "a-key-for-tests"


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    limits = {"max_upload_mb": 0.5, "max_request_mb": 0.01, "max_pages": 8, "max_page_spans": 30}
    running = Server(tmp_path_factory.mktemp("strict"), api_key=KEY, query_process=False, **limits)
    try:
        yield running.start()
    finally:
        running.stop()


@pytest.fixture
def stranger(strict):
    with httpx.Client(base_url=strict.url, trust_env=False, timeout=60) as client:
        yield client


def answer_to_headers_alone(server, **headers):
    """Announce an upload, and send none of it."""
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60)
    headers |= {"Content-Type": "multipart/form-data; boundary=x", "Content-Length": str(10**9)}
    connection.request("POST", "/v1/documents", headers=headers)
    with connection.getresponse() as reply:
        answer = reply.status, json.load(reply)["code"]
    connection.close()
    return answer


def test_the_key_guards_every_route_but_health(strict, stranger):
    paths = strict.get("/openapi.json")["paths"] | {path: ["get"] for path in ("/docs", "/openapi.json", "/nowhere")}
    assert len(paths) > 20
    for path, methods in paths.items():
        for method in methods:
            reply = stranger.request(method, path)
            assert reply.status_code == (200 if path in ("/", "/healthz", "/readyz") else 401), path
    for header in ("Bearer wrong", "Bearer", KEY, f"Basic {KEY}", "Bearer é".encode()):
        assert_problem(stranger.get("/v1/documents", headers={"Authorization": header}), 401, "unauthorized")
    assert stranger.get("/v1/documents", headers={"Authorization": f"bearer {KEY}", "Host": "reports.test"}).is_success


def test_the_key_and_the_size_are_checked_before_the_body(strict):
    assert answer_to_headers_alone(strict) == (401, "unauthorized")
    assert answer_to_headers_alone(strict, Authorization=f"Bearer {KEY}") == (413, "too_large")


def test_a_session_cookie_can_read_and_nothing_more(strict, stranger):
    document = strict.add(pages_of(["A page"]))
    opened = stranger.post("/v1/session", headers={"Authorization": f"Bearer {KEY}"})
    assert "HttpOnly" in opened.headers["set-cookie"] and KEY not in opened.headers["set-cookie"]
    picture = f"/v1/documents/{document}/pages/1.png"
    assert stranger.get(picture).is_success
    assert stranger.get(picture, headers={"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "image"}).status_code == 401
    assert stranger.delete(f"/v1/documents/{document}").status_code == 401
    assert stranger.post("/v1/session").status_code == 401


def test_a_cookie_that_is_old_or_forged_is_refused(stranger, monkeypatch):
    def status(value):
        return stranger.get("/v1/documents", headers={"Cookie": f"{guard.cookie_name(KEY)}={value}"}).status_code

    assert status(guard.session_cookie(KEY)) == 200
    assert status(guard.session_cookie("another key")) == status("9" + guard.session_cookie(KEY)) == status("x") == 401
    monkeypatch.setattr(guard, "SESSION_SECONDS", -10)
    assert status(guard.session_cookie(KEY)) == 401


def test_without_a_key_other_sites_can_neither_read_nor_change(server, fresh):
    port = server.url.rpartition(":")[2]
    for headers in (
        {"Host": f"rebound.test:{port}"},
        {"Host": f"rebound.test:{port}", "Sec-Fetch-Site": "same-origin"},
        {"Host": "localhost.rebound.test"},
        {"Origin": "https://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
    ):
        assert_problem(server.http.get("/v1/documents", headers=headers), 403, "forbidden_origin")
        assert_problem(
            server.http.post("/v1/documents", files={"file": fresh()}, headers=headers), 403, "forbidden_origin"
        )
    for headers in (
        {"Origin": server.url},
        {"Host": f"localhost:{port}"},
        {"Host": f"[::1]:{port}"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
    ):
        reply = server.http.get("/v1/documents", headers=headers)
        assert reply.is_success and "access-control-allow-origin" not in reply.headers


def test_listening_beyond_loopback_needs_a_key(tmp_path):
    refused = spangraph("serve", "--host", "0.0.0.0", "--port", 0, "--data-dir", tmp_path / "data")
    assert refused.returncode == 1 and "SPANGRAPH_API_KEY" in refused.stderr and "Traceback" not in refused.stderr
    assert not (tmp_path / "data").exists()


def test_limits_name_their_setting(strict):
    for size in (530_000, 700_000):
        assert_problem(strict.upload(bytes(size)), 413, "too_large", "SPANGRAPH_MAX_UPLOAD_MB")
    assert_problem(strict.upload(pages_of(*[["A page"]] * 9)), 422, "too_large", "SPANGRAPH_MAX_PAGES")
    assert_problem(strict.upload(pages_of(["Few"], ["A line"] * 31)), 422, "too_large", "Page 2 has 31 spans")
    of_no_declared_length = iter([b" " * 8000] * 2)
    assert_problem(strict.http.post("/v1/search", content=of_no_declared_length), 413, "too_large", "MAX_REQUEST_MB")


def test_logs_have_request_ids_and_nothing_that_users_wrote(strict):
    document = strict.add(pages_of(["Project Nightjar"]), "nightjar.pdf", collection="nightjar")
    strict.get("/v1/collections/nightjar")
    body = {"text": "nightjar", "documents": [document]}
    reply = strict.http.post("/v1/search", json=body, headers={"X-Request-Id": "mine-1"})
    assert reply.headers["x-request-id"] == "mine-1"
    assert strict.http.get("/healthz", headers={"X-Request-Id": "not an id"}).headers["x-request-id"] != "not an id"
    (event,) = [event for event in strict.events("request") if event["request"] == "mine-1"]
    assert (event["route"], event["status"]) == ("/v1/search", 200)
    log = strict.log.read_text()
    assert all(json.loads(line)["level"] for line in log.splitlines())
    assert "nightjar" not in log.lower() and KEY not in log


def test_metrics(strict):
    from prometheus_client.parser import text_string_to_metric_families

    strict.add(pages_of(["Counted"]))
    families = text_string_to_metric_families(strict.http.get("/metrics").text)
    values = {(s.name, *sorted(s.labels.values())): s.value for family in families for s in family.samples}
    assert values["spangraph_documents", "ready"] == len(strict.get("/v1/documents", status="ready")["documents"])
    assert values["spangraph_request_seconds_count", "/v1/documents", "201", "POST"] >= 1
    assert values["spangraph_pages_total", "extract"] >= 1


def test_a_full_lane_refuses_at_once_and_leaves_the_others_free():
    lanes, gate = Lanes(max_waiting=1), threading.Event()

    async def crowd():
        admitted = [asyncio.create_task(lanes.run("pictures", gate.wait, 60)) for _ in range(THREADS["pictures"] + 1)]
        await asyncio.sleep(0)
        with pytest.raises(Problem, match="for pictures"):
            await lanes.run("pictures", gate.set)
        await lanes.run("uploads", gate.set)
        return await asyncio.gather(*admitted)

    with ThreadPoolExecutor() as threads:  # a browser test may have left an event loop running in this thread
        assert all(threads.submit(asyncio.run, crowd()).result())
