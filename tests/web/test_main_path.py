"""From an empty, locked server to a workbook, and back along the workbook's link."""

import openpyxl
from playwright.sync_api import expect

from tests.web.using import INCOME, add_files, click_span, expect_mark, press, shown

KEY = "open sesame"


def sign_in(page, key=KEY):
    page.get_by_label("API key").fill(key)
    press(page, "Sign in")


def test_upload_click_match_track_correct_and_export_with_a_key(page, start_server, samples, tmp_path):
    server, issues = start_server(api_key=KEY), samples[:3]
    page.goto(server.url)
    sign_in(page, "wrong")
    expect(page.get_by_role("alert")).to_contain_text("not this server's key")
    sign_in(page)

    add_files(page, [(sample.name, sample.pdf) for sample in issues])
    expect(page.get_by_role("cell", name="Ready")).to_have_count(3)
    ids = {document["name"]: document["id"] for document in server.get("/v1/documents")["documents"]}
    _, second, third = (ids[sample.name] for sample in issues)
    sales = [sample.figure("income", "Total net sales") for sample in issues]

    page.get_by_role("link", name=issues[1].name).click()
    page.get_by_label("Page", exact=True).fill(str(INCOME))
    page.keyboard.press("Enter")
    click_span(page, server.cell(second, INCOME, "Total net sales"))
    expect(page.get_by_label("Selection", exact=True)).to_contain_text("3 months to 30 Jun 2024")
    cards = page.locator("a.card")
    expect(cards.locator(".value")).to_have_text([shown(sales[0]), shown(sales[2])])
    expect(cards.last).to_contain_text("USD thousands")
    expect(cards.last).to_contain_text("3 months to 30 Sep 2024")
    picture = cards.last.locator(".crop image").first.get_attribute("href")
    assert page.request.get(f"{server.url}/{picture}").headers["content-type"] == "image/png"

    cards.last.click()
    expect_mark(page, "selected", server.cell(second, INCOME, "Total net sales"))
    expect_mark(page, "found", server.cell(third, INCOME, "Total net sales"))
    page.go_back()
    expect(cards).to_have_count(2)

    press(page, "Track")
    page.get_by_label("Name").fill("Sales")
    press(page, "Add")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_role("link", name="Trackers").click()
    page.get_by_role("link", name="Sales", exact=True).click()  # the view before stays until this one has loaded
    points = page.locator("td.point")
    expect(points.locator(".value")).to_have_text(list(map(shown, sales)))

    points.last.click()
    other = server.cell(third, INCOME, "Total net sales", column=2)
    click_span(page, other)
    press(page, "Use this figure")
    expect(points.last).to_have_accessible_name(f"{other['value']:,.0f} Corrected 9 mo")
    page.reload()
    expect(page.get_by_label("Review", exact=True)).to_contain_text("Corrected")

    with page.expect_download() as download:
        page.get_by_role("link", name="Download workbook").click()
    download.value.save_as(tmp_path / "sales.xlsx")
    cells = {cell.value: cell for row in openpyxl.load_workbook(tmp_path / "sales.xlsx").worksheets[0] for cell in row}
    assert {sales[0], sales[1], other["value"]} <= cells.keys()
    assert sales[2] not in cells

    press(page, "Sign out")
    expect(page.get_by_label("API key")).to_be_visible()
    assert page.request.get(f"{server.url}/{picture}").status == 401
    page.goto(cells[other["value"]].hyperlink.target)
    sign_in(page)
    expect_mark(page, "selected", other)
