"""The periods of table cells, and a document's own period."""

import pytest

from spangraph.layout.document import NONE
from tests.figures.reports import ANNUAL, INTERIM, Report


def test_stacked_headings_give_the_end_and_the_length():
    report = Report("""
                          Three Months Ended June 30,     Six Months Ended June 30,
                               2023         2022             2023         2022
        Net sales               101          102              103          104
        Cost of sales           201          202              203          204
    """)
    assert [report.period(cell) for cell in ("101", "102", "203", "204")] == [
        ("2023-06-30", 3),
        ("2022-06-30", 3),
        ("2023-06-30", 6),
        ("2022-06-30", 6),
    ]
    assert report.own() == ("2023-06-30", 6, 2023)


def test_under_bare_years_the_words_tell_balances_from_flows():
    report = Report(
        ANNUAL,
        """
                                   2023      2022
        Goodwill                    101       102
        Total assets                201       202
        """,
        """
        Results!

                                   2023      2022
        Revenues                    301       302
        Interest expense            401       402
        """,
    )
    assert [report.period(cell) for cell in ("101", "202", "301", "402")] == [
        ("2023-12-31", 0),
        ("2022-12-31", 0),
        ("2023-12-31", 12),
        ("2022-12-31", 12),
    ]


def test_movements_run_between_the_balances_around_them():
    report = Report(
        INTERIM,
        """
                                          Stock     Reserves
        Balance at January 1, 2023          101          102
        Net income                          201          202
        Balance at March 31, 2023           301          302
        Dividends                           401          402
        Balance at June 30, 2023            501          502
        """,
    )
    assert [report.period(cell) for cell in ("101", "202", "301", "402", "501")] == [
        ("2022-12-31", 0),
        ("2023-03-31", 3),
        ("2023-03-31", 0),
        ("2023-06-30", 3),
        ("2023-06-30", 0),
    ]


def test_an_opening_balance_takes_its_day_from_its_column():
    report = Report(
        ANNUAL,
        """
                                           2023      2022
        Balance at beginning of year        101       102
        Additions                           201       202
        Balance at end of year              301       302
        """,
    )
    assert [report.period(cell) for cell in ("102", "202", "302")] == [
        ("2021-12-31", 0),
        ("2022-12-31", 12),
        ("2022-12-31", 0),
    ]


def test_a_table_may_roll_forward_across_its_columns():
    report = Report(
        INTERIM,
        """
                      December 31, 2022     Acquired     June 30, 2023
        Americas                    101          102               103
        Europe                      201          202               203
        """,
    )
    assert [report.period(cell) for cell in ("101", "102", "103")] == [
        ("2022-12-31", 0),
        ("2023-06-30", 6),
        ("2023-06-30", 0),
    ]


def test_dated_columns_beside_a_change_column_are_no_roll_forward():
    report = Report("""
                                 Three Months Ended
                        July 2, 2022     July 1, 2023     Change
        Net sales                101              102        11%
        Net income               201              202        12%
    """)
    assert [report.period(cell) for cell in ("101", "202")] == [("2022-07-02", 3), ("2023-07-01", 3)]


def test_a_year_of_whole_weeks_ends_on_its_weekday():
    report = Report(
        "Annual report for the fiscal year ended September 28, 2024",
        """
                                                  Years ended
                        September 28, 2024    September 30, 2023    September 24, 2022
        Net sales                      101                   102                   103
        Net income                     201                   202                   203
        """,
        """
                                  2024      2023      2022
        Beginning balances         301       302       303
        Additions                  401       402       403
        Ending balances            501       502       503
        """,
    )
    assert [report.period(cell) for cell in ("402", "301", "303")] == [
        ("2023-09-30", 12),
        ("2023-09-30", 0),
        ("2021-09-25", 0),
    ]


def test_a_year_that_ends_in_january_goes_by_the_name_in_its_headings():
    table = """
                        Fiscal {}     Fiscal {}
        Net sales               {}01             {}02
        Net income              {}03             {}04
    """
    for latest in (2023, 2024):
        pages = [table.format(latest, latest - 1, *[page] * 4) for page in (1, 2, 3)]
        report = Report("Annual report for the fiscal year ended January 31, 2024", *pages)
        assert report.own() == ("2024-01-31", 12, latest)
        assert (report.period("102"), report.year("102")) == (("2023-01-31", 12), latest - 1)


