"""The scale and unit of each figure in a table."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from spangraph.layout.document import NONE
from spangraph.layout.figures.cells import Cell
from spangraph.layout.figures.currencies import DOLLAR, currency_in, currency_of
from spangraph.layout.figures.numbers import Number
from spangraph.layout.figures.scales import SILENT, Stated, read_statement

PERCENT, SHARES, PER_SHARE = "percent", "shares", "/share"
OTHER_UNITS = {"x": "times", "×": "times", "bp": "basis points", "bps": "basis points"}

_PER_SHARE = re.compile(
    r"\bper[- ](?:[\w.-]+ ){0,4}?(?:share|unit|ads|adr|option|warrant|award)|/ ?share|\b[ed]ps\b"
    r"|(?:exercise|share|stock|average|grant|option) price|grant[- ]date fair|average (?:\w+ ){0,2}fair value"
    r"|por a[cç]|par action|je aktie|per azione|[1１]株当たり|每股"
)
_ONLY_PER_SHARE = re.compile(r"^(?!.*(?:\d|used|for |comput|calcul|numerator)).*per share\W*$")
_SHARE_COUNT = re.compile(
    r"\bshares\b|\bnumber of (?:\w+ ){0,2}(?:options|units|awards|warrants)|\bshare count|\b[rp]sus\b|(?:stock|share|performance) units"
    r"|^(?:stock )?(?:options|units|awards|number)$|\bdenominator|dilutive|\bações\b|\bacciones\b|株式数"
)
_MONEY = re.compile(r"\bamount|\bvalue\b|\bcost\b|capital|earnings|income|\btotal\b|\$|dollar")
_ACCOUNT = re.compile(r"assets|liabilit|income|revenue|sales|expense|earnings|cash|investment|debt")
_PERCENT = re.compile(r"%|\bpercent|\bper cent|\bpct\b")
_IN_PERCENT = re.compile(r"\((?:in |em |en )?(?:%|percent)|\b(?:in|em|en) (?:%|percent)")
_RATE = re.compile(r"\b(?:rates?|margin|yield|volatility|return on|growth)\b")
_YEARS = re.compile(
    r"\((?:years|yrs)\)|\bin years\b|\b(?:expected|remaining|useful|contractual) (?:\w+ )?(?:life|term)"
)
_COUNT = re.compile(r"\bnumber of\b|\bno\. of\b|headcount|^(?:total )?employees$|\bquantity$")
_EXCEPTION = re.compile(r"\bexcept\b[^()]*")
_COUPON = re.compile(r"\d ?%")  # "5.25% notes" are no percentage
# "Treasury stock, 120 shares" and "Repurchase of shares" mention shares but show money.
_EQUITY_LINE = re.compile(
    r"\bpar\b|authorized|at cost|purchase of|issuance|proceeds|payment|\btax|withh|esop|numerator|\d{3}"
)
MOST_SHARES = 5e10  # more than any listed company has, bar a handful


class Measure(NamedTuple):
    scale: int = NONE
    unit: str | None = None  # a currency may still be a sign that several share


class Words(NamedTuple):
    """What a heading or label says that its figures measure."""

    stated: Stated
    currency: str | None
    per_share: bool
    shares: bool
    money: bool
    percent: bool
    rate: bool
    years: bool
    counts: bool


@lru_cache(maxsize=1 << 14)
def _words(text: str) -> Words:
    stated = read_statement(text)
    is_unit = "/" not in text and (len(text) < 9 or ("(" in text and not any(map(str.isdigit, text))))
    currency = stated.currency or (currency_in(text) if is_unit else None)
    text = _COUPON.sub("", _EXCEPTION.sub("", text))
    patterns = (_PER_SHARE, _SHARE_COUNT, _MONEY, _PERCENT, _RATE, _YEARS, _COUNT)
    return Words(stated, currency, *(bool(pattern.search(text)) for pattern in patterns))


def first_stated(statements: list[Stated]) -> Stated:
    """Each field from the first statement that has it. A statement's scale hides those of farther ones."""
    merged = Stated()
    for stated in statements:
        if stated is not SILENT:
            currency = merged.currency or stated.currency
            if merged.money is None:
                merged = stated if merged.shares is None else stated._replace(shares=merged.shares)
            merged = merged._replace(currency=currency)
    return merged


