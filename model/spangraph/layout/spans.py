"""A page's words to its spans: lines, cut at the gaps between columns."""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from spangraph.columns import Bools, Floats, Ints
from spangraph.layout.attachments import attach_bullets, attach_marks, attach_signs
from spangraph.layout.cuts import TOUCHING, figure_like, find_cuts
from spangraph.layout.lines import Lines, into_lines
from spangraph.reading.frames import reframed
from spangraph.reading.scripts import HAS_RIGHT_TO_LEFT
from spangraph.reading.words import Before, PageWords

Box = tuple[float, float, float, float]


@dataclass(frozen=True, slots=True, eq=False)
class PageSpans:
    """The spans of one page, sorted by line and then from the left.

    Boxes are in the frame in which most of the text is upright. That is the viewer's frame unless the page's text is
    sideways or askew; `shown` turns boxes into the viewer's frame in either case.
    """

    number: int  # from 1
    width: float  # in points, as a viewer shows the page
    height: float
    unread: bool  # the page shows something that could not be read
    frame: float  # see `reading.frames`
    text: list[str]  # [spans] words with at most one space between them
    box: Floats  # [spans, 4] x0, top, x1, bottom
    line: Ints  # [spans] from 0 at the top; a line runs across the whole page
    size: Floats  # [spans] font size in points
    bold: Bools  # [spans]
    mark: Bools  # [spans] a footnote mark after an amount, which is no cell of its table
    words: Ints  # [spans, 2] the start and stop of each span's words in the next columns
    word_range: Ints  # [words, 2] the start and stop of the word in its span's text
    word_box: Floats  # [words, 4] in the word's own frame
    word_frame: Floats  # [words]

    def __len__(self) -> int:
        return len(self.text)

    def box_of(self, span: int, start: int, stop: int) -> Box:
        """The box of `text[span][start:stop]`: exact at the ends of words and interpolated inside them."""
        first, last = self.words[span].tolist()
        text, offsets = self.text[span], self.word_range[first:last, 0].tolist()
        sides: list[float] = []
        for word in range(first + bisect_right(offsets, start) - 1, first + bisect_right(offsets, stop - 1)):
            (begin, end), (x0, top, x1, bottom) = self.word_range[word].tolist(), self.word_box[word].tolist()
            if not text.isascii() and HAS_RIGHT_TO_LEFT.search(text, begin, end):
                x0, x1 = x1, x0
            step = (x1 - x0) / (end - begin)
            sides += x0 + step * max(start - begin, 0), x1 - step * max(end - stop, 0)
        box = min(sides), top, max(sides), bottom
        if (frame := float(self.word_frame[first])) != self.frame:
            x0, top, x1, bottom = reframed(np.array([box]), frame, self.frame, self.width, self.height)[0].tolist()
            return x0, top, x1, bottom
        return box

    def shown(self, boxes: Floats) -> Floats:
        """Boxes of this page, [boxes, 4], in the viewer's frame."""
        return reframed(boxes, self.frame, 0, self.width, self.height)


def cut_spans(words: PageWords) -> PageSpans:
    if not words.text:
        box, whole, flags = words.box, np.zeros((0, 2), np.int32), words.bold
        page = words.number, words.width, words.height, words.unread
        return PageSpans(*page, 0, [], box, whole[:, 0], words.size, flags, flags, whole, whole, box, words.frame)
    lines = into_lines(words)
    figure = figure_like(lines)
    cut = find_cuts(lines, figure)
    attach_signs(lines, figure, cut)
    attach_bullets(lines, cut)
    mark = attach_marks(lines, figure, cut)
    spans = _joined(words, lines, cut, mark)
    return _in_one_frame(spans, lines) if lines.frame.any() else spans


