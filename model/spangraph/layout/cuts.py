"""Which gaps in a line part one span from the next.

No one distance does it: justified prose has wider gaps than a crowded table. A gap is measured against the page's
ordinary space and against the other gaps of its line. If that leaves doubt, the lines above and below decide: a
gap between columns runs on through them, and a gap between words does not. Widths are in ems.
"""

import re
from dataclasses import dataclass

import numpy as np

from spangraph.columns import Array, Bools, Floats, Ints
from spangraph.layout.lines import OVERLAPPING, Lines
from spangraph.reading.scripts import character_set
from spangraph.reading.words import Before, middle_value

TOUCHING = 0.1
_THIN = 0.21  # a space that parts only the thousands of a figure
_NARROWEST_GUTTER = 0.45  # between columns of prose
_WIDE = 0.9  # parts columns unless the line is justified
_WIDEST_SPACE = 3.0  # in the loosest justified line
_REACH = 6  # lines above and below that may bear witness
_NEVER = 2 * _REACH + 1  # more witnesses than there can be
_DOUBTS_AT_A_TIME = 64  # keeps the work linear on a huge page

_DASHES = "-‐‑‒–—―−－"
_is_dash = character_set(_DASHES)
_is_sign = character_set("$€£¥₹₩%()△▲▽▼↑↓")
_is_punctuation = character_set(",;:")
_ends_clause = character_set('.:;?!,”"')
_THOUSANDS = re.compile(r"\D{0,2}\d{1,3} \d{3}(?:[.,]\d{1,2}|,\d+)?\D*")  # "1 234,5", which may be one number
_TWO_DATES = re.compile(r"(?:19|20)\d\d (?:[A-Z][a-z]{2,8}\.? \d\d?,|(?:[QH][1-4]|FY) (?:19|20)\d\d)")  # "2023 Jun 30,"
_FRACTION = re.compile(r"\d+ \d{1,2}[/⁄]\d{1,2}%?")


def figure_like(lines: Lines) -> Bools:
    """Words that would make a cell of figures, or part of one."""
    lone_sign = (_is_dash(lines.first) | _is_sign(lines.first)) & (lines.length <= 2)
    return (lines.digit | lone_sign) & ~lines.letter


@dataclass(frozen=True, slots=True)
class _Verdicts:
    """What a line says of its own gaps. Every column is [words], for the gap before each."""

    needed: Ints  # how many other lines must share the gap for it to be cut
    in_line: Bools  # their next words must also start where this one does
    is_open: Bools  # a gap between columns may pass through it
    may_witness: Bools


def find_cuts(lines: Lines, figure: Bools) -> Bools:
    """[words] whether a span starts at each word."""
    verdicts = _judge(lines, figure)
    cut: Bools = verdicts.needed == 0
    doubts = (~cut & (verdicts.needed < _NEVER)).nonzero()[0]
    for start in range(0, len(doubts), _DOUBTS_AT_A_TIME):
        some = doubts[start : start + _DOUBTS_AT_A_TIME]
        cut[some] = _witnesses(lines, some, verdicts) >= verdicts.needed[some]
    return cut