def table_statement(cells: list[Cell]) -> Stated:
    """What a table says of all its figures, wherever it says it."""
    column, row = cells[0].column, cells[0].row
    statements = [read_statement(text) for text in (column.corner, column.subtitle, column.lead, column.title)]
    headings = {read_statement(heading) for heading in {cell.column.heading for cell in cells}} - {SILENT}
    if len(headings) == 1:
        statements.append(headings.pop())
    farther = (column.caption, column.parent_title, row.parent_section, row.section)
    return first_stated(statements + [read_statement(text) for text in farther])


class TableUnits:
    """One table. `general` is the document's scale, which stands in for one that the table does not state."""

    def __init__(self, cells: list[Cell], numbers: Mapping[int, Number], stated: Stated, general: Stated) -> None:
        self._cells = [(cell, numbers[cell.span]) for cell in cells]
        self._stated, self._general = stated, general
        marks = Counter(number.mark for _, number in self._cells)
        signs = [currency for mark, _ in marks.most_common() if mark and (currency := currency_of(mark))]
        self._has_signs, self._has_percents = bool(signs), "%" in marks
        self._currency = _more_exact(signs[0] if signs else None, stated.currency) or general.currency
        self._names_money = any(_ACCOUNT.search(label) for label in {cell.row.label for cell in cells})
        self._signed: set[int] = set()  # columns in which some figure has a currency sign
        self._top_mark: dict[int, str] = {}
        self._largest: dict[int, float] = {}
        for cell, number in self._cells:
            column = cell.column_number
            self._top_mark.setdefault(column, number.mark)
            self._largest[column] = max(number.size, self._largest.get(column, 0))
            if number.mark not in ("", "%"):
                self._signed.add(column)
        # Amounts in thousands or millions seldom have two decimals, unless the whole table is printed so.
        self._is_precise = any(number.decimals >= 2 and number.size >= 1000 for _, number in self._cells) or (
            bool(stated.money) and all(number.decimals >= 2 or not number.size for _, number in self._cells)
        )

    def measures(self) -> dict[int, Measure]:
        measures = {cell.span: self._measure(cell, number) for cell, number in self._cells}
        counts = [(cell, number) for cell, number in self._cells if measures[cell.span].unit == SHARES]
        if counts:
            largest = max(number.size for _, number in counts)
            has_decimals = any(number.decimals == 1 for _, number in counts)
            for cell, _ in counts:
                measures[cell.span] = Measure(self._share_scale(cell, largest, has_decimals), SHARES)
        return measures

    def _near(self, cell: Cell) -> Stated:
        row = cell.row
        return first_stated([read_statement(text) for text in (row.label, cell.column.heading, *row[1:])])

    def _measure(self, cell: Cell, number: Number) -> Measure:
        sign = currency_of(number.mark) if number.mark else None
        if number.mark and not sign:
            return Measure(0, PERCENT if number.mark == "%" else OTHER_UNITS.get(number.mark, "percentage points"))
        row, column = cell.row, cell.column
        label, section, parent = map(_words, row)
        heading, nearest = _words(column.heading), _words(column.headings[-1] if column.headings else "")
        is_signed = cell.column_number in self._signed
        if not sign and self._is_percent(cell, number, label, section, heading, nearest):
            return Measure(0, PERCENT)
        near = self._near(cell)
        currency = _more_exact(sign, label.currency or nearest.currency or near.currency or self._currency)
        per_share = Measure(0, currency and currency + PER_SHARE)
        is_price = number.decimals >= 2 or not number.size
        names_shares = (label.shares and not (label.per_share and is_price)) or (section.shares and not label.per_share)
        if nearest.per_share and (is_price or not nearest.shares) and number.size < 10_000:
            return per_share
        is_under = section.per_share or parent.per_share or _words(column.corner).per_share
        under_per_share = is_under and (sign or not names_shares or (number.decimals >= 2 and not self._is_precise))
        if (
            sign
            and number.size < 1000
            and (heading.per_share and not nearest.money or _ONLY_PER_SHARE.search(row.label))
        ):
            return per_share
        if is_price and (label.per_share or heading.per_share or under_per_share):
            return per_share
        money = next((said.money for said in (near, self._stated) if said.money is not None), None)
        if not sign:
            if number.decimals and number.size < 100 and (heading.years or label.years):
                return Measure(0, "years")
            is_equity = _EQUITY_LINE.search(row.label) or _EQUITY_LINE.search(row.section) and not label.shares
            if (nearest.shares and not nearest.money and not is_signed) or (
                names_shares and not is_equity and (nearest.shares or not nearest.money)
            ):
                return Measure(unit=SHARES)
            if not is_signed and self._counts_shares(cell, heading, money):
                return Measure(unit=SHARES)
            if label.counts or (heading.counts and not is_signed):
                return Measure(near.money or 0)
        if number.decimals >= 2 and not self._is_precise and not near.money and (money or self._general.money or 0) < 9:
            return per_share if sign else Measure(0, per_share.unit if is_signed and not label.rate else None)
        if money is None and not self._has_signs and self._general.currency == DOLLAR and not self._names_money:
            return Measure(0 if not number.decimals else NONE)  # among tables of "$", one without counts things
        money = self._general.money if money is None else money
        if money is None:
            return Measure(NONE, currency if is_signed or self._stated.currency else None)
        return Measure(money, currency)

    def _is_percent(
        self, cell: Cell, number: Number, label: Words, section: Words, heading: Words, nearest: Words
    ) -> bool:
        column = cell.column_number
        if number.size >= 1000:
            return False
        if label.percent or nearest.percent:
            return True
        if (
            column not in self._signed
            and self._largest[column] < 1000
            and (heading.percent or self._top_mark[column] == "%")
        ):
            return True  # a percent sign on a column's first figure stands for those below it
        if number.size > 100:
            return False
        if self._stated.money is None and not self._has_signs:
            around = (cell.column.corner, cell.column.subtitle, cell.column.title)
            if section.percent or any(_IN_PERCENT.search(text) for text in around):
                return True
        is_rate = label.rate and (self._has_percents or self._stated.money is None)
        return bool(number.decimals) and (is_rate or section.percent or _words(cell.column.corner).percent)

    def _counts_shares(self, cell: Cell, heading: Words, money: int | None) -> bool:
        """Whether a column without currency signs counts shares, though its own heading does not say so."""
        if heading.money:
            return False
        is_dated = any(map(str.isdigit, cell.column.heading))
        if heading.shares or (
            self._stated.shares is not None and (money is None or (self._has_signs and not is_dated))
        ):
            return True
        return (
            not self._has_signs
            and money is None
            and bool(_SHARE_COUNT.search(f"{cell.column.corner} {cell.column.lead}"))
        )

    def _share_scale(self, cell: Cell, largest: float, has_decimals: bool) -> int:
        """A statement about money alone leaves the scale of shares to their size."""
        near, stated = self._near(cell), self._stated
        told = [near.shares, None if near.only_money else near.money, stated.shares]
        told.append(None if stated.only_money else stated.money)
        scale = next((power for power in told if power is not None), None)
        if scale is None:
            scale = stated.money or self._general.money
            if not has_decimals and largest >= 10_000:
                return 0 if largest >= 100_000 or not scale else NONE
        return NONE if scale is None else 0 if largest * 10**scale > MOST_SHARES else scale


def _more_exact(sign: str | None, stated: str | None) -> str | None:
    """A printed sign, unless it is one that several currencies share and the table names which."""
    return stated if sign is None or (len(sign) < 3 and stated and len(stated) == 3) else sign