def _joined(page: PageWords, lines: Lines, cut: Bools, mark: Bools) -> PageSpans:
    first = np.flatnonzero(cut)
    stop = np.append(first[1:], len(lines))
    text, box, length = lines.text, lines.box, lines.length
    # Parts of one word may be drawn apart, or on another baseline. Digits that meet so are not one number.
    glued = ~cut & (lines.gap < TOUCHING) & ((lines.before == Before.NOTHING) | ~lines.follows)
    for i in np.flatnonzero(glued).tolist():
        level = abs(box[i, 3] - box[i - 1, 3]) < 0.1 * lines.size[i]
        glued[i] = level or not (text[i - 1][-1].isdigit() and text[i].lstrip("⁽")[:1].isdigit())
    if lines.right_to_left.any():
        order = _reading_order(lines, first, stop)
        adjacent, later = np.abs(np.diff(order)) == 1, np.maximum(order[1:], order[:-1])
        glued[1:] = adjacent & glued[later] & ~cut[1:]
        text, box, length = [text[i] for i in order.tolist()], box[order], length[order]

    end = np.cumsum(length + ~glued) - 1
    start = end - length
    if glued.any():
        text = text.copy()
        for i in np.flatnonzero(glued).tolist():
            text[i] = "\0" + text[i]
    whole = " ".join(text).replace(" \0", "")
    bounds = np.empty((len(first), 4), np.float32)
    bounds[:, 0], bounds[:, 2] = np.minimum.reduceat(box[:, 0], first), np.maximum.reduceat(box[:, 2], first)
    bounds[:, 3], size = np.maximum.reduceat(box[:, 3], first), np.maximum.reduceat(lines.size, first)
    # A raised mark does not make its span taller, but a skewed line does.
    full_size = lines.size > 0.92 * np.repeat(size, stop - first)
    bounds[:, 1] = np.minimum.reduceat(np.where(full_size, box[:, 1], np.inf), first)
    offset = np.repeat(start[first], stop - first)
    return PageSpans(
        number=page.number,
        width=page.width,
        height=page.height,
        unread=page.unread,
        frame=0,
        text=[whole[a:b] for a, b in zip(start[first].tolist(), end[stop - 1].tolist(), strict=True)],
        box=bounds,
        line=lines.line[first],
        size=size,
        bold=np.add.reduceat(np.where(lines.bold, length, -length), first) > 0,
        mark=mark[first],
        words=np.column_stack([first, stop]),
        word_range=np.column_stack([start - offset, end - offset]),
        word_box=box,
        word_frame=lines.frame,
    )


def _reading_order(lines: Lines, first: Ints, stop: Ints) -> Ints:
    """Reverses the words of each right-to-left span, except that a Latin phrase in it keeps its own order."""
    order = np.arange(len(lines))
    for start, end in zip(first.tolist(), stop.tolist(), strict=True):
        if lines.right_to_left[start:end].any():
            latin = (lines.letter & ~lines.right_to_left)[start:end].tolist()
            runs = [[*run] for _, run in groupby(range(start, end), lambda i: latin[i - start] or -i - 1)]  # noqa: B023
            for i in range(start, end):  # the stop that ends a sentence is on the left of its last word
                lines.text[i] = re.sub(r"^([.,:;])(\w.*)", r"\2\1", lines.text[i])
            order[start:end] = [i for run in reversed(runs) for i in run]
    return order


def _in_one_frame(spans: PageSpans, lines: Lines) -> PageSpans:
    """Moves every span into the frame that holds most of the text."""
    frames, which = np.unique(lines.frame, return_inverse=True)
    main = float(frames[np.argmax(np.bincount(which, lines.length))])
    frame, box = lines.frame[spans.words[:, 0]], spans.box.copy()
    for other in frames.tolist():
        box[frame == other] = reframed(box[frame == other], other, main, spans.width, spans.height)

    # Turned text joins the line that it stands on, as a column heading does, or makes a line of its own.
    upright = frame == main
    _, starts, number = np.unique(spans.line[upright], return_index=True, return_inverse=True)
    level, floors = box[:, 3].copy(), np.maximum.accumulate(box[upright, 3][starts] + 1e-3 * np.arange(len(starts)))
    level[upright] = floors[number]
    for i in np.flatnonzero(~upright).tolist():
        nearest = floors[np.argmin(np.abs(floors - level[i]))]
        level[i] = nearest if abs(nearest - level[i]) < spans.size[i] else np.round(level[i] / 4) * 4
    line = np.unique(level, return_inverse=True)[1]
    order = np.lexsort((box[:, 0], line))
    return replace(
        spans,
        frame=main,
        text=[spans.text[i] for i in order.tolist()],
        box=box[order],
        line=line[order],
        size=spans.size[order],
        bold=spans.bold[order],
        mark=spans.mark[order],
        words=spans.words[order],
    )
