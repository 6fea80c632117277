"""Text that leaves no mark: under an opaque box, or in the colour of what lies behind it.

The places and colours of a page's objects name the suspects. Drawing the page with and without them decides.
"""

import ctypes
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
import pypdfium2
import pypdfium2.raw as raw

from spangraph.columns import Bools, Floats, Ints
from spangraph.reading import pdfium
from spangraph.reading.frames import moved
from spangraph.reading.glyphs import Glyphs, Runs, Sheet
from spangraph.reading.hidden import whole_figures
from spangraph.reading.pdfium import INVISIBLE, Address, Handle
from spangraph.reading.rendering import picture
from spangraph.reading.spacing import rows_of
from spangraph.reading.words import Before

_LAST_OBJECTS = 48  # an editor adds its boxes after all else; listing every object would add a third to some pages
_SMALLEST = 3.0  # points; a thinner shape is a rule
_FAINT = 16  # levels of 255 by which ink may differ from its ground and not show
_SCALE = 2  # pixels a point
_AT_A_TIME = 256  # keeps the work linear on a huge page


class _Shapes(NamedTuple):
    """What is painted on a page other than text, from the bottom up. The first is the paper."""

    order: Ints  # its place among the objects
    box: Floats  # [shapes, 4] left, bottom, right and top
    colour: Ints  # [shapes, 3]; far out of range for a picture or a gradient
    is_box: Bools  # an opaque rectangle
    is_picture: Bools
    orders: dict[int | None, int]  # of the text objects too, by address
    texts: list[Address]


def showing(page: pypdfium2.PdfPage, chars: Handle, sheet: Sheet, glyphs: Glyphs, runs: Runs, overlap: bool) -> Glyphs:
    """The glyphs that show. `overlap` says that some text is drawn over other text, as a correction is."""
    ends = pdfium.text_colours(chars, runs.ends.ravel().tolist()).reshape(-1, 2, 4)
    is_pale, is_clear = ends[..., :3].min(axis=2).max() >= 255 - _FAINT, ends[..., 3].min(axis=1) == 0
    stack = pdfium.stacked(page.raw, None if is_pale or overlap else _LAST_OBJECTS)
    if not (is_pale or is_clear.any() or _may_cover(stack[2], runs.box)):
        return glyphs
    shapes = _shapes(*stack)
    covered, faint = _suspects(shapes, runs.box, runs.objects, ends)
    if not len(doubtful := runs.ends[covered | faint | is_clear]):
        return glyphs

    run = np.searchsorted(doubtful[:, 0], glyphs.index, "right") - 1
    at = np.flatnonzero((run >= 0) & (glyphs.index <= doubtful[run, 1]))
    if not (indexes := glyphs.index[at].tolist()):
        return glyphs
    loose, objects = pdfium.loose_boxes(chars, indexes), pdfium.each("FPDFText_GetTextObject", Address, chars, indexes)
    middle = np.tile((loose[:, :2] + loose[:, 2:]) / 2, 2)
    colours = pdfium.text_colours(chars, indexes)
    covered, faint = _suspects(shapes, middle, objects, colours[:, None])
    # Transparent signs pad a figure. A whole run of them is the text layer of letters that are drawn as shapes.
    faint |= (colours[:, 3] == 0) & (np.bincount(run[at], colours[:, 3])[run[at]] > 0)
    # The text layer of a scan is meant not to show.
    faint &= np.array(pdfium.of_each("FPDFTextObj_GetTextRenderMode", ctypes.c_int, objects)) != INVISIBLE
    if not len(which := np.flatnonzero(covered | faint)):
        return glyphs
    at, boxes = at[which], moved(loose[which], sheet.view)
    shows, is_written_over = _ink(page, boxes, [[objects[i] for i in which.tolist()], shapes.texts])
    hidden, is_faint, is_retyped = np.zeros((3, len(glyphs)), bool)
    hidden[at], is_faint[at], is_retyped[at] = ~shows, ~covered[which], is_written_over & covered[which]
    return _remaining(glyphs, (hidden & is_faint) | whole_figures(glyphs, hidden), is_retyped)


def _remaining(glyphs: Glyphs, hidden: Bools, is_retyped: Bools) -> Glyphs:
    """pdfium drops a character that is drawn where its like already is, so of 1,350 over 1,250 it gives only the 3.

    A hidden glyph with writing over it that no other glyph accounts for therefore stands in for its dropped twin.
    """
    glyphs.before[1:][hidden[:-1] & ~hidden[1:] & (glyphs.before[1:] == Before.NOTHING)] = Before.GAP
    if not (is_retyped := is_retyped & hidden).any():
        return glyphs.without(hidden)
    row, order, kept = rows_of(glyphs.base, 4 * glyphs.size, glyphs.frame), np.arange(len(glyphs)), ~hidden
    for number in np.unique(row[is_retyped]).tolist():
        at = np.flatnonzero(row == number)
        old, new = at[is_retyped[at]], at[~hidden[at]]
        old_x0, old_x1, new_x0, new_x1 = glyphs.x0[old, None], glyphs.x1[old, None], glyphs.x0[new], glyphs.x1[new]
        shared = np.minimum(old_x1, new_x1) - np.maximum(old_x0, new_x0)
        kept[old] = shared.max(axis=1, initial=0) < 0.05 * glyphs.size[old]
        if kept[old].any():
            order[at] = at[np.argsort(glyphs.x0[at], kind="stable")]
            glyphs.before[at[~hidden[at] | is_retyped[at]]] = Before.GAP
    return glyphs[order[kept[order]]]


