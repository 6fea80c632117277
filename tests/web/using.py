"""What a user does on the page."""

from playwright.sync_api import expect

INCOME, SEGMENTS = 3, 6  # pages of a sample report


def place_url(server, span, **more):
    query = {"page": span["page"], "box": ",".join(map(str, span["bbox"])), **more}
    return f"{server.url}/#/documents/{span['document']}?" + "&".join(f"{key}={value}" for key, value in query.items())


def spot(page, span):
    """A span's page, once it is drawn, and where the span is on it."""
    sheet = page.locator(f".sheet.drawn[data-page='{span['page']}']").first
    expect(sheet).to_be_visible()
    points = float(sheet.locator("svg").get_attribute("viewBox").split()[2])
    scale = sheet.bounding_box()["width"] / points
    x0, top, x1, bottom = span["bbox"]
    return sheet, {"x": scale * (x0 + x1) / 2, "y": scale * (top + bottom) / 2}


def click_span(page, span):
    sheet, position = spot(page, span)
    sheet.click(position=position)


def expect_mark(page, kind, span):
    """The one mark of this kind stands on the span."""
    box = page.locator(f".sheet .mark.{kind} rect")
    expect(box).to_have_count(1)
    expect(box).to_have_attribute("x", str(span["bbox"][0] - 1.5).removesuffix(".0"))
    expect(box).to_have_attribute("y", str(span["bbox"][1] - 0.75).removesuffix(".0"))
    expect(box).to_be_in_viewport()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def add_files(page, files):
    with page.expect_file_chooser() as chooser:
        press(page, "Add PDFs")
    chooser.value.set_files([{"name": name, "mimeType": "application/pdf", "buffer": data} for name, data in files])


def shown(figure):
    return f"{figure:,}".replace("-", "−")
