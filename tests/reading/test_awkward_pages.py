"""Each way in which an ordinary PDF misleads a reader."""

import io
from pathlib import Path

import pytest
import reportlab
from fontTools.ttLib import TTFont
from pypdf.generic import NameObject, RectangleObject

from spangraph.reading import scans
from tests.pdfs import HEIGHT, Sketch, edited, in_any_script, lines_of, pages_of, raw_pdf, stream, text_at, width_of

TABLE = """
                   2024       2023
Net sales         1,250      1,100
Cost of sales      (700)      (650)
"""
ROWS = ["2024 | 2023", "Net sales | 1,250 | 1,100", "Cost of sales | (700) | (650)"]
X, Y = 70, 91  # inside "Net sales"


def shown(content):
    return f"BT /F1 10 Tf 50 700 Td {content} ET"


@pytest.mark.parametrize(
    ("rotation", "point"), [(0, (X, Y)), (90, (792 - Y, X)), (180, (612 - X, 792 - Y)), (270, (Y, 612 - X))]
)
def test_page_rotation(rotation, point):
    data = edited(Sketch().drawing(TABLE).pdf(), lambda pdf: pdf.pages[0].rotate(rotation))
    assert lines_of(data) == ROWS
    assert text_at(pages_of(data)[0], *point) == ["Net sales"]


@pytest.mark.parametrize(
    ("matrix", "point"), [((-1, 0, 0, 1, 612, 0), (612 - X, Y)), ((1, 0, 0, -1, 0, 792), (X, 792 - Y))]
)
def test_mirrored_page(matrix, point):
    sketch = Sketch()
    sketch.canvas.transform(*matrix)
    data = sketch.drawing(TABLE).pdf()
    assert lines_of(data) == ROWS
    assert text_at(pages_of(data)[0], *point) == ["Net sales"]


def test_sideways_table_with_an_upright_page_number():
    sketch = Sketch().text(300, 760, "54")
    sketch.canvas.transform(0, 1, -1, 0, 792, 0)
    data = sketch.drawing(TABLE).pdf()
    spans = pages_of(data)[0]
    assert lines_of(data) == [*ROWS, "54"]
    assert text_at(spans, Y, 792 - X) == ["Net sales"] and text_at(spans, 305, 757) == ["54"]
    assert spans.box_of(len(spans) - 1, 0, 2) == pytest.approx(spans.box[-1].tolist(), abs=0.01)


def test_sideways_column_headings_share_a_line():
    sketch = Sketch().text(50, 100, "Region").text(200, 100, "Units sold", angle=90).text(240, 100, "Price", angle=90)
    data = sketch.text(50, 120, "North and central").text(190, 120, "12").text(230, 120, "34").pdf()
    assert lines_of(data) == ["Region | Units sold | Price", "North and central | 12 | 34"]


@pytest.mark.parametrize("box", ["/CropBox", "/MediaBox"])
def test_boxes_off_the_origin_hide_what_is_beyond_them(box):
    whole = Sketch().drawing(TABLE).text(50, 20, "Printer's proof").pdf()
    data = edited(whole, lambda pdf: pdf.pages[0].update({NameObject(box): RectangleObject((30, 400, 500, 742))}))
    spans = pages_of(data)[0]
    assert lines_of(data) == ROWS and (spans.width, spans.height) == (470, 342)
    assert text_at(spans, X - 30, Y - 50) == ["Net sales"]


def test_size_comes_from_the_text_matrix_and_weight_from_the_name():
    spans = pages_of(raw_pdf("BT /F1 1 Tf 14 0 0 14 50 700 Tm (Title) Tj ET", "/Subtype /Type1 /BaseFont /Times-Bold"))[
        0
    ]
    assert spans.size.tolist() == pytest.approx([14]) and spans.bold.tolist() == [True]


@pytest.mark.parametrize("unit", ["line", "glyph"])
def test_fake_bold_keeps_real_double_characters(unit):
    text, sketch = "Annual coffee 1100", Sketch()
    pieces = [(0, text)] if unit == "line" else [(width_of(text[:i]), glyph) for i, glyph in enumerate(text)]
    for x, piece in pieces:
        for dx, dy in ((0, 0), (0.4, 0), (0, 0.4), (0.4, 0.4)):
            sketch.text(50 + x + dx, 80 + dy, piece)
    assert lines_of(sketch.pdf()) == [text]


def test_a_shadow_that_is_cut_into_other_strings():
    sketch = Sketch().text(50, 80, "Net sales").text(50.5, 80.5, "Net").text(50.5 + width_of("Net "), 80.5, "sales")
    assert lines_of(sketch.pdf()) == ["Net sales"]


def test_a_page_drawn_twice():
    sketch = Sketch()
    for _ in range(2):
        sketch.drawing(TABLE)
    assert lines_of(sketch.pdf()) == ROWS


