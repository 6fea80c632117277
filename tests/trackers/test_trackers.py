"""Saved trackers, and reviews of their points."""

import io
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

from pypdf import PdfReader

from spangraph.training.labels import build_corpus
from spangraph_server.api.trackers import Whole
from tests.pdfs import Sketch, edited
from tests.server.helpers import another_model, assert_problem


def texts(points):
    return [point["match"] and point["match"]["text"] for point in points]


def test_a_trackers_life(any_server, own_series, save, samples):
    server = any_server
    collection, ids = own_series(server, 0, 2)
    tracker = save([server.cell(ids[1], 3, "Net income")], on=server, collection=collection)
    ids.insert(1, own_series(server, 1, collection=collection)[1][0])
    Whole.model_validate(tracker.read())
    assert [point["match"]["value"] for point in tracker.points()] == [
        s.figure("income", "Net income") for s in samples[:3]
    ]

    before, other = tracker.points(), server.cell(ids[0], 3, "Gross profit")
    assert tracker.review(ids[0], "confirmed")[0]["review"] == "confirmed"
    point = tracker.review(ids[0], "corrected", other)[0]
    assert (point["review"], point["status"], point["match"]) == ("corrected", "matched", other)
    point = tracker.review(ids[0], "rejected")[0]
    assert (point["review"], point["status"], point["match"]) == ("rejected", "absent", None)
    assert server.http.delete(tracker.point_path(ids[0])).status_code == 204
    assert tracker.points() == before

    assert server.http.patch(f"/v1/collections/{collection}", json={"name": f"{collection} b"}).is_success
    changed = server.http.patch(tracker.path, json={"name": f"  {tracker.name}\0  new "}).json()
    assert (changed["name"], changed["collection"]) == (f"{tracker.name} new", f"{collection} b")
    assert_problem(server.http.post("/v1/trackers", json={"name": changed["name"]}), 409, "conflict")
    assert_problem(server.http.delete(f"/v1/collections/{collection} b"), 409, "in_use")
    assert_problem(server.http.delete(f"/v1/documents/{ids[2]}"), 409, "in_use")
    assert PdfReader(io.BytesIO(tracker.download(f"documents/{ids[0]}/highlighted.pdf"))).pages[2].annotations

    assert server.http.delete(tracker.path).status_code == 204
    for path in (tracker.path, f"{tracker.path}/picks", "/v1/trackers/%00"):
        assert_problem(server.http.get(path), 404, "not_found")
    assert server.http.delete(f"/v1/documents/{ids[2]}").status_code == 204


def test_replicas_share_a_tracker_and_never_add_a_pick_twice(cluster, own_series, save):
    first, second = cluster.server, cluster.add_replica(query_process=False)
    collection, ids = own_series(first, 1, 2)
    tracker = save([], on=first, collection=collection)
    row = [first.cell(ids[0], 3, "Net income")["id"]]
    with ThreadPoolExecutor(6) as threads:
        added = threads.map(lambda one: one.post(f"{tracker.path}/picks", spans=row, extent="row"), [first, second] * 3)
        assert sum(reply["added"] for reply in added) == 4
    tracker.review(ids[1], "rejected")
    assert second.get(tracker.path) == tracker.read()
    second.stop()


def test_rows_columns_and_tables_are_added_and_removed_at_once(server, series, save, samples):
    spans = server.spans(series[2], page=3)
    label = next(span for span in spans if span["text"] == "Net income")
    tracker = save([label], extent="row")
    assert [one["span"]["value"] for one in tracker.read()["series"]] == [
        samples[2].figure("income", "Net income", column) for column in range(4)
    ]
    rows = sum(bool(row.values) for row in samples[2].statements["income"].rows)
    assert server.post(f"{tracker.path}/picks", spans=[label["id"]], extent="table")["added"] == 4 * rows - 4

    def remove_first(extent):
        first = server.get(f"{tracker.path}/picks")["picks"][0]["id"]
        assert server.http.delete(f"{tracker.path}/picks/{first}", params={"extent": extent}).status_code == 204
        return len(server.get(f"{tracker.path}/picks")["picks"])

    assert [remove_first(extent) for extent in ("row", "column", "cell", "table")] == [
        4 * rows - 4,
        3 * rows - 3,
        3 * rows - 4,
        0,
    ]
    title = next(span for span in spans if span["cell"] is None)
    refused = server.http.post(f"{tracker.path}/picks", json={"spans": [title["id"]], "extent": "row"})
    assert_problem(refused, 422, "invalid_request")


def test_a_pick_can_be_relabelled(server, series, save):
    tracker = save([server.cell(series[0], 3, "Net income")])
    path = f"{tracker.path}/picks/{tracker.read()['series'][0]['id']}"
    assert server.http.patch(path, json={"label": "Profit"}).status_code == 204
    assert_problem(server.http.patch(path, json={"label": " "}), 422, "invalid_request")
    assert tracker.read()["series"][0]["label"] == "Profit"


def test_a_correction_guides_the_later_reports(server, series, save, samples):
    tracker = save([server.cell(series[1], 3, "Net income")])
    points = tracker.review(series[3], "corrected", server.cell(series[3], 3, "Gross profit"))
    assert [point["match"]["value"] for point in points[:2]] == [s.figure("income", "Net income") for s in samples[:2]]
    assert [point["match"]["value"] for point in points[3:]] == [
        s.figure("income", "Gross profit") for s in samples[3:]
    ]


def test_a_rejection_puts_the_same_line_in_doubt_until_it_is_confirmed(server, series, save):
    tracker = save([server.cell(series[0], 4, "Total assets")])
    points = tracker.review(series[2], "rejected")
    assert [point["status"] for point in points] == ["matched", "matched", "absent", *["uncertain"] * 3]
    assert "rejected in instruments-2024-q3.pdf" in points[3]["evidence"][0]
    assert [point["status"] for point in tracker.review(series[4], "confirmed")[3:]] == [
        "uncertain",
        "matched",
        "matched",
    ]


