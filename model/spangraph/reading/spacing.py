"""Glyphs to words. Files leave spaces out and pdfium invents them, so the gaps have the last word."""

from dataclasses import replace
from itertools import compress

import numpy as np

from spangraph.columns import Bools, Floats, Ints
from spangraph.reading.frames import LEAST_SKEW, MIRRORED, reframed
from spangraph.reading.glyphs import BOLD, MONOSPACED, Glyphs, Sheet
from spangraph.reading.scripts import (
    ACCENT,
    ACCENTS,
    CJK,
    COMBINING,
    LETTER,
    LOWER,
    ODD,
    RESPELL,
    RIGHT_TO_LEFT,
    in_reading_order,
    respelled,
    text_of,
)
from spangraph.reading.words import ASCENT, Before, PageWords, middle_value

_NO_SPACE = 0.22  # ems; digits that stand closer are one figure, and wider apart may be cells


def rows_of(base: Floats, size: Floats, frame: Floats) -> Ints:
    """Gives the same number to things that share a baseline."""
    order = np.lexsort((base, frame))
    base, frame, row = base[order], frame[order], np.zeros(len(order), np.intp)
    row[order[1:]] = np.cumsum((base[1:] - base[:-1] > 0.12 * size[order[1:]]) | (frame[1:] != frame[:-1]))
    return row


def left_to_right(glyphs: Glyphs) -> Glyphs:
    """Undoes pdfium's reordering of right-to-left text, which does not always arrive at the reading order."""
    # The letters of a ligature share a box, and the last of them is the leftmost.
    tie = np.where(glyphs.kind & RIGHT_TO_LEFT, -glyphs.index, glyphs.index)
    order = np.lexsort((tie, glyphs.x0 + glyphs.x1, rows_of(glyphs.base, glyphs.size, glyphs.frame)))
    glyphs, step = glyphs[order], np.diff(order, prepend=order[0])
    glyphs.before = np.where(step == 1, glyphs.before, np.where(step == -1, np.roll(glyphs.before, 1), Before.GAP))
    glyphs.before[glyphs.gaps() < 0.1] = Before.NOTHING  # it also moves spaces past brackets
    return glyphs


def turn_vertical_writing(glyphs: Glyphs, sheet: Sheet) -> None:
    """Gives ideographs that are written one below another the frame of text that reads downwards."""
    ideograph, step = (glyphs.kind & CJK > 0) & (glyphs.frame == 0), np.diff(glyphs.base) / glyphs.size[1:]
    below = ideograph[1:] & ideograph[:-1] & (np.abs(np.diff(glyphs.x0)) < 0.2 * glyphs.size[1:])
    column = np.cumsum(np.r_[True, ~(below & (step > 0.8) & (step < 1.25))])
    at = np.flatnonzero(np.bincount(column)[column] >= 3)
    x0, base, size = glyphs.x0[at], glyphs.base[at], glyphs.size[at]
    box = reframed(
        np.c_[x0, base - ASCENT * size, x0 + size, base + (1 - ASCENT) * size], 0, 90, sheet.width, sheet.height
    )
    glyphs.x0[at], glyphs.x1[at], glyphs.base[at], glyphs.frame[at] = (
        box[:, 0],
        box[:, 2],
        box[:, 1] + ASCENT * size,
        90,
    )


def with_accents_placed(glyphs: Glyphs) -> Glyphs:
    """Puts an accent or vowel mark after the letter that it is drawn over, in that letter's box."""
    combining = glyphs.kind & COMBINING > 0
    accents = np.flatnonzero(glyphs.kind & (COMBINING | ACCENT))
    order = np.arange(len(glyphs), dtype=float)
    for i in accents.tolist():
        middle = (glyphs.x0[i] + glyphs.x1[i]) / 2
        beside = [j for j in (i - 1, i + 1) if 0 <= j < len(glyphs)]
        beside = [j for j in beside if abs(glyphs.base[j] - glyphs.base[i]) < glyphs.size[i]]
        under = [j for j in beside if glyphs.x0[j] <= middle <= glyphs.x1[j]]
        for j in (beside if combining[i] else under)[:1]:
            glyphs.code[i] = ACCENTS.get(int(glyphs.code[i]), glyphs.code[i])
            glyphs.x0[i], glyphs.x1[i], glyphs.base[i] = glyphs.x0[j], glyphs.x1[j], glyphs.base[j]
            if j > i:
                glyphs.before[j], order[i] = glyphs.before[i], j + 0.5
            glyphs.before[i] = Before.NOTHING
    return glyphs[np.argsort(order)] if len(accents) else glyphs


def to_words(glyphs: Glyphs, sheet: Sheet, gaps: Floats, scripts: int, ocr_layer: bool) -> PageWords:
    """`scripts` has the class bits of all the glyphs."""
    is_start = _word_starts(glyphs, gaps, ocr_layer)
    starts = is_start.nonzero()[0]
    codes = np.full(len(glyphs) + len(starts), ord(" "), np.uint32)
    codes[np.cumsum(is_start + 1) - 1] = glyphs.code
    text = text_of(codes[1:])
    if scripts & RIGHT_TO_LEFT:
        text = " ".join(map(in_reading_order, text.split(" ")))
    if scripts & RESPELL:
        text = respelled(text)
    size, base, style = np.maximum.reduceat(glyphs.size, starts), glyphs.base[starts], glyphs.style[starts]
    box = np.empty((len(starts), 4), np.float32)
    box[:, 0], box[:, 1] = glyphs.x0[starts], base - ASCENT * size
    box[:, 2], box[:, 3] = np.maximum.reduceat(glyphs.x1, starts), base + (1 - ASCENT) * size
    if ocr_layer:
        even_out(box, np.where(glyphs.kind[starts[1:]] & glyphs.kind[starts[1:] - 1] & CJK, 0, 0.25))
    before = glyphs.before[starts]
    before[(before == Before.NOTHING) & (gaps[starts] < np.inf)] = Before.GAP
    words = PageWords(
        number=sheet.number,
        width=sheet.width,
        height=sheet.height,
        unread=False,
        text=text.split(" "),
        box=box,
        frame=glyphs.frame[starts],
        bold=style & BOLD > 0,
        monospaced=style & MONOSPACED > 0,
        before=before,
    )
    return _levelled(_without_unknown(words) if scripts & ODD else words)


