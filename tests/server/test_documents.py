"""Uploads and what can be fetched of a document, in both modes."""

import io
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfWriter

from spangraph.layout import read_document
from spangraph_server.api import schemas
from spangraph_server.jobs.pdf_tasks import Reading, facts
from spangraph_server.jobs.readers import MIN_SHARE, Readers
from spangraph_server.settings import Settings
from tests.server.helpers import assert_problem, encrypted, files_holding, pages_of


def test_an_upload_is_acknowledged_and_then_becomes_ready(any_server, fresh):
    pdf = fresh()
    reply = any_server.upload(pdf, "C:\\reports\\<b>Q2 café.pdf", wait=False)
    assert reply.status_code == 202
    assert reply.headers["location"] == f"/v1/documents/{reply.json()['id']}"
    assert reply.json()["pages"] == 6

    document = schemas.Document(**any_server.settled(reply.json()["id"]))
    assert (document.status, document.progress, document.size) == ("ready", 1, len(pdf))
    assert (document.name, document.unread_pages, document.error) == ("<b>Q2 café.pdf", [], None)
    assert document.period_end.isoformat() == "2024-06-30"
    assert document.span_count == len(any_server.spans(document.id))
    assert any_server.http.get(f"/v1/documents/{document.id}/source.pdf").content == pdf


def test_the_same_bytes_are_stored_once_even_when_they_arrive_together(any_server, fresh):
    with ThreadPoolExecutor(4) as threads:
        replies = list(threads.map(any_server.upload, [fresh()] * 4))
    assert sorted(reply.status_code for reply in replies) == [200, 200, 200, 201]
    assert len({reply.json()["id"] for reply in replies}) == 1
    assert {reply.json()["status"] for reply in replies} == {"ready"}


def test_a_report_that_is_assembled_on_several_cores_is_the_same(tmp_path, samples):
    writer = PdfWriter()
    for sample in samples[:4]:
        writer.append(io.BytesIO(sample.pdf))
    writer.write(pdf := tmp_path / "year.pdf")
    assert len(writer.pages) >= 2 * MIN_SHARE
    with closing(Readers(Settings.load(cores=2), lambda: 0)) as readers:
        reading = readers.read(pdf, len(writer.pages))
    document = read_document(pdf.read_bytes())
    assert reading == Reading(document.to_bytes(), facts(document))


def test_spans_are_those_of_the_library(any_server, ids, samples):
    document = read_document(samples[1].pdf)
    spans = any_server.spans(ids[1])
    assert len({span["id"] for span in spans}) == len(document)
    for index, span in enumerate(spans):
        schemas.Span(**span)
        expected = json.loads(json.dumps(asdict(document.span(index)), default=str))
        assert span["bbox"] == pytest.approx(expected.pop("bbox"), abs=0.011)
        del expected["index"]
        assert {name: span[name] for name in expected} == expected
    assert any_server.spans(ids[1], page=3) == [span for span in spans if span["page"] == 3]
    assert any_server.get(f"/v1/spans/{spans[100]['id']}") == spans[100]


def test_a_long_list_of_spans_is_one_json_document(any_server):
    lines = [[f"Line {chr(65 + page)} number {chr(97 + line % 26)}" for line in range(45)] for page in range(13)]
    document = any_server.add(pages_of(*lines, []))
    assert [span["text"] for span in any_server.spans(document)] == [line for page in lines for line in page]
    assert any_server.spans(document, page=14) == []


