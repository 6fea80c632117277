"""Words to lines, and lines cut into spans at column gaps."""

from dataclasses import dataclass

import numpy as np

from spangraph.columns import Bools, Floats, Ints
from spangraph.reading.words import PageWords

Box = tuple[float, float, float, float]


@dataclass(frozen=True, slots=True, eq=False)
class PageSpans:
    """The spans of one page, sorted by line and then from the left.

    Boxes are in the frame in which the text is upright. That is the viewer's frame unless the page's text is
    sideways; `shown` turns boxes into the viewer's frame in either case.
    """

    number: int  # from 1
    width: float  # in points, as a viewer shows the page
    height: float
    unread: bool  # the page shows something that could not be read
    text: list[str]  # [spans] words with one space between them
    box: Floats  # [spans, 4] x0, top, x1, bottom
    line: Ints  # [spans] from 0 at the top; a line runs across the whole page
    size: Floats  # [spans] font size in points
    bold: Bools  # [spans]
    first_word: Ints  # [spans + 1] where each span's words start in the next two columns
    word_offset: Ints  # [words] where the word starts in its span's text
    word_box: Floats  # [words, 4]

    def __len__(self) -> int:
        return len(self.text)

    def box_of(self, span: int, start: int, stop: int) -> Box:
        """The box of `text[span][start:stop]`: exact at the ends of words and interpolated inside them."""
        first, last = self.first_word[span : span + 2].tolist()
        offsets = [*self.word_offset[first:last].tolist(), len(self.text[span]) + 1]
        sides = []
        for position, inside in ((start, start), (stop, stop - 1)):
            word = int(np.searchsorted(offsets, inside, "right")) - 1
            x0, top, x1, bottom = self.word_box[first + word].tolist()
            sides.append(x0 + (x1 - x0) * (position - offsets[word]) / max(offsets[word + 1] - 1 - offsets[word], 1))
        return sides[0], top, sides[1], bottom

    def shown(self, boxes: Floats) -> Floats:
        """Boxes of this page, [boxes, 4], in the viewer's frame."""
        return boxes


def cut_spans(words: PageWords) -> PageSpans:
    keep = np.array([i for i, word in enumerate(words.text) if len(word) < 3 or word.strip(".")], np.intp)
    middle = (words.box[keep, 1] + words.box[keep, 3]) / 2
    by_height = np.argsort(middle)
    line = np.zeros(len(keep), np.int32)
    line[by_height[1:]] = np.cumsum(np.diff(middle[by_height]) > 0.35 * words.size[keep][by_height[1:]])
    order = np.lexsort((words.box[keep, 0], line))
    keep, line = keep[order], line[order]
    box, size, text = words.box[keep], words.size[keep], [words.text[i] for i in keep.tolist()]
    cut = np.ones(len(keep), bool)
    cut[1:] = box[1:, 0] - box[:-1, 2] > 0.7 * size[1:]
    for i, word in enumerate(text):
        if word in ("$", "€", "£"):
            cut[i], cut[i + 1 : i + 2] = True, False
        elif word in (")", "%", ")%", "%)"):
            cut[i] = False
    cut |= np.diff(line, prepend=-1) != 0
    first = np.append(np.flatnonzero(cut), len(keep))
    starts = first[:-1]
    position = np.cumsum([0, *(len(word) + 1 for word in text)])[:-1]
    spans = np.hstack([np.minimum.reduceat(box[:, :2], starts), np.maximum.reduceat(box[:, 2:], starts)])
    return PageSpans(
        words.number,
        words.width,
        words.height,
        words.unread,
        [" ".join(text[a:b]) for a, b in zip(starts.tolist(), first[1:].tolist(), strict=True)],
        spans,
        line[starts],
        np.maximum.reduceat(size, starts),
        words.bold[keep][starts],
        first,
        position - np.repeat(position[starts], np.diff(first)),
        box,
    )