def test_a_schedule_is_owed_at_the_report_date_and_keeps_its_years():
    report = Report(
        ANNUAL,
        """
        Future lease payments were as follows:

                        Operating     Finance
        2024                  101         102
        2025                  201         202
        Thereafter            301         302
        """,
    )
    assert {report.period(cell) for cell in ("101", "202", "301")} == {("2023-12-31", 0)}
    assert [report.year(cell) for cell in ("101", "202")] == [2024, 2025]


def test_slides_that_name_only_quarters_follow_the_calendar_year():
    report = Report(
        "Earnings presentation Q2 2025",
        """
                       Q4'24     Q1'25     Q2'25
        Revenue          101       102       103
        Net debt         201       202       203
        """,
    )
    assert report.own() == ("2025-06-30", 6, 2025)
    assert report.period("101") == ("2024-12-31", 3)
    assert report.period("201") == ("2024-12-31", 0)


def test_quarters_of_an_unknown_fiscal_year_have_no_end():
    report = Report(
        "Results for Q2 FY25, published November 5, 2024",
        """
                       Q2 FY24     Q2 FY25
        Revenue            101         102
        Net income         201         202
        """,
    )
    assert report.own() == (None, 6, 2025)
    assert (report.period("101"), report.year("101")) == ((None, 3), 2024)


def test_a_table_that_names_no_time_has_no_period():
    report = Report("""
                       North     South
        Revenue          101       102
        Net income       201       202
    """)
    assert report.period("101") is None
    assert report.own() == (None, NONE, NONE)


def test_another_language_gets_no_length_that_its_words_do_not_give():
    report = Report(
        "Demonstrações do exercício findo em 31 de dezembro de 2023\n\nCompanhia Exemplo",
        """
                               2023       2022
        Receita de vendas   105.950      1.102
        Total do ativo        2.201      2.202
        Outros                3.301      3.302
        """,
    )
    assert report.document.value[report["105.950"]] == 105950
    assert [report.period(cell)[1] for cell in ("1.102", "2.202", "3.302")] == [12, 0, None]


def test_whole_years_in_a_quarters_release_do_not_make_it_annual():
    report = Report(
        "Results for the first quarter of 2023\n\nExample Company",
        """
                          Three Months Ended     Full Year
                               April 2, 2023      Guidance
        Net sales                        101           102
        Net income                       201           202
        """,
    )
    assert report.own() == ("2023-04-02", 3, 2023)


def test_a_date_over_the_first_column_holds_for_the_others():
    report = Report(
        ANNUAL,
        """
        As of December 31          2022     Level 1     Level 2
        Equities                    101         102         103
        Total assets                201         202         203
        """,
    )
    assert report.period("103") == ("2022-12-31", 0)


@pytest.mark.parametrize("share", ["% of sales", "Share of sales"])
def test_a_column_of_shares_goes_with_the_year_beside_it(share):
    report = Report(
        ANNUAL,
        f"""
                                   2023     {share:>14}        2022     {share:>14}
        Revenue                     101               10.1         102               10.2
        Cost of sales               201               20.1         202               20.2
        """,
    )
    assert report.period("20.2") == ("2022-12-31", 12)


@pytest.mark.parametrize(
    "caption",
    [
        "Plan assets at December 31, 2023 and 2022 were as follows:",
        "Assets as of the acquisition date were as follows:",
    ],
)
def test_a_caption_that_leaves_the_date_open_gives_none(caption):
    report = Report(
        ANNUAL,
        f"""
        {caption}

                                Level 1     Level 2
        Equities                    101         102
        Total assets                201         202
        """,
    )
    assert report.period("102") is None


def test_dates_under_quarter_ended_are_quarters():
    report = Report(
        INTERIM,
        """
        Quarter ended            Shares repurchased     Amount paid
        June 30, 2023                           101             102
        March 31, 2023                          201             202
        """,
    )
    assert report.period("202") == ("2023-03-31", 3)


@pytest.mark.parametrize(("between", "months"), [("September 2025", 9), ("June 2025", NONE)])
def test_a_lone_earlier_month_is_the_last_years_end(between, months):
    report = Report(
        "Management's analysis as of September 30, 2025\n\nExample Company",
        f"""
                     September 2025      December 2024      {between:14}      September 2024
        Cash                    101                102                 103                 104
        Debt                    201                202                 203                 204
        """,
    )
    assert report.own() == ("2025-09-30", months, 2025)
