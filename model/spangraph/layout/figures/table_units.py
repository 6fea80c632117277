"""The scale and unit of each figure in a table."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from spangraph.layout.document import NONE
from spangraph.layout.figures.cells import Cell, Column, Row
from spangraph.layout.figures.currencies import DOLLAR
from spangraph.layout.figures.numbers import Amount
from spangraph.layout.figures.scales import Stated, first_stated
from spangraph.layout.figures.units import (
    MOST_SHARES,
    PER_SHARE,
    PERCENT,
    SHARES,
    YEARS,
    Cues,
    Measure,
    is_currency,
    read_cues,
    unit_of,
)

_MONEY = re.compile(r"\bamount|\bvalue\b|\bcost\b|capital|earnings|income|\btotal\b|\$|dollar")
_ACCOUNT = re.compile(r"assets|liabilit|income|revenue|sales|expense|earnings|cash|investment|debt")
_IN_PERCENT = re.compile(r"\((?:in |em |en )?(?:%|percent)|\b(?:in|em|en) (?:%|percent)")
# "Treasury stock, 120 shares" and "Repurchase of shares" mention shares but show money.
_EQUITY = re.compile(
    r"\bpar\b|authorized|at cost|purchase of|issuance|proceeds|payment|\btax|withh|esop|numerator|[1-9][\d,]{2}"
)
_OF_MONEY = re.compile(r"cash flow|statements? of .{0,40}equity|compensation (?:cost|expense)")
_COUNTED = re.compile(r"number|outstanding|weighted|average|in shares|dilut|basic|\(shares|^shares\W*$")
_IN_FULL = 1e7  # a figure this long is seldom in thousands or millions
_SIZES = (0, 100, 999, 9_999)  # nothing below tells figures apart more finely than these


class _Row(NamedTuple):
    label: Cues
    section: Cues
    parent: Cues
    is_equity: bool


class _Column(NamedTuple):
    heading: Cues
    nearest: Cues  # its own heading, without those above
    corner: Cues
    names_money: bool  # its own heading does
    is_signed: bool  # some figure in it has a currency sign
    is_percent: bool
    is_shares: bool


class _Shape(NamedTuple):
    """As much of a figure as bears on its measure."""

    mark: str
    decimals: int
    size: int  # how many of `_SIZES` it exceeds


class TableUnits:
    """One table. `general` is the document's scale, which stands in for one that the table does not state."""

    def __init__(self, cells: list[Cell], amounts: Mapping[int, Amount], stated: Stated, general: Stated) -> None:
        self._cells, self._amounts = cells, [amounts[cell.span] for cell in cells]
        self._stated, self._general = stated, general
        marks = Counter([amount.mark for amount in self._amounts])
        signs = [unit for mark, _ in marks.most_common() if is_currency(unit := unit_of(mark))]
        self._has_signs, self._has_percents = bool(signs), "%" in marks
        self._currency = _more_exact(signs[0] if signs else None, stated.currency) or general.currency
        # Amounts in thousands or millions seldom have two decimals, unless the whole table is printed so.
        precise = [amount.size for amount in self._amounts if amount.decimals >= 2 or not amount.size]
        self._is_precise = max(precise, default=0) >= 1000 or (bool(stated.money) and len(precise) == len(cells))
        is_bare, first = stated.money is None and not signs, cells[0].column
        self._is_percent = is_bare and bool(_IN_PERCENT.search(f"{first.corner} {first.subtitle} {first.title}"))
        around = f"{first.corner} {first.lead} {first.title}"
        # Where tables of money have a "$", one without it may count shares in thousands or millions.
        may_count = is_bare or (not signs and general.currency == DOLLAR and not _MONEY.search(around))
        self._is_shares = may_count and read_cues(f"{first.corner} {first.lead}").shares
        self._is_money = bool(signs and not stated.shares and _OF_MONEY.search(around))
        # Among tables of "$", one that has none and names no account counts things.
        is_long = max(amount.size for amount in self._amounts) >= _IN_FULL
        self._is_counts = (
            is_bare and general.currency == DOLLAR and (is_long or not any(_ACCOUNT.search(c.row.label) for c in cells))
        )

    def measures(self) -> dict[int, Measure]:
        rows, row_kinds = _kinds({row: _read_row(row, self._is_money) for row in {cell.row for cell in self._cells}})
        members: dict[int, list[Amount]] = defaultdict(list)
        for cell, amount in zip(self._cells, self._amounts, strict=True):
            members[cell.column_number].append(amount)
        places = {(cell.column_number, cell.column) for cell in self._cells}
        columns, column_kinds = _kinds({place: self._read_column(place[1], members[place[0]]) for place in places})

        measures, counts = {}, []
        known: dict[tuple[int, int, str, int, int], Measure] = {}
        for cell, amount in zip(self._cells, self._amounts, strict=True):
            row, column = row_kinds[cell.row], column_kinds[cell.column_number, cell.column]
            key = row, column, amount.mark, amount.decimals, bisect_left(_SIZES, amount.size)
            measure = known.get(key) or known.setdefault(
                key, self._measure(rows[row], columns[column], _Shape(*key[2:]))
            )
            measures[cell.span] = measure
            if measure.unit == SHARES:
                counts.append((cell.span, amount, _near(rows[row], columns[column])))
        largest = max((amount.size for _, amount, _ in counts), default=0)
        has_decimals = any(amount.decimals == 1 for _, amount, _ in counts)
        return measures | {
            span: Measure(self._share_scale(near, largest, has_decimals), SHARES) for span, _, near in counts
        }

    def _read_column(self, column: Column, amounts: list[Amount]) -> _Column:
        own = column.headings[-1] if column.headings else ""
        if own.startswith("(in ") and len(column.headings) > 1 and read_cues(column.headings[-2]).per_share:
            own = column.headings[-2]  # the remark is the table's, and stands under this column by chance
        heading, stated = read_cues(column.heading), self._stated
        is_signed = any(amount.mark not in ("", "%") for amount in amounts)
        # A percent sign on a column's first figure stands for those below it.
        is_percent = (heading.percent or amounts[0].mark == "%") and all(amount.size < 1000 for amount in amounts)
        is_beside_money = self._has_signs and not any(map(str.isdigit, column.heading))
        is_shares = (
            heading.shares
            or (self._is_shares and not heading.rate)
            or (stated.shares is not None and (stated.money is None or is_beside_money))
        )
        return _Column(
            heading,
            read_cues(own),
            read_cues(column.corner),
            names_money=bool(_MONEY.search(own)),
            is_signed=is_signed,
            is_percent=is_percent and not is_signed,
            is_shares=is_shares and not is_signed and not _MONEY.search(column.heading),
        )

    def _measure(self, row: _Row, column: _Column, shape: _Shape) -> Measure:
        sign = unit_of(shape.mark)
        if sign and not is_currency(sign):
            return Measure(0, sign)
        if not sign and self._is_percentage(row, column, shape):
            return Measure(0, PERCENT)
        near = _near(row, column)
        currency = _more_exact(sign, row.label.currency or column.nearest.currency or near.currency or self._currency)
        per_share = Measure(0, currency and currency + PER_SHARE)
        if self._is_per_share(row, column, shape):
            return per_share
        if not sign and (measure := _other_than_money(row, column, shape)):
            return measure
        money = next((said.money for said in (near, self._stated, self._general) if said.money is not None), None)
        if shape.decimals >= 2 and not self._is_precise and not near.money and (money or 0) < 9:
            return per_share if sign or (column.is_signed and not row.label.rate) else Measure(0)
        if self._is_counts and near.money is None:
            return Measure(NONE if shape.decimals else 0)
        if money is None:
            return Measure(NONE, currency if column.is_signed or self._stated.currency else None)
        return Measure(money, currency)

    def _is_percentage(self, row: _Row, column: _Column, shape: _Shape) -> bool:
        if shape.size <= 2 and (row.label.percent or column.nearest.percent or column.is_percent):
            return True
        is_bare = self._stated.money is None and not self._has_signs
        is_rate = (row.label.rate or row.section.rate) and (self._has_percents or self._stated.money is None)
        return shape.size <= 1 and (
            self._is_percent
            or (row.section.percent and is_bare)
            or (shape.decimals > 0 and (is_rate or row.section.percent or column.corner.percent))
        )

    def _is_per_share(self, row: _Row, column: _Column, shape: _Shape) -> bool:
        """Words that speak of a price a share need a figure that looks like one: "per share" heads share counts too."""
        is_price = shape.decimals >= 2 or shape.size == 0
        if column.nearest.per_share and (is_price or not column.nearest.shares) and shape.size <= 3:
            return True
        if (
            shape.mark
            and shape.size <= 2
            and (row.label.only_per_share or (column.heading.per_share and not column.names_money))
        ):
            return True
        is_under = row.section.per_share or row.parent.per_share or column.corner.per_share
        is_count = _names_shares(row, shape) and not shape.mark and (shape.decimals < 2 or self._is_precise)
        return is_price and (row.label.per_share or column.heading.per_share or (is_under and not is_count))

    def _share_scale(self, near: Stated, largest: float, has_decimals: bool) -> int:
        """A statement about money alone leaves the scale of shares to their size."""
        told = (
            power for said in (near, self._stated) for power in (said.shares, None if said.only_money else said.money)
        )
        scale = next((power for power in told if power is not None), None)
        if scale is None:
            scale = self._stated.money or self._general.money
            if not has_decimals and largest >= 10_000:
                return 0 if largest >= 100_000 or not scale else NONE
        return NONE if scale is None else 0 if largest * 10**scale > MOST_SHARES else scale


