import pickle
import random

import pytest

from tests.pdfs import Sketch, in_any_script, lines_of, pages_of, width_of

PROSE = [
    "The company reported higher sales in all",
    "of its markets, and expects growth to",
    "continue notwithstanding considerable",
    "uncertainty. Costs were flat in 2023 and",
    "fell by 1,250 in the year that followed,",
]


def columns(rows, gap, x=150, y=80, sketch=None):
    """Right-aligned columns, `gap` points apart at their closest."""
    sketch = sketch or Sketch()
    for column in zip(*rows, strict=True):
        x += max(map(width_of, column)) + gap
        for row, cell in enumerate(column):
            sketch.text(x, y + 13 * row, cell, right=True)
    return sketch


def by_rows(rows, gap):
    sketch, widths = Sketch(), [max(map(width_of, column)) + gap for column in zip(*rows, strict=True)]
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            sketch.text(50 + sum(widths[: column + 1]), 80 + 13 * row, cell, right=True)
    return sketch


def test_detached_signs_belong_to_their_figures():
    drawing = """
    Loss      $    (1,247 )  $         —
    Margin           38.2  %        (4.0  )%
    """
    assert lines_of(Sketch().drawing(drawing, pitch=5).pdf()) == [
        "Loss | $ (1,247 ) | $ —",
        "Margin | 38.2 % | (4.0 )%",
    ]


def test_a_currency_sign_close_to_the_previous_column_starts_the_next():
    sketch = Sketch().text(50, 80, "Sales").text(150, 80, "$").text(220, 80, "1,250 $", right=True).text(260, 80, "900")
    assert lines_of(sketch.pdf()) == ["Sales | $ 1,250 | $ 900"]


def test_currency_signs_that_follow_their_figures():
    assert lines_of(Sketch().drawing("Glass     13 €     14 €").pdf()) == ["Glass | 13 € | 14 €"]


def test_a_currency_sign_that_ends_a_label():
    assert lines_of(Sketch().drawing("Earnings per share in £        1.34").pdf()) == ["Earnings per share in £ | 1.34"]


def test_a_percent_sign_that_heads_a_column():
    assert lines_of(Sketch().drawing("Sales    2024    2023  %").pdf()) == ["Sales | 2024 | 2023 | %"]


@pytest.mark.parametrize("draw", [columns, by_rows])
def test_crowded_columns_and_their_headings(draw):
    rows = [["December 31,", "December 31,"], ["1,250,300,100", "(1,100,200,300)"], ["75", "80"], ["1,325", "1,180"]]
    assert lines_of(draw(rows, 4.5).pdf()) == [" | ".join(row) for row in rows]


def test_headings_between_two_spanning_lines():
    sketch = Sketch().text(120, 68, "Three Months Ended").text(80, 80, "June 30, 2024").text(170, 80, "June 30, 2023")
    for x, word in ((50, "Results"), (86, "for"), (100.5, "the"), (117, "quarter")):  # a file that draws no spaces
        sketch.text(x, 40, word)
    assert "June 30, 2024 | June 30, 2023" in lines_of(sketch.text(130, 92, "(unaudited)").pdf())


def test_a_spreadsheet_with_text_right_after_a_figure():
    sketch, rows = (
        Sketch(),
        [("Wages paid", "1,250", "North East"), ("Rent paid", "99", "South"), ("Tax due", "7", "none")],
    )
    for row, (label, figure, note) in enumerate(rows):
        y = 80 + 12 * row
        sketch.text(50, y, label).text(150, y, figure, right=True).text(152.5, y, note)
    assert lines_of(sketch.pdf()) == [" | ".join(row) for row in rows]


def test_a_small_table_beside_prose_gives_it_no_footnote_marks():
    assert lines_of(Sketch().text(50, 78, "Loans", 8).text(200, 78, "6", 8).text(240, 80, "Revenue rose").pdf()) == [
        "Loans | 6 | Revenue rose"
    ]


