"""Quick tests for finding tables, which run on every line and so only glance at it."""

import re
from functools import lru_cache

_DIGIT = re.compile(r"\d")  # part of every date, and far quicker to rule out
_DATE = re.compile(
    r"(?<![\d,.$])(?:19|20)\d\d(?![,.]?\d)|\b\d\d?(?:/\d\d?/|\.\d\d\.|-\d\d-)(?:19|20)?\d\d\b"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?(?: \d|[-/'’]\d| ['’]\d)\d?\b"
    r"|\b(?:fev|abr|mai|ago|set|out|dez|ene|dic)[-/]\d\d\b"
    r"|\b(?:[qt][1-4]|[1-4][qt]|h[12]|[12][hs]|[369]m|12m|fy)(?: ?fy)? ?['’]?\d\d\b",
    re.I,
)
_PERIOD = re.compile(r"\b(?:months?|weeks|years?|quarters?|period) end|\b(?:first|second|third|fourth) quarter", re.I)
_SCALE = re.compile(
    r"\b(?:thousands|millions|billions|lakhs?|crores?|milhares|milhões|millones|miles de)\b|['’‘]000", re.I
)


def names_date(text: str) -> bool:
    """Whether the text holds a date, a year or a dated quarter: "Balance at June 30, 2023", "2022", "Q2'25"."""
    return bool(_DIGIT.search(text) and _DATE.search(text))


@lru_cache(maxsize=1 << 10)
def names_period(text: str) -> bool:
    """Whether the text names a date or a length of time: as `names_date`, and "Three Months Ended" too."""
    return names_date(text) or bool(_PERIOD.search(text))


def names_scale(text: str) -> bool:
    """Whether the text states the scale of other figures: "(in millions)", "Rs '000"."""
    return bool(_SCALE.search(text))