def _judge(lines: Lines, figure: Bools) -> _Verdicts:
    gap, between_words, two_figures = np.minimum(lines.gap, 99), _both(lines.letter), _both(figure)
    between_figures = two_figures & _both(~_is_punctuation(lines.last))  # not "June 30, 2024"
    drawn, word_gaps = lines.before == Before.SPACE, between_words & (gap < 1.2) & (gap > TOUCHING) & lines.follows
    # TeX draws no spaces, and pdfium loses those of a browser that draws each glyph by itself.
    undrawn = np.count_nonzero(word_gaps & ~drawn) * 4 > np.count_nonzero(word_gaps)
    space = _ordinary_space(lines, gap[word_gaps & (drawn | undrawn)])
    typed = lines.follows & (drawn | undrawn | (gap < np.minimum(space, 0.35) + 0.07))  # may be the space bar's work
    narrow, wide = gap <= 1.45 * space, gap > np.maximum(_WIDE, 1.8 * space)
    roomy = (gap > _NARROWEST_GUTTER) & (~typed | (gap > 1.15 * space))

    even, steady = _evenness(np.where(two_figures & ~drawn, 99, gap))
    even &= (lines.follows | ~roomy) & ~between_figures
    lower = lines.lower | previous(lines.lower)
    justified = even & (lower | previous(lower & even) | _next(lower & even)) & (typed | ~wide)
    after_stop = typed & ~two_figures & _ends_clause(previous(lines.last))
    after_sentence = after_stop & between_words & (gap < 1.3)
    two_word_line = typed & lower & previous(roomy) & _next(roomy)
    # A spreadsheet sets a figure at the right of its cell and text at the left of the next, a space apart.
    back_to_back = (
        previous(figure & roomy & (gap < 99) & ~_is_punctuation(lines.last)) & lines.letter & ~drawn & (not undrawn)
    )
    parted = _unrelated(lines, gap) | (lines.before == Before.FENCE) | (lines.gap == np.inf)

    needed = np.full(len(gap), _NEVER, np.int8)
    for condition, count in (  # a later row overrules an earlier one
        (~narrow | ~typed, 2),
        (~lines.follows | (~narrow & ~typed), 1),
        (wide | (~typed & ~narrow & (gap > 0.7)), 0),
        (wide & typed & ~two_figures & (gap < np.where(after_stop | two_word_line, _WIDEST_SPACE, 1.3)), 1),
        (justified | (after_sentence & ~narrow) | (even & typed & (gap < 0.7)), 3),
        (~roomy & (even | (typed & lines.lower)), _NEVER),
        (even & steady & typed & (gap < np.where(lines.lower, 1.3, 0.7)), _NEVER),
        (back_to_back & narrow, 1),
        (between_figures, 2),
        (between_figures & (~narrow | ~typed), 0),
        (gap < TOUCHING, _NEVER),
        (parted, 0),
    ):
        needed[condition] = count

    may_witness = (
        (needed < _NEVER)
        & (roomy | between_figures | (back_to_back & ~lines.lower) | ~lines.follows)
        & ~(justified & steady)
    )
    for i in (between_figures & ~wide & ~parted & (gap >= TOUCHING)).nonzero()[0].tolist():
        pair = f"{lines.text[i - 1]} {lines.text[i]}"
        in_prose = i + 1 < len(gap) and lines.letter[i + 1] and gap[i + 1] < 1.3 * gap[i]
        if in_prose or _FRACTION.fullmatch(pair) or _is_range(lines, i) or _is_range(lines, i - 1):
            needed[i], may_witness[i] = (_NEVER if typed[i] else 2), False
        elif narrow[i] and _THOUSANDS.fullmatch(pair):
            needed[i], may_witness[i] = (_NEVER if gap[i] < _THIN else 2), False
    for i in (
        (previous(figure & (lines.length == 4)) & lines.letter & ~lines.lower & (needed > 2)).nonzero()[0].tolist()
    ):
        if _TWO_DATES.match(" ".join(lines.text[i - 1 : i + 2])) and gap[i] >= TOUCHING:
            needed[i] = 2
    in_line = (needed == 3) | (lines.lower & ~wide) | (back_to_back & narrow)
    return _Verdicts(needed, in_line, (needed < _NEVER) | roomy, may_witness)


def _is_range(lines: Lines, dash: int) -> bool:
    """Whether a word is a lone dash with the same space on both sides, and no figure follows as closely: "5 - 10"."""
    if lines.text[dash] not in _DASHES or dash == 0 or not lines.digit[dash - 1]:
        return False
    before, after, next_one = (*lines.gap[dash : dash + 3].tolist(), np.inf, np.inf)[:3]
    if max(before, after) > _WIDE or abs(before - after) > 0.1:
        return False
    if lines.text[dash + 1][-1] in ",;":
        return True
    return bool(next_one > 1.5 * after + TOUCHING or lines.letter[dash + 2] or not lines.digit[dash + 2])


def _ordinary_space(lines: Lines, spaces: Floats) -> Floats:
    usual = min(max(middle_value(spaces), 0.25), 0.65) if len(spaces) >= 3 else 0.28
    if not lines.monospaced.any():
        return np.full(len(lines), usual, np.float32)
    pitch = (lines.box[:, 2] - lines.box[:, 0]) / lines.length / lines.size
    pitch = np.maximum(pitch, usual)
    return np.where(lines.monospaced, pitch, np.where(previous(lines.monospaced), previous(pitch), min(usual, 0.35)))


