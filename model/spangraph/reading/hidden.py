"""Glyphs that are drawn but are not part of the text: clipped, overprinted, watermarks and dot leaders."""

import ctypes
import re
from itertools import pairwise

import numpy as np
import pypdfium2.raw as raw

from spangraph.columns import Bools, Floats, Ints
from spangraph.reading import pdfium
from spangraph.reading.frames import moved
from spangraph.reading.glyphs import BOLD, Doubts, Glyphs
from spangraph.reading.pdfium import Handle
from spangraph.reading.scripts import DIGIT, LEADER, LETTER, text_of
from spangraph.reading.words import Before, middle_value

# Three dots or one ellipsis may stand for a missing figure, and up to three hyphens for nil.
_LEADER = re.compile(r"[.·․‥…．・]{4,}|……+|_{3,}|[-=─━═]{5,}")
_DECIMALS = re.compile(r"\d(?!\d{0,2},\d{3})")
_LONGEST_WATERMARK = 100  # glyphs that are examined
_LONGEST_CLIP = 64  # segments; a longer path is a picture's outline, and hides no text


def clipped_away(chars: Handle, glyphs: Glyphs, doubts: Doubts) -> Bools:
    """The glyphs that a clipping path hides, as a spreadsheet hides what overflows a cell."""
    left, top, right, bottom = doubts.loose.T
    x, y = (left + right) / 2, (top + bottom) / 2
    slack = 0.25 * (top - bottom)  # a loose box is taller than its glyph, and tight cells shave both
    known: dict[tuple[int, ...], Floats] = {}

    def outside(at: Ints, like: Ints) -> Bools:
        """Whether glyphs lie outside the clips over some others."""
        samples, which = np.unique(glyphs.index[like], return_inverse=True)
        x0, y0, x1, y1 = np.array([_window(chars, index, known) for index in samples.tolist()])[which].T
        beyond: Bools = (x[at] < x0) | (x[at] > x1) | (y[at] < y0 - slack[at]) | (y[at] > y1 + slack[at])
        return beyond

    starts, stops = doubts.clipped.T
    last = np.repeat(stops - 1, stops - starts)
    at = np.concatenate([np.arange(start, stop) for start, stop in doubts.clipped.tolist()])
    hidden = np.zeros(len(glyphs), bool)
    if not len(at := at[outside(at, last)]):
        return hidden
    hidden[at] = outside(at, at)  # a run may cross several cells, each with its own clip
    return whole_figures(glyphs, hidden)


def whole_figures(glyphs: Glyphs, hidden: Bools) -> Bools:
    """Half a figure would read as another figure, so one that shows at all is not hidden."""
    numeric = (glyphs.kind & DIGIT > 0) | np.isin(glyphs.code, [ord(sign) for sign in ".,()-−%"])
    starts = (glyphs.before != Before.NOTHING) | (glyphs.gaps() > 0.15) | ~numeric | ~np.roll(numeric, 1)
    number = np.cumsum(starts)
    whole: Bools = hidden & (np.bincount(number, ~hidden)[number] == 0)
    return whole


def _window(chars: Handle, index: int, known: dict[tuple[int, ...], Floats]) -> Floats:
    """Left, bottom, right and top of what the clipping paths over a character leave, in the page's coordinates."""
    item = raw.FPDFText_GetTextObject(chars, index)
    clip = raw.FPDFPageObj_GetClipPath(item)
    paths = range(raw.FPDFClipPath_CountPaths(clip))
    key = tuple(ctypes.cast(raw.FPDFClipPath_GetPathSegment(clip, p, 0), ctypes.c_void_p).value or 0 for p in paths)
    if key not in known:  # objects under one clip share its segments
        window = np.array([-1e6, -1e6, 1e6, 1e6])
        for path in paths:
            if 0 < (count := raw.FPDFClipPath_CountPathSegments(clip, path)) <= _LONGEST_CLIP:
                points = pdfium.points_of(raw.FPDFClipPath_GetPathSegment(clip, path, i) for i in range(count))[:, :2]
                window = np.r_[np.maximum(window[:2], points.min(0)), np.minimum(window[2:], points.max(0))]
        # In a form the clip is in the form's space. A character's matrix includes the form's, and its object's not.
        on_page = np.c_[pdfium.matrices(chars, [index]).reshape(3, 2), [0, 0, 1]]
        empty = (window[:2] > window[2:]).any()
        known[key] = window if empty else moved(window[None], np.linalg.pinv(pdfium.matrix_of(item)) @ on_page)[0]
    return known[key]


