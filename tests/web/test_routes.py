"""The routes that the page needs: its files, a document's outline, and t-SNE maps."""

import re

import numpy as np
import pytest

from spangraph_server.projector import MAX_POINTS
from spangraph_server.tsne import tsne
from spangraph_server.web.page import FILES
from tests.pdfs import Sketch
from tests.web.using import INCOME


def test_the_page_is_served_under_its_policy_and_nothing_beside_it(server):
    for path, kind in ("/", "text/html"), ("/static/main.js", "text/javascript"), ("/favicon.ico", "image/svg"):
        reply = server.http.get(path)
        assert reply.headers["content-type"].startswith(kind)
        assert "default-src 'none'" in reply.headers["content-security-policy"]
        assert server.http.get(path, headers={"If-None-Match": reply.headers["etag"]}).status_code == 304
    for path in "missing.js", "%2e%2e/page.py", "core", "a%00b":
        assert server.http.get(f"/static/{path}").json()["code"] == "not_found"


def test_no_file_of_the_page_names_another_host():
    texts = [path.read_text() for path in FILES.directory.rglob("*.*")]
    assert set(re.findall(r"https?://[^\s\"')]+", " ".join(texts))) == {"http://www.w3.org/2000/svg"}


def test_the_outline_lists_each_table_at_its_first_figure(server, series):
    (table,) = [table for table in server.get(f"/v1/documents/{series[1]}/tables")["tables"] if table["page"] == INCOME]
    figures = [span for span in server.spans(series[1], page=INCOME) if span["role"] == "body"]
    assert (table["bbox"], table["figures"]) == (figures[0]["bbox"], len(figures))
    assert table["title"] == figures[0]["context"]["title"]


def test_a_pages_map_holds_its_spans_and_is_repeatable(server, series):
    path = f"/v1/documents/{series[1]}/projection"
    whole, figures = server.get(path, page=INCOME), server.get(path, page=INCOME, figures=True)
    spans = server.spans(series[1], page=INCOME)
    assert [point["span"] for point in whole["points"]] == spans
    assert [point["span"] for point in figures["points"]] == [span for span in spans if span["value"] is not None]
    assert (whole["total"], whole["sampled"]) == (len(spans), False)
    assert server.get(path, page=INCOME) == whole
    assert server.http.get(path, params={"page": 7}).json()["code"] == "not_found"


def test_a_large_document_is_sampled_and_a_blank_page_has_an_empty_map(server):
    sketch = Sketch()
    for _ in range(4):
        sketch.drawing("\n".join(f"{'Rent':12}" + "    123" * 6 for _ in range(40))).next_page()
    document = server.add(sketch.pdf())
    path = f"/v1/documents/{document}/projection"
    found = server.get(path)
    assert (found["sampled"], found["total"]) == (True, len(server.spans(document)))
    assert len({point["span"]["id"] for point in found["points"]}) == MAX_POINTS
    assert {point["span"]["page"] for point in found["points"]} == {1, 2, 3, 4}
    assert server.get(path, page=5) == {"points": [], "total": 0, "sampled": False}


def test_tsne_keeps_groups_apart_and_repeats_itself():
    random, groups = np.random.default_rng(0), np.arange(60) % 4
    vectors = (random.normal(size=(4, 32))[groups] + 0.1 * random.normal(size=(60, 32))).astype(np.float16)
    points = tsne(vectors, 0)
    distances = np.linalg.norm(points[:, None] - points, axis=2) + np.diag(np.full(60, np.inf))
    assert (groups[distances.argmin(axis=1)] == groups).all()
    assert (tsne(vectors, 0) == points).all()


@pytest.mark.parametrize("distinct", range(7))
def test_tsne_places_any_number_of_vectors_and_equal_ones_together(distinct):
    vectors = np.random.default_rng(distinct).normal(size=(distinct, 16))
    points = tsne(np.concatenate([vectors, vectors]), 0)
    assert points.shape == (2 * distinct, 2) and ((points >= 0) & (points <= 1)).all()
    assert (points[:distinct] == points[distinct:]).all()
    assert len(np.unique(points, axis=0)) == distinct