def _kinds[K, V](readings: Mapping[K, V]) -> tuple[list[V], dict[K, int]]:
    """The distinct readings, and which of them each row or column has."""
    numbers: dict[V, int] = {}
    kinds = {key: numbers.setdefault(reading, len(numbers)) for key, reading in readings.items()}
    return list(numbers), kinds


def _read_row(row: Row, is_money: bool) -> _Row:
    """`is_money` is for a table, such as a cash flow statement, in which shares are mostly named for their cost."""
    label, section, parent = map(read_cues, row)
    is_equity = (label.shares or section.shares) and bool(
        _EQUITY.search(row.label if label.shares else " ".join(row[:2]))
        or (is_money and not (_COUNTED.search(row.section) or _COUNTED.search(row.label)))
    )
    return _Row(label, section, parent, is_equity or "numerator" in row.section)


def _near(row: _Row, column: _Column) -> Stated:
    return first_stated([row.label.stated, column.heading.stated, row.section.stated, row.parent.stated])


def _names_shares(row: _Row, shape: _Shape) -> bool:
    is_price = shape.decimals >= 2 or shape.size == 0
    return (row.label.shares and not (row.label.per_share and is_price)) or (
        row.section.shares and not row.label.per_share
    )


def _other_than_money(row: _Row, column: _Column, shape: _Shape) -> Measure | None:
    """The measure of an unsigned figure that is a term in years, a number of shares or a count."""
    if shape.decimals and shape.size <= 1 and (column.heading.years or row.label.years):
        return Measure(0, YEARS)
    by_column = column.is_shares or (column.nearest.shares and not column.names_money and not column.is_signed)
    if by_column or (
        _names_shares(row, shape) and not row.is_equity and (column.nearest.shares or not column.names_money)
    ):
        return Measure(unit=SHARES)
    if row.label.counts or (column.heading.counts and not column.is_signed):
        return Measure(_near(row, column).money or 0)
    return None


def _more_exact(sign: str | None, stated: str | None) -> str | None:
    """A printed sign, unless it is one that several currencies share and the table names which."""
    return stated if sign is None or (len(sign) < 3 and stated and len(stated) == 3) else sign
