"""A made-up company's accounts, in thousands of dollars. They balance."""

import calendar
import random
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

MONTHS = ("March", "June", "September", "December")


class Quarter(NamedTuple):
    year: int
    number: int

    def plus(self, quarters: int) -> Quarter:
        year, index = divmod(self.year * 4 + self.number - 1 + quarters, 4)
        return Quarter(year, index + 1)

    @property
    def last_day(self) -> str:
        return f"{MONTHS[self.number - 1]} {calendar.monthrange(self.year, self.number * 3)[1]}"

    @property
    def ordinal(self) -> str:
        return ("first", "second", "third", "fourth")[self.number - 1]

    @property
    def months_to_date(self) -> str:
        return ("three", "six", "nine", "twelve")[self.number - 1]


@dataclass(frozen=True)
class Company:
    slug: str
    name: str
    business: str
    colour: str
    sales: int  # of a first quarter
    segments: tuple[str, ...]  # the last one closes
    sales_label: str
    income_label: str


COMPANIES = (
    Company(
        "instruments",
        "Imaginary Instruments, Inc.",
        "designs sensors and measuring equipment for laboratories and factories",
        "#17406b",
        412_000,
        ("Laboratory", "Industrial", "Marine", "Consumer"),
        "Net sales",
        "Operating income",
    ),
    Company(
        "orchards",
        "Make-Believe Orchards Corporation",
        "grows, presses and delivers fruit and juice",
        "#25603f",
        167_000,
        ("Fresh Fruit", "Beverages", "Nurseries"),
        "Revenues",
        "Income from operations",
    ),
)

FIRST_ISSUE = Quarter(2024, 1)
LAST_WITH_SEGMENT = Quarter(2024, 4)
RESTATED = Quarter(2024, 2)  # as every issue from a year later shows it

# Each is a share of a quarter's sales.
WORKING_CAPITAL = {"receivables": 0.58, "inventories": 0.47, "payables": 0.31, "accrued": 0.22}
CASH_ITEMS = {"depreciation": 0.034, "stock pay": 0.012, "capex": 0.052, "dividends": 0.021, "repayments": 0.011}


class Books:
    def __init__(self, company: Company, until: Quarter, seed: int) -> None:
        self.company = company
        self._random = random.Random(f"{company.slug} {seed}")
        self._flows: dict[Quarter, Counter[str]] = {}
        self.reclassified = self._about(company.sales * 0.006)
        quarter = Quarter(FIRST_ISSUE.year - 2, 4)
        self.balances = {quarter: self._opening()}
        while quarter < until:
            before, quarter = self.balances[quarter], quarter.plus(1)
            self._flows[quarter] = self._trade(quarter, before)
            self.balances[quarter] = self._close(before, self._flows[quarter])

    def flows(self, last: Quarter, quarters: int, issue: Quarter) -> Counter[str]:
        """The totals over some quarters ending with `last`, as an issue reports them."""
        total: Counter[str] = Counter()
        for quarter in (last.plus(-back) for back in range(quarters)):
            total.update(self._flows[quarter])
            if quarter == RESTATED and issue >= RESTATED.plus(4):
                total.update({"research": -self.reclassified, "general": self.reclassified})
        return total

    def segments(self, quarter: Quarter) -> tuple[str, ...]:
        return self.company.segments if quarter <= LAST_WITH_SEGMENT else self.company.segments[:-1]

    def _about(self, amount: float, spread: float = 0.05) -> int:
        return round(amount * self._random.uniform(1 - spread, 1 + spread))

    def _opening(self) -> Counter[str]:
        shares = WORKING_CAPITAL | {"cash": 0.7, "plant": 1.4, "goodwill": 0.8, "debt": 1.1, "capital": 0.9}
        held = Counter({name: self._about(self.company.sales * share) for name, share in shares.items()})
        held["treasury"] = -self._about(self.company.sales * 0.25)
        assets = sum(held[name] for name in ("cash", "receivables", "inventories", "plant", "goodwill"))
        held["retained"] = assets - sum(held[name] for name in ("payables", "accrued", "debt", "capital", "treasury"))
        return held

    def _trade(self, quarter: Quarter, before: Counter[str]) -> Counter[str]:
        flow: Counter[str] = Counter()
        age = len(self._flows)
        for rank, segment in enumerate(self.segments(quarter)):
            closing = segment == self.company.segments[-1]
            size = 0.07 * 0.93**age if closing else 0.5 * 0.58**rank * (1.022 + 0.007 * rank) ** age
            sales = self.company.sales * size * (0.96, 1.0, 1.01, 1.06)[quarter.number - 1]
            lines = {
                "products": self._about(sales * 0.78, 0.025),
                "services": self._about(sales * 0.22),
                "cost": self._about(sales * (0.74 if closing else 0.55 + 0.02 * rank), 0.02),
                "expenses": self._about(sales * (0.36 if closing else 0.24)),
            }
            lines["sales"] = lines["products"] + lines["services"]
            lines["operating"] = lines["sales"] - lines["cost"] - lines["expenses"]
            flow.update(lines)
            flow.update({f"{segment} {name}": amount for name, amount in lines.items()})
        sales = flow["sales"]
        flow["corporate"] = self._about(sales * 0.03)
        flow["expenses"] += flow["corporate"]
        flow["operating"] -= flow["corporate"]
        flow["research"], flow["selling"] = self._about(flow["expenses"] * 0.3), self._about(flow["expenses"] * 0.45)
        flow["general"] = flow["expenses"] - flow["research"] - flow["selling"]
        flow["interest"] = self._about(before["debt"] * 0.012)
        flow["other"] = self._about(sales * 0.001, 3)
        flow["pretax"] = flow["operating"] - flow["interest"] + flow["other"]
        flow["tax"] = self._about(flow["pretax"] * 0.22)
        flow["net"] = flow["pretax"] - flow["tax"]
        flow["basic shares"] = self._about(self.company.sales * 0.087 * 0.997**age, 0.001)
        flow["diluted shares"] = self._about(flow["basic shares"] * 1.018, 0.002)
        flow["buybacks"] = self._about(sales * 0.025, 0.5)
        flow.update({name: self._about(sales * share, 0.1) for name, share in CASH_ITEMS.items()})
        flow.update({name: self._about(sales * share, 0.02) - before[name] for name, share in WORKING_CAPITAL.items()})
        tied_up = flow["receivables"] + flow["inventories"] - flow["payables"] - flow["accrued"]
        flow["operating cash"] = flow["net"] + flow["depreciation"] + flow["stock pay"] - tied_up
        flow["financing cash"] = -flow["dividends"] - flow["repayments"] - flow["buybacks"]
        flow["cash"] = flow["operating cash"] - flow["capex"] + flow["financing cash"]
        return flow

    @staticmethod
    def _close(before: Counter[str], flow: Counter[str]) -> Counter[str]:
        held = before.copy()
        held.update({name: flow[name] for name in (*WORKING_CAPITAL, "cash")})
        held.update(
            plant=flow["capex"] - flow["depreciation"],
            debt=-flow["repayments"],
            capital=flow["stock pay"],
            treasury=-flow["buybacks"],
            retained=flow["net"] - flow["dividends"],
        )
        return held
