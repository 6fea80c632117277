"""Where tables are, on a page and across pages."""

from spangraph.layout.document import NONE, Edge, Kind, Role
from tests.layout.typed import Typed


def test_tables_side_by_side_keep_their_own_labels_and_headings():
    page = Typed("""
                          2023      2022                        2021      2020
        Cash               101       102       Payables          501       502
        Receivables        201       202       Borrowings        601       602
        Inventories        301       302       Provisions        701       702
    """)
    assert (page.context("602").row, page.context("602").column) == ("Borrowings", "2020")
    assert (page.place("202"), page.place("602")) == ((0, 1, 1), (1, 1, 1))


def test_a_table_beside_prose_takes_none_of_it():
    page = Typed("""
                      2023      2022       Sales grew in every region during the
        Cash           101       102       year, and most of all in the south where
        Stock          201       202       the new plant opened in the spring and
        Plant          301       302       ran at full capacity from the summer.
    """)
    assert page.place("302") == (0, 2, 1)
    assert page.block(page["Sales grew in every region during the"]).endswith("from the summer.")


def test_stacked_tables_read_the_period_over_each():
    page = Typed("""
        Segments!

        Three months ended June 30, 2023

                        North     South
        Sales             101       102

        Three months ended June 30, 2022

                        North     South
        Sales             201       202
    """)
    assert [page.reads(cell, Edge.SUBTITLE)[-4:] for cell in ("101", "201")] == ["2023", "2022"]
    assert page.context("201").title == "Segments"


FIRST_PAGE = """
    Cash Flows!

                              2023      2022
    Operating activities:
      Adjustments:
        Depreciation           101       102
"""


def test_a_table_goes_on_over_the_page_with_its_headings_sections_and_title():
    pages = Typed(
        FIRST_PAGE,
        """
        Amortization           201       202
      Interest paid            301       302
    Net change                 401       402
    """,
    )
    assert pages.place("202") == (0, 3, 1)
    assert (pages.context("202").column, pages.context("202").title) == ("2022", "Cash Flows")
    assert pages.sections("202") == ["Adjustments:", "Operating activities:"]
    assert (pages.sections("302"), pages.sections("402")) == (["Operating activities:"], [])


def test_a_new_title_and_headings_start_a_new_table():
    pages = Typed(FIRST_PAGE, FIRST_PAGE.replace("Cash Flows", "Parent Only").replace("10", "20"))
    assert (pages.place("102"), pages.place("202")) == ((0, 2, 1), (1, 2, 1))


def test_a_table_of_words():
    page = Typed("""
        Name            Office             Based in
        A. North        Chair              Lisbon
        B. South        Head of risk       Porto
                        and audit
        C. West         Secretary          Braga
    """)
    assert (page.context("Porto").row, page.context("Porto").column) == ("B. South", "Based in")
    assert page.block(page["Head of risk"]) == "Head of risk and audit"


def test_a_bar_reads_the_label_below_it_and_the_title_of_its_slide():
    page = Typed("""
        Revenue by quarter!

                                           410
                                 330
                       220                 205
             110                 165
              55       115

            Q1'24     Q2'24     Q3'24     Q4'24
    """)
    assert [page.context(bar).column for bar in ("110", "115", "410")] == ["Q1'24", "Q2'24", "Q4'24"]
    assert page.context("330").title == "Revenue by quarter"
    assert {page.place(bar)[1] for bar in ("110", "220", "330", "410")} == {0}


def test_a_footer_with_a_page_number_is_no_table():
    page = Typed("""
                      2023      2022
        Cash           101       102



        Annual Report             63
    """)
    assert page.place("63") == (NONE, NONE, NONE)


def test_a_figure_in_a_label_reads_what_its_host_does():
    page = Typed("""
                                                   2023      2022
        Current assets:
          Receivables, net of allowance of $12      101       102
    """)
    document, figure, host = page.document, page["$12"], page["Receivables, net of allowance of $12"]
    assert (document.kind[figure], document.role[figure]) == (Kind.FIGURE, Role.INLINE)
    assert (document.edges[figure, Edge.HOST], document.block[figure]) == (host, host)
    assert document.text[host][document.offset[figure] :] == "$12"
    assert page.context("$12").section == "Current assets"
    assert document.span_at(1, *(document.box[figure, :2] + 2)) == figure


def test_a_table_after_a_caption_takes_no_headings_from_the_one_above():
    page = Typed("""
                                                        2023      2022
        Cash                                             101       102

        Maturities were as follows:

        2025                                                       201
        2026                                                       301
    """)
    assert (page.place("201"), page.context("201").column) == ((1, 0, 0), None)


def test_figures_left_of_their_labels_stay_out_of_the_panel_beside_them():
    page = Typed("""
         2022    2023                2024    Sales grew in every region during the
        1,100   1,101   Revenue     1,102    year, and most of all in the south where
        2,200   2,201   Costs       2,202    the new plant opened in the spring and
        3,300   3,301   Profit      3,302    ran at full capacity from the summer.
    """)
    assert (page.context("2,201").row, page.context("2,201").column) == ("Costs", "2023")
    assert page.block(page["Sales grew in every region during the"]).endswith("from the summer.")
