"""Finding the figures inside a sentence or a label."""

import re

from spangraph.layout.figures.currencies import SIGN
from spangraph.layout.figures.numbers import DIGITS, MINUS, read_number
from spangraph.layout.figures.words import DOUBTFUL_MONTHS, MONTHS, vocabulary

_DIGIT = re.compile(r"\d")
_RUN = re.compile(rf"(?<![\d.,]\d)(?:(?<![\w.)%])|(?=\d))(?:{DIGITS})")
_LEAD = re.compile(rf"(?:\(|(?<![\w%)])[+{MINUS}])?(?:(?<![A-Za-z])(?P<sign>{SIGN}) ?[({MINUS}]?)?$")
_TAIL = re.compile(r"\)? ?[%％¢€]\)?|\)")
_WORD_BEFORE = re.compile(r"([^\W\d_]+|[§#])\.? ?$")
_WORD_AFTER = re.compile(r"(?:\.? (?:de |of )?|-)?([^\W\d_]+)")
_JOINED = re.compile(r"[/:]\d|\([a-z]\)|[年月日期]|[-‑–][A-Z](?![a-z])")
_CODE = re.compile(r"\d{1,4}[-‑]\d{1,4}[-‑]\d|(?:19|20)\d\d[-‑–]\d|\d{3}[-‑]\d{4}")
_SUFFIXES = frozenset({"k", "m", "mm", "mn", "b", "bn", "x", "p", "pp", "bp", "bps", "million", "billion", "cr"})
_REFERENCES = vocabulary(
    "note notes nota notas item items part page pages section sections rule form level levels tier topic subtopic "
    "asc asu ias ifrs sfas no nos exhibit schedule table figure chapter article phase series class stage step "
    "regulation suite fy q § #"
)
_MONTHS = MONTHS.keys() - DOUBTFUL_MONTHS


def find_figures(text: str) -> list[tuple[int, int]]:
    """The character ranges of the amounts in a text, each with its currency sign, brackets and percent sign.

    Dates, years, references such as "Note 7", codes such as "10-K" and footnote marks are not amounts.
    """
    if not _DIGIT.search(text):
        return []
    figures = []
    done = 0
    for run in _RUN.finditer(text):
        start, stop = run.span()
        if start < done:
            continue
        lead = _LEAD.search(text, max(done, start - 9), start)
        tail = _TAIL.match(text, stop)
        first, last = lead.start() if lead else start, tail.end() if tail else stop
        marked = bool(lead and lead["sign"]) or bool(tail and tail[0] != ")")
        if not marked:
            if _CODE.match(text, start):
                done = stop + 6
                continue
            if not _is_amount(text, start, stop):
                continue
        opened, closed = text.count("(", first, start), text.count(")", stop, last)
        if opened > closed:
            first = first + 1 if text[first] == "(" else start
        elif closed > opened:
            last = last - 1 if text[last - 1] == ")" else stop
        if read_number(text[first:last]):
            figures.append((first, last))
            done = last
    return figures


def _is_amount(text: str, start: int, stop: int) -> bool:
    """Whether digits that have no currency or percent sign count or measure something."""
    digits, before, after = text[start:stop], text[max(0, start - 2) : start], text[stop : stop + 2]
    if before[-1:].isascii() and (before[-1:].isalpha() or before[-1:] in ("/", "_")):
        return False
    if _JOINED.match(text, stop) or (before[-1:] == ":" and before[0].isdigit()):
        return False
    if before[-1:] in ("-", "‑", "'", "’") and before[0].isalpha():
        return False
    following = _WORD_AFTER.match(text, stop)
    if following and following.start(1) == stop and following[1].isascii() and following[1].lower() not in _SUFFIXES:
        return False
    preceding = _WORD_BEFORE.search(text, max(0, start - 14), start)
    word = preceding[1].lower() if preceding else ""
    if word in _REFERENCES:
        return False
    if not digits.isdigit():
        return True
    if len(digits) == 4:
        return not "1900" < digits < "2100"
    if len(digits) <= 2:
        is_mark = after[:1] == ")" and (before[-1:] == "(" or start == 0)
        is_day = word in _MONTHS or bool(following and following[1].lower() in _MONTHS)
        return not (is_mark or is_day or (start == 0 and after == ". "))
    return True
