"""/v1/track and /v1/align."""

from typing import get_type_hints

import pytest

from spangraph_server.api import points, schemas, trackers
from spangraph_server.client import types
from tests.server.helpers import assert_problem


def values(series):
    return [point["match"] and point["match"]["value"] for point in series["points"]]


def test_series_and_points_come_in_the_order_asked(server, series, samples):
    picks = [server.cell(series[1], 3, "Net income"), server.cell(series[1], 4, "Total assets")]
    table = server.post("/v1/track", spans=[pick["id"] for pick in picks], documents=[series[4], series[2]])
    points.Table.model_validate(table)
    assert [one["span"]["id"] for one in table["series"]] == [pick["id"] for pick in picks]
    assert [point["document"] for point in table["series"][0]["points"]] == [series[4], series[2]]
    assert values(table["series"][0]) == [samples[i].figure("income", "Net income") for i in (4, 2)]
    assert values(table["series"][1]) == [samples[i].figure("balance", "Total assets") for i in (4, 2)]


def test_a_collection_is_in_time_order_whatever_the_order_of_upload(server, own_series):
    collection, ids = own_series(server, 2, 0, 1)
    table = server.post("/v1/track", spans=[server.cell(ids[0], 3, "Net income")["id"]], collection=collection)
    assert [document["id"] for document in table["documents"]] == [ids[1], ids[2], ids[0]]


def test_picks_are_named_by_what_tells_them_apart(server, series):
    row = [server.cell(series[2], 3, "Research and development", column)["id"] for column in range(4)]
    found = server.post("/v1/track", spans=row, documents=[])["series"]
    assert {one["label"] for one in found} == {"Operating expenses: Research and development"}
    qualifiers = ["quarter", "quarter, year before", "year to date", "year to date, year before"]
    assert [one["qualifier"] for one in found] == qualifiers


@pytest.mark.parametrize("picked_in", [1, 2, 5])
def test_a_restatement_is_found_wherever_the_pick_was_made(server, series, samples, picked_in):
    pick = server.cell(series[picked_in], 3, "Research and development")
    found = server.post("/v1/track", spans=[pick["id"]], collection="series")["series"][0]["points"]
    assert [i for i, point in enumerate(found) if point["restatement"]] == [1, 5]
    change = found[1]["restatement"]
    assert change["original"]["value"] == samples[1].figure("income", "Research and development")
    assert change["restated"]["value"] == samples[5].figure("income", "Research and development", 1)


def test_words_pick_the_reports_own_period_and_nonsense_is_never_matched(server, series, samples):
    texts = ["Total net sales", "marine operating income", "purple elephants", "net income 1999", "diluted"]
    sales, marine, *weak = server.post("/v1/track", texts=texts, collection="series")["series"]
    assert sales["query"]["sure"] and sales["notice"] is None
    assert values(sales) == [sample.figure("income", "Total net sales") for sample in samples]
    assert values(marine) == [sample.figure("segments", "Operating income (loss)", 0, "Marine") for sample in samples]
    for one in weak:
        assert not one["query"]["sure"] and one["query"]["text"] in one["notice"]
        assert "matched" not in {point["status"] for point in one["points"]}


def test_words_may_name_the_length_and_the_year(server, series, samples):
    texts = ["net income", "net income 2023", "net income nine months", "net income year to date 2023"]
    found = server.post("/v1/track", texts=texts, source=series[2], documents=[])["series"]
    assert [one["span"]["value"] for one in found] == [samples[2].figure("income", "Net income", i) for i in range(4)]


def test_words_for_a_discontinued_line_are_found_in_an_earlier_report(server, series, samples):
    (found,) = server.post("/v1/track", texts=["consumer net sales"], collection="series")["series"]
    assert found["query"]["sure"]
    assert values(found) == [sample.figure("segments", "Net sales", 0, "Consumer") for sample in samples]


def test_alignment_tells_what_is_gone_and_what_was_restated(server, series):
    found = server.post("/v1/align", a=series[1], b=series[5])
    assert len(found["matches"]) > 150
    assert "Consumer" in {span["context"]["section"] for span in found["gone"]}
    assert "Research and development" in {change["original"]["context"]["row"] for change in found["restated"]}


def test_refusals(server, series):
    def track(**body):
        return server.http.post("/v1/track", json=body)

    pick = server.cell(series[0], 3, "Net income")["id"]
    assert_problem(track(spans=["nothing"], documents=series), 404, "not_found")
    assert_problem(track(spans=[pick], documents=["0" * 24]), 404, "not_found")
    assert_problem(track(spans=[pick], collection="no such"), 404, "not_found")
    assert_problem(track(spans=[pick] * 5001, documents=series), 422, "too_large")
    assert_problem(track(spans=[pick], documents=series * 100), 422, "too_large")
    assert_problem(track(texts=["sales"] * 5000, documents=series * 3), 422, "too_large")
    assert_problem(track(texts=["sales"], documents=[]), 422, "invalid_request")
    upside_down = {"document": series[0], "page": 3, "bbox": [300, 240, 340, 229], "text": "12"}
    assert_problem(track(places=[{"label": "Sales", "anchor": upside_down}], documents=series), 422, "invalid_request")


def test_the_clients_types_have_the_fields_that_the_service_describes():
    pairs = [(getattr(types, name), getattr(schemas, name)) for name in ("Span", "Hit", "Document", "Period")]
    pairs += [(getattr(types, name), getattr(points, name)) for name in ("Point", "Series", "Table", "Asked")]
    for own, described in [*pairs, (types.Tracker, trackers.Summary), (types.Pick, trackers.SavedPick)]:
        assert set(get_type_hints(own)) == set(described.model_fields)
