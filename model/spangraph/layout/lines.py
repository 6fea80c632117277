"""Words to lines."""

from dataclasses import dataclass

import numpy as np

from spangraph.columns import Bools, Floats, Ints
from spangraph.reading.scripts import DIGIT, LETTER, LOWER, RIGHT_TO_LEFT, classes, codes_of
from spangraph.reading.words import PageWords, middle_value

OVERLAPPING = -0.6  # ems; kerning and overhanging glyphs make less of an overlap


@dataclass(frozen=True, slots=True, eq=False)
class Lines:
    """A page's words by line and then from the left, one frame after another. Every column is [words]."""

    text: list[str]
    box: Floats  # [words, 4]
    size: Floats
    frame: Floats
    bold: Bools
    monospaced: Bools
    line: Ints
    gap: Floats  # before the word, in ems; infinite at the start of a line
    follows: Bools  # the file draws the word right after its left neighbour
    before: Ints  # Before
    length: Ints
    first: Ints  # code point
    last: Ints
    digit: Bools  # has one
    letter: Bools
    lower: Bools  # starts with a small letter
    right_to_left: Bools

    def __len__(self) -> int:
        return len(self.text)


def into_lines(words: PageWords) -> Lines:
    """The page has at least one word."""
    size = words.size
    line, left = _lines_of_strings(words, size)
    order = np.argsort(line * 1e6 + words.box[:, 0], kind="stable")
    gap = _gaps(words.box[order], size[order], line[order])
    if (overlap := gap < OVERLAPPING).any():  # two texts that are printed over each other must not interleave
        tangled = np.isin(line, line[order][overlap])
        order = np.argsort(line * 1e6 + np.where(tangled, left, words.box[:, 0]), kind="stable")
        gap = _gaps(words.box[order], size[order], line[order])
    text, box, size, line = [words.text[i] for i in order.tolist()], words.box[order], size[order], line[order]
    follows = np.zeros(len(order), bool)
    follows[1:] = order[1:] - order[:-1] == 1

    codes = codes_of(" ".join(text) + " ")
    ends = np.flatnonzero(codes == ord(" "))
    starts = np.concatenate([[0], ends[:-1] + 1])
    kinds = classes(codes)
    has = np.bitwise_or.reduceat(kinds, starts)
    return Lines(
        text=text,
        box=box,
        size=size,
        frame=words.frame[order],
        bold=words.bold[order],
        monospaced=words.monospaced[order],
        line=line,
        gap=gap,
        follows=follows,
        before=words.before[order],
        length=ends - starts,
        first=codes[starts],
        last=codes[ends - 1],
        digit=has & DIGIT > 0,
        letter=has & LETTER > 0,
        lower=kinds[starts] & LOWER > 0,
        right_to_left=has & RIGHT_TO_LEFT > 0,
    )


def _gaps(box: Floats, size: Floats, line: Ints) -> Floats:
    gap = np.full(len(box), np.inf, np.float32)
    width, em, same_line = box[1:, 0] - box[:-1, 2], np.maximum(size[1:], size[:-1]), line[1:] == line[:-1]
    later = gap[1:]
    np.divide(width, em, out=later, where=same_line)
    return gap


def _lines_of_strings(words: PageWords, size: Floats) -> tuple[Ints, Floats]:
    """Each word's line, and the left edge of its string.

    A string is words drawn one after another and close together. It stays on one line, so that a footnote mark
    stays with its word.
    """
    x0, top, x1, bottom = words.box.T
    middle, em = (top + bottom) / 2, np.maximum(size[1:], size[:-1])
    gap, shift = (x0[1:] - x1[:-1]) / em, np.abs(middle[1:] - middle[:-1]) / em
    raised = (gap < 0.15) | (np.minimum(size[1:], size[:-1]) < 0.9 * em)
    starts = np.ones(len(size), bool)
    starts[1:] = (gap > 0.7) | (gap < -0.4) | (shift > np.where(raised, 0.6, 0.25))
    starts[1:] |= words.frame[1:] != words.frame[:-1]
    first = np.flatnonzero(starts)
    weight = np.maximum(x1 - x0, 0.1).astype(float)
    width = np.add.reduceat(weight, first)
    height = np.add.reduceat(middle * weight, first) / width + 1e6 * words.frame[first].astype(float)
    reach = 0.5 * np.minimum(np.maximum.reduceat(size, first), 1.5 * middle_value(size))
    string = np.cumsum(starts) - 1
    return _line_numbers(height, width, reach)[string], x0[first][string]


def _line_numbers(height: Floats, width: Floats, reach: Floats) -> Ints:
    """A string joins the line whose main string is within reach, so that staggered columns do not chain together."""
    order = np.argsort(height)
    numbers, number, level, widest, allowed = [], -1, -np.inf, 0.0, 0.0
    for y, wide, own in zip(height[order].tolist(), width[order].tolist(), reach[order].tolist(), strict=True):
        if y - level > own and y - level > allowed:
            number, level, widest, allowed = number + 1, y, wide, own
        elif widest < 5 * allowed and wide > widest:  # what came first may be a raised mark
            level, widest, allowed = y, wide, own
        numbers.append(number)
    line = np.empty(len(order), np.int32)
    line[order] = numbers
    return line
