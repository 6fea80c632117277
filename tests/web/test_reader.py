"""Reading a document, its panels, search, and links."""

import re

import pytest
from playwright.sync_api import expect

from tests.pdfs import Sketch
from tests.web.using import INCOME, SEGMENTS, add_files, click_span, expect_mark, place_url, press, spot


@pytest.fixture(scope="module")
def sales(server, series):
    return server.cell(series[1], INCOME, "Total net sales")


def test_html_in_a_pdf_and_in_names_shows_as_text(page, server):
    markup, name, group = "<img src=x onerror=alert(a)>", "<img src=x onerror=alert(b)>.pdf", "<u onclick=alert(c)>"

    def report(year, amount):
        table = f"""
            {"":34}{year}     {year - 1}
            {markup:34} {amount}      {amount - 7}
            {"Other costs":34} {amount + 20}      {amount + 13}
            {"Total":34} {2 * amount + 20}      {2 * amount + 6}
        """
        return Sketch().text(50, 60, "<script>alert(d)</script>", 14, "Helvetica-Bold").drawing(table, y=100).pdf()

    def expect_only_text(where):
        expect(where.first).to_contain_text(markup)
        expect(page.locator("body img[src=x], body script, body u")).to_have_count(0)

    server.add(report(2023, 300), name, collection=group)
    page.goto(server.url)
    page.get_by_label("Collections").get_by_role("link", name=group).click()
    expect(page.get_by_role("heading", name=group)).to_be_visible()
    add_files(page, [(f"2 {name}", report(2024, 307))])
    page.get_by_role("link", name=f"2 {name}").click()
    expect(page).to_have_title(f"2 {name} – spangraph")
    click_span(page, server.cell(server.get("/v1/documents", collection=group)["documents"][1]["id"], 1, markup))
    expect_only_text(page.get_by_label("Selection", exact=True))
    expect_only_text(page.locator("a.card", has_text=name))
    page.keyboard.press("w")
    expect_only_text(page.locator(".weights"))
    press(page, "Track")
    page.get_by_role("dialog").get_by_label("Name").fill(markup)
    press(page, "Add")
    page.get_by_role("link", name="Open tracker").click()
    expect_only_text(page.get_by_role("rowheader"))
    page.get_by_role("searchbox").fill(markup)
    page.keyboard.press("Enter")
    expect_only_text(page.locator(".view-header", has_text="nearest spans"))
    with pytest.raises(Exception, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>bold</b>'")


def test_a_link_selects_its_span_and_the_keyboard_moves_on_from_it(page, server, series, sales):
    page.goto(place_url(server, sales))
    expect_mark(page, "selected", sales)
    beside = server.cell(series[1], INCOME, "Total net sales", column=1)
    page.keyboard.press("ArrowRight")
    expect_mark(page, "hover", beside)
    page.keyboard.press("Enter")
    expect_mark(page, "selected", beside)
    page.reload()
    expect_mark(page, "selected", beside)


def test_a_box_with_no_span_is_still_marked_and_a_lost_document_is_explained(page, server, series):
    blank = {"document": series[0], "page": INCOME, "bbox": [4, 300, 20, 310]}
    page.goto(place_url(server, blank))
    expect_mark(page, "selected", blank)
    expect(page.get_by_text("no span stands there")).to_be_visible()
    page.goto(place_url(server, blank | {"document": "0" * 24}))
    expect(page.get_by_role("alert")).to_contain_text("Add the same PDF again")


def test_absent_and_restated_counterparts_do_not_look_matched(page, server, series, samples):
    page.goto(place_url(server, server.cell(series[1], INCOME, "Research and development")) + "&in=series")
    restating = page.locator("a.card", has_text=samples[5].name)
    expect(restating.locator(".badge.restates")).to_be_visible()
    expect(restating).to_contain_text(f"{samples[5].figure('income', 'Research and development', 1):,}")

    closed = next(
        s for s in server.spans(series[1], page=SEGMENTS) if s["context"]["section"] == "Consumer" and s["value"]
    )
    page.goto(place_url(server, closed) + "&in=series")
    expect(restating.locator(".badge").last).to_have_text(re.compile("Not found|Uncertain"))
    expect(restating.locator(".value:not(.guess)")).to_have_count(0)


def test_rollout_and_the_graph_are_drawn_on_the_page(page, server, series, sales):
    page.goto(place_url(server, sales, panel="why"))
    weights = server.get(f"/v1/spans/{sales['id']}/explain")["weights"]
    heaviest = next(entry["span"] for entry in weights if entry["span"]["id"] != sales["id"])
    expect(page.locator(".weight").first).to_contain_text(heaviest["text"])
    expect(page.locator(".mark.heat").first).to_be_visible()
    press(page, "Spans and edges")
    expect(page.locator(f"[data-page='{INCOME}'] .mark.role")).to_have_count(len(server.spans(series[1], page=INCOME)))
    expect(page.locator(".reading-edge").get_by_text("row", exact=True)).to_be_visible()
    press(page, "Spans and edges")
    expect(page.locator(".mark.role")).to_have_count(0)


def test_three_clicks_make_an_analogy(page, server, series, sales):
    page.goto(f"{server.url}/#/documents/{series[1]}?page={INCOME}&panel=analogy")
    cells = sales, server.cell(series[1], INCOME, "Total net sales", 1), server.cell(series[1], INCOME, "Net income")
    for cell in cells:
        click_span(page, cell)
        expect(page.locator(".slots")).to_contain_text(cell["text"])
    asked = {name: cell["id"] for name, cell in zip("abc", cells, strict=True)}
    answer = server.post("/v1/analogy", **asked, documents=[series[1]], kinds=["cell"])["hits"][0]["span"]
    page.reload()
    expect(page.locator("a.card .value").first).to_have_text(f"{answer['value']:,.0f}")


def test_the_map_and_the_page_are_linked_both_ways(page, server, series, sales):
    points = server.get(f"/v1/documents/{series[1]}/projection", page=INCOME, figures=True)["points"]
    page.goto(f"{server.url}/#/documents/{series[1]}?page={INCOME}&panel=map")
    expect(page.locator(".dots path")).to_have_count(len(points))
    sheet, position = spot(page, sales)
    sheet.hover(position=position)
    ring = page.locator(".ring.hovered").bounding_box()
    page.mouse.click(ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2)
    expect_mark(page, "selected", sales)


def test_a_search_result_opens_its_place(page, server, series):
    page.goto(f"{server.url}/#/documents/{series[0]}")
    expect(page.get_by_text("Tables in this document")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("total assets")
    page.keyboard.press("Enter")
    page.locator(".hits a.card").first.click()
    expect_mark(page, "selected", server.search(text="total assets", documents=[series[0]], k=30)[0]["span"])


def test_a_long_document_keeps_only_a_few_pages_and_fetches_no_others(page, server):
    sketch = Sketch().text(72, 100, "The first of many pages")
    for number in range(2, 301):
        sketch.next_page().text(72, 100, f"Chapter {number} begins")
    document, fetched = server.add(sketch.pdf()), set()
    page.on("request", lambda request: fetched.update(map(int, re.findall(r"(\d+)\.png", request.url))))
    page.goto(f"{server.url}/#/documents/{document}")
    expect(page.locator(".sheet.drawn[data-page='1']")).to_be_visible()
    page.locator(".viewer").evaluate("viewer => viewer.scrollTop = viewer.scrollHeight")
    expect(page.locator(".sheet.drawn[data-page='300']")).to_be_in_viewport()
    expect(page).to_have_url(re.compile("page=300$"))
    assert page.locator(".sheet").count() <= 6
    assert fetched <= {1, 2, 3, 298, 299, 300}


def test_among_many_reports_a_click_asks_the_most_alike_first(page, server):
    def note(amount):
        return Sketch().text(72, 100, f"The ferry carried {amount} passengers.").pdf()

    documents = [server.add(note(amount), wait=False, collection="ferries") for amount in range(500, 526)]
    for document in documents:
        server.settled(document)
    page.goto(place_url(server, next(span for span in server.spans(documents[0]) if span["value"] == 500)))
    expect(page.get_by_text("The 12 most alike of 25 documents")).to_be_visible()
    press(page, "Show more")
    expect(page.locator("a.card")).to_have_count(25)
