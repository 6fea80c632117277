"""Text that a page draws and a viewer does not show."""

import pytest
from pypdf.annotations import Rectangle
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject, RectangleObject

from spangraph.reading import covered
from tests.pdfs import HEIGHT, Sketch, edited, lines_of

WHITE, BLACK, NAVY = (1, 1, 1), (0, 0, 0), (0, 0, 0.4)
OVER_FIGURE = 195, 70, 235, 84


def box(sketch, x0, top, x1, bottom, colour, alpha=1):
    sketch.canvas.saveState()
    sketch.canvas.setFillColorRGB(*colour, alpha)
    sketch.canvas.rect(x0, HEIGHT - bottom, x1 - x0, bottom - top, stroke=False, fill=True)
    sketch.canvas.restoreState()
    return sketch


def inked(sketch, colour, *text, **style):
    sketch.canvas.setFillColorRGB(*colour)
    sketch.text(*text, **style).canvas.setFillColorRGB(*BLACK)
    return sketch


def row(**style):
    return Sketch().text(50, 80, "Net sales", **style).text(200, 80, "1,250", **style).text(300, 80, "1,100", **style)


def followed(sketch):
    """More text after it, so that nothing before is among the page's last objects."""
    for line in range(60):
        sketch.text(50, 120 + 11 * line, "More words")
    return sketch.pdf()


def test_white_text_on_paper_is_left_out():
    assert lines_of(followed(inked(row(), WHITE, 400, 80, "9,999")))[0] == "Net sales | 1,250 | 1,100"


def test_white_digits_that_pad_a_figure_are_left_out():
    sketch = inked(Sketch().text(50, 80, "Net sales"), WHITE, 200, 80, "10,", right=True).text(200, 80, "250")
    assert lines_of(sketch.pdf()) == ["Net sales | 250"]


def test_transparent_signs_that_pad_a_figure_are_left_out():
    sketch = Sketch().text(50, 80, "Net sales").text(200, 80, "250", right=True)
    sketch.canvas.setFillAlpha(0)
    assert lines_of(sketch.text(200, 80, ")").text(50, 100, "A text layer").pdf()) == [
        "Net sales | 250",
        "A text layer",
    ]


def test_white_text_on_a_dark_fill_is_read_without_drawing_the_page(monkeypatch):
    monkeypatch.setattr(covered, "picture", None)
    sketch = inked(box(Sketch(), 40, 68, 400, 84, NAVY), WHITE, 50, 80, "Net sales")
    assert lines_of(followed(sketch))[0] == "Net sales"


def test_text_in_the_colour_of_its_fill_is_left_out():
    sketch = box(Sketch(), *OVER_FIGURE, BLACK).text(50, 80, "Net sales").text(200, 80, "1,250")
    assert lines_of(sketch.pdf()) == ["Net sales"]


@pytest.mark.parametrize("rotation", [0, 90, 180])
@pytest.mark.parametrize("colour", [WHITE, BLACK])
def test_a_redacted_figure_is_left_out(colour, rotation):
    data = edited(box(row(), *OVER_FIGURE, colour).pdf(), lambda pdf: pdf.pages[0].rotate(rotation))
    assert lines_of(data) == ["Net sales | 1,100"]


def test_a_figure_is_redacted_from_the_middle_of_a_sentence():
    sketch = box(Sketch().text(50, 80, "We paid 1,250 in all", font="Courier"), 96, 70, 130, 84, BLACK)
    assert lines_of(sketch.pdf())[0].replace(" | ", " ") == "We paid in all"


@pytest.mark.parametrize(
    ("figure", "x"), [("1,350", 200), ("1,250", 200), ("987", 200), ("1,350", 201.5), ("11,250", 194.44)]
)
def test_a_corrected_figure_is_read_as_corrected(figure, x):
    sketch = box(row(), *OVER_FIGURE, WHITE).text(x, 80, figure)
    assert lines_of(sketch.pdf()) == [f"Net sales | {figure} | 1,100"]


def test_a_correction_is_found_however_much_is_drawn_after_it():
    sketch = box(row(), *OVER_FIGURE, WHITE).text(201, 80.5, "1,350")
    assert lines_of(followed(sketch))[0] == "Net sales | 1,350 | 1,100"


def test_a_box_that_is_an_annotation_covers_too():
    def redact(pdf):
        look, square = DecodedStreamObject(), Rectangle((195, HEIGHT - 84, 235, HEIGHT - 70))
        look.set_data(b"0 0 40 14 re f")
        look[NameObject("/BBox")] = RectangleObject((0, 0, 40, 14))
        square[NameObject("/AP")] = DictionaryObject({NameObject("/N"): pdf._add_object(look)})
        pdf.add_annotation(0, square)

    assert lines_of(edited(row().pdf(), redact)) == ["Net sales | 1,100"]


def test_a_highlight_or_a_clipped_box_covers_nothing():
    sketch = box(row(), *OVER_FIGURE, (1, 1, 0), alpha=0.4)
    corner = sketch.canvas.beginPath()
    corner.rect(0, 0, 20, 20)
    sketch.canvas.clipPath(corner, stroke=False)
    assert lines_of(box(sketch, 0, 0, 600, 792, WHITE).pdf()) == ["Net sales | 1,250 | 1,100"]


def test_a_text_layer_is_read_over_or_under_its_scan():
    scan = row().pdf()
    over = Sketch().scan(scan).text(50, 80, "Net sales", mode=3)
    under = box(inked(Sketch(), WHITE, 50, 80, "Net sales"), 0, 0, 612, 792, WHITE).scan(scan)
    assert lines_of(over.pdf()) == lines_of(under.pdf()) == ["Net sales"]
