"""Signs, bullets and footnote marks, which belong to a neighbour however far from it they are set."""

import re
from collections import Counter

import numpy as np

from spangraph.columns import Bools, Floats
from spangraph.layout.cuts import previous
from spangraph.layout.lines import Lines
from spangraph.reading.scripts import character_set
from spangraph.reading.words import Before

_CURRENCY = re.compile(r"[-(]?[A-Z]{0,3}[$€£¥￥₹₩₪₽₺₱฿]\(?")
_OPENING = {"(", "△", "▲", "▽", "▼", "↑", "↓"}
_CLOSING = {")", "%", ")%", "%)", "％", "‰", "¢"}
_ends_sign = character_set("$€£¥￥₹₩₪₽₺₱฿(△▲▽▼↑↓)%％‰¢")
_is_bullet = character_set("•●○◦▪■□◆◇♦‣∙·➢►▸❖")
_ENUMERATOR = re.compile(r"\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{1,4})[.)]|[-–—*†‡§o]|\*{2,3}|[^\w\s]")
_MARK = re.compile(r"(?!.*\d{3})(?:[(\[]?(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4}|[*†‡§#]+)[)\]/]?,?){1,5}")
_ORDINAL = re.compile(r"[a-zA-Z]{2,}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_RAISED = str.maketrans("0123456789()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾")
_FARTHEST_CURRENCY = 30.0  # ems; it stands at the left of a cell and its figure at the right
_FARTHEST_CLOSING = 1.6
_FARTHEST_BULLET = 4.5


def attach_signs(lines: Lines, figure: Bools, cut: Bools) -> None:
    """Joins a detached "$", ")" or "%" to its figure, in `cut`."""
    signs = np.flatnonzero(_ends_sign(lines.last) & ~lines.digit & (lines.length <= 5)).tolist()
    if not signs:
        return
    text, gap, line = lines.text, [*lines.gap.tolist(), np.inf], lines.line.tolist()
    amount = [*(figure | (lines.digit & ~lines.lower & (lines.first < ord("A")))).tolist(), False]
    currencies = [i for i in signs if _CURRENCY.fullmatch(text[i])]
    for i in currencies:
        amount[i] = False
    # "13 € 14 €" or "€ 13 € 14": the last sign of the line tells.
    trailing = {
        line[i]: amount[i - 1] and gap[i] < 1 and not (amount[i + 1] and gap[i + 1] < np.inf) for i in currencies
    }
    # So does a line's only sign, if it is a space after one figure and far from the next: "12,50 €     3".
    signed = Counter([line[i] for i in currencies])
    trailing |= {
        line[i]: True
        for i in currencies
        if signed[line[i]] == 1 and text[i] == "€" and gap[i] < 0.4 * min(1, gap[i + 1])
    }
    lefts = lines.box[currencies, 0]
    for i in currencies:
        if not cut[i] and cut[i + 1 : i + 2].all() and lines.letter[i - 1] and _is_alone(lines, i, currencies, lefts):
            continue  # it ends a label, as in "Earnings per share in ₹"
        if amount[i - 1] and gap[i] < 1 and trailing[line[i]] and (text[i] != "$" or gap[i] < 0.4):
            cut[i] = False
            cut[i + 1 : i + 2] |= amount[i + 1]
        elif amount[i + 1] and gap[i + 1] < _FARTHEST_CURRENCY and text[i + 1] != "%":
            cut[i + 1] = False
            cut[i] |= gap[i + 1] > gap[i] + 0.5
    for i in signs:
        if text[i] in _OPENING and amount[i + 1] and gap[i + 1] < _FARTHEST_BULLET:
            cut[i + 1] = False
        elif text[i] in _CLOSING and amount[i - 1] and gap[i] < _FARTHEST_CLOSING:
            cut[i] = gap[i] > 0.5 and _YEAR.fullmatch(text[i - 1]) is not None  # then "%" heads the next column


def _is_alone(lines: Lines, sign: int, currencies: list[int], lefts: Floats) -> bool:
    """Whether no other currency sign starts a cell in this one's row or column."""
    related = (lines.line[currencies] == lines.line[sign]) | (np.abs(lefts - lines.box[sign, 0]) < 1)
    return not (related & (lines.gap[currencies] > 0.5)).any() and bool(lines.gap[sign + 1] > 2.5)


def attach_bullets(lines: Lines, cut: Bools) -> None:
    """Joins a bullet, or the number of a paragraph or footnote, to the text after it, in `cut`."""
    text_follows = lines.letter[1:] | np.append(lines.letter[2:] & ~cut[2:], False)[: len(lines) - 1]
    alone = cut[:-1] & cut[1:] & text_follows & (lines.gap[1:] < _FARTHEST_BULLET) & (lines.length[:-1] <= 6)
    alone &= (lines.before[1:] != Before.FENCE) & (_is_bullet(lines.first[:-1]) | (lines.gap[:-1] == np.inf))
    for i in np.flatnonzero(alone).tolist():
        if _ENUMERATOR.fullmatch(lines.text[i]):
            cut[i + 1] = False


def attach_marks(lines: Lines, figure: Bools, cut: Bools) -> Bools:
    """Writes raised footnote marks as superscripts, and returns those that follow an amount.

    Such a mark becomes a span of its own, so that 24.91 with a raised 2 is still one figure. Any other joins its text.
    """
    after_amount = np.zeros(len(lines), bool)
    size, base = lines.size, lines.box[:, 3] - 0.2 * lines.size
    inner = (lines.gap < np.inf) & (lines.gap > -0.5)
    rise = (previous(base) - base) / previous(size)
    small = (size < 0.92 * previous(size)) & (size > 0.35 * previous(size))
    trails = inner & (rise > 0.12) & (small | ((lines.gap < 0.15) & (rise > 0.2) & (size < 1.02 * previous(size))))
    leads = np.append((inner & (-rise > 0.15) & (previous(size) < 0.92 * size))[1:], False)
    for start in np.flatnonzero((trails | leads) & (lines.length <= 16)).tolist():
        word, stop = lines.text[start], start + 1
        if not _MARK.fullmatch(word) or _ORDINAL.fullmatch(word):
            continue
        follows = bool(trails[start]) and lines.gap[start] < (2.5 if word[0] in "([" else 0.6)
        while follows and stop < len(lines) and lines.gap[stop] < 0.8 and abs(base[stop] - base[start]) < 0.1:
            if not _MARK.fullmatch(lines.text[stop]):
                break
            stop += 1
        if follows and _is_amount(lines, figure, cut, start - 1):
            cut[start : stop + 1] = True
            cut[start + 1 : stop], after_amount[start:stop] = False, True
        elif follows:
            cut[start:stop] = False
        elif leads[start] and lines.letter[stop] and lines.gap[stop] < (1.2 if inner[start] else _FARTHEST_BULLET):
            cut[stop] = False
        elif not (leads[start] and lines.gap[stop] < 0.3):
            continue
        lines.text[start:stop] = [mark.translate(_RAISED) for mark in lines.text[start:stop]]
    return after_amount


def _is_amount(lines: Lines, figure: Bools, cut: Bools, last: int) -> bool:
    """Whether the span that ends with this word is a figure and nothing else, and not a year."""
    first = last
    while not cut[first] and last - first < 4:
        first -= 1
    return bool(cut[first] and figure[first : last + 1].all()) and not _YEAR.fullmatch(lines.text[last])
