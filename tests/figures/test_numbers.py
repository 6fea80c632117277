"""Values, and finding figures inside text."""

import pytest

from spangraph.layout.figures import find_figures, is_figure, is_year
from spangraph.layout.figures.numbers import read_number, settle_amounts


def values(*texts, comma_is_usual=False):
    amounts = settle_amounts(dict(enumerate(map(read_number, texts))), comma_is_usual)
    return [amount.value for amount in amounts.values()]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2023", 2023),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1 234,5", 1234.5),
        ("1\u202f234\u202f567", 1234567),
        ("1'234.50", 1234.5),
        ("1,23,456", 123456),
        ("１，２３４", 1234),
        ("$ (1,247)", -1247),
        ("($.05)", -0.05),
        ("(5.2)%", -5.2),
        ("(5.2%)", -5.2),
        ("−7", -7),
        ("- 2.0", -2),
        ("450-", -450),
        ("△1,234", -1234),
        ("▲56", -56),
        ("+5.4%", 5.4),
        ("R$ 1.234,56", 1234.56),
        ("12,5 €", 12.5),
        ("—", 0),
        ("$ –", 0),
        ("nil", 0),
        ("24.91²", 24.91),
        ("(99) (4)", -99),
        ("4,061*", 4061),
    ],
)
def test_a_printed_number_has_its_signed_value(text, value):
    assert values(text) == [value]


@pytest.mark.parametrize(
    "text", ["", "$", "Page 9", "Q2", "10-K", "1.2.3", "12/31/2023", "5 - 7", "$000", "1,2,3", "²"]
)
def test_other_text_is_no_figure(text):
    assert not is_figure(text)


def test_only_four_bare_digits_may_be_a_year():
    assert [is_year(text) for text in ("2023", "2,023", "$2023", "1234", "(2023)")] == [
        True,
        False,
        False,
        False,
        False,
    ]


def test_the_other_numbers_settle_an_ambiguous_one():
    assert values("105.950", "1.234.567", "3,5")[0] == 105950
    assert values("105.950", "1,234,567", "3.5", comma_is_usual=True)[0] == 105.95


def test_the_language_settles_it_when_they_do_not():
    assert values("105.950", "12", comma_is_usual=True) == [105950, 12]
    assert values("105.950", "12") == [105.95, 12]


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("Revenue was $13.6 billion, a change of (5.2)% at June 30, 2023.", ["$13.6", "(5.2)%"]),
        ("rates of 5%-7% over 3-5 years", ["5%", "7%", "3", "5"]),
        ("See Note 7 and Item 1A of our 10-K, ASU 2023-07 and COVID-19 (1)", []),
        ("on 12/31/2023, 31 December 2023 and 2024年3月31日", []),
        ("03 months to 30/09/2024 Rs.'000", []),
        ("Page 1 of 14", []),
        ("Cash dividends ($4.45 per share)", ["$4.45"]),
        ("Most of our sales were in Europe (25%) and Asia", ["25%"]),
        ("net of tax effects of ($12) and $(15), respectively", ["($12)", "$(15)"]),
        ("5.875% notes due 2036", ["5.875%"]),
        ("Rs. 1,23,456 crore, US$5bn and 1 234,5 € in all", ["Rs. 1,23,456", "US$5", "1 234,5 €"]),
    ],
)
def test_amounts_are_found_inside_text(text, figures):
    assert [text[start:stop] for start, stop in find_figures(text)] == figures
