"""Picking for a tracker, and reviewing it from the keyboard."""

import re

from playwright.sync_api import expect

from tests.web.using import INCOME, place_url, press, shown

ROWS = "Total net sales", "Operating income", "Net income"


def open_tracker(page, server, series, name, change):
    """A real tracker, whose first answer `change` alters: no model is sure to be unsure."""
    spans = [server.cell(series[0], INCOME, row)["id"] for row in ROWS]
    tracker = server.post("/v1/trackers", name=name, collection="series", spans=spans)["id"]
    content = server.get(f"/v1/trackers/{tracker}")
    rows = [row["points"] for row in content["series"]]
    for points in rows:
        for point in points:
            point["status"] = "matched"
    change(rows)
    page.route(f"**/v1/trackers/{tracker}", lambda route: route.fulfill(json=content))
    page.goto(f"{server.url}/#/trackers/{tracker}")
    return tracker


def cell(page, row, column):
    return page.locator(f"td[data-row='{row}'][data-column='{column}']")


def test_a_row_and_then_its_table_are_added(page, server, series):
    page.goto(place_url(server, server.cell(series[1], INCOME, "Total net sales")))
    press(page, "Track")
    page.get_by_role("radio", name="Row").check()
    if page.get_by_role("combobox", name="Tracker").count():
        page.get_by_role("combobox", name="Tracker").select_option(label="New tracker…")
    page.get_by_label("Name").fill("Income")
    press(page, "Add")
    expect(page.get_by_text("Added 4 figures to Income.")).to_be_visible()
    press(page, "Track")
    page.get_by_role("radio", name="Whole table").check()
    press(page, "Add")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_role("link", name="Open tracker").click()
    figures = [span for span in server.spans(series[1], page=INCOME) if span["role"] == "body"]
    expect(page.locator("tbody .chart")).to_have_count(len(figures))


def test_uncertain_points_are_stepped_through_and_settled_from_the_keyboard(page, server, series):
    other = server.cell(series[5], INCOME, "Operating income", column=1)

    def doubt(rows):
        for point in rows[0][5], rows[1][5], rows[2][4]:  # a review can unsettle those after it in its row
            point.update(status="uncertain", confidence=0.6)
        rows[1][5]["alternatives"] = [{"span": other, "confidence": 0.3}]

    tracker = open_tracker(page, server, series, "Doubts", doubt)
    expect(page.locator("td .value.guess")).to_have_text([re.compile(r"\d \?$")] * 3)
    for key, row, column in ("k", 2, 4), ("j", 0, 5), ("c", 1, 5):
        page.keyboard.press(key)
        expect(cell(page, row, column)).to_be_focused()
    page.keyboard.press("1")
    page.keyboard.press("c")
    expect(cell(page, 2, 4)).to_be_focused()
    page.keyboard.press("x")
    expect(cell(page, 2, 4)).to_have_text("marked absent")

    def saved():
        rows = server.get(f"/v1/trackers/{tracker}")["series"]
        return [point for row in rows for point in row["points"] if point["review"]]

    assert [point["review"] for point in saved()] == ["confirmed", "corrected", "rejected"]
    assert saved()[1]["match"]["id"] == other["id"]
    page.keyboard.press("u")
    expect(cell(page, 2, 4)).to_contain_text("3 mo")
    assert len(saved()) == 2


def test_a_row_is_in_one_scale_and_says_where_it_cannot_be(page, server, series, samples):
    def rescale(rows):
        rows[0][1]["match"].update(value=1.2345, scale=10**9)
        rows[0][2]["match"].update(scale=None, period=None)
        rows[0][4]["match"].update(unit="EUR")
        rows[0][5].update(status="absent", match=None)

    open_tracker(page, server, series, "Scales", rescale)
    expect(page.get_by_role("rowheader").first).to_contain_text("USD thousands")
    expect(cell(page, 0, 0).locator(".value")).to_have_text(shown(samples[0].figure("income", ROWS[0])))
    expect(cell(page, 0, 1).locator(".value")).to_have_text("1,234,500")
    expect(cell(page, 0, 2)).to_contain_text("scale unknown")
    expect(cell(page, 0, 2)).to_contain_text("length ?")
    expect(cell(page, 0, 4)).to_contain_text("EUR thousands")
    expect(cell(page, 0, 5)).to_have_text("not found")
    expect(page.locator(".chart").first.locator("rect")).to_have_count(3)