@pytest.mark.parametrize("tracking", [0.8, 1.5, 3, 6])
@pytest.mark.parametrize("spaces", [True, False])
def test_letter_spacing(tracking, spaces):
    text, sketch = "Annual Report of Operations", Sketch().text(50, 200, "The text below it is set as usual.")
    if spaces:
        sketch.text(50, 80, text, charSpace=tracking)
    else:
        for i, glyph in enumerate(text):
            sketch.text(50 + width_of(text[:i]) + tracking * i, 80, glyph.strip())
    assert lines_of(sketch.pdf())[0] == text


def test_missing_spaces_and_kerning():
    assert lines_of(raw_pdf(shown("[(T)80(otal)-250(re)-40(venue)-220(rose)-250(1)70(1%)] TJ"))) == [
        "Total revenue rose 11%"
    ]


def test_wide_drawn_spaces_do_not_hide_narrow_undrawn_ones():
    content = "3 Tw (The text here is justified) Tj 0 -14 Td [(Net)-250(sales)-250(rose)] TJ"
    assert lines_of(raw_pdf(shown(content)))[1] == "Net sales rose"


def test_an_ocr_layer_with_gaps_inside_its_words():
    content = "3 Tr [(Nort)-220(h )(Vist)-250(a )(Driv)-200(e )(13858)-220(8)] TJ"
    assert lines_of(raw_pdf(shown(content), "/Subtype /Type1 /BaseFont /Courier")) == ["North Vista Drive 138588"]


def test_an_ocr_layer_with_uneven_spaces():
    sketch = Sketch()
    for y in (80, 92, 104):
        sketch.text(50, y, "Balance ", mode=3).text(89, y, "at ", mode=3).text(105, y, "June", mode=3)
    assert lines_of(sketch.pdf()) == ["Balance at June"] * 3


def test_cells_set_apart_by_character_spacing():
    assert lines_of(raw_pdf(shown("(1) Tj 30 Tc (23) Tj"))) == ["12 | 3"]


def test_ligatures_and_a_hyphen_at_the_end_of_a_line():
    glyphs = ["o", "ff", "s", "e", "t", " ", "p", "r", "o", "ﬁ", "t", " ", "d", "i", "s", "-"]
    assert lines_of(in_any_script((50, 80, glyphs), (50, 92, "posals"))) == ["offset profit dis-", "posals"]


def test_an_accent_drawn_over_its_letter():
    assert lines_of(raw_pdf(shown("[(R)-110(\\302)445(esultat)] TJ"))) == ["Résultat"]


def test_characters_beyond_sixteen_bits_do_not_shift_the_boxes():
    spans = pages_of(in_any_script((50, 80, "𠮷𠮷 shop"), (200, 80, "125")))[0]
    assert spans.text == ["𠮷𠮷 shop", "125"] and text_at(spans, 207, 77) == ["125"]


@pytest.mark.parametrize("dots", ["." * 30, " ." * 15, "_" * 15, "…" * 8])
def test_dot_leaders(dots):
    assert lines_of(Sketch().text(50, 80, f"Net sales{dots}1,250").text(250, 80, "...").pdf()) == [
        "Net sales | 1,250 | ..."
    ]


def test_dots_and_dashes_that_stand_for_missing_figures_stay():
    assert lines_of(Sketch().drawing("Chile    ..    ..    .    .    .    .    --    --    --").pdf()) == [
        "Chile | .. | .. | . | . | . | . | -- | -- | --"
    ]


@pytest.mark.parametrize("gap", [0.2, 2.8])
def test_cells_that_only_a_rule_separates(gap):
    edge, sketch = 50 + width_of("Opening Stock"), Sketch().text(50, 80, "Opening Stock")
    sketch.text(edge + gap, 80, "Closing Stock").rule(edge + gap / 2, 70, edge + gap / 2, 84)
    assert lines_of(sketch.pdf()) == ["Opening Stock | Closing Stock"]


def test_a_heading_drawn_across_a_rule_stays_whole():
    sketch = Sketch().text(50, 80, "Opening Stock").text(50, 100, "12").text(64, 100, "34")
    for x in (62.5, 50 + width_of("Opening") + 1):
        sketch.rule(x, 70, x, 104)
    assert lines_of(sketch.pdf()) == ["Opening Stock", "12 | 34"]


CLIPPED = "q 50 690 62 20 re W n BT /F1 10 Tf 50 700 Td (Depreciation and amortisation) Tj ET Q "


