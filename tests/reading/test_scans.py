import io
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from spangraph.errors import UnusablePdf
from spangraph.layout import assembly, read_document
from spangraph.reading import render_page, scans
from tests.pdfs import Sketch, pages_of, raw_pdf, stream, text_at

SIZE = 400, 200
TABLE = """
Statement of operations for the year
Net sales             1,250      1,100
Cost of sales          (700)      (650)
"""
WIDE_TABLE = Sketch(*SIZE).drawing(TABLE + "Gross profit            550        450", x=20, pitch=9).pdf()
ORIGINAL = Sketch(*SIZE).drawing(TABLE).pdf()

needs_ocr = pytest.mark.skipif(not scans.has_ocr() and not os.environ.get("CI"), reason="needs the ocr extra")


@pytest.fixture
def without_ocr(monkeypatch):
    for module in scans, assembly:
        monkeypatch.setattr(module, "has_ocr", lambda: False)


def test_without_ocr_a_scan_is_refused_with_the_remedy(without_ocr):
    with pytest.raises(UnusablePdf, match="ocr") as raised:
        read_document(Sketch(*SIZE).scan(ORIGINAL).pdf())
    assert raised.value.code == "no_text"


def test_without_ocr_scanned_pages_are_listed_and_blank_ones_are_not(without_ocr):
    sketch = Sketch(*SIZE).drawing(TABLE).next_page().scan(ORIGINAL).next_page().next_page().rule(20, 50, 380, 50)
    document = read_document(sketch.pdf())
    assert document.page_count == 4 and document.unread.tolist() == [2]


def test_a_stamp_on_a_scan_does_not_pass_for_its_text(without_ocr):
    full_page = Sketch().drawing(TABLE * 10).pdf()
    spans = pages_of(Sketch().scan(full_page).text(50, 30, "Filed 3 May 2024").pdf())[0]
    assert spans.text == ["Filed 3 May 2024"] and spans.unread


def test_a_title_over_a_picture_is_read_in_full(without_ocr):
    background = Sketch()
    background.canvas.circle(300, 300, 200, fill=True)
    assert not pages_of(Sketch().scan(background.pdf()).text(50, 60, "Annual report", 30).pdf())[0].unread


@needs_ocr
@pytest.mark.parametrize(("angle", "size", "point"), [(1.5, SIZE, (70, 94)), (90, SIZE[::-1], (91, 330))])
def test_ocr_reads_a_crooked_or_sideways_scan(angle, size, point, monkeypatch):
    monkeypatch.setattr(scans, "_PIXELS", 1000)
    data = Sketch(*size).scan(ORIGINAL, angle).pdf()
    spans = pages_of(data)[0]
    assert spans.text == pages_of(ORIGINAL)[0].text and spans.line.tolist() == [0, 1, 1, 1, 2, 2, 2]
    assert text_at(spans, *point) == ["Net sales"] and not spans.unread


@needs_ocr
def test_ocr_starts_without_telemetry(tmp_path):
    """With telemetry, ONNX Runtime would keep a device id in the user's cache."""
    inherited = {name: value for name, value in os.environ.items() if name not in ("ORT_DISABLE_TELEMETRY", "CI")}
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    start = "from spangraph.reading import scans; scans._engine()"
    subprocess.run([sys.executable, "-c", start], env=inherited | home, check=True)
    assert not list(tmp_path.rglob("Microsoft"))


def pasted(picture, kind="PNG"):
    """A page of prose with a picture in the middle."""
    saved = io.BytesIO()
    picture.save(saved, kind)
    sketch = Sketch()
    for line in [*range(8), *range(28, 36)]:
        sketch.text(50, 60 + 12 * line, "The results of the year are set out in the table, and the notes explain them.")
    sketch.canvas.drawImage(ImageReader(saved), 50, 792 - 370, *SIZE)
    return sketch.pdf()


def picture_of(data):
    return Image.open(io.BytesIO(render_page(data, 1, 2)))


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_without_ocr_a_page_with_a_pasted_table_is_listed(without_ocr, kind):
    spans = pages_of(pasted(picture_of(WIDE_TABLE), kind))[0]
    assert spans.unread and len(spans) == 16


@needs_ocr
def test_ocr_reads_a_pasted_table_among_the_pages_own_text():
    spans = pages_of(pasted(picture_of(WIDE_TABLE)))[0]
    assert spans.text[8:-8] == pages_of(WIDE_TABLE)[0].text and not spans.unread


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_a_photograph_or_a_chart_is_not_taken_for_writing(without_ocr, kind):
    photograph = Image.fromarray(np.random.default_rng(0).integers(0, 256, (40, 80, 3), np.uint8)).resize((800, 400))
    chart = Sketch(*SIZE).text(90, 15, "Total return to our shareholders").text(90, 195, "Our shares and the index")
    chart.text(40, 180, "2019      2020      2021      2022      2023      2024")
    chart.rule(40, 165, 360, 30).rule(40, 165, 360, 80).rule(40, 165, 40, 25)
    for picture in photograph, picture_of(chart.pdf()):
        assert not pages_of(pasted(picture, kind))[0].unread


@pytest.mark.parametrize("size", [1, 400])
def test_a_broken_picture_does_not_cost_a_page_its_text(without_ocr, size):
    entries = f"/Subtype /Image /Width {size} /Height {size} /BitsPerComponent 8 /Filter /DCTDecode"
    content = "BT /F1 10 Tf 50 700 Td (Net sales) Tj ET q 200 0 0 200 50 300 cm /Im Do Q"
    font = "/Subtype /Type1 /BaseFont /Helvetica"
    spans = pages_of(raw_pdf(content, font, stream("no picture", entries), resources="/XObject << /Im 6 0 R >>"))[0]
    assert spans.text == ["Net sales"] and not spans.unread
