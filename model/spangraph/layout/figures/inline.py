"""Finding the figures inside a sentence or a label."""

import re

from spangraph.layout.figures.currencies import SIGN
from spangraph.layout.figures.numbers import DIGITS, MINUS, read_number
from spangraph.layout.figures.words import DOUBTFUL_MONTHS, MONTHS, vocabulary

_DIGIT = re.compile(r"\d")
_RUN = re.compile(rf"(?=[\d.])(?:(?<![\w.)%])|(?=\d))(?:{DIGITS})")
_LEAD = re.compile(rf"(?:\(|(?<![\w%)])[+{MINUS}])?(?:(?<![A-Za-z])(?P<sign>{SIGN}) ?[({MINUS}]?)?$")
_TAIL = re.compile(r"\)? ?(?:[%％¢]|€(?! ?\d))\)?|\)")
_WORD_BEFORE = re.compile(r"([^\W\d_]+|[§#])\.? ?$")
_WORD_AFTER = re.compile(r"(?:\.? (?:de |of )?|-)?([^\W\d_]+)")
_JOINED = re.compile(r"[/:]\d|\([a-z]\)|[年月日期]|[-‑–][A-Z](?![a-z])|[- ](?i:months?|weeks?)(?i:$| period| end| to)")
_CODE = re.compile(r"(?:\d{1,4}[-‑]\d{1,4}[-‑]|(?:19|20)\d\d[-‑–]|\d{3}[-‑](?=\d{4}))[\d‑-]*\d")
_PAGE_COUNT = re.compile(r"(?i:page) \d+ of $")
_SIGNED_AFTER = re.compile(r"(?:\b(?:of|was|were|is|are|by|to|and|or|from|at|between|approximately)|[,:;)]|\)%) $")
_SUFFIXES = vocabulary("k m mm mn b bn x p pp bp bps million billion cr")
_REFERENCES = vocabulary(
    "note notes nota notas item items part page pages section sections rule form level levels tier topic subtopic "
    "asc asu ias ifrs lkas slfrs sfas no nos exhibit schedule table figure chapter article phase series class stage "
    "step regulation suite fy q § #"
)
_MONTHS = MONTHS.keys() - DOUBTFUL_MONTHS
_SENTENCE = 30  # characters; a shorter text is a cell, in which brackets always mean a negative


def find_figures(text: str) -> list[tuple[int, int]]:
    """The character ranges of the amounts in a text, each with its currency sign, brackets and percent sign.

    Dates, years, references such as "Note 7", codes such as "10-K" and footnote marks are not amounts.
    """
    digit = _DIGIT.search(text)
    if not digit:
        return []
    figures = []
    done = 0
    for run in _RUN.finditer(text, max(0, digit.start() - 1)):
        start, stop = run.span()
        if start < done:
            continue
        lead = _LEAD.search(text, max(done, start - 8), start)
        tail = _TAIL.match(text, stop)
        if not ((lead and lead["sign"]) or (tail and tail[0] != ")")):
            if code := _CODE.match(text, start):
                done = code.end()
                continue
            if not _is_amount(text, start, stop):
                continue
        first, last = _balanced(text, lead.start() if lead else start, start, stop, tail.end() if tail else stop)
        if read_number(text[first:last]):
            figures.append((first, last))
            done = last
    return figures


def _balanced(text: str, first: int, start: int, stop: int, last: int) -> tuple[int, int]:
    """Keep only the brackets that make a figure negative: not those of "(up 5%)" or "sales in Europe (25%)"."""
    opened, closed = text.count("(", first, start), text.count(")", stop, last)
    if opened > closed:
        return first + 1 if text[first] == "(" else start, last
    if closed > opened:
        return first, last - 1 if text[last - 1] == ")" else stop
    is_enclosed = text[first] == "(" and text[last - 1] == ")" and first and len(text) > _SENTENCE
    if is_enclosed and (opened > 1 or not _SIGNED_AFTER.search(text, max(0, first - 15), first)):
        return first + 1, last - 1
    return first, last


def _is_amount(text: str, start: int, stop: int) -> bool:
    """Whether digits that have no currency or percent sign count or measure something."""
    digits, before = text[start:stop], text[max(0, start - 2) : start]
    is_whole = digits.isdigit()
    if is_whole and len(digits) == 4 and "1900" < digits < "2100":
        return False
    last = before[-1:]
    if (last.isascii() and last.isalpha()) or last in ("/", "_", "'", "’") or _JOINED.match(text, stop):
        return False
    if (last == ":" and before[0].isdigit()) or (last in ("-", "‑") and before[0].isalpha()):
        return False
    preceding = _WORD_BEFORE.search(text, max(0, start - 14), start)
    word = preceding[1].lower() if preceding else ""
    is_short = is_whole and len(digits) <= 2
    if word in _REFERENCES or (is_short and word in _MONTHS):
        return False
    following = _WORD_AFTER.match(text, stop)
    if following and following.start(1) == stop and following[1].isascii() and following[1].lower() not in _SUFFIXES:
        return False
    if not is_short:
        return True
    is_mark = text.startswith(")", stop) and (last == "(" or start == 0)
    is_day = bool(following and following[1].lower() in _MONTHS)
    is_item = start == 0 and text.startswith(". ", stop)
    return not (is_mark or is_day or is_item or _PAGE_COUNT.search(text, max(0, start - 14), start))
