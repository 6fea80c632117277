"""The scale and unit of each figure in a table."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from spangraph.layout.document import NONE
from spangraph.layout.figures.cells import Cell, Column, Row
from spangraph.layout.figures.currencies import currency_in, currency_of
from spangraph.layout.figures.numbers import Number
from spangraph.layout.figures.scales import Stated, read_statement

PERCENT, SHARES, PER_SHARE = "percent", "shares", "/share"
OTHER_UNITS = {"x": "times", "×": "times", "bp": "basis points", "bps": "basis points"}

_PER_SHARE = re.compile(
    r"\bper[- ](?:[\w.-]+ ){0,4}?(?:share|unit|ads|adr|option|warrant)|/ ?share|\b[ed]ps\b|(?:exercise|share|stock|average) price"
    r"|grant[- ]date fair|average (?:\w+ ){0,2}fair value|por a[cç]|par action|je aktie|per azione|[1１]株当たり|每股"
)
_SHARE_COUNT = re.compile(
    r"\bshares\b|\bnumber of (?:\w+ ){0,2}(?:options|units|awards|warrants)|\bshare count|^(?:stock )?(?:options|units|[rp]sus)$"
    r"|\bdenominator|dilutive|\bações\b|\bacciones\b|株式数"
)
_MONEY = re.compile(r"\bamount|\bvalue\b|\bcost\b|capital|earnings|income|\btotal\b|\$|dollar")
_PERCENT = re.compile(r"%|\bpercent|\bper cent|\bpct\b")
_RATE = re.compile(r"\b(?:rate|margin|yield|volatility|return on|growth)\b")
_YEARS = re.compile(
    r"\(years\)|\bin years\b|\(yrs\)|\b(?:life|lives|term)\b(?!.{0,2}(?:debt|loan|insur|borrow))(?<!-term)(?<!g term)(?<!t term)"
)
_COUNT = re.compile(r"\bnumber of\b|\bno\. of\b|headcount|\bemployees$")
_STATEMENT = re.compile(r"\(?[^()]*\b(?:except|thousands|millions|billions)\b[^()]*\)?")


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
    count: bool


@lru_cache(maxsize=1 << 14)
def _words(text: str) -> Words:
    stated = read_statement(text)
    if "except" in text:
        text = _STATEMENT.sub("", text)
    patterns = (_PER_SHARE, _SHARE_COUNT, _MONEY, _PERCENT, _RATE, _YEARS, _COUNT)
    bare = re.sub(r"[\d.,]+ ?%", "", text) if "%" in text else text  # "5.25% notes" are no percentage
    currency = stated.currency or (
        currency_in(text) if len(text) < 9 or "(" in text and not re.search(r"\d", text) else None
    )
    return Words(stated, currency, *(bool(pattern.search(bare)) for pattern in patterns))


def first_stated(statements: list[Stated]) -> Stated:
    """Each field from the first statement that has it. A statement's scale hides those of farther ones."""
    money = shares = currency = None
    for stated in statements:
        if money is None:
            money, shares = stated.money, stated.shares if shares is None else shares
        currency = currency or stated.currency
    return Stated(money, shares, currency)


def table_statement(cells: list[Cell]) -> Stated:
    """What a table says of all its figures, wherever it says it."""
    column = cells[0].column
    around = [column.corner, column.subtitle, column.lead, column.title]
    headings = {_words(cell.column.heading).stated for cell in cells} - {Stated()}
    statements = [read_statement(text) for text in around]
    if len(headings) == 1:
        statements.append(headings.pop())
    statements += [read_statement(column.caption), read_statement(column.parent_title)]
    sections = [_words(cells[0].row.parent_section).stated, _words(cells[0].row.section).stated]
    return first_stated(statements + sections)


def measure_table(cells: list[Cell], numbers: Mapping[int, Number], stated: Stated) -> Iterator[tuple[int, Measure]]:
    """The span and measure of each cell of one table, whose general statement of scale is `stated`."""
    signs = Counter(currency for cell in cells if (mark := numbers[cell.span].mark) and (currency := currency_of(mark)))
    currency = stated.currency if stated.currency and len(stated.currency) == 3 else None
    stated = stated._replace(currency=currency or (signs.most_common(1)[0][0] if signs else stated.currency))
    top_mark: dict[int, str] = {}  # a percent sign on a column's first figure stands for those below it
    signed_columns = {cell.column_number for cell in cells if numbers[cell.span].mark not in ("", "%")}
    for cell in cells:
        number = numbers[cell.span]
        mark = top_mark.setdefault(cell.column_number, number.mark)
        inherits = mark == "%" and cell.column_number not in signed_columns and abs(number.value(False)) < 1000
        mark = number.mark or ("%" if inherits else "")
        yield cell.span, _measure(cell.row, cell.column, mark, number, stated, cell.column_number in signed_columns)


def _measure(row: Row, column: Column, mark: str, number: Number, stated: Stated, is_signed: bool) -> Measure:
    if mark == "%":
        return Measure(0, PERCENT)
    sign = currency_of(mark) if mark else None
    if mark and not sign:
        return Measure(0, OTHER_UNITS.get(mark, "percentage points"))
    label, section, parent = _words(row.label), _words(row.section), _words(row.parent_section)
    heading = _words(column.heading)
    nearest = _words(column.headings[-1]) if column.headings else heading
    own = first_stated([label.stated, heading.stated, section.stated, parent.stated, stated])
    specific = label.currency or nearest.currency or own.currency
    currency = specific if not sign or (len(sign) < 3 and specific and len(specific) == 3) else sign
    size = abs(number.value(False))
    is_price = number.decimals >= 2 or size == 0
    if not sign and size < 1000 and (label.percent or nearest.percent or (heading.percent and not is_signed)):
        return Measure(0, PERCENT)
    counts_shares = (label.shares and not (label.per_share and is_price)) or (section.shares and not label.per_share)
    if is_price and (
        label.per_share
        or heading.per_share
        or ((section.per_share or parent.per_share) and (sign or not counts_shares))
    ):
        return Measure(0, currency and currency + PER_SHARE)
    if not sign:
        if number.decimals and size < 100 and (nearest.years or label.years):
            return Measure(0, "years")
        if (nearest.shares and not nearest.money and not is_signed) or (counts_shares and _is_count(row, nearest)):
            near = first_stated([label.stated, heading.stated, section.stated])
            scale = next(
                (power for power in (near.shares, near.money, own.shares, own.money) if power is not None), NONE
            )
            return Measure(scale, SHARES)
        if (
            number.decimals
            and size < 100
            and (section.percent or _words(column.corner).percent or (label.rate and own.money is None))
        ):
            return Measure(0, PERCENT)
        if label.count or (nearest.count and not is_signed):
            near = first_stated([label.stated, heading.stated])
            return Measure(near.money or 0)
    if (
        number.decimals >= 2
        and own.money
        and sign
        and _PER_SHARE.search(f"{column.corner} {column.subtitle} {column.lead}")
    ):
        return Measure(0, currency and currency + PER_SHARE)
    return Measure(NONE if own.money is None else own.money, currency)


_EQUITY_LINE = re.compile(r"\bpar\b|authorized|at cost|treasury|purchase|issuance|proceeds|payment|\btax|withh|\d{3}")


def _is_count(row: Row, heading: Words) -> bool:
    """Labels such as "Treasury stock, 12 shares" and "Repurchase of shares" mention shares but show money."""
    return not _EQUITY_LINE.search(row.label) and not (heading.money and not heading.shares)
