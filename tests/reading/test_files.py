import contextlib
import io
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from pypdf import PdfReader

from spangraph.errors import InputError, UnusablePdf
from spangraph.reading import files, pages, prepare, read_pages, render_page, rendering
from tests.pdfs import Sketch, edited, lines_of, pages_of, raw_pdf

PLAIN = Sketch().drawing("Revenue     1,250     1,100").pdf()
LINES = ["Revenue | 1,250 | 1,100"]


def refusal(data, password=None):
    with pytest.raises(UnusablePdf) as raised:
        pages_of(data, password)
    return raised.value


def numbered(count):
    sketch = Sketch()
    for number in range(1, count):
        sketch.text(50, 50, f"Page {number}").next_page()
    return sketch.text(50, 50, f"Page {count}").pdf()


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "empty"), (b"<html>Not found</html>", "not a PDF"), (b"PK\x03\x04" + PLAIN, "ZIP")]
)
def test_what_is_not_a_pdf_is_refused_with_its_cause(data, cause):
    error = refusal(data)
    assert error.code == "not_pdf" and cause in error.detail


@pytest.mark.parametrize("share", [0.01, 0.3, 0.6, 0.95])
def test_a_truncated_file_is_damaged(share):
    assert refusal(PLAIN[: int(share * len(PLAIN))]).code == "damaged"


def test_a_file_cut_after_an_early_trailer_is_damaged():
    assert refusal(PLAIN + b"9 0 obj\n<< /Length 900 >>\nstream\nBT /F1").code == "damaged"


def test_a_header_with_nothing_usable_after_it_is_damaged():
    assert refusal(b"%PDF-1.4\nnonsense\n%%EOF").code == "damaged"


@pytest.mark.parametrize(
    "data",
    [
        b"Ghostscript 9\n" * 20 + PLAIN,
        b"X-Mail: header\n" * 500 + PLAIN,
        PLAIN + bytes(5000),
        PLAIN.removesuffix(b"%%EOF\n"),
    ],
    ids=["banner", "long junk", "padding", "no end marker"],
)
def test_junk_around_a_file_is_ignored(data):
    assert lines_of(data) == LINES


def test_a_plain_file_is_kept_byte_for_byte():
    assert prepare(PLAIN, "not needed").data == PLAIN


@pytest.mark.parametrize("algorithm", ["RC4-40", "RC4-128", "AES-128", "AES-256"])
def test_a_user_password_is_needed_once(algorithm):
    locked = edited(PLAIN, lambda pdf: pdf.encrypt("sésame", "owner", algorithm=algorithm))
    assert refusal(locked).code == "password_required"
    wrong = refusal(locked, "guess")
    assert wrong.code == "password_required" and "does not open" in wrong.detail and "guess" not in wrong.detail
    for password in ("sésame", "owner"):
        copy = prepare(locked, password).data
        assert lines_of(copy) == LINES
        assert "Revenue" in PdfReader(io.BytesIO(copy)).pages[0].extract_text()


@pytest.mark.parametrize("password", [None, "", "for another file"])
def test_an_owner_password_is_never_needed(password):
    assert lines_of(edited(PLAIN, lambda pdf: pdf.encrypt("", "owner", algorithm="AES-256")), password) == LINES


def test_limits_give_too_large(monkeypatch):
    monkeypatch.setattr(files, "MOST_PAGES", 2)
    monkeypatch.setattr(pages, "MOST_CHARACTERS", 10)
    assert refusal(numbered(3)).code == refusal(PLAIN).code == "too_large"
    assert len(pages_of(numbered(2))) == 2


def test_a_page_that_will_not_load_is_listed_as_unread():
    data = raw_pdf("BT /F1 10 Tf 50 700 Td (Kept) Tj ET").replace(b"[3 0 R] /Count 1", b"[3 0 R 9 0 R] /Count 2")
    assert [(page.text, page.unread) for page in pages_of(data)] == [(["Kept"], False), ([], True)]


def test_a_long_file_comes_in_order():
    read = [(words.number, words.text) for words in read_pages(numbered(300), range(5, 301))]
    assert read == [(number, ["Page", str(number)]) for number in range(5, 301)]


def test_a_page_that_does_not_exist_is_named():
    with pytest.raises(InputError, match="no page 2"):
        list(read_pages(PLAIN, range(1, 3)))
    with pytest.raises(InputError, match="no page 0"):
        render_page(PLAIN, 0, 1)


def test_threads_may_read_and_render_at_once():
    def work(count):
        data = documents[count]
        render_page(data, 1, 0.2)
        return [page.text for page in pages_of(data)]

    documents = {count: numbered(count) for count in range(4, 20)}
    with ThreadPoolExecutor(8) as pool:
        for count, read in zip(documents, pool.map(work, documents), strict=True):
            assert read == [[f"Page {number + 1}"] for number in range(count)]


def test_corrupted_files_are_read_or_refused_with_a_code():
    rng, read = random.Random(0), 0
    whole = raw_pdf(
        "q 40 690 90 30 re W n BT /F1 10 Tf 1 0 0 1 50 700 Tm (Sales .... 1,250 $ 7 %) Tj 0 -12 Td (x) Tj ET Q"
    )
    for _ in range(300):
        data = bytearray(whole)
        for _ in range(4):
            data[rng.randrange(len(data))] = rng.choice(b"0123456789-. ()/x\0\xff")
        with contextlib.suppress(UnusablePdf):
            read += all(all(page.text) for page in pages_of(bytes(data)))
    assert read > 100


def picture(*arguments):
    return Image.open(io.BytesIO(render_page(*arguments))).convert("L")


def test_a_clip_shows_its_span_on_a_turned_page():
    turned = edited(PLAIN, lambda pdf: pdf.pages[0].rotate(90))
    spans = pages_of(turned)[0]
    x0, top, x1, bottom = spans.shown(spans.box)[0].tolist()
    assert picture(turned, 1, 1).size == (792, 612)
    assert picture(turned, 1, 3, (x0, top, x1, bottom)).getextrema() == (0, 255)
    assert picture(turned, 1, 3, (x0 - 30, top, x1 - 30, bottom)).getextrema() == (255, 255)


def test_a_huge_page_is_drawn_smaller(monkeypatch):
    monkeypatch.setattr(rendering, "MOST_PIXELS", 250_000)
    assert picture(Sketch(14400, 14400).text(50, 50, "Poster").pdf(), 1, 4).size == pytest.approx((500, 500), abs=1)


def test_any_clip_on_the_page_gives_a_picture():
    assert picture(PLAIN, 1, 1, (10.2, 10.2, 10.3, 10.3)).width >= 1
    assert picture(PLAIN, 1, 1, (-50, -50, 9999, 9999)).size == (612, 792)


@pytest.mark.parametrize(
    ("scale", "clip"), [(0, None), (float("nan"), None), (1, (700, 0, 800, 50)), (1, (9, 9, 1, 1))]
)
def test_an_empty_picture_is_refused(scale, clip):
    with pytest.raises(InputError):
        render_page(PLAIN, 1, scale, clip)
