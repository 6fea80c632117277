"""What holds for any text."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spangraph.layout.document import NONE, Kind
from spangraph.layout.figures import find_figures, interpret, is_figure
from spangraph.layout.figures.fiscal import Calendar, Dated, month_of
from spangraph.layout.figures.numbers import read_number, settle_amounts
from spangraph.layout.figures.phrases import find_phrases
from spangraph.layout.figures.scales import read_statement
from spangraph.layout.figures.units import read_cues
from spangraph.layout.figures.words import folded
from tests.figures.reports import Report

PIECES = [
    "0",
    "1",
    "3",
    "12",
    "13",
    "29",
    "31",
    "99",
    "000",
    "1,234",
    "5.25",
    "1900",
    "2023",
    "2024",
    "2099",
    "9999",
    "٣",
    "²",
    "$",
    "US$",
    "€",
    "%",
    "(",
    ")",
    "-",
    "–",
    "/",
    ".",
    ",",
    "'",
    ":",
    " ",
    " ",
    " ",
    " ",
    "and",
    "to",
    "of",
    "at",
    "as of",
    "the",
    "three",
    "six",
    "months",
    "weeks",
    "year",
    "ended",
    "quarter",
    "first",
    "Q",
    "FY",
    "H",
    "February",
    "June",
    "Dec",
    "de",
    "million",
    "in",
    "thousands",
    "shares",
    "per share",
    "except",
    "balance",
    "beginning",
    "end of year",
    "prior year",
    "respectively",
    "compared to",
    "due",
    "thereafter",
    "vintage",
    "年",
    "月",
    "日",
    "令和",
    "İ",
    "ß",
]
texts = st.one_of(
    st.lists(st.sampled_from(PIECES), max_size=14).map("".join),
    st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join),
    st.text(max_size=30),
)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=250)


@seeded
@given(texts)
def test_found_figures_are_single_numbers_in_order(text):
    done = 0
    for start, stop in find_figures(text):
        assert done <= start < stop <= len(text)
        assert is_figure(text[start:stop])
        done = stop


@seeded
@given(texts)
def test_folding_keeps_places_and_phrases_stay_within_them(text):
    assert len(folded(text)) == len(text)
    done = 0
    for phrase in find_phrases(folded(text)):
        assert done <= phrase.start < phrase.stop <= len(text)
        done = phrase.stop


@seeded
@given(
    st.integers(-(10**12), 10**12), st.sampled_from([",.", ".,", " ,", "'."]), st.sampled_from(["({})", "-{}", "△{}"])
)
def test_a_number_reads_back_under_any_convention(cents, marks, negative):
    digits = f"{abs(cents) / 100:,.2f}".translate(str.maketrans(",.", marks))
    (amount,) = settle_amounts({0: read_number(negative.format(digits) if cents < 0 else digits)}, False).values()
    assert (amount.value, amount.decimals) == (cents / 100, 2)


@seeded
@given(st.integers(1990, 2060), st.integers(1, 12), st.integers(0, 6), st.sampled_from([-6, -3, 1]))
def test_an_inferred_year_end_is_right_or_unknown(year, month, weekday, earliest):
    def year_end(year):
        first = date(year + month // 12, month % 12 + 1, 1).toordinal() - 1 + earliest
        return first + (weekday - first) % 7

    calendar = Calendar(
        Counter({year_end(year - back): 2 for back in range(3)}),
        Dated(year_end(year), 12, year),
        month_of(year_end(year)),
    )
    assert calendar.close(month_of(year_end(year - 3))) in (year_end(year - 3), NONE)


@cache
def small_report():
    return Report(
        "Annual report for the year ended December 31, 2023",
        """
        Reserves!

        Charges were $99 million and $92 million in 2023 and 2022. They were as follows:

                                            Year ended
        (in millions)                     2023      2022
        Warranties:
          Opening balance                 $101      $102
          Additions of $5                  201       202
          Closing balance                  301       302
        """,
    ).document


@seeded
@given(st.lists(texts, min_size=20, max_size=20))
def test_any_wording_is_interpreted(wordings):
    document = small_report()
    words = iter(wordings)
    text = [
        own if kind == Kind.FIGURE or re.fullmatch(r"\$?\d0\d", own) else next(words) or own
        for own, kind in zip(document.text, document.kind, strict=True)
    ]
    result = interpret(replace(document, text=text))
    assert result.is_number.sum() >= 9
    assert (result.end[~result.is_number] == NONE).all()
    assert np.isin(result.scale, range(NONE, 13)).all()
    assert all(result.span(index).text == text[index] for index in range(len(result)))


@pytest.mark.parametrize(
    "piece", ["1 ", "1,", "000 ", "(", "2023, ", "three and ", "$1 ", "per ", "due the ", "a", "1-", " "]
)
def test_long_repetitive_text_is_read_to_its_end(piece):
    """A pattern that backtracked would not finish."""
    text = piece * 8000 + "; $7 on June 30, 2023 (in millions) per share"
    assert text[slice(*find_figures(text)[-1])] == "$7"
    assert find_phrases(folded(text))[-1].periods[0].day == 30
    assert read_statement(folded(text)).money in (3, 6)
    assert read_cues(folded(text)).per_share
