"""Reviewing a series through so many reports that the page does not wait for the rest of it."""

from playwright.sync_api import expect

from tests.server.helpers import pages_of


def test_a_review_shows_before_the_points_that_it_guides(page, server):
    ids = [server.add(pages_of([f"Sales were ${100 + n} million."]), f"{n}.pdf", collection="long") for n in range(41)]
    pick = next(span for span in server.spans(ids[0]) if span["value"])
    tracker = f"trackers/{server.post('/v1/trackers', name='Long', collection='long', spans=[pick['id']])['id']}"
    cells, held = page.locator("td.point"), []
    try:
        page.route("**/picks/*", lambda route: held.append(route))
        page.goto(f"{server.url}/#/{tracker}")
        cells.nth(1).click()
        page.keyboard.press("x")
        expect(cells.nth(1)).to_have_text("marked absent")

        while not held:
            page.wait_for_timeout(20)
        series = held[0].fetch().json()
        series["points"][2] |= {"status": "absent", "match": None, "review": "rejected"}
        held[0].fulfill(json=series)
        expect(cells.nth(2)).to_have_text("marked absent")
    finally:
        server.http.delete(f"/v1/{tracker}")
        for document in ids:
            server.http.delete(f"/v1/documents/{document}")
        server.http.delete("/v1/collections/long")