def test_spaces_between_thousands_are_not_cut():
    rows = [["1 250 300", "12 100,5"], ["2 300 100", "13 200,0"], ["3 550 400", "25 300,5"]]
    assert lines_of(by_rows(rows, 8).pdf()) == [" | ".join(row) for row in rows]


def test_dates_ranges_and_fractions_are_not_cut():
    rows = [
        ["June 30, 2024", "5 - 10", "7 1/8"],
        ["June 30, 2023", "3 - 15", "6 3/4"],
        ["June 30, 2022", "4 - 20", "5 1/2"],
    ]
    assert lines_of(by_rows(rows, 20).pdf()) == [" | ".join(row) for row in rows]


def test_a_typewriter_table_with_cells_one_space_apart():
    rows = [
        "Design effect      1.0   1.1   1.2",
        "Small samples      800 1,040 1,120",
        "Large samples    1,600   176   192",
    ]
    sketch = Sketch()
    for number, row in enumerate([*rows, "Medium samples   1,200 1,300 1,400"]):
        sketch.text(50, 80 + 12 * number, row, font="Courier")
    assert lines_of(sketch.pdf())[1::2] == [
        "Small samples | 800 | 1,040 | 1,120",
        "Medium samples | 1,200 | 1,300 | 1,400",
    ]


def test_justified_prose_is_not_cut():
    assert lines_of(Sketch().justified(50, 80, 200, PROSE).pdf()) == PROSE


def test_prose_over_a_table_is_not_cut():
    line = "Sales were higher.  They rose in each market and  fell in none."
    sketch = Sketch().text(50, 67, line).drawing("North      12      13\nSouth      14      15\nWest      16      17")
    assert lines_of(sketch.pdf())[0] == " ".join(line.split())


def test_columns_of_justified_prose_with_narrow_gutters():
    sketch = Sketch()
    for row in range(len(PROSE)):  # drawn straight across the page
        for column in range(3):
            sketch.justified(30 + 187 * column, 80 + 12 * row, 180, [PROSE[(row + column) % len(PROSE)]])
    assert lines_of(sketch.pdf()) == [" | ".join((PROSE * 2)[row : row + 3]) for row in range(len(PROSE))]


def test_a_word_drawn_later_takes_its_place():
    sketch = (
        Sketch().text(50, 80, "Sales of").text(50 + width_of("Sales of Widgets "), 80, "rose").text(50, 92, "again")
    )
    assert lines_of(sketch.text(50 + width_of("Sales of "), 80, "Widgets").pdf()) == ["Sales of Widgets rose", "again"]


@pytest.mark.parametrize("bullet", ["•", "(1)", "a.", "–"])
def test_a_bullet_stays_with_its_line(bullet):
    assert lines_of(Sketch().text(50, 80, bullet).text(80, 80, "$92 million came from sales").pdf()) == [
        f"{bullet} $92 million came from sales"
    ]


def marked(text, mark):
    return Sketch().text(150, 80, text).text(150 + width_of(text), 76.5, mark, 6.5).text(300, 80, "7").pdf()


@pytest.mark.parametrize(
    ("text", "mark", "line"),
    [
        ("24.91", "2", "24.91 | ² | 7"),
        ("1,250", "(a)", "1,250 | ⁽a⁾ | 7"),
        ("Revenue", "(1)", "Revenue⁽¹⁾ | 7"),
        ("2018", "3", "2018 ³ | 7"),
        ("The 21", "st", "The 21st | 7"),
    ],
)
def test_a_footnote_mark_never_changes_a_figure(text, mark, line):
    assert lines_of(marked(text, mark)) == [line]
    assert pages_of(marked(text, mark))[0].mark.any() == (line.count("|") == 2)


def test_a_footnote_starts_with_its_mark():
    assert lines_of(Sketch().text(50, 77, "(1)", 6.5).text(70, 80, "Restated.").pdf()) == ["⁽¹⁾ Restated."]