def test_reviews_that_make_no_sense_are_refused(server, series, save):
    tracker = save([pick := server.cell(series[0], 3, "Net income")])
    for document, body in [
        (series[1], {"review": "corrected"}),
        (series[1], {"review": "corrected", "span": pick["id"]}),
        (series[0], {"review": "rejected"}),
    ]:
        assert_problem(server.http.put(tracker.point_path(document), json=body), 422, "invalid_request")
    assert not any(point["review"] for point in tracker.points())


def test_picks_outlive_the_report_that_they_were_made_in(server, own_series, save):
    collection, ids = own_series(server, 0, 1, 3)
    tracker = save([server.cell(ids[1], 3, "Net income", column) for column in (0, 2)], collection=collection)
    before = [texts(tracker.points(row)) for row in (0, 1)]
    refused = server.http.delete(f"/v1/documents/{ids[1]}")
    assert_problem(refused, 409, "in_use")
    assert tracker.name in refused.json()["detail"]

    assert server.http.delete(f"/v1/documents/{ids[1]}", params={"force": True}).status_code == 204
    # The year to date must not move to the first quarter, where it could not be told from the quarter.
    assert [texts(tracker.points(row)) for row in (0, 1)] == [[first, last] for first, _, last in before]


def test_a_confirmed_first_quarter_does_not_turn_a_year_to_date_into_a_quarter(server, own_series, save, samples):
    collection, (first, second) = own_series(server, 0, 1)
    tracker = save([server.cell(second, 3, "Net income", column) for column in (0, 2)], collection=collection)
    for row in (0, 1):
        tracker.review(first, "confirmed", row=row)
    server.http.delete(f"/v1/documents/{second}", params={"force": True}).raise_for_status()
    own_series(server, 2, collection=collection)
    assert tracker.points(0)[1]["match"]["value"] == samples[2].figure("income", "Net income")
    assert [point["status"] for point in tracker.points(1)] == ["matched", "unavailable"]


def test_a_pick_with_nowhere_to_go_waits_for_its_file(server, own_series, save):
    collection, (first, later) = own_series(server, 0, 5)
    consumer = next(s for s in server.spans(first, page=6) if s["context"]["section"] == "Consumer" and s["value"])
    tracker, pdf = save([consumer], collection=collection), server.http.get(f"/v1/documents/{first}/source.pdf").content
    server.http.delete(f"/v1/documents/{first}", params={"force": True}).raise_for_status()
    (orphan,) = tracker.read()["series"]
    assert "instruments-2024-q1.pdf" in orphan["notice"]
    assert [(point["document"], point["status"]) for point in orphan["points"]] == [(later, "unavailable")]
    assert b"unavailable" in tracker.download("export.csv")
    assert_problem(server.http.put(tracker.point_path(later), json={"review": "confirmed"}), 422, "invalid_request")

    server.add(pdf, collection=collection)
    assert texts(tracker.points()) == [consumer["text"], None]


def test_saved_work_survives_another_model_and_another_way_of_cutting_pages(
    start_server, own_series, save, samples, tmp_path
):
    (faults := tmp_path / "faults").mkdir()
    server = start_server(module="tests.server.faulty", FAULTS=faults)
    collection, (first,) = own_series(server, 1)
    (second,) = own_series(server, 1, collection=collection)[1]
    pick, correction = server.cell(first, 3, "Net income"), server.cell(second, 3, "Gross profit")
    tracker = save([pick], on=server, collection=collection)
    tracker.review(second, "corrected", correction)
    server.kill()

    stamp = PdfReader(io.BytesIO(Sketch().text(20, 12, "One more span").pdf())).pages[0]
    (faults / "other.pdf").write_bytes(edited(samples[1].pdf, lambda writer: writer.pages[0].merge_page(stamp)))
    (faults / "hold-extract").touch()
    server.start(ready=False, model=another_model(tmp_path / "model"))  # a held job can hold up the warm-up
    waiting = tracker.read()
    assert len(waiting["pending"]) == 2 and "not ready" in waiting["series"][0]["notice"]
    (faults / "hold-extract").unlink()
    server.settled(first), server.settled(second)

    assert_problem(server.http.get(f"/v1/spans/{pick['id']}"), 410, "gone")
    points = tracker.points()
    assert [point["match"]["bbox"] for point in points] == [pick["bbox"], correction["bbox"]]
    assert points[1]["review"] == "corrected"


def test_reviews_export_as_pairs_that_training_reads(server, series, save, tmp_path):
    pick = server.cell(series[0], 3, "Net income")
    tracker = save([pick])
    assert_problem(server.http.get(f"{tracker.path}/pairs.zip"), 404, "not_found")
    confirmed = tracker.review(series[1], "confirmed")[1]["match"]
    tracker.review(series[2], "corrected", corrected := server.cell(series[2], 3, "Gross profit"))
    tracker.review(series[3], "rejected")
    ZipFile(io.BytesIO(tracker.download("pairs.zip"))).extractall(tmp_path)

    corpus = build_corpus(pairs=[tmp_path / "pairs.csv"], workers=1)
    text = [source.document.text for source in corpus.sources]
    linked = {(text[x.a][i], text[x.b][j]) for x in corpus.links for i, j in zip(x.left, x.right, strict=True)}
    assert linked == {(pick["text"], confirmed["text"]), (pick["text"], corrected["text"])}
    assert [text[x.a][i] for x in corpus.links for i in x.absent] == [pick["text"]]
