"""The tables of one issue."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from spangraph.samples.books import Books, Quarter

Style = Literal["heading", "item", "subtotal", "total"]


@dataclass(frozen=True)
class Row:
    label: str
    values: tuple[Decimal, ...]
    style: Style
    section: str


@dataclass
class Statement:
    title: str
    units: str
    groups: list[str]  # headings that each span an equal share of the columns
    columns: list[str]
    accounts: Sequence[Counter[str]] = field(repr=False)  # one for each column
    rows: list[Row] = field(default_factory=list)
    section: str = ""

    def heading(self, label: str) -> None:
        self.section = label
        self.rows.append(Row(label, (), "heading", label))

    def line(self, label: str, *names: str, style: Style = "item") -> None:
        """A row that sums the named accounts. A name that starts with a minus is subtracted."""
        sums = (sum(-held[n[1:]] if n[0] == "-" else held[n] for n in names) for held in self.accounts)
        self.rows.append(Row(label, tuple(map(Decimal, sums)), style, self.section))

    def subtotal(self, label: str, *names: str) -> None:
        """A row that ends a section."""
        self.line(label, *names, style="subtotal")
        self.section = ""

    def total(self, label: str, *names: str) -> None:
        self.section = ""
        self.line(label, *names, style="total")


def statements(books: Books, issue: Quarter) -> dict[str, Statement]:
    return {
        "income": _income(books, issue),
        "balance": _balance(books, issue),
        "cash": _cash(books, issue),
        "segments": _segments(books, issue),
    }


def _over_periods(title: str, units: str, books: Books, issue: Quarter, lengths: Sequence[int]) -> Statement:
    """This year and last, for each length of period in quarters."""
    lengths = list(dict.fromkeys(lengths))  # a first quarter is its own year to date
    groups = [f"{Quarter(0, n).months_to_date.title()} Months Ended {issue.last_day}," for n in lengths]
    periods = [(last, n) for n in lengths for last in (issue, issue.plus(-4))]
    accounts = [books.flows(last, n, issue) for last, n in periods]
    for account, (last, n) in zip(accounts, periods, strict=True):
        account["opening cash"] = books.balances[last.plus(-n)]["cash"]
        for name in "basic shares", "diluted shares":
            account[name] //= n
    return Statement(title, units, groups, [str(last.year) for last, _ in periods], accounts)


def _income(books: Books, issue: Quarter) -> Statement:
    company, units = books.company, "In thousands, except per share amounts"
    table = _over_periods("Consolidated Statements of Income", units, books, issue, [1, issue.number])
    table.heading(company.sales_label)
    table.line("Products", "products")
    table.line("Services", "services")
    table.subtotal(f"Total {company.sales_label.lower()}", "sales")
    table.line("Cost of sales", "cost")
    table.subtotal("Gross profit", "sales", "-cost")
    table.heading("Operating expenses")
    table.line("Research and development", "research")
    table.line("Selling and marketing", "selling")
    table.line("General and administrative", "general")
    table.subtotal("Total operating expenses", "expenses")
    table.subtotal(company.income_label, "operating")
    table.line("Interest expense", "-interest")
    table.line("Other income (expense), net", "other")
    table.subtotal("Income before income taxes", "pretax")
    table.line("Provision for income taxes", "tax")
    table.total("Net income", "net")
    table.heading("Earnings per share")
    for kind in "basic", "diluted":
        values = tuple(round(Decimal(held["net"]) / held[f"{kind} shares"], 2) for held in table.accounts)
        table.rows.append(Row(kind.title(), values, "item", table.section))
    table.heading("Weighted-average shares outstanding")
    table.line("Basic", "basic shares")
    table.line("Diluted", "diluted shares")
    return table


def _balance(books: Books, issue: Quarter) -> Statement:
    dates = issue, Quarter(issue.year - 1, 4)
    table = Statement(
        "Consolidated Balance Sheets",
        "In thousands",
        [f"{date.last_day}," for date in dates],
        [str(date.year) for date in dates],
        [books.balances[date] for date in dates],
    )
    current, owed = ("cash", "receivables", "inventories"), ("payables", "accrued", "debt")
    equity = "capital", "retained", "treasury"
    table.heading("Current assets")
    table.line("Cash and cash equivalents", "cash")
    table.line("Accounts receivable, net", "receivables")
    table.line("Inventories", "inventories")
    table.subtotal("Total current assets", *current)
    table.line("Property, plant and equipment, net", "plant")
    table.line("Goodwill", "goodwill")
    table.total("Total assets", *current, "plant", "goodwill")
    table.heading("Current liabilities")
    table.line("Accounts payable", "payables")
    table.line("Accrued liabilities", "accrued")
    table.subtotal("Total current liabilities", "payables", "accrued")
    table.line("Long-term debt", "debt")
    table.subtotal("Total liabilities", *owed)
    table.heading("Shareholders’ equity")
    table.line("Common stock and paid-in capital", "capital")
    table.line("Retained earnings", "retained")
    table.line("Treasury stock, at cost", "treasury")
    table.subtotal("Total shareholders’ equity", *equity)
    table.total("Total liabilities and shareholders’ equity", *owed, *equity)
    return table


def _cash(books: Books, issue: Quarter) -> Statement:
    table = _over_periods("Consolidated Statements of Cash Flows", "In thousands", books, issue, [issue.number])
    table.heading("Operating activities")
    table.line("Net income", "net")
    table.line("Depreciation and amortization", "depreciation")
    table.line("Share-based compensation", "stock pay")
    table.line("Change in accounts receivable", "-receivables")
    table.line("Change in inventories", "-inventories")
    table.line("Change in accounts payable", "payables")
    table.line("Change in accrued liabilities", "accrued")
    table.subtotal("Net cash provided by operating activities", "operating cash")
    table.heading("Investing activities")
    table.line("Purchases of property, plant and equipment", "-capex")
    table.subtotal("Net cash used in investing activities", "-capex")
    table.heading("Financing activities")
    table.line("Repayments of long-term debt", "-repayments")
    table.line("Dividends paid", "-dividends")
    table.line("Repurchases of common stock", "-buybacks")
    table.subtotal("Net cash used in financing activities", "financing cash")
    table.line("Increase (decrease) in cash and cash equivalents", "cash")
    table.line("Cash and cash equivalents, beginning of period", "opening cash")
    table.total("Cash and cash equivalents, end of period", "opening cash", "cash")
    return table


def _segments(books: Books, issue: Quarter) -> Statement:
    company, segments = books.company, books.segments(issue)
    table = _over_periods("Segment Information", "In thousands", books, issue, [1, issue.number])
    for segment in segments:
        table.heading(segment)
        table.line(company.sales_label, f"{segment} sales")
        table.line("Cost of sales", f"{segment} cost")
        table.line("Operating expenses", f"{segment} expenses")
        table.subtotal(company.income_label.replace("ncome", "ncome (loss)"), f"{segment} operating")
    table.heading("Reconciliation")
    table.line("Total of reportable segments", *(f"{segment} operating" for segment in segments))
    if segments != company.segments and any(held[f"{company.segments[-1]} sales"] for held in table.accounts):
        table.line("Closed businesses", f"{company.segments[-1]} operating")
    table.line("Unallocated corporate costs", "-corporate")
    table.total(f"Consolidated {company.income_label.lower()}", "operating")
    return table
