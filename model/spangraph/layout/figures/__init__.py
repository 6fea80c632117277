"""What each figure means: its value, scale, unit and period."""

import re

from spangraph.layout.figures.inline import find_figures
from spangraph.layout.figures.interpretation import interpret
from spangraph.layout.figures.numbers import is_figure, is_year

__all__ = ["find_figures", "interpret", "is_figure", "is_year", "names_date", "names_period", "names_scale"]

_DATE = re.compile(
    r"(?<![\d,.$])(?:19|20)\d\d(?![,.]?\d)|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d\d?\b"
    r"|\b\d\d?/\d\d?/\d\d\b|\b(?:[qt][1-4]|[1-4][qt]|fy) ?['’]?\d\d\b",
    re.I,
)
_PERIOD = re.compile(r"\b(?:months?|weeks|years?|quarters?|period) end|\b(?:first|second|third|fourth) quarter", re.I)
_SCALE = re.compile(r"\b(?:thousands|millions|billions|lakhs?|crores?)\b|['’‘]000", re.I)


def names_date(text: str) -> bool:
    """Whether the text holds a date, a year or a dated quarter: "Balance at June 30, 2023", "2022", "Q2'25"."""
    return bool(_DATE.search(text))


def names_period(text: str) -> bool:
    """Whether the text names a date or a length of time: as `names_date`, and "Three Months Ended" too."""
    return bool(_DATE.search(text) or _PERIOD.search(text))


def names_scale(text: str) -> bool:
    """Whether the text states the scale of other figures: "(in millions)", "Rs '000"."""
    return bool(_SCALE.search(text))
