"""The rules between cells that are too close together for the gap to tell."""

import ctypes

import numpy as np
import pypdfium2.raw as raw

from spangraph.columns import Bools, Floats
from spangraph.reading import pdfium
from spangraph.reading.frames import moved
from spangraph.reading.glyphs import Glyphs, Sheet
from spangraph.reading.pdfium import Handle
from spangraph.reading.scripts import DIGIT, LETTER, LOWER
from spangraph.reading.words import Before, middle_value

_THICKEST = 3.0  # points
_MOST_SEGMENTS = 20_000  # on a page; more than that are a map or a drawing
_FEW_SPACES = 40  # too few to say what is usual
_SLACK = 0.3  # points by which a glyph may overlap its cell's rule


def has_tight_cells(glyphs: Glyphs, gaps: Floats) -> bool:
    """Whether, in a row of cells, the pen makes a short jump between two words that is not the page's usual space."""
    at = (gaps > 0.1).nonzero()[0]
    gap, left, right = np.minimum(gaps[at], 999), glyphs.kind[at - 1], glyphs.kind[at]
    tight, alphanumeric = gap < 0.7, (left & (LETTER | DIGIT) > 0) & (right & (LETTER | DIGIT) > 0)
    jump = tight & (glyphs.before[at] < Before.SPACE)
    odd = jump & alphanumeric & (right & LOWER == 0)
    if not odd.any():
        return False
    if np.count_nonzero(tight) <= _FEW_SPACES:
        return True
    digits = left & right & DIGIT > 0
    if np.count_nonzero(jump) > 0.02 * np.count_nonzero(tight):  # many of this page's spaces are jumps
        extra = gap - middle_value(gap[tight])
        odd &= (extra > 0.08) | (digits & (extra < -0.04))
    row = np.cumsum(gap == 999)
    in_row_of_cells = np.bincount(row, (gap > 1) & (gap < 999))[row] > 0
    return bool((odd & (in_row_of_cells | digits)).any())


def has_touching_cells(chars: Handle, glyphs: Glyphs, gaps: Floats) -> bool:
    """Whether one string ends and another starts at a place where a word would not go on, as in "StockClosing"."""
    left, right = glyphs.kind[1:-1], glyphs.kind[2:]
    capital = (left & LOWER > 0) & (right & (LETTER | DIGIT) > 0) & (right & LOWER == 0)
    digits = (left & right & DIGIT > 0) & (gaps[2:] > 0.04)
    at = ((capital | digits) & (gaps[2:] <= 0.1)).nonzero()[0] + 2
    if not len(at):
        return False
    earlier, previous, own = (pdfium.text_objects(chars, glyphs.index[at - back].tolist()) for back in (2, 1, 0))
    return bool(((earlier == previous) & (previous != own)).any())


def fenced(page: Handle, chars: Handle, sheet: Sheet, glyphs: Glyphs, gaps: Floats) -> Bools:
    """The glyphs that have a rule just before them."""
    found = np.zeros(len(glyphs), bool)
    strokes = _strokes(page)
    # A space of ordinary width with a rule through it is in a heading that was drawn over the grid.
    open_to_it = (glyphs.before != Before.SPACE) | (gaps > 0.4)
    for frame in np.unique(glyphs.frame).tolist():
        x0, top, x1, bottom = moved(strokes, sheet.to_frame(frame)).T
        upright = np.flatnonzero((x1 - x0 <= _THICKEST) & (bottom - top > 1.5 * _THICKEST))
        upright = upright[np.argsort((x0 + x1)[upright])]
        x, top, bottom = (x0 + x1)[upright] / 2, top[upright], bottom[upright]

        at = np.flatnonzero(open_to_it & (glyphs.frame == frame))
        reach = np.clip(gaps[at], 0, 1) * glyphs.size[at]
        first, last = np.searchsorted(x, [glyphs.x0[at] - reach - _SLACK, glyphs.x0[at] + _SLACK])
        for i, start, stop in np.c_[at, first, last][last > first].tolist():
            base, size = float(glyphs.base[i]), float(glyphs.size[i])
            found[i] = ((top[start:stop] < base - 0.6 * size) & (bottom[start:stop] > base - 0.1 * size)).any()

    # Text that overflows its cell runs across the rule, and is still one string.
    touching = np.flatnonzero(found & (gaps < 0.1))
    own, previous = (pdfium.text_objects(chars, glyphs.index[at].tolist()) for at in (touching, touching - 1))
    found[touching] = own != previous
    return found


def _strokes(page: Handle) -> Floats:
    """[strokes, 4] boxes around the page's thin shapes and the straight parts of its outlines."""
    boxes: list[Floats] = [np.zeros((0, 4), np.float32)]
    budget = _MOST_SEGMENTS
    for paths, to_page in pdfium.drawn(page, raw.FPDF_PAGEOBJ_PATH):
        bounds = pdfium.bounds(paths)
        on_page = moved(bounds, to_page)
        thin = (on_page[:, 2:] - on_page[:, :2]).min(axis=1) <= _THICKEST
        boxes.append(on_page[thin])
        counts = np.array(pdfium.of_each("FPDFPath_CountSegments", ctypes.c_int, paths))
        # One filled rectangle is a background. Several in one path may be a whole grid.
        for i in np.flatnonzero(~thin & (pdfium.is_stroked(paths) | (counts > 5)) & (counts > 1)).tolist():
            if (budget := budget - counts[i]) < 0:
                break
            path = ctypes.cast(paths[i], raw.FPDF_PAGEOBJECT)
            segments = [raw.FPDFPath_GetPathSegment(path, number) for number in range(counts[i])]
            points = pdfium.points_of(segments)[:, :2]
            straight = [raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO for segment in segments[1:]]
            boxes.append(moved(np.hstack([points[:-1], points[1:]])[straight], pdfium.matrix_of(path) @ to_page))
    return np.concatenate(boxes)
