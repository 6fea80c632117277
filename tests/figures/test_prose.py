"""Figures inside sentences and labels."""

import textwrap

import pytest

from tests.figures.reports import ANNUAL, INTERIM, Report

THIS_YEAR, LAST_YEAR = ("2023-12-31", 12), ("2022-12-31", 12)


def paragraph(cover, text):
    return Report(cover, textwrap.fill(text, 70))


def test_the_words_after_a_figure_give_its_scale_and_unit():
    report = paragraph(
        ANNUAL,
        "We earned $13.6 billion, or $4.45 per share, bought 2.5 million shares and raised margins by 70 basis "
        "points. We expect to spend $5 to $7 million over 3 years.",
    )
    assert [report.measure(figure) for figure in ("$13.6", "$4.45", "2.5", "70", "$5", "3")] == [
        (10**9, "USD"),
        (1, "USD/share"),
        (10**6, "shares"),
        (1, "basis points"),
        (10**6, "USD"),
        (1, "years"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Rent expense was $99 million and $92 million for 2023 and 2022, respectively.",
        "In 2022 and 2023, rent expense was $92 million and $99 million, respectively.",
        "Rent expense was $99 million in 2023 and $92 million in 2022.",
        "For the year ended December 31, 2023, rent expense was $99 million, compared to $92 million a year ago.",
        "During 2023 we recognized rent expense of $99 million, and during 2022 we recognized expense of $92 million.",
    ],
)
def test_a_sentence_dates_its_figures_in_order(text):
    report = paragraph(ANNUAL, text)
    assert (report.period("$99"), report.period("$92")) == (THIS_YEAR, LAST_YEAR)


def test_a_comparisons_date_does_not_reach_back():
    report = paragraph(ANNUAL, "Rent expense was $99 million, compared to $92 million in 2022.")
    assert (report.period("$99"), report.period("$92")) == (None, LAST_YEAR)


def test_as_of_dates_a_balance():
    report = paragraph(INTERIM, "We owed $99 million and $92 million as of June 30, 2023 and December 31, 2022.")
    assert (report.period("$99"), report.period("$92")) == (("2023-06-30", 0), ("2022-12-31", 0))


@pytest.mark.parametrize("order", [(11, 21, 10, 19), (11, 10, 21, 19)])
def test_four_periods_go_by_the_sizes_of_their_figures(order):
    listed = "${} million, ${} million, ${} million and ${} million".format(*order)
    report = paragraph(
        INTERIM, f"Expense was {listed} for the three and six months ended June 30, 2023 and 2022, respectively."
    )
    assert (report.period("$21"), report.period("$10")) == (("2023-06-30", 6), ("2022-06-30", 3))


def test_a_sentence_without_a_date_goes_on_from_the_one_before():
    report = paragraph(
        ANNUAL, "In 2022, we recorded charges of $99 million. These charges included $92 million of severance."
    )
    assert report.period("$92") == LAST_YEAR


def test_figures_in_a_label_or_a_cell_take_their_tables_scale_and_periods():
    report = Report(
        ANNUAL,
        """
        (in millions)                                      December 31, 2023     December 31, 2022
        Receivables, less allowances of $12 and $15                     $101                  $102
        Total assets                                                     201                   202
        Interest rates                                        5.41% to 5.42%        4.41% to 4.42%
        """,
    )
    assert (report.measure("$15"), report.period("$15")) == ((10**6, "USD"), ("2022-12-31", 0))
    assert report.period("4.42%")[0] == "2022-12-31"


def test_a_list_shares_the_scale_word_at_its_end():
    report = paragraph(ANNUAL, "Rent expense was $99 and $92 million for 2023 and 2022, respectively.")
    assert report.measure("$99") == (10**6, "USD")


@pytest.mark.parametrize(
    "text",
    [
        "Other charges included $99 million for the amortization of agreements related to the acquisition in 2021.",
        "The warrants were issued in 2019. The tax for the years 2010 through 2018 is estimated to be $99 million.",
    ],
)
def test_a_date_that_belongs_to_something_else_dates_nothing(text):
    assert paragraph(INTERIM, text).period("$99") is None


def test_a_plain_statement_needs_no_model():
    report = paragraph(INTERIM, "Second quarter zorbling was $99 million. We zorbled $92 million in 2021.")
    assert (report.period("$99"), report.period("$92")[0]) == (("2023-06-30", 3), "2021-12-31")


def test_bare_years_in_an_interim_report_are_the_same_part_of_each():
    report = paragraph(INTERIM, "Hedges gave gains of $99 million and $92 million in 2023 and 2022, respectively.")
    assert (report.period("$99")[0], report.period("$92")[0]) == ("2023-06-30", "2022-06-30")


def test_revenue_is_not_dated_by_the_balance_that_it_came_from():
    report = paragraph(
        INTERIM,
        "Revenue recognized during the six months ended June 30, 2023 that was included in deferred revenue at "
        "December 31, 2022 was $99 million.",
    )
    assert report.year("$99") == 2023


def test_a_year_in_a_label_is_that_years_column():
    report = Report(
        INTERIM,
        """
        (in millions)                                                 June 30, 2023     December 31, 2022
        Receivables, less allowances of $12 in 2023 and $15 in 2022            $101                  $102
        Total assets                                                            201                   202
        """,
    )
    assert report.period("$15") == ("2022-12-31", 0)


def test_every_price_of_a_list_is_a_price_a_share():
    report = paragraph(ANNUAL, "Dividends declared per common share totaled $6.29 in 2023 and $5.99 in 2022.")
    assert report.measure("$5.99") == (1, "USD/share")