@pytest.mark.parametrize("in_form", [False, True])
def test_clipped_text(in_form):
    content = CLIPPED + "BT /F1 10 Tf 130 700 Td (1,250) Tj ET q 0 0 9 9 re W n BT /F1 10 Tf 50 600 Td (Gone 7) Tj ET Q"
    form = stream(content, "/Subtype /Form /BBox [0 0 612 792]")
    font = "/Subtype /Type1 /BaseFont /Helvetica"
    data = raw_pdf(
        "0.8 0 0 0.8 40 40 cm /X Do" if in_form else content, font, form, resources="/XObject << /X 6 0 R >>"
    )
    assert lines_of(data) == ["Depreciation a | 1,250"]


def test_a_clipped_figure_is_never_shortened():
    assert lines_of(raw_pdf("q 50 690 24 20 re W n " + shown("(1,234,567) Tj") + " Q")) == ["1,234,567"]


def test_a_diagonal_watermark_is_left_out():
    assert lines_of(Sketch().drawing(TABLE).text(60, 200, "DRAFT 2024", 50, angle=45).pdf()) == ROWS


def test_a_small_stamp_does_not_mix_with_the_text():
    spans = pages_of(Sketch().text(60, 105, "DO NOT COPY", 28).drawing(TABLE).pdf())[0]
    assert sorted(spans.text) == sorted([*" | ".join(ROWS).split(" | "), "DO NOT COPY"])


def test_slanting_labels_are_read():
    spans = pages_of(Sketch().drawing(TABLE).text(100, 300, "March 2024", angle=45).pdf())[0]
    assert text_at(spans, 118, 278) == ["March 2024"]


@pytest.mark.parametrize("appearance", [True, False])
def test_filled_form(appearance):
    sketch = Sketch().text(50, 80, "Amount claimed")
    sketch.canvas.acroForm.textfield(name="amount", value="4,310.50", x=200, y=HEIGHT - 83, height=14, fontSize=10)
    data = sketch.pdf()
    if not appearance:
        data = edited(data, lambda pdf: pdf.pages[0]["/Annots"][0].get_object().pop("/AP"))
    spans = pages_of(data)[0]
    assert sorted(spans.text) == ["4,310.50", "Amount claimed"] and text_at(spans, 220, 76) == ["4,310.50"]


def test_japanese_cells_that_touch_across_a_rule():
    placed = (50, 80, "為替換算"), (90.5, 80, "退職給付"), (50, 100, "当期末残高"), (150, 100, "△747")
    data = in_any_script(*placed, em=1, extra=f"90.2 {HEIGHT - 84} m 90.2 {HEIGHT - 68} l S")
    assert lines_of(data) == ["為替換算 | 退職給付", "当期末残高 | △747"]


def test_japanese_spread_across_its_cell():
    placed = [(50 + 17 * i, 80, glyph) for i, glyph in enumerate("資本剰余金")]
    assert lines_of(in_any_script(*placed, (200, 80, "749"), em=1)) == ["資本剰余金 | 749"]


def test_japanese_written_downwards():
    placed = [
        (x, 80 + 10 * i, glyph)
        for x, text in ((115, "連結貸借対照表"), (100, "資産の部"))
        for i, glyph in enumerate(text)
    ]
    assert lines_of(in_any_script(*placed, em=1)) == ["連結貸借対照表", "資産の部"]


@pytest.mark.parametrize("brackets", ["()", ")("])
def test_hebrew_table(brackets):
    label = f"{brackets[0]}{'ללא יהלומים'[::-1]}{brackets[1]} {'תעשייה'[::-1]}"
    data = in_any_script((50, 80, "-20.6"), (100, 80, "(3.5)"), (200, 80, label))
    assert lines_of(data) == ["-20.6 | (3.5) | תעשייה (ללא יהלומים)"]


def test_right_to_left_prose_keeps_its_figures_and_latin_names():
    data = in_any_script((50, 80, f"Acme Ltd {'של'[::-1]} 1,250.5 {'רווח'[::-1]}"))
    spans = pages_of(data)[0]
    assert spans.text == ["רווח 1,250.5 של Acme Ltd"]
    assert spans.box_of(0, 5, 12)[::2] == pytest.approx((102.5, 137.5), abs=2)


def test_arabic_presentation_forms():
    assert lines_of(in_any_script((50, 80, "125"), (200, 80, "ﺍﻷﺻﻮﻝ"[::-1]))) == ["125 | الأصول"]


def test_an_invisible_text_layer_over_a_crooked_scan():
    rows = [(f"Sales of product line {name}", f"1,{250 + i}") for i, name in enumerate("ABCDEF")]
    sketch = Sketch()
    sketch.canvas.rotate(1.5)
    for i, (label, figure) in enumerate(rows):
        sketch.text(70, 100 + 12 * i, label, mode=3).text(520, 100 + 12 * i, figure, mode=3)
    data = sketch.pdf()
    assert lines_of(data) == [" | ".join(row) for row in rows]
    assert text_at(pages_of(data)[0], 513, 84) == ["1,250"]


