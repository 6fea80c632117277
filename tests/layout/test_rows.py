"""Row labels, and the sections and rows around them."""

from spangraph.layout.document import Edge, Role
from tests.layout.typed import Typed


def test_a_wrapped_label_is_one_block_wherever_its_figures_stand():
    page = Typed("""
                                        2023      2022
        Proceeds from sales of
          Property                       101       102
        Purchases of securities          201       202
          held to maturity

        Effect of exchange rates
                                         301       302^
        Upon Cash^

        Other                            401       402
    """)
    assert [page.context(cell).row for cell in ("101", "202", "301", "401")] == [
        "Proceeds from sales of Property",
        "Purchases of securities held to maturity",
        "Effect of exchange rates Upon Cash",
        "Other",
    ]
    assert [page.place(cell)[1] for cell in ("101", "202", "301", "401")] == [0, 1, 2, 3]


def test_sections_nest_by_indent_and_end_with_their_rows():
    page = Typed("""
                                          2023      2022
        ASSETS!
        Current assets:
          Receivables:
            Trade                          101       102
          Cash                             201       202
        Total current assets               301       302
        Goodwill                           401       402
        LIABILITIES!
        Debt                               501       502
    """)
    assert page.sections("101") == ["Receivables:", "Current assets:", "ASSETS"]
    assert page.sections("201") == page.sections("301") == ["Current assets:", "ASSETS"]
    assert page.sections("401") == ["ASSETS"]
    assert page.sections("501") == ["LIABILITIES"]
    assert page.context("101").section == "Receivables"
    assert page.role("Receivables:") == Role.SECTION
    assert page.reads("201", Edge.TOTAL) == "Total current assets"


def test_a_total_closes_a_section_that_is_not_indented():
    page = Typed("""
                                      2023      2022
        Operating expenses:
        Research                       101       102
        Total operating expenses       201       202
        Interest                       301       302
    """)
    assert [page.sections(cell) for cell in ("101", "201", "301")] == [["Operating expenses:"]] * 2 + [[]]


def test_a_grander_total_that_steps_further_in_is_outside_the_section():
    page = Typed("""
                                      2023      2022
        Cost of sales:
          Products                     101       102
          Services                     201       202
            Total cost of sales        302       304
              Gross margin             401       402
    """)
    assert [page.sections(cell) for cell in ("201", "302", "401")] == [["Cost of sales:"]] * 2 + [[]]


def test_an_unlabelled_total_reads_the_section_that_it_sums():
    page = Typed("""
                            2023      2022
        Inventories:
          Materials          101       102
          Goods              201       202
                             302       304
    """)
    assert (page.context("302").row, page.context("302").section) == (None, "Inventories")
    assert page.reads("302", Edge.ROW_ABOVE) == "Goods"


def test_a_row_with_figures_heads_the_rows_indented_under_it():
    page = Typed("""
                            2023      2022
        Europe               101       102
          France              51        52
          Spain               41        42
        Asia                 201       202
    """)
    assert (page.sections("41"), page.sections("201")) == (["Europe"], [])


def test_a_roll_forward_row_lies_between_two_dates():
    page = Typed("""
                                         Shares     Amount
        Balance at December 31, 2021        101        102
        Net income                           11         12
        Balance at December 31, 2022        201        202
        Net income                           21         22
        Balance at December 31, 2023        301        302
    """)
    assert page.reads("22", Edge.DATED_ABOVE) == "Balance at December 31, 2022"
    assert page.reads("22", Edge.DATED_BELOW) == "Balance at December 31, 2023"


def test_a_corner_worded_like_a_later_section_is_the_first_section():
    page = Typed("""
        December 31, 2023        Life     Other
        Reserves                  101       102
        December 31, 2022
        Reserves                  201       202
    """)
    assert (page.sections("101"), page.sections("201")) == (["December 31, 2023"], ["December 31, 2022"])
    assert page.reads("201", Edge.CORNER) is None


def test_years_and_rates_can_be_labels():
    page = Typed("""
                     Leases      Debt
        2025            101       102
        5.1%            201       202
        Thereafter      301       302
    """)
    assert [page.context(cell).row for cell in ("101", "202")] == ["2025", "5.1%"]


def test_a_cell_of_words_helps_to_name_its_row():
    page = Typed("""
                        Location               2023      2022
        Swaps           Other assets            101       102
                        Other liabilities       201       202
        Options         Other assets            301       302
    """)
    assert (page.context("202").row, page.reads("202", Edge.ROW_2)) == ("Swaps", "Other liabilities")


def test_labels_may_stand_between_their_figures():
    page = Typed("""
          Audited                          Unaudited
             2023                               2024
            1,101     Revenue                  1,102
            2,201     Cost of sales            2,202
            3,301     Gross profit             3,302
    """)
    assert [(page.context(cell).row, page.context(cell).column) for cell in ("2,201", "2,202")] == [
        ("Cost of sales", "Audited 2023"),
        ("Cost of sales", "Unaudited 2024"),
    ]


def test_a_row_of_years_among_the_rows_is_no_heading():
    page = Typed("""
                                       2023      2022
        Trend rate next year           8.1%      7.2%
        Year of the ultimate rate      2029      2027
        Ultimate rate                  5.1%      5.2%
    """)
    assert (page.context("2027").row, page.context("5.2%").column) == ("Year of the ultimate rate", "2022")


def test_a_label_at_the_middle_of_its_rows_names_them_all():
    page = Typed("""
                      Region          2023      2022
                      U.S.             101       102
        Vaccines      Abroad           201       202
                      Worldwide        301       302
                      U.S.             401       402
        Tablets       Abroad           501       502
                      Worldwide        601       602
    """)
    assert [page.context(cell).row for cell in ("101", "301", "401", "601")] == ["Vaccines"] * 2 + ["Tablets"] * 2