def test_embeddings_are_the_same_as_json_as_npy_and_without_storing(any_server, ids, samples):
    before = any_server.get("/v1/documents", limit=1000)
    stored = np.load(io.BytesIO(any_server.http.get(f"/v1/documents/{ids[0]}/embeddings.npy").content))
    assert stored.shape == (len(any_server.spans(ids[0])), any_server.get("/v1/info")["dimensions"])
    assert np.linalg.norm(stored, axis=1) == pytest.approx(1, abs=0.002)
    as_json = [span["embedding"] for span in any_server.spans(ids[0], embeddings=True)]
    assert (np.array(as_json, np.float32) == stored).all()

    files = {"file": samples[0].pdf + b"%not stored\n"}
    embedded = any_server.http.post("/v1/embed", files=files).json()
    assert embedded["model"] == any_server.get("/v1/info")["model"]
    assert np.array([span["embedding"] for span in embedded["spans"]]) == pytest.approx(stored, abs=0.01)
    assert np.load(io.BytesIO(any_server.http.post("/v1/embed.npy", files=files).content)) == pytest.approx(
        stored, abs=0.01
    )
    assert [d["id"] for d in any_server.get("/v1/documents", limit=1000)["documents"]] == [
        d["id"] for d in before["documents"]
    ]
    assert not files_holding(any_server.data_dir / "scratch", b"%not stored")


def test_the_list_comes_in_pages(any_server, ids):
    first = any_server.get("/v1/documents", collection="three", limit=2)
    rest = any_server.get("/v1/documents", collection="three", limit=2, cursor=first["next"])
    assert sorted(document["id"] for document in first["documents"] + rest["documents"]) == sorted(ids)
    assert rest["next"] is None
    assert any_server.get("/v1/documents", collection="three", status="failed")["documents"] == []


def test_pictures_take_a_scale_and_a_box(any_server, ids):
    def get(page=3, **params):
        return any_server.http.get(f"/v1/documents/{ids[0]}/pages/{page}.png", params=params)

    assert any_server.get(f"/v1/documents/{ids[0]}/pages")["pages"][2] == {"page": 3, "width": 612, "height": 792}
    assert Image.open(io.BytesIO(get(scale=1).content)).size == (612, 792)
    assert "max-age" in get().headers["cache-control"]
    x0, top, x1, bottom = any_server.cell(ids[0], 3, "Net income")["bbox"]
    crop = Image.open(io.BytesIO(get(scale=4, bbox=f"{x0},{top},{x1},{bottom}").content)).convert("L")
    assert crop.size == pytest.approx((4 * (x1 - x0), 4 * (bottom - top)), abs=3)
    assert crop.getextrema()[0] < 100
    assert get(bbox="-50,-50,100,100").is_success
    assert_problem(get(7), 404, "not_found", "1 to 6")
    assert_problem(get(bbox="700,0,800,50"), 422, "invalid_request")
    assert_problem(get(scale=50), 422, "too_large", "scale below")


def test_a_poster_is_drawn_smaller_unless_a_scale_is_asked_for(server):
    document = server.add(pages_of(["A poster"], size=(14000, 3000)))
    width, height = Image.open(io.BytesIO(server.http.get(f"/v1/documents/{document}/pages/1.png").content)).size
    assert 24e6 < width * height < 25.1e6


def test_edges_lead_from_a_cell_to_its_label(any_server, ids):
    cell = any_server.cell(ids[0], 3, "Net income")
    edges = any_server.get(f"/v1/documents/{ids[0]}/pages/3/edges")["edges"]
    (label,) = [edge["target"] for edge in edges if (edge["source"], edge["kind"]) == (cell["id"], "row")]
    assert any_server.get(f"/v1/spans/{label}")["text"] == "Net income"


@pytest.mark.parametrize("route", ["/v1/documents", "/v1/embed"])
def test_unusable_files_are_refused_and_nothing_is_stored(any_server, ids, samples, route):
    before = [document["id"] for document in any_server.get("/v1/documents", limit=1000)["documents"]]
    for content, code in [
        (b"", "not_pdf"),
        (b"name,amount\n", "not_pdf"),
        (samples[0].pdf[:300], "damaged"),
        (encrypted(samples[0].pdf, "secret"), "password_required"),
    ]:
        assert_problem(any_server.http.post(route, files={"file": ("a.pdf", content)}), 422, code)
    assert_problem(any_server.http.post(route, content=samples[0].pdf), 422, "invalid_request", "-F file=@")
    assert [document["id"] for document in any_server.get("/v1/documents", limit=1000)["documents"]] == before
    assert any_server.spans(ids[0])