def _evenness(gap: Floats) -> tuple[Bools, Bools]:
    """Which gaps are as wide as one nearby, and which as wide as all their neighbours, as in a justified line."""
    inside = gap < _WIDEST_SPACE
    as_last, as_next = np.zeros((2, len(gap)), bool)
    as_last[1:] = as_next[:-1] = (np.abs(gap[1:] - gap[:-1]) < 0.03 + 0.02 * gap[1:]) & inside[1:] & inside[:-1]
    even = as_last | as_next
    steady = even & (as_last | ~previous(inside)) & (as_next | ~_next(inside))
    # A glyph that overhangs narrows one space, so look past it.
    beyond = (np.abs(gap[2:] - gap[:-2]) < 0.03) & inside[2:] & (gap[1:-1] < gap[2:] + 0.03)
    even[2:] |= beyond
    even[:-2] |= beyond
    return even & inside, steady


def _unrelated(lines: Lines, gap: Floats) -> Bools:
    """Neighbours that overlap, or that differ too much in size or baseline to be one text."""
    size, other = lines.size, previous(lines.size)
    base = lines.box[:, 3]
    step = (np.abs(base - previous(base)) > 0.12 * size) & (np.abs(size - other) < 0.13 * size) & (gap > 0.15)
    apart = (np.maximum(size, other) > 2.2 * np.minimum(size, other)) & ~lines.follows
    unrelated: Bools = (gap < OVERLAPPING) | apart | (step & ~lines.follows)
    return unrelated


def _witnesses(lines: Lines, doubts: Ints, verdicts: _Verdicts) -> Ints:
    """How many nearby lines share each doubtful gap, counted up and down to the first line with text across it."""
    low, high = np.searchsorted(lines.line, [lines.line[doubts[0]] - _REACH, lines.line[doubts[-1]] + _REACH + 1])
    x0, x1, starts_line = lines.box[:, 0], lines.box[:, 2], lines.gap == np.inf
    gaps = low + np.flatnonzero(verdicts.is_open[low:high])
    last = np.append(gaps[starts_line[gaps]][1:], high) - 1  # each line's last word, after which it is open too
    sign = _is_sign(lines.first[gaps - 1]) & (lines.length[gaps - 1] == 1) & (lines.gap[gaps - 1] < lines.gap[gaps])
    left = np.concatenate([np.where(starts_line[gaps], -np.inf, x1[gaps - 1 - sign]), x1[last]])  # "$" is no obstacle
    right = np.concatenate([x0[gaps], np.full(len(last), np.inf)])
    gaps = np.concatenate([gaps, last])

    own_left, own_right, size = x1[doubts - 1, None], x0[doubts, None], lines.size[doubts, None]
    shared = np.minimum(right, own_right) - np.maximum(left, own_left)  # [doubts, gaps]
    away = lines.line[gaps] - lines.line[doubts, None]
    doubt, gap = np.nonzero(
        (shared >= np.minimum(0.5 * (own_right - own_left), 0.25 * size)) & (np.abs(away) <= _REACH)
    )

    aligned = np.abs(right[gap] - own_right[doubt, 0]) < 0.1 * size[doubt, 0]
    inner = np.isfinite(left[gap]) & np.isfinite(right[gap]) & ~verdicts.in_line[doubts[doubt]]
    witness = (aligned | inner) & verdicts.may_witness[gaps[gap]]
    state = np.zeros((len(doubts), _NEVER), np.int8)  # 0: text runs across, 1: open, 2: a witness
    np.maximum.at(state, (doubt, away[doubt, gap] + _REACH), np.int8(1) + witness)
    count: Ints = np.zeros(len(doubts), np.intp)
    for side in (state[:, _REACH + 1 :], state[:, _REACH - 1 :: -1]):
        count += (np.logical_and.accumulate(side > 0, axis=1) & (side == 2)).sum(axis=1)
    return count


def previous(column: Array) -> Array:
    """Each word's left neighbour's value."""
    return np.concatenate([column[:1], column[:-1]])


def _next(column: Array) -> Array:
    return np.concatenate([column[1:], column[-1:]])


def _both(column: Bools) -> Bools:
    return column & previous(column)
