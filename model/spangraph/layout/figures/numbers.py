"""What a printed number is worth."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from spangraph.layout.figures.currencies import SIGN
from spangraph.layout.figures.words import RAISED

MINUS = "−–‐‑‒－△▲\\-"  # for use in a character class
_DASHES = "-−–—―‐‑‒─ー"
# Groups of three apart by a space or an apostrophe, or else any run of digits, points and commas.
DIGITS = r"\d{1,3}(?:[ \u00a0\u202f\u2009'’]\d{3})+(?:[.,]\d+)?(?![.,]?\d)|\d+(?:[.,]\d+)*|\.\d+"
_LONGEST = 40  # characters; anything longer is not one number

_FIGURE = re.compile(
    rf"(?P<before>[(\[+{MINUS} ]*(?:(?P<sign>{SIGN})[(\[+{MINUS} ]*)?)"
    rf"(?:(?P<digits>{DIGITS})|[{_DASHES}]|[Nn]il|NIL)"
    rf"(?P<after>[)\] ]*(?:(?P<suffix>%|{SIGN}|¢|[x×]|p\.? ?p\.?|bps?|pts?\.?)[)\] ]*)?-?)"
    r"(?:\*{1,3}|\+|(?<=[\d)%]) ?\([a-z]\)|(?<=[\d)%]) \([1-9]\))?"  # a footnote mark that is not raised
)
_POINT_DECIMAL = re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?")
_COMMA_DECIMAL = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?")
_NO_MARKS = str.maketrans("", "", RAISED)
_GAPS = str.maketrans("", "", " '’")


class Number(NamedTuple):
    """One printed number, read under both conventions. A reading that cannot be meant is None."""

    point: float | None  # if the point marks decimals
    comma: float | None  # if the comma does
    mark: str  # its currency sign, percent sign or the like
    decimals: int  # digits after the decimal mark
    is_year: bool  # it could name a year

    @property
    def size(self) -> float:
        return abs(self.point or self.comma or 0.0)

    def value(self, decimal_comma: bool) -> float:
        first, second = (self.comma, self.point) if decimal_comma else (self.point, self.comma)
        return first if first is not None else second or 0.0


def read_number(text: str) -> Number | None:
    """The number that is the whole of `text`. A dash for nil is 0."""
    return _read_number(text) if len(text) <= _LONGEST else None


@lru_cache(maxsize=1 << 16)
def _read_number(text: str) -> Number | None:
    text = (text if text.isascii() else unicodedata.normalize("NFKC", text.translate(_NO_MARKS))).strip()
    found = _FIGURE.fullmatch(text)
    if not found:
        return None
    before, sign, digits, after, suffix = found.group("before", "sign", "digits", "after", "suffix")
    mark = sign or suffix or ""
    if digits is None:
        return Number(0.0, 0.0, mark, 0, False)
    if digits == "000":
        return None  # "$000" heads a column of thousands
    negative = "(" in before or any(c in MINUS for c in before) or ")" in after or after.endswith("-")
    spaced, digits = digits, digits.translate(_GAPS)
    point = float(digits.replace(",", "")) if _POINT_DECIMAL.fullmatch(digits) else None
    comma = float(digits.replace(".", "").replace(",", ".")) if _COMMA_DECIMAL.fullmatch(digits) else None
    if point is None and comma is None:
        return None
    if negative:
        point, comma = point and -point, comma and -comma
    decimals = len(digits) - 1 - last if (last := max(digits.rfind("."), digits.rfind(","))) >= 0 else 0
    if decimals == 3 and (digits[last] == "," or digits.count(".") > 1):
        decimals = 0
    return Number(
        point, comma, mark, decimals, text == spaced and len(text) == 4 and text.isdigit() and "1900" < text < "2100"
    )


def is_figure(text: str) -> bool:
    """Whether the text is one number or a dash for nil, with any signs, brackets and percent sign."""
    return read_number(text) is not None


def uses_decimal_comma(numbers: Iterable[Number]) -> bool:
    """The convention that most of a document's unambiguous numbers follow."""
    return sum((number.point is None) - (number.comma is None) for number in numbers) > 0
