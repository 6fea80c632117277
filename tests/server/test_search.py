"""Search, analogies and explanations over HTTP, in both modes."""

from collections import Counter

import pytest

from tests.server.helpers import assert_problem


def documents_of(hits):
    return Counter(hit["span"]["document"] for hit in hits)


def test_a_cell_finds_its_counterpart(any_server, ids):
    pick = any_server.cell(ids[1], 4, "Total assets")
    hits = any_server.search(span=pick["id"], documents=[ids[2]], k=5)
    assert hits[0]["span"]["text"] == any_server.cell(ids[2], 4, "Total assets")["text"]
    assert [hit["score"] for hit in hits] == sorted((hit["score"] for hit in hits), reverse=True)
    assert documents_of(hits) == {ids[2]: 5}


def test_a_span_searches_other_documents_unless_its_own_is_named(any_server, ids):
    pick = any_server.cell(ids[1], 4, "Total assets")["id"]
    assert ids[1] not in documents_of(any_server.search(span=pick, k=200))
    assert documents_of(any_server.search(span=pick, collection="three", per_document=2)) == {ids[0]: 2, ids[2]: 2}
    own = any_server.search(span=pick, documents=[ids[1], ids[1]], k=1000)
    assert len(own) == len(any_server.spans(ids[1])) - 1
    assert pick not in {hit["span"]["id"] for hit in own}


def test_filters(any_server, ids):
    hits = any_server.search(text="net sales", documents=ids, pages=[2, 99], kinds=["text", "figure"], k=500)
    assert {(hit["span"]["page"], hit["span"]["kind"]) for hit in hits} == {(2, "text"), (2, "figure")}
    assert any_server.search(text="net sales", documents=[]) == []
    assert any_server.search(text="net sales", pages=[4000]) == []


def test_a_vector_finds_its_own_span(any_server, ids):
    span = any_server.get(f"/v1/spans/{any_server.cell(ids[0], 3, 'Net income')['id']}", embeddings=True)
    (hit,) = any_server.search(vector=[3 * x for x in span["embedding"]], documents=[ids[0]], k=1)
    assert hit["span"]["id"] == span["id"]


def test_words_find_their_row(any_server, ids):
    (hit,) = any_server.search(text="total assets", documents=[ids[0]], kinds=["cell"], k=1)
    assert hit["span"]["context"]["row"] == "Total assets"


def test_an_analogy_completes_the_rectangle(any_server, ids):
    a, b, c, d = (
        any_server.cell(ids[1], 4, row, column) for row in ("Inventories", "Total assets") for column in (0, 1)
    )
    hits = any_server.post("/v1/analogy", a=a["id"], b=b["id"], c=c["id"], documents=[ids[1]], pages=[4], k=50)["hits"]
    assert hits[0]["span"]["text"] == d["text"]
    assert not {a["id"], b["id"], c["id"]} & {hit["span"]["id"] for hit in hits}


def test_an_explanation_weighs_the_row_label(any_server, ids):
    weights = any_server.get(f"/v1/spans/{any_server.cell(ids[0], 3, 'Net income')['id']}/explain")["weights"]
    assert [one["weight"] for one in weights] == sorted((one["weight"] for one in weights), reverse=True)
    assert "Net income" in [one["span"]["text"] for one in weights]


@pytest.mark.parametrize(
    ("body", "status", "code", "mentions"),
    [
        ({}, 422, "invalid_request", "exactly one"),
        ({"text": "a", "vector": [1]}, 422, "invalid_request", "exactly one"),
        ({"text": "  "}, 422, "invalid_request", "text"),
        ({"vector": [1, 2, 3]}, 422, "invalid_request", "has 3 dimensions"),
        ({"vector": []}, 422, "invalid_request", "has 0 dimensions"),
        ({"text": "a", "document": "x"}, 422, "invalid_request", "document"),
        ({"text": "a", "k": 0}, 422, "invalid_request", "k"),
        ({"text": "a", "k": 1001}, 422, "too_large", "SPANGRAPH_MAX_K"),
        ({"text": "a", "documents": ["x"]}, 404, "not_found", "'x'"),
        ({"text": "a", "collection": "nowhere"}, 404, "not_found", "nowhere"),
        ({"span": ""}, 404, "not_found", "no span"),
    ],
)
def test_bad_searches_say_what_is_wrong(any_server, body, status, code, mentions):
    assert_problem(any_server.http.post("/v1/search", json=body), status, code, mentions)


def test_bodies_that_are_not_usable_json(server):
    def post(content, media_type="application/json"):
        return server.http.post("/v1/search", content=content, headers={"Content-Type": media_type})

    dimensions = server.get("/v1/info")["dimensions"]
    assert_problem(post('{"text": "a"}', "application/x-www-form-urlencoded"), 422, "invalid_request", "Content-Type")
    assert_problem(post('{"text": '), 422, "invalid_request", "not valid JSON")
    assert_problem(post('{"text": "\\ud800"}'), 422, "invalid_request")
    assert_problem(post('{"span": "\\ud800"}'), 404, "not_found")
    for number in ("0", "NaN", "1e999"):
        assert_problem(post(f'{{"vector": [{",".join([number] * dimensions)}]}}'), 422, "invalid_request", "finite")


def test_a_span_id_past_the_end_or_of_another_reading(any_server, ids):
    document, edition, _ = any_server.spans(ids[0])[0]["id"].split("-")
    assert_problem(any_server.http.get(f"/v1/spans/{document}-{edition}-99999"), 404, "not_found")
    assert_problem(any_server.http.get(f"/v1/spans/{document}-{'0' * 10}-0"), 410, "gone")
