"""What one issue says about its figures."""

from spangraph.samples.books import LAST_WITH_SEGMENT, RESTATED, Books, Quarter


def millions(thousands: int) -> str:
    return f"${thousands / 1000:,.1f} million"


def _moved(now: int, before: int) -> str:
    return f"{'increased' if now >= before else 'decreased'} {abs(now / before - 1):.1%} to {millions(now)}"


def review(books: Books, issue: Quarter) -> dict[str, str]:
    """The paragraphs of the management's review, by heading."""
    company, earlier = books.company, issue.plus(-4)
    now, then = books.flows(issue, 1, issue), books.flows(earlier, 1, issue)
    to_date, then_to_date = books.flows(issue, issue.number, issue), books.flows(earlier, issue.number, issue)
    period = f"the {issue.months_to_date} months ended {issue.last_day}"
    first, second = company.segments[:2]
    sales = (
        f"{company.sales_label} for the {issue.ordinal} quarter of {issue.year} {_moved(now['sales'], then['sales'])}, "
        f"from {millions(then['sales'])} in the {issue.ordinal} quarter of {earlier.year}. The {first} and {second} "
        f"segments contributed {millions(now[f'{first} sales'])} and {millions(now[f'{second} sales'])}, respectively."
    )
    if issue.number > 1:
        sales += f" For {period}, {issue.year}, {company.sales_label.lower()} were {millions(to_date['sales'])}."
    return {
        company.sales_label: sales,
        "Profit": (
            f"Gross margin for the quarter was {1 - now['cost'] / now['sales']:.1%}, compared with "
            f"{1 - then['cost'] / then['sales']:.1%} a year earlier. We spent {millions(now['research'])} on research "
            f"and development. {company.income_label} {_moved(now['operating'], then['operating'])}, and net income "
            f"was {millions(now['net'])}. Our effective tax rate was {now['tax'] / now['pretax']:.1%}."
        ),
        "Liquidity": (
            f"Operating activities provided {millions(to_date['operating cash'])} of cash in {period}, {issue.year}. "
            f"Capital expenditures were {millions(to_date['capex'])} and {millions(then_to_date['capex'])} in "
            f"{period}, {issue.year} and {earlier.year}, respectively. As of {issue.last_day}, {issue.year}, we held "
            f"{millions(books.balances[issue]['cash'])} of cash and cash equivalents and owed "
            f"{millions(books.balances[issue]['debt'])} of long-term debt."
        ),
    }


def notes(books: Books, issue: Quarter) -> dict[str, str]:
    """The notes that stand under a statement, by the statement's name."""
    found = {}
    if issue.year == RESTATED.year + 1 and issue.number >= RESTATED.number:
        found["income"] = (
            f"Prior-year amounts have been restated. Costs of {millions(books.reclassified)} in the {RESTATED.ordinal} "
            f"quarter of {RESTATED.year}, first reported as research and development, are now shown as general and "
            "administrative. Net income is unchanged."
        )
    if issue.year == LAST_WITH_SEGMENT.year + 1:
        found["segments"] = (
            f"We discontinued the {books.company.segments[-1]} segment at the end of {LAST_WITH_SEGMENT.year}. "
            "Its earlier results are shown under closed businesses."
        )
    return found
