"""The scales and units of table cells."""

from tests.figures.reports import ANNUAL, Report


def test_prices_and_share_counts_are_excepted_from_the_scale():
    report = Report("""
        (Dollars in millions, shares in thousands, except per share amounts)
                                               2023          2022
        Net income                           $1,101        $1,102
        Interest                                201           202
        Earnings per share:
          Basic                               $3.01         $3.02
        Shares used in earnings per share:
          Diluted                           401,000       402,000
        Effective tax rate                    15.1%         15.2%
    """)
    assert [report.measure(cell) for cell in ("$1,101", "202", "$3.01", "402,000", "15.1%")] == [
        (10**6, "USD"),
        (10**6, "USD"),
        (1, "USD/share"),
        (1000, "shares"),
        (1, "percent"),
    ]


def test_each_column_may_measure_something_else():
    report = Report("""
                          Number of     Exercise price     Intrinsic value
                            options                          (in millions)
        Granted           1,101,000             $21.02                $103
        Exercised            20,100              22.02                 203
    """)
    assert [report.measure(cell) for cell in ("20,100", "22.02", "203")] == [
        (1, "shares"),
        (1, "USD/share"),
        (10**6, "USD"),
    ]


def test_a_percent_sign_on_the_first_figure_stands_for_its_column():
    report = Report("""
        (in millions)           Amount      Share
        Statutory tax             $101      21.0%
        State taxes                201        2.2
    """)
    assert [report.measure(cell) for cell in ("201", "2.2")] == [(10**6, "USD"), (1, "percent")]


def test_a_shared_sign_is_the_currency_of_the_reports_home():
    table = """
                       Rs.'000     Rs.'000
        Revenue            101         102
        Profit             201         202
    """
    assert Report("Listed on the Colombo Stock Exchange", table).measure("101") == (1000, "LKR")
    assert Report("Interim report", table).measure("101") == (1000, None)


def test_a_general_statement_covers_tables_that_state_no_scale():
    table = """
                       2023      2022
        Revenue        $101      $102
        Costs           201       202
    """
    assert Report("All amounts are in millions unless otherwise noted.", table).measure("202") == (10**6, "USD")
    assert Report("Our accounts", table).measure("202") == (1, "USD")


def test_a_label_gives_its_own_rows_scale():
    report = Report("""
                                           2026       2027
        Conta corrente (US$ bilhões)     -60,10     -61,20
        Selic (% a.a)                     14,25      12,50
    """)
    assert [report.measure(cell) for cell in ("-60,10", "12,50")] == [(10**9, "USD"), (1, "percent")]


def test_shares_in_a_cash_flow_statement_are_their_cost():
    report = Report(
        ANNUAL,
        """
        Consolidated Statement of Cash Flows!

        (in millions)                         2023        2022
        Net income                            $101        $102
        Purchases of treasury shares          (201)       (202)
        """,
    )
    assert report.measure("(201)") == (10**6, "USD")
