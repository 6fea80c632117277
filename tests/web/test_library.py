"""Samples, uploads that go wrong, collections, and a library too long to show at once."""

import io

from playwright.sync_api import expect
from pypdf import PdfWriter

from tests.pdfs import Sketch
from tests.web.using import add_files, press


def note(words):
    return Sketch().text(72, 100, words).pdf()


def test_an_empty_library_offers_samples_that_can_be_removed_again(page, start_server):
    server = start_server()
    page.goto(server.url)
    press(page, "Try the sample reports")
    expect(page.get_by_role("rowheader", name="(sample).pdf")).to_have_count(12)
    page.get_by_role("link", name="Open one and click a figure").click()
    expect(page.locator(".sheet.drawn[data-page='3']")).to_be_in_viewport()
    assert len(server.post("/v1/samples")["documents"]) == len(server.get("/v1/documents")["documents"]) == 12

    page.get_by_role("link", name="Library", exact=True).click()
    press(page, "Remove the samples")
    press(page, "Delete")
    expect(page.get_by_role("button", name="Try the sample reports")).to_be_visible()
    assert server.get("/v1/collections")["collections"] == []


def test_a_bad_file_is_explained_and_a_locked_one_asks_for_its_password(page, server):
    writer, locked = PdfWriter(clone_from=io.BytesIO(note("Kept under lock"))), io.BytesIO()
    writer.encrypt("secret", algorithm="AES-128")
    writer.write(locked)
    server.post("/v1/collections", name="mixed")
    page.goto(f"{server.url}/#/?collection=mixed")
    add_files(page, [("letter.pdf", b"Dear reader"), ("locked.pdf", locked.getvalue()), ("fine.pdf", note("Fine"))])
    expect(page.get_by_label("Uploads")).to_contain_text("2 files were not added")
    expect(page.get_by_label("Uploads")).to_contain_text("not a PDF")
    page.get_by_label("Password for locked.pdf").fill("secret")
    press(page, "Unlock")
    expect(page.get_by_role("cell", name="Ready")).to_have_count(2)


def test_a_dropped_file_joins_the_open_collection(page, server):
    server.post("/v1/collections", name="dropped")
    page.goto(f"{server.url}/#/?collection=dropped")
    expect(page.get_by_text("Nothing here yet")).to_be_visible()
    drop = """bytes => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], "dropped.pdf"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }"""
    page.evaluate(drop, list(note("Let fall")))
    expect(page.get_by_role("link", name="dropped.pdf")).to_be_visible()


def test_collections_are_filled_renamed_and_deleted(page, server):
    document = server.add(note("To be filed"), "unfiled.pdf")
    page.goto(f"{server.url}/#/?filter=unfiled")
    page.get_by_label("Select unfiled.pdf").check()
    press(page, "Add to collection")
    page.get_by_label("Collection", exact=True).fill("R&D #1?")
    press(page, "Add")
    page.get_by_label("Collections").get_by_role("link", name="R&D #1?").click()
    press(page, "Rename collection")
    page.get_by_role("dialog").get_by_label("Name").fill("a/b")
    press(page, "Rename")
    expect(page.get_by_role("dialog")).to_contain_text("no slash")
    page.get_by_role("dialog").get_by_label("Name").fill("100% filed")
    press(page, "Rename")
    expect(page.get_by_role("heading", name="100% filed")).to_be_visible()
    assert server.get(f"/v1/documents/{document}")["collections"] == ["100% filed"]
    press(page, "Delete collection")
    page.get_by_role("dialog").get_by_role("button", name="Delete collection").click()
    expect(page.get_by_role("heading", name="All documents")).to_be_visible()
    assert server.get(f"/v1/documents/{document}")["collections"] == []


def test_deleting_what_a_tracker_uses_is_asked_about_twice(page, server):
    document = server.add(note("Rent was $45 million in 2024."), "rent.pdf", collection="rent")
    figure = next(span for span in server.spans(document) if span["value"] == 45)
    server.post("/v1/trackers", name="Rent paid", collection="rent", spans=[figure["id"]])
    page.goto(f"{server.url}/#/?collection=rent")
    page.get_by_label("Select all").check()
    press(page, "Delete")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("dialog", name="A tracker uses rent.pdf")).to_contain_text("Rent paid")
    assert server.get(f"/v1/documents/{document}")["status"] == "ready"
    press(page, "Delete anyway")
    expect(page.get_by_text("Nothing here yet")).to_be_visible()


def test_a_large_library_is_shown_in_parts_and_filtered_whole(page, server, series):
    model = server.get(f"/v1/documents/{series[0]}")
    many = [model | {"id": f"{number:024x}", "name": f"report {number}.pdf"} for number in range(1, 1501)]

    def answer(route):
        rest = "cursor" in route.request.url
        route.fulfill(json={"documents": many[1000:] if rest else many[:1000], "next": None if rest else "1000"})

    page.route("**/v1/documents?*", answer)
    page.goto(f"{server.url}/#/?sort=name")
    names = page.locator("tbody th")
    expect(names).to_have_count(100)
    press(page, "Next rows")
    expect(names.first).to_have_text("report 101.pdf")
    page.get_by_label("Filter by name or period").fill("REPORT 1499")
    expect(names).to_have_text(["report 1499.pdf"])