def even_out(box: Floats, space: Floats) -> None:
    """OCR places a word to within half a letter, so each gap of under an em is made `space` ems wide, in `box`."""
    size, gap = box[1:, 3] - box[1:, 1], box[1:, 0] - box[:-1, 2]
    near = (gap < size) & (gap > -0.5 * size) & (np.abs(box[1:, 3] - box[:-1, 3]) < 0.3 * size)
    excess = np.where(near, gap - space * size, 0) / 2
    box[:-1, 2] += excess
    box[1:, 0] -= excess
    box[:, 2] = np.maximum(box[:, 0], box[:, 2])


def _without_unknown(words: PageWords) -> PageWords:
    """Drops words in which no glyph could be named. Unless they are lone symbols, the page is then unread."""
    known = np.array([bool(word.strip("\ufffd")) for word in words.text])
    return replace(
        words,
        unread=any("\ufffd" * 3 in word for word in words.text),
        text=list(compress(words.text, known)),
        box=words.box[known],
        frame=words.frame[known],
        bold=words.bold[known],
        monospaced=words.monospaced[known],
        before=words.before[known],
    )


def _levelled(words: PageWords) -> PageWords:
    """Gives the text layer of a crooked scan a frame in which its rows are level."""
    x0, top, _, bottom = words.box.T
    run, rise = x0[1:] - x0[:-1], bottom[1:] - bottom[:-1]
    along = (run > 0) & (np.abs(rise) < 0.1 * run) & (np.abs(rise) < (bottom - top)[1:])
    if np.count_nonzero(along & (np.abs(rise) > 0.002 * run)) < max(0.7 * np.count_nonzero(along), 8):
        return words
    skew, main = float(np.degrees(np.arctan(middle_value(rise[along] / run[along])))), middle_value(words.frame)
    if abs(skew) < LEAST_SKEW or main >= MIRRORED:
        return words
    frame, these = float(np.float32((main + round(skew, 2)) % 360)), words.frame == main
    corner = words.box[these][:, [0, 3, 0, 3]]
    words.box[these] += reframed(corner, main, frame, words.width, words.height) - corner
    words.frame[these] = frame
    return words


def _word_starts(glyphs: Glyphs, gaps: Floats, ocr_layer: bool) -> Bools:
    """Widths are in ems. The narrowest space in common use is 0.2, and kerning seldom opens more than 0.1."""
    kinds = glyphs.kind
    spaced, guessed = glyphs.before == Before.SPACE, glyphs.before == Before.GAP
    drawn_spaces = gaps[spaced & (gaps < 1.2)]
    # Where the file draws its spaces, a gap well under their width is none. OCR layers are full of such gaps.
    draws_spaces = len(drawn_spaces) >= max(3, np.count_nonzero(guessed & (gaps < 0.7)) / 3)
    usual = middle_value(drawn_spaces) if draws_spaces else 0.0
    narrowest = min(max(0.55 * usual, 0.07), 0.4 if ocr_layer else 0.15)
    starts: Bools = (gaps > max(narrowest, 0.16)) | (guessed & (gaps > narrowest)) | (glyphs.before == Before.FENCE)
    if np.count_nonzero(guessed & (gaps < 0.03)) > 0.2 * len(gaps):  # it guesses one after most glyphs of a browser
        starts[1:] &= (gaps[1:] > 0.16) | ~guessed[1:] | (kinds[1:] & LOWER == 0) | (kinds[:-1] & LETTER == 0)
    # A figure keeps clear of a space that is drawn under it, or that takes up no room.
    starts |= spaced & ((gaps > 0.03) | (kinds & LETTER > 0))

    # In letter-spaced text every glyph stands apart, and a word ends where the gap is wider than the others.
    apart = (gaps > 0.06) & (gaps < 1.1) & (glyphs.before != Before.FENCE)
    three = apart[2:] & apart[1:-1] & apart[:-2] & ((kinds[2:] & kinds[1:-1] & LETTER > 0) | (gaps[2:] < _NO_SPACE))
    if three.any():
        stretch = np.cumsum(gaps >= 1.6)
        for number in np.unique(stretch[2:][three]).tolist():
            first, last = np.searchsorted(stretch, [number, number + 1]).tolist()
            inner = slice(first + 1, last)
            if not apart[inner].mean() > 0.6:
                continue
            tracking = float(np.quantile(gaps[inner], 0.4))
            if tracking < _NO_SPACE or (kinds[first:last] & LETTER > 0).mean() > 0.5:
                starts[inner] = (gaps[inner] > tracking + 0.17) | (glyphs.before[inner] == Before.FENCE)
                glyphs.x1[first : last - 1] += tracking * glyphs.size[first : last - 1]  # leaves ordinary spaces
                if spaced[inner].mean() < 0.5:
                    starts[inner] |= spaced[inner]
    return starts
