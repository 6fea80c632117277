"""Which headings a cell reads."""

from spangraph.layout.document import Edge, Role
from tests.layout.typed import Typed


def columns(page, *cells):
    return [page.context(cell).column for cell in cells]


def test_centred_headings_span_their_columns_and_not_the_change_beside_them():
    page = Typed("""
                      Three Months Ended               Six Months Ended
        (in millions)   2023       2022    % Change     2023       2022
        Sales          1,101      1,102          13    2,104      2,105
        Costs            601        602          23    1,204      1,205
    """)
    assert columns(page, "1,101", "1,102", "13", "2,104", "2,105") == [
        "Three Months Ended 2023",
        "Three Months Ended 2022",
        "% Change",
        "Six Months Ended 2023",
        "Six Months Ended 2022",
    ]
    assert page.reads("602", Edge.HEADING) == "2022"
    assert page.reads("602", Edge.CORNER) == "(in millions)"


def test_a_narrow_heading_spans_the_run_of_headings_that_repeats_under_it():
    page = Typed("""
                               2023                          2022
                     North     South     Total     North     South     Total
        Sales          101       102       103       104       105       106
        Costs           11        12        13        14        15        16
    """)
    assert columns(page, "101", "103", "104", "106") == ["2023 North", "2023 Total", "2022 North", "2022 Total"]


def test_headings_flush_left_span_to_the_right():
    page = Typed("""
                     2026                          2027
                     Early     Today     Count     Early     Today     Count
        Prices        5,30      5,12       152      4,18      4,22       150
        Growth        1,99      1,98       119      1,60      1,57       110
    """)
    assert columns(page, "5,30", "152", "4,18", "150") == ["2026 Early", "2026 Count", "2027 Early", "2027 Count"]


def test_wrapped_headings_stay_over_their_own_column():
    page = Typed("""
                                       Gross
                     Amortized    Unrealized      Fair
                          Cost         Gains     Value     Total
        Bonds              101           102       103       104
        Loans               11            12        13        14
    """)
    assert columns(page, "101", "102", "103", "104") == [
        "Amortized Cost",
        "Gross Unrealized Gains",
        "Fair Value",
        "Total",
    ]
    assert page.reads("102", Edge.HEADING_2) is None


def test_dates_under_the_headings_span_them():
    page = Typed("""
                     Level 1     Level 2     Level 1     Level 2
                        June 30, 2023         December 31, 2022
        Bonds            101         102         103         104
        Loans             11          12          13          14
    """)
    assert columns(page, "101", "104") == ["June 30, 2023 Level 1", "December 31, 2022 Level 2"]


def test_a_remark_across_all_columns_is_the_corner():
    page = Typed("""
                        2023       2022       2021
                              (in millions)
        Sales            101        102        103
        Costs             11         12         13
    """)
    assert columns(page, "101", "102") == ["2023", "2022"]
    assert page.reads("101", Edge.CORNER) == "(in millions)"


def test_a_column_without_a_date_reads_the_one_beside_it():
    page = Typed("""
                     August 31, 2024     Level 1     Level 2
        Bonds                    101         102         103
        Loans                     11          12          13
    """)
    assert page.reads("103", Edge.SIDE_HEADING) == "August 31, 2024"
    assert page.reads("101", Edge.SIDE_HEADING) is None


def test_a_number_in_a_heading_does_not_make_it_a_row():
    page = Typed("""
                      Three Months Ended June
                                30
                           2023*         2022
        Sales                101          102
        Costs                 11           12
    """)
    assert page.role("2023*") == Role.HEADING
    assert columns(page, "102") == ["Three Months Ended June 30 2022"]


def test_a_notes_column_is_a_column_of_its_own():
    page = Typed("""
                              Nota     30.06.2025     31.12.2024
                                             MUS$           MUS$
        Efectivo                 6        105.950         98.120
        Inventarios                        12.300         11.875
        Deudores                 8         45.010         40.220
    """)
    assert columns(page, "6", "12.300", "40.220") == ["Nota", "30.06.2025 MUS$", "31.12.2024 MUS$"]


def test_a_period_in_the_middle_of_a_table_replaces_only_the_period():
    page = Typed("""
                         Six months ended July 1, 2023
                        Shares      Amount       Total
        Net income         101         102         103
        Dividends           11          12          13

                         Six months ended July 2, 2022
        Net income         201         202         203
        Dividends           21          22          23
    """)
    assert columns(page, "101", "201", "23") == [
        "Six months ended July 1, 2023 Shares",
        "Six months ended July 2, 2022 Shares",
        "Six months ended July 2, 2022 Total",
    ]


def test_headings_repeated_in_the_middle_start_afresh():
    page = Typed("""
                        2023       2022
        Sales            101        102
                        2021       2020
        Sales            201        202
    """)
    assert columns(page, "102", "202") == ["2022", "2020"]


def test_equal_headings_repeat_however_they_are_wrapped():
    page = Typed("""
                                 2023                      2022                      2021
                                                    Net                       Net
                  Net Income   Shares     EPS    Income   Shares     EPS   Income   Shares     EPS
        Basic            101      102     103       104      105     106      107      108     109
        Diluted           11       12      13        14       15      16       17       18      19
    """)
    assert columns(page, "101", "104", "109") == ["2023 Net Income", "2022 Net Income", "2021 EPS"]


def test_a_wrapped_line_does_not_spread_to_tell_its_neighbours_apart():
    page = Typed("""
                    Common Stock      Paid-in     Treasury Stock
                  Shares   Amount     Capital    Shares    Amount
        Opening      101      102         103       104       105
        Closing       11       12          13        14        15
    """)
    assert columns(page, "102", "103", "104") == ["Common Stock Amount", "Paid-in Capital", "Treasury Stock Shares"]