def _may_cover(shapes: Floats, runs: Floats) -> bool:
    """Whether any of a few shapes is thicker than a rule and level with some text."""
    _, y0, _, y1 = shapes[(shapes[:, 2:] - shapes[:, :2]).min(axis=1) > _SMALLEST].T
    y = (runs[:, 1, None] + runs[:, 3, None]) / 2
    return bool(len(y0) > _LAST_OBJECTS or (len(y0) and ((y0 <= y) & (y <= y1)).any()))


def _shapes(items: list[Address], kinds: Ints, box: Floats) -> _Shapes:
    at = np.flatnonzero((box[:, 2:] - box[:, :2]).min(axis=1) > _SMALLEST)
    is_path = kinds[at] == raw.FPDF_PAGEOBJ_PATH
    at = at[~is_path | pdfium.is_filled([items[i] for i in at.tolist()])]
    found, is_path = [items[i] for i in at.tolist()], kinds[at] == raw.FPDF_PAGEOBJ_PATH
    is_opaque = ~np.array(pdfium.of_each("FPDFPageObj_HasTransparency", ctypes.c_int, found), bool)
    is_simple = np.array(pdfium.of_each("FPDFPath_CountSegments", ctypes.c_int, found)) <= 6  # some start mid-side
    colour = np.where(is_path[:, None], pdfium.fill_colours(found)[:, :3], -999)
    return _Shapes(
        np.append(-2, at),
        np.vstack([[-np.inf, -np.inf, np.inf, np.inf], box[at]]),
        np.vstack([[255, 255, 255], colour]),
        np.append(False, is_path & is_opaque & is_simple),
        np.append(False, kinds[at] == raw.FPDF_PAGEOBJ_IMAGE),
        {item.value: order for order, item in enumerate(items)} if len(at) else {},
        list(compress(items, (kinds == raw.FPDF_PAGEOBJ_TEXT).tolist())),
    )


def _suspects(shapes: _Shapes, boxes: Floats, objects: list[Address], colours: Ints) -> tuple[Bools, Bools]:
    """Which pieces of text lie under a box, and which have one of their [pieces, samples, 4] colours behind them."""
    covered, faint = np.zeros((2, len(boxes)), bool)
    orders = np.array([shapes.orders.get(item.value, -1) for item in objects])
    for start in range(0, len(boxes), _AT_A_TIME):
        some = slice(start, start + _AT_A_TIME)
        left, right, y = boxes[some, 0, None], boxes[some, 2, None], boxes[some, 1::2].mean(axis=1, keepdims=True)
        near = np.flatnonzero(~((shapes.box[:, 1] > y.max()) | (shapes.box[:, 3] < y.min())))
        x0, y0, x1, y1 = shapes.box[near].T
        meets = (x0 <= right) & (left <= x1) & (y0 <= y) & (y <= y1)  # [pieces, shapes]
        is_later = shapes.order[near] > orders[some, None]
        top_picture = (near * (meets & shapes.is_picture[near])).max(axis=1)
        covered[some] = (near * (meets & is_later & shapes.is_box[near])).max(axis=1) > top_picture
        ground = (near * (meets & ~is_later)).max(axis=1)
        contrast = np.abs(colours[some, :, :3] - shapes.colour[ground, None]).max(axis=2)
        faint[some] = ((contrast <= _FAINT) & (colours[some, :, 3] > 0)).any(axis=1) & (top_picture == 0)
    return covered, faint


def _ink(page: pypdfium2.PdfPage, boxes: Floats, layers: list[list[Address]]) -> list[Bools]:
    """Takes away one layer of objects after another, and says which boxes, in the viewer's frame, each one changes."""
    low, high = np.maximum(boxes[:, :2].min(axis=0) - 1, 0), np.minimum(boxes[:, 2:].max(axis=0) + 1, page.get_size())
    pictures = []
    for layer in [[], *layers]:
        pdfium.set_active(layer, False)
        pictures.append(picture(page, _SCALE, (*low.tolist(), *high.tolist())))
    for layer in layers:
        pdfium.set_active(layer, True)
    # A glyph's box overlaps its neighbours', so only its core counts.
    margin = np.tile(0.2 * (boxes[:, 2:] - boxes[:, :2]), 2) * [1, 1, -1, -0.5]
    cores = (boxes + margin - np.tile(low, 2)) * np.tile(pictures[0].shape[1::-1] / (high - low), 2)
    pixels = np.maximum(cores, 0).astype(int).tolist()
    changes = (np.maximum(a, b) - np.minimum(a, b) > _FAINT for a, b in pairwise(pictures))
    return [np.array([one[top : bottom + 1, x0 : x1 + 1].any() for x0, top, x1, bottom in pixels]) for one in changes]
