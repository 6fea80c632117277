"""What each figure means: its value, scale, unit and period."""

import re
from dataclasses import replace

import numpy as np

from spangraph.layout.document import Document, Role
from spangraph.layout.figures.inline import find_figures
from spangraph.layout.figures.numbers import is_figure, read_number, uses_decimal_comma

__all__ = ["find_figures", "interpret", "is_figure", "is_year", "names_date", "names_period", "names_scale"]

_DATE = re.compile(
    r"(?<![\d,.$])(?:19|20)\d\d(?![,.]?\d)|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d\d?\b"
    r"|\b\d\d?/\d\d?/\d\d\b|\b(?:[qt][1-4]|[1-4][qt]|fy) ?['’]?\d\d\b",
    re.I,
)
_PERIOD = re.compile(r"\b(?:months?|weeks|years?|quarters?|period) end|\b(?:first|second|third|fourth) quarter", re.I)
_SCALE = re.compile(r"\b(?:thousands|millions|billions|lakhs?|crores?)\b|['’‘]000", re.I)


def is_year(text: str) -> bool:
    """Whether the text is four digits that could name a year."""
    number = read_number(text)
    return number is not None and number.is_year


def names_date(text: str) -> bool:
    """Whether the text holds a date, a year or a dated quarter: "Balance at June 30, 2023", "2022", "Q2'25"."""
    return bool(_DATE.search(text))


def names_period(text: str) -> bool:
    """Whether the text names a date or a length of time: as `names_date`, and "Three Months Ended" too."""
    return bool(_DATE.search(text) or _PERIOD.search(text))


def names_scale(text: str) -> bool:
    """Whether the text states the scale of other figures: "(in millions)", "Rs '000"."""
    return bool(_SCALE.search(text))


def interpret(document: Document) -> Document:
    """Fill in each figure's value, scale, unit and period, and the document's own period."""
    numbers = {i: number for i, text in enumerate(document.text) if (number := read_number(text))}
    decimal_comma = uses_decimal_comma(numbers.values())
    value = np.full(len(document), np.nan)
    roles = document.role.tolist()
    for i, number in numbers.items():
        if roles[i] not in (Role.HEADING, Role.MARGIN) and not (number.is_year and roles[i] != Role.BODY):
            value[i] = number.value(decimal_comma)
    return replace(document, value=value)
