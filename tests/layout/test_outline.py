"""Paragraphs, titles, captions and running heads."""

from spangraph.layout.document import Edge, Role
from tests.layout.typed import Typed


def test_columns_of_prose_are_read_one_after_the_other():
    page = Typed("""
        Sales grew in every region this      Costs fell in every region this
        year, and most in the south for      year, and most in the north for
        the new plant opened there in a      the old plant closed there in a
        wet spring and ran from then on.     dry autumn and stays shut today.
    """)
    text = list(page.document.text)
    assert [line[:5] for line in text[::4]] == ["Sales", "Costs"]
    assert (page.block(0), page.block(4)) == (" ".join(text[:4]), " ".join(text[4:]))


def test_a_table_reads_its_caption_and_the_titles_over_it_from_an_earlier_page():
    pages = Typed(
        """
        Note 7. Debt!

        We borrow in several currencies and at fixed and floating rates.

        Credit facilities!

        Our facilities were renewed in the year and remain undrawn today.

        Term loans

        We repaid $40 million of the loans in the year, ahead of time.
        """,
        """
        The following table shows what remains of the loans:

                       2023      2022
        Principal       101       102
        """,
    )
    edges = Edge.TITLE, Edge.PARENT_TITLE, Edge.CHAPTER, Edge.CAPTION
    assert [pages.reads("101", edge) for edge in edges] == [
        "Term loans",
        "Credit facilities",
        "Note 7. Debt",
        "The following table shows what remains of the loans:",
    ]
    assert pages.context("$40").title == "Term loans"


def test_a_title_ends_the_one_like_it_and_that_one_s_subtitle():
    page = Typed("""
        Revenue!
        (in millions)

        Sales grew in every region during the year.

        Expenses!

        Costs fell in every region during the year.
    """)
    sales, costs = "Sales grew in every region during the year.", "Costs fell in every region during the year."
    assert [page.reads(costs, edge) for edge in (Edge.TITLE, Edge.PARENT_TITLE, Edge.SUBTITLE)] == [
        "Expenses",
        None,
        None,
    ]
    assert page.reads(sales, Edge.SUBTITLE) == "(in millions)"


def test_running_heads_and_page_numbers_are_passed_over():
    def page(number, body):
        return f"Northwind Annual Report!\n\n{body}\n\n\n\n          {number}"

    pages = Typed(
        page(11, "Taxes!\n\nWe pay tax in many countries at many rates."),
        page(12, "The rate rose in the year."),
        page(13, "It will fall in the next."),
    )
    assert pages.role("13") == Role.MARGIN
    assert pages.context("It will fall in the next.").title == "Taxes"
    assert pages.reads("It will fall in the next.", Edge.PAGE_TOP) == "It will fall in the next."


def test_a_footer_that_starts_with_the_page_number_is_no_title():
    pages = Typed("Taxes!\n\nWe pay tax in many countries.\n\n\n\n80 Northwind!", "The rate rose in the year.")
    assert pages.role("80 Northwind") == Role.MARGIN
    assert pages.context("The rate rose in the year.").title == "Taxes"


def test_a_title_does_not_reach_across_pages_left_out_of_an_excerpt():
    pages = Typed(
        "Note 2. Policies!\n\nWe follow the usual ones.\n\nAdvertising!\n\nIt is expensed.\n\n\n\n10",
        "Two pages on.\n\n\n\n12",
        "Many pages on.\n\n\n\n30",
    )
    assert [pages.context(line).title for line in ("Two pages on.", "Many pages on.")] == ["Note 2. Policies", None]


def test_a_company_s_name_under_a_statement_s_is_its_subtitle():
    page = Typed("""
        Statement of Income!
        Northwind Corporation!

                       2023      2022
        Sales           101       102
    """)
    assert (page.context("101").title, page.reads("101", Edge.SUBTITLE)) == (
        "Statement of Income",
        "Northwind Corporation",
    )


def test_a_table_that_lists_the_last_titles_is_under_neither():
    page = Typed("""
        Segments!

        We have two segments, which are these.

        Retail

        It sells to households in every region.

        Cloud

        It sells to businesses in every region.

                       2023      2022
        Retail          101       102
        Cloud           201       202
    """)
    assert page.context("101").title == "Segments"
