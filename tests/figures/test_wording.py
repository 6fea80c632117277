"""Reading dates, periods and statements of scale from words."""

import pytest

from spangraph.layout.figures import names_date, names_period, names_scale
from spangraph.layout.figures.dates import Named, puts_day_first
from spangraph.layout.figures.phrases import find_phrases
from spangraph.layout.figures.scales import read_statement
from spangraph.layout.figures.words import folded


def periods(text, day_first=None):
    phrases = find_phrases(folded(text), day_first)
    return [period for phrase in phrases if not phrase.is_aside for period in phrase.periods]


@pytest.mark.parametrize(
    "text",
    [
        "Sept. 30, 2024",
        "30TH SEPTEMBER 2024",
        "30-Sep-24",
        "2024-09-30",
        "9/30/24",
        "30.09.2024",
        "30 de setembro de 2024",
        "30 de septiembre de 2024",
        "30. September 2024",
        "30 septembre 2024",
        "2024年9月30日",
        "令和6年9月30日",
        "2024년 9월 30일",
        "2024 September 30",
        "Level 1 September 30, 2024⁽²⁾",
    ],
)
def test_spellings_of_one_date(text):
    assert periods(text) == [Named(2024, 9, 30)]


@pytest.mark.parametrize(
    "text",
    [
        "Q2’25",
        "2T25",
        "2QFY25",
        "Q2 FY 2025",
        "2025 Q2",
        "Second Quarter of 2025",
        "2º trimestre de 2025",
        "2025年第2四半期",
    ],
)
def test_spellings_of_one_quarter(text):
    assert periods(text) == [Named(2025, quarter=2, months=3)]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Thirty-nine weeks ended", Named(months=9)),
        ("53 Weeks Ended February 3, 2024", Named(2024, 2, 3, months=12)),
        ("As of and for the year ended December 31, 2023", Named(2023, 12, 31, months=12)),
        ("as at 31/03/2024", Named(2024, 3, 31, months=0)),
        ("H1 2023/24", Named(2024, quarter=2, months=6)),
        ("9M24", Named(2024, quarter=3, months=9)),
        ("Q1-Q3 2024", Named(2024, quarter=3, months=9)),
        ("Jan-Jun 2024", Named(2024, 6, months=6)),
        ("1-6/2024", Named(2024, 6, months=6)),
        ("01.04.2025 30.06.2025", Named(2025, 6, 30, months=3)),
        ("April 1, 2023 to March 31, 2024", Named(2024, 3, 31, months=12)),
        ("jul/2026", Named(2026, 7)),
    ],
)
def test_lengths_and_ranges(text, named):
    assert periods(text) == [named]


def test_a_list_shares_what_it_says_once():
    found = periods("the 13 and 26 weeks ended July 29, 2023 and 2022")
    assert found == [Named(year, 7, 29, months=months) for year in (2023, 2022) for months in (3, 6)]


@pytest.mark.parametrize(
    "text", ["notes due 2036", "the 2019 Plan", "12 months or more", "at cost", "$2023", "set 5 aside"]
)
def test_deadlines_and_names_are_no_periods(text):
    assert periods(text) == []


def test_an_ambiguous_date_follows_the_others_or_gives_only_its_year():
    assert periods("01/04/2024", puts_day_first(["30/09/2024"])) == [Named(2024, 4, 1)]
    assert periods("01/04/2024", puts_day_first(["9/30/2024"])) == [Named(2024, 1, 4)]
    assert periods("01/04/2024", puts_day_first(["01/04/2024"])) == [Named(2024)]


@pytest.mark.parametrize(
    ("text", "money", "shares", "currency"),
    [
        ("(In millions, except per share amounts)", 6, None, None),
        ("(in thousands, except share and per share data)", 3, 0, None),
        ("(Dollars in millions; shares in thousands)", 6, 3, "$"),
        ("(In millions, except number of shares, which are reflected in thousands)", 6, 3, None),
        ("Dollars and shares in millions", 6, 6, "$"),
        ("Rs.’000", 3, None, "Rs"),
        ("$000s", 3, None, "$"),
        ("MUS$", 3, None, "USD"),
        ("MM$", 6, None, "$"),
        ("US$m", 6, None, "USD"),
        ("£m", 6, None, "GBP"),
        ("MSEK", 6, None, "SEK"),
        ("($ mil.)", 6, None, "$"),
        ("Shares (thous.)", None, 3, None),
        ("in Tsd. €", 3, None, "EUR"),
        ("TEUR", 3, None, "EUR"),
        ("in Mio. €", 6, None, "EUR"),
        ("(₹ crore)", 7, None, "INR"),
        ("Rs. in lakhs", 5, None, "Rs"),
        ("Em milhares de reais", 3, None, "BRL"),
        ("R$ mil", 3, None, "BRL"),
        ("en miles de millones de euros", 9, None, "EUR"),
        ("（単位：百万円）", 6, None, "JPY"),
        ("(in dollars)", 0, None, "$"),
        ("We serve millions of customers", None, None, None),
        ("Revenue passenger miles", None, None, None),
        ("a $5 million loan", None, None, None),
        ("(per share amounts in dollars)", None, None, None),
    ],
)
def test_statements_of_scale(text, money, shares, currency):
    assert read_statement(folded(text))[:3] == (money, shares, currency)


def test_a_glance_tells_dates_periods_and_scales_from_labels():
    texts = ["Balance at June 30", "Q2'25", "31.12.2023", "Three Months Ended", "(in millions)", "Revenue of $2,023"]
    assert [(names_date(text), names_period(text), names_scale(text)) for text in texts] == [
        *[(True, True, False)] * 3,
        (False, True, False),
        (False, False, True),
        (False, False, False),
    ]