def watermarks(glyphs: Glyphs) -> Bools:
    """Text that slants and is larger than the page's own, or is far larger and lies across it."""
    slanting: Bools = glyphs.frame % 90 != 0
    if slanting.all():
        return ~slanting
    usual = middle_value(glyphs.size[~slanting])
    found = slanting & (glyphs.size > 1.5 * usual)
    is_huge = glyphs.size > 3 * usual
    for size in np.unique(glyphs.size[is_huge & ~slanting])[-3:].tolist():
        big = np.flatnonzero(glyphs.size == size)[:_LONGEST_WATERMARK]
        small = glyphs[~is_huge & (glyphs.frame == glyphs.frame[big[0]])]
        x, y, base = (small.x0 + small.x1) / 2, small.base - 0.3 * small.size, glyphs.base[big, None]
        under = (glyphs.x0[big, None] < x) & (x < glyphs.x1[big, None]) & (base - 0.65 * size < y) & (y < base)
        if len(big) > 2 and np.count_nonzero(under.any(axis=1)) >= max(2, len(big) / 4):
            found |= glyphs.size == size
    return found


def without_overprint(glyphs: Glyphs) -> Glyphs:
    """Keeps one copy of text that is drawn several times, a little apart, to look bold or to cast a shadow."""
    order = np.lexsort((glyphs.base, glyphs.code, glyphs.frame))
    near = 0.15 * glyphs.size[order][1:]
    apart = (np.diff(glyphs.code[order]) != 0) | (np.abs(np.diff(glyphs.base[order])) > near)
    row = np.cumsum(np.r_[True, apart])
    order = order[np.lexsort((glyphs.x0[order], row))]
    near = np.minimum(0.15 * glyphs.size, 0.5 * (glyphs.x1 - glyphs.x0))[order][1:]
    place = np.empty(len(glyphs), np.intp)
    place[order] = np.cumsum(np.r_[False, (np.diff(row) != 0) | (np.diff(glyphs.x0[order]) > near)])
    original = np.unique(place, return_index=True)[1][place]  # the first glyph drawn at each place
    copy = original != np.arange(len(glyphs))
    # The letters of an "ff" ligature share one box.
    among_copies = np.roll(copy, 1) | np.roll(copy, 2) | np.roll(copy, -2)
    is_ligature = (np.diff(glyphs.x0) == 0) & (np.diff(glyphs.base) == 0) & (glyphs.kind[1:] & LETTER > 0)
    copy[1:] &= ~is_ligature | among_copies[1:]
    glyphs.style[original[copy]] |= BOLD
    return glyphs.without(copy)


def without_leaders(glyphs: Glyphs, gaps: Floats) -> Glyphs:
    """Drops rows of dots, underscores or hyphens, and records them as fences."""
    maybe = glyphs.kind & LEADER > 0
    if not (maybe[1:] & maybe[:-1] & (gaps[1:] < 0.8)).any():
        return glyphs
    text = text_of(glyphs.code)
    leader = np.zeros(len(glyphs) + 1, bool)
    for found in _LEADER.finditer(text):
        start, stop = found.span()
        if text[stop - 1] == "." and _DECIMALS.match(text, stop) and gaps[stop] < 0.1 < gaps[stop - 1] - 0.1:
            stop -= 1  # the point of ".5"
        bounds = [start, *(np.flatnonzero(gaps[start + 1 : stop] > 0.8) + start + 1).tolist(), stop]
        for first, last in pairwise(bounds):  # dots or dashes in neighbouring cells are no row
            leader[first:last] = _LEADER.match(text, first, last) is not None
        if text[stop - 1] == "-" and text[stop : stop + 1].isdigit() and gaps[stop] < 0.1:
            leader[stop - 1] = False  # a minus sign
    if not leader.any():
        return glyphs

    # After a long label there is room for only a few dots, which end where the other leaders end.
    ends = np.unique(np.round(glyphs.x1[leader[:-1] & ~leader[1:]]))
    for found in re.finditer(r"(?<![\d.])\.{1,3}(?!\.)", text):
        start, stop = found.span()
        if gaps[start] < 1 and (stop - start > 1 or gaps[start] > 0.15) and (gaps[stop : stop + 1] > 0.1).all():
            leader[start:stop] |= np.abs(ends - glyphs.x1[stop - 1]).min() < 1.5
    glyphs.before[1:][leader[:-2]] = Before.FENCE
    return glyphs.without(leader[:-1])
