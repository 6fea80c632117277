"""Words to lines."""

from dataclasses import dataclass

import numpy as np

from spangraph.columns import Bools, Floats, Ints
from spangraph.reading.scripts import DIGIT, LETTER, LOWER, RIGHT_TO_LEFT, classes, codes_of
from spangraph.reading.words import PageWords, middle_value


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
    string, left, line = _strings(words, size)
    order = np.argsort(line[string] * 1e6 + left[string], kind="stable")
    text, box, size, line = [words.text[i] for i in order.tolist()], words.box[order], size[order], line[string][order]

    gap, follows = np.full(len(order), np.inf, np.float32), np.zeros(len(order), bool)
    np.divide(box[1:, 0] - box[:-1, 2], np.maximum(size[1:], size[:-1]), out=gap[1:], where=line[1:] == line[:-1])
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


def _strings(words: PageWords, size: Floats) -> tuple[Ints, Floats, Ints]:
    """Each word's string, and each string's left edge and line.

    A string is words drawn one after another and close together. It stays in one piece on one line, so a footnote
    mark stays with its word, and two texts that are printed over each other do not interleave.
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
    height = np.add.reduceat(middle * weight, first) / np.add.reduceat(weight, first)
    reach = 0.46 * np.minimum(np.maximum.reduceat(size, first), 1.5 * middle_value(size))
    return np.cumsum(starts) - 1, x0[first], _line_numbers(height + 1e6 * words.frame[first].astype(float), reach)


def _line_numbers(height: Floats, reach: Floats) -> Ints:
    """A string joins the line whose mean height is within reach, so that staggered columns do not chain together."""
    order = np.argsort(height)
    numbers, number, total, count, allowed = [], -1, -np.inf, 1, 0.0
    for y, own in zip(height[order].tolist(), reach[order].tolist(), strict=True):
        if y - total / count > (own if own > allowed else allowed):
            number, total, count, allowed = number + 1, y, 1, own
        else:
            total, count = total + y, count + 1
        numbers.append(number)
    line = np.empty(len(order), np.int32)
    line[order] = numbers
    return line
