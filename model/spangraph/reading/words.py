"""What reading a page gives."""

from dataclasses import dataclass

import numpy as np

from spangraph.columns import Bools, Floats, Ints

ASCENT = 0.8  # A word's box is one font size tall, and this much of it is above the baseline.


def middle_value(values: Floats) -> float:
    """The upper median, in a tenth of the time that `np.median` takes on a page's columns."""
    return float(np.sort(values)[len(values) // 2])


class Before:
    """What parts a word from the one before it. Plain integers, which NumPy compares faster than an enum's."""

    NOTHING = 0  # they touch, as a footnote mark touches its word
    GAP = 1  # the pen moved
    SPACE = 2  # a space character
    FENCE = 3  # a rule or a row of dots


@dataclass(frozen=True, slots=True, eq=False)
class PageWords:
    """The visible words of one page, in the order in which the file draws them."""

    number: int  # from 1
    width: float  # in points, as a viewer shows the page
    height: float
    unread: bool  # the page shows something that could not be read
    text: list[str]  # [words]
    box: Floats  # [words, 4] x0, top, x1, bottom in the word's frame
    frame: Floats  # [words] 0, the viewer's frame, unless the word is turned or mirrored: see `frames`
    bold: Bools  # [words]
    monospaced: Bools  # [words]
    before: Ints  # [words] Before

    @classmethod
    def none(cls, number: int, width: float, height: float, unread: bool) -> PageWords:
        box, flags = np.zeros((0, 4), np.float32), np.zeros(0, bool)
        return cls(number, width, height, unread, [], box, box[:, 0], flags, flags, np.zeros(0, np.uint8))

    @property
    def size(self) -> Floats:
        """[words] font size in points."""
        return self.box[:, 3] - self.box[:, 1]