def test_a_file_without_text_fails_with_its_reason_and_is_tried_again(any_server):
    blank = pages_of([], [])
    document = any_server.add(blank, wait=False)
    assert any_server.settled(document)["error"]["code"] == "no_text"
    assert_problem(any_server.http.get(f"/v1/documents/{document}/spans"), 409, "not_ready", "could not be processed")
    assert any_server.upload(blank, wait=False).json()["status"] == "queued"
    assert_problem(any_server.upload(blank), 422, "no_text")
    assert any_server.http.delete(f"/v1/documents/{document}").status_code == 204


def test_a_password_is_needed_every_time_and_kept_nowhere(any_server, samples):
    pdf = encrypted(samples[0].pdf, "hunter2-pw")
    document = any_server.add(pdf, password="hunter2-pw")
    assert any_server.http.get(f"/v1/documents/{document}/pages/1.png").is_success
    assert_problem(any_server.upload(pdf), 422, "password_required")
    assert_problem(any_server.upload(pdf, password="wrong"), 422, "password_required")
    assert any_server.upload(pdf, password="hunter2-pw").status_code == 200
    assert not files_holding(any_server.data_dir.parent, b"hunter2-pw")


@pytest.mark.parametrize("unknown", ["0" * 24, "nonsense", "%00"])
def test_unknown_ids_are_not_found(any_server, unknown):
    for path in ("", "/spans", "/embeddings.npy", "/pages", "/pages/1.png", "/pages/1/edges", "/source.pdf"):
        assert_problem(any_server.http.get(f"/v1/documents/{unknown}{path}"), 404, "not_found")
    assert_problem(any_server.http.delete(f"/v1/documents/{unknown}"), 404, "not_found")
    assert_problem(any_server.http.get(f"/v1/spans/{unknown}/explain"), 404, "not_found")


def test_a_deleted_document_is_gone_and_its_ids_return_with_its_bytes(any_server, fresh):
    pdf = fresh()
    document = any_server.add(pdf)
    span = any_server.cell(document, 3, "Net income")
    assert any_server.http.delete(f"/v1/documents/{document}").status_code == 204
    assert_problem(any_server.http.get(f"/v1/documents/{document}"), 404, "not_found")
    assert_problem(any_server.http.post("/v1/search", json={"span": span["id"]}), 404, "not_found")
    assert document not in {hit["span"]["document"] for hit in any_server.search(text="net income", k=1000)}
    assert any_server.upload(pdf).status_code == 201
    assert any_server.get(f"/v1/spans/{span['id']}") == span


def test_collections_hold_documents_and_never_own_them(any_server, fresh):
    http, pdf = any_server.http, fresh()
    document = any_server.add(pdf, collection=[" Q&A  100% ", "cafe\u0301"])
    any_server.add(pdf, collection="again")
    assert any_server.get(f"/v1/documents/{document}")["collections"] == ["Q&A 100%", "again", "café"]
    assert {"name": "café", "document_count": 1} in any_server.get("/v1/collections")["collections"]

    assert_problem(http.patch("/v1/collections/again", json={"name": "café"}), 409, "conflict")
    assert http.patch("/v1/collections/again", json={"name": "renamed"}).json()["documents"] == [document]
    assert http.delete(f"/v1/collections/renamed/documents/{document}").status_code == 204
    assert any_server.search(text="net income", collection="renamed") == []
    assert http.put(f"/v1/collections/renamed/documents/{document}").status_code == 204
    assert {hit["span"]["document"] for hit in any_server.search(text="net income", collection="renamed")} == {document}

    assert http.delete("/v1/collections/renamed").status_code == 204
    assert_problem(http.get("/v1/documents", params={"collection": "renamed"}), 404, "not_found", "renamed")
    assert any_server.get(f"/v1/documents/{document}")["status"] == "ready"
    for name in ("", "a/b", "..", "x" * 101, "\0"):
        assert_problem(http.post("/v1/collections", json={"name": name}), 422, "invalid_request")
