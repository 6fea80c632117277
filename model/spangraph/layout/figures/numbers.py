"""What a printed number is worth."""

import re
import unicodedata
from collections.abc import Mapping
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
_NEGATIVE = re.compile(rf"[(){MINUS}]")
_MARKS = re.compile(f"[{RAISED}]")
_GAPS = re.compile("[ '’]")


class Amount(NamedTuple):
    value: float
    size: float  # without its sign
    decimals: int
    mark: str  # its currency sign, percent sign or the like


class Number(NamedTuple):
    """One printed number under both conventions. Where only one can be meant, both are that one."""

    point: Amount  # if the point marks decimals
    comma: Amount  # if the comma does
    vote: int = 0  # 1 if only the comma can, -1 if only the point can
    is_year: bool = False  # it could name a year

    @property
    def decimals(self) -> int:
        return self.point.decimals


def read_number(text: str) -> Number | None:
    """The number that is the whole of `text`. A dash for nil is 0."""
    return _read_number(text) if len(text) <= _LONGEST else None


@lru_cache(maxsize=1 << 12)
def _read_number(text: str) -> Number | None:
    text = (text if text.isascii() else unicodedata.normalize("NFKC", _MARKS.sub("", text))).strip()
    found = _FIGURE.fullmatch(text)
    if not found:
        return None
    before, sign, digits, after, suffix = found.group("before", "sign", "digits", "after", "suffix")
    mark = sign or suffix or ""
    if digits is None:
        nil = Amount(0.0, 0.0, 0, mark)
        return Number(nil, nil)
    is_negative = bool((before or after) and _NEGATIVE.search(before + after))
    if digits.isdigit():
        whole = _amount(digits, is_negative, mark)
        is_year = len(text) == 4 and "1900" < text < "2100" and text == digits
        return None if digits == "000" else Number(whole, whole, 0, is_year)  # "$000" heads a column of thousands
    digits = _GAPS.sub("", digits)
    point = comma = None
    if _POINT_DECIMAL.fullmatch(digits):
        point = _amount(digits.replace(",", ""), is_negative, mark)
    if _COMMA_DECIMAL.fullmatch(digits):
        comma = _amount(digits.replace(".", "").replace(",", "."), is_negative, mark)
    either = point or comma
    return either and Number(either, comma or either, (point is None) - (comma is None))


def _amount(digits: str, is_negative: bool, mark: str) -> Amount:
    size = float(digits)
    return Amount(-size if is_negative and size else size, size, len(digits.partition(".")[2]), mark)


def is_figure(text: str) -> bool:
    """Whether the text is one number or a dash for nil, with any signs, brackets and percent sign."""
    return read_number(text) is not None


def is_year(text: str) -> bool:
    """Whether the text is four digits that could name a year."""
    number = read_number(text)
    return number is not None and number.is_year


def settle_amounts(numbers: Mapping[int, Number], comma_is_usual: bool) -> dict[int, Amount]:
    """Read 105.950 by the convention that most of the unambiguous numbers follow, or else by the language's."""
    votes = sum([number.vote for number in numbers.values()])
    if votes > 0 or (votes == 0 and comma_is_usual):
        return {span: number.comma for span, number in numbers.items()}
    return {span: number.point for span, number in numbers.items()}