def test_a_trend_arrow_is_not_part_of_the_figure_before_it():
    assert lines_of(in_any_script((50, 80, "5,03"), (75, 80, "▼"), (85, 80, "(5)"))) == ["5,03 | ▼ (5)"]


def test_the_box_of_a_figure_in_a_sentence():
    line = "Illicit little fills will cost $1,247 million, WWW says."
    spans = pages_of(Sketch().text(50, 80, line).pdf())[0]
    start = line.index("1,247")
    expected = 50 + width_of(line[:start]), 72, 50 + width_of(line[: start + 5]), 82
    assert spans.box_of(0, start, start + 5) == pytest.approx(expected, abs=0.6)


def test_a_blank_page_has_no_spans_and_travels_between_processes():
    spans = pickle.loads(pickle.dumps(pages_of(Sketch().pdf())[0]))
    assert len(spans) == 0 and spans.shown(spans.box).shape == (0, 4) and not spans.unread


@pytest.mark.parametrize("seed", range(20))
def test_any_table_comes_out_cell_for_cell(seed):
    rng = random.Random(seed)
    forms = ["{:,}", "({:,})", "{:,}.5", "-{}", "{}%", "—"]
    width = rng.randint(2, 6)
    rows = [[rng.choice(forms).format(rng.randrange(10 ** rng.randint(1, 7))) for _ in range(width)] for _ in range(8)]
    rows = [[rng.choice(["Net sales", "Tax", "Other income, net"]), *row] for row in rows]
    data = rng.choice([columns, by_rows])(rows, rng.uniform(4.5, 14)).pdf()
    assert lines_of(data) == [" | ".join(row) for row in rows]


@pytest.mark.parametrize("seed", range(20))
def test_scattered_text_loses_no_word_and_stays_in_order(seed):
    rng, sketch, count = random.Random(seed), Sketch(), 0
    for x, y in rng.sample([(x, y) for x in range(60, 300, 23) for y in range(60, 140, 9)], rng.choice([1, 2, 40])):
        word = rng.choice(["Qa", "$", "%", "(", ")", "•", "12", "(1)", "-", "1.", "€ 3"])
        sketch.text(x, y, word, rng.choice([6, 10, 10]), angle=rng.choice([0] * 9 + [90]))
        count += len(word.replace(" ", ""))
    spans = pages_of(sketch.pdf())[0]
    assert sum(len(text.replace(" ", "")) for text in spans.text) == count
    assert spans.line.tolist() == sorted(spans.line.tolist())
    for span, text in enumerate(spans.text):
        assert spans.box_of(span, 0, len(text))[::2] == pytest.approx(spans.box[span, ::2].tolist(), abs=4)


def test_dates_one_space_apart_are_cut_over_their_columns():
    sketch = Sketch().text(200, 80, "Jun 30, 2023 Jun 30, 2022")
    for row, label in enumerate(["Sales", "Costs", "Profit"]):
        sketch.text(50, 94 + 14 * row, label)
        sketch.text(255, 94 + 14 * row, "1,672", right=True).text(316, 94 + 14 * row, "2,779", right=True)
    assert lines_of(sketch.pdf())[0] == "Jun 30, 2023 | Jun 30, 2022"


def test_a_thin_space_parts_only_thousands():
    sketch = Sketch().text(50, 80, "Umsatz").text(200, 80, "1", right=True).text(201.8, 80, "234,5")
    for y in (94, 108):
        sketch.text(50, y, "Kosten").text(199, y, "-", right=True).text(201.8, y, "700,1")
    assert lines_of(sketch.pdf())[0] == "Umsatz | 1 234,5"


def test_a_lone_euro_sign_stays_with_the_figure_before_it():
    assert lines_of(Sketch().drawing("Schrauben      12,50 €      300").pdf()) == ["Schrauben | 12,50 € | 300"]