def without_to_unicode(text, keep_cmap):
    """Text drawn by glyph number, in an embedded font that may or may not still say what its glyphs are."""
    font, file = TTFont(Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"), io.BytesIO()
    glyphs = "".join(f"{font.getGlyphID(font.getBestCmap()[ord(letter)]):04x}" for letter in text)
    if not keep_cmap:
        del font["cmap"]
    font.save(file)
    return raw_pdf(
        shown(f"<{glyphs}> Tj"),
        "/Subtype /Type0 /BaseFont /Vera /Encoding /Identity-H /DescendantFonts [6 0 R]",
        "<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Vera /DW 600 /CIDToGIDMap /Identity /FontDescriptor 7 0 R"
        " /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> >>",
        "<< /Type /FontDescriptor /FontName /Vera /Flags 4 /FontBBox [0 -200 1000 900] /FontFile2 8 0 R >>",
        stream(file.getvalue()),
    )


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_font_that_only_its_own_character_map_explains(rotation):
    data = edited(without_to_unicode("Bénéfice = 1,250", True), lambda pdf: pdf.pages[0].rotate(rotation))
    assert lines_of(data) == ["Bénéfice = 1,250"]


def test_a_font_that_nothing_explains_gives_no_false_text(monkeypatch):
    monkeypatch.setattr(scans, "has_ocr", lambda: False)
    spans = pages_of(without_to_unicode("Profit 1,250", False))[0]
    assert spans.text == [] and spans.unread


def test_a_subset_with_its_own_codes_gives_no_false_figures(monkeypatch):
    monkeypatch.setattr(scans, "has_ocr", lambda: False)
    spans = pages_of(in_type_3('(!"#$%&\'"!*+#) Tj 90 0 Td (120) Tj'))[0]
    assert spans.text == [] and spans.unread


def test_a_symbolic_font_and_a_symbol_bullet():
    private = "".join(chr(0xF000 + ord(letter)) for letter in "Sales")
    assert lines_of(in_any_script((50, 80, "\uf0b7"), (70, 80, private))) == ["• Sales"]


def in_type_3(content):
    """A font of black boxes, with names that mean nothing and a scale of its own."""
    codes = range(33, 58)
    font = (
        f"/Subtype /Type3 /FontBBox [0 0 60 70] /FontMatrix [1 0 0 1 0 0] /FirstChar 33 /LastChar 57"
        f" /Widths [{'50 ' * len(codes)}] /Encoding << /Differences [33 {' '.join(f'/a{code}' for code in codes)}] >>"
        f" /CharProcs << {' '.join(f'/a{code} 6 0 R' for code in codes)} >>"
    )
    return raw_pdf(f"BT /F1 0.1 Tf 50 700 Td {content} ET", font, stream("50 0 0 0 45 70 d1 0 0 45 70 re f"))


def test_a_type_3_font():
    spans = pages_of(in_type_3("(1212) Tj 60 0 Td (21) Tj"))[0]
    assert spans.text == ["1212", "21"] and 7 < spans.size[0] < 12


def one_by_one(text, x=50, y=700, extra=0.0, matrix="1 0 0 1"):
    """As a browser draws: each glyph by itself, and no spaces."""
    parts = []
    for number, letter in enumerate(text):
        if letter != " ":
            parts.append(
                f"BT /F1 10 Tf {matrix} {x + width_of(text[:number]) + extra * number:.2f} {y} Tm ({letter}) Tj ET"
            )
    return " ".join(parts)


def test_letter_spaced_figures_stay_whole():
    assert lines_of(Sketch().drawing(TABLE, pitch=9, charSpace=1.8).pdf()) == ROWS


def test_text_that_is_slanted_to_look_italic_keeps_its_spaces():
    assert lines_of(raw_pdf(one_by_one("Cost of sales", matrix="1 0 0.25 1"))) == ["Cost of sales"]


def test_glyphs_that_are_each_filled_and_then_outlined_are_read_once():
    twice = (f"BT /F1 10 Tf {50 + 5.56 * n:.2f} 700 Td ({digit}) Tj ET" for n, digit in enumerate("1250") for _ in "ab")
    content = " ".join(part.replace("F1", "F2") if n % 2 else part for n, part in enumerate(twice))
    font = "/Subtype /Type1 /BaseFont /Helvetica"
    data = raw_pdf(content, font, f"<< /Type /Font {font} >>", resources="/Font << /F1 5 0 R /F2 6 0 R >>")
    assert lines_of(data) == ["1250"]


def test_a_level_watermark_is_left_out_and_a_large_title_is_not():
    sketch = Sketch().drawing(TABLE).text(50, 115, "DRAFT 2", 60).text(50, 300, "Results", 48)
    assert lines_of(sketch.pdf()) == [*ROWS, "Results"]
