"""The characters that a page draws, as columns, each measured in the frame where it is upright."""

import ctypes
import re
from dataclasses import dataclass, fields
from functools import lru_cache

import numpy as np
import pypdfium2.raw as raw

from spangraph.columns import Array, Bools, Floats, Ints
from spangraph.reading import pdfium
from spangraph.reading.frames import MIRRORED, moved, to_frame
from spangraph.reading.pdfium import Handle
from spangraph.reading.scripts import BLANK, UNKNOWN, classes
from spangraph.reading.words import ASCENT, Before

BOLD, MONOSPACED = 1, 2  # the bits of `Glyphs.style`
_BOLD_NAME = re.compile(rb"bold|black|heavy|demi|[-,]bd|cmbx|sfbx", re.IGNORECASE)
_MONOSPACED_NAME = re.compile(rb"courier|mono(?!type)|consol|typewriter|lettergothic|menlo|cmtt", re.IGNORECASE)
_LARGEST_SKEW = 6  # degrees within which text counts as running along an edge of the page


@dataclass(frozen=True, slots=True)
class Sheet:
    """A page as a viewer shows it."""

    number: int
    width: float
    height: float
    view: Floats  # [3, 3] from the PDF's coordinates to the viewer's

    def to_frame(self, frame: float) -> Floats:
        return self.view @ to_frame(frame, self.width, self.height) if frame else self.view


@dataclass(slots=True, eq=False)
class Glyphs:
    """In the order of drawing, without the white space, which `before` records."""

    index: Ints  # in pdfium's list of the page's characters
    code: Ints  # Unicode code point
    kind: Ints  # its class bits
    x0: Floats
    x1: Floats
    base: Floats  # the baseline
    size: Floats
    frame: Floats
    style: Ints
    before: Ints  # Before

    def __len__(self) -> int:
        return len(self.code)

    def __getitem__(self, which: Array) -> Glyphs:
        return Glyphs(*(getattr(self, column.name)[which] for column in fields(self)))

    def without(self, unwanted: Bools) -> Glyphs:
        return self[~unwanted] if unwanted.any() else self

    def gaps(self) -> Floats:
        """The space before each glyph in ems; infinite where it does not follow the last one along a line."""
        size = np.maximum(self.size[1:], self.size[:-1])
        gap = np.empty(len(self), np.float32)
        gap[1:] = (self.x0[1:] - self.x1[:-1]) / size
        elsewhere = np.abs(self.base[1:] - self.base[:-1]) > 0.12 * size
        elsewhere |= (self.frame[1:] != self.frame[:-1]) | (self.x0[1:] < self.x0[:-1] - 0.35 * size)
        gap[1:][elsewhere] = gap[:1] = np.inf
        return gap


@dataclass(frozen=True, slots=True)
class Runs:
    """Stretches of glyphs that follow one another at one size."""

    ends: Ints  # [runs, 2] the `index` of the first and the last
    box: Floats  # [runs, 4] left, top, right and bottom in the PDF's coordinates
    objects: list[pdfium.Address]  # that draw the last


@dataclass(frozen=True, slots=True)
class Doubts:
    """What a sample of the glyphs showed to need a closer look."""

    unmapped: bool  # a font does not say which characters its glyphs are
    outside: Bools  # [glyphs] beyond the page's edge, or with no size
    clipped: Ints  # [runs, 2] the start and stop of each run that ends under a clipping path
    loose: Floats  # [glyphs, 4] boxes in the PDF's coordinates, to set against those paths
    runs: Runs


def read_codes(chars: Handle, count: int) -> Ints:
    """The code point at each of pdfium's character indexes."""
    units = np.zeros(count + 1, np.uint16)
    written = raw.FPDFText_GetText(chars, 0, count, units.ctypes.data_as(ctypes.POINTER(ctypes.c_ushort))) - 1
    codes = units[:count].astype(np.uint32)
    # The bulk text skips control characters and drifts from the indexes at characters beyond 16 bits.
    if written != count or ((codes >> 11) == 0x1B).any():
        codes = np.array(pdfium.each("FPDFText_GetUnicode", ctypes.c_uint, chars, range(count)), np.uint32)
        pairs = np.flatnonzero((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37))
        codes[pairs] = 0x10000 + ((codes[pairs] & 0x3FF) << 10) + (codes[pairs + 1] & 0x3FF)
        codes[pairs + 1] = ord("\u200b")
        codes[(codes >> 11 == 0x1B) | (codes > 0x10FFFF)] = UNKNOWN
    return codes


def read_glyphs(chars: Handle, codes: Ints, sheet: Sheet) -> tuple[Glyphs, Doubts] | None:
    """None if the page has nothing but white space."""
    kinds = classes(codes)
    index = ((kinds & BLANK) == 0).nonzero()[0]
    if not len(index):
        return None
    loose = pdfium.loose_boxes(chars, index.tolist())  # [glyphs, 4]

    # A call for each glyph's font, size and matrix would double the cost of a page, so one glyph answers for a run.
    starts = _run_starts(loose)
    stops = np.concatenate([starts[1:], [len(index)]])
    lengths, first, last = stops - starts, index[starts].tolist(), index[stops - 1]
    matrices = pdfium.matrices(chars, first)
    frame, size = _frames_and_sizes(chars, first, matrices, loose[starts], sheet)
    origin = pdfium.origins(chars, first)
    style = _styles(chars, first)
    if len(styled := style.nonzero()[0]):  # a line that only starts with a bold phrase is not bold
        style[styled] &= _styles(chars, last[styled].tolist())

    frames = np.repeat(frame, lengths)
    shown = _boxes(loose, sheet.view)
    x0, x1, base = shown[0].copy(), shown[2].copy(), origin @ sheet.view[:2, 1] + sheet.view[2, 1]
    if (is_sheared := (frame == 0) & (matrices[:, 1] == 0) & (matrices[:, 2] * matrices[:, 3] > 0)).any():
        # The box around a glyph that was slanted to look italic takes in the space after it.
        shear = np.repeat(np.divide(matrices[:, 2], matrices[:, 3], out=np.zeros_like(size), where=is_sheared), lengths)
        baseline = np.repeat(base.astype(np.float32), lengths)
        x0 += shear * (shown[3] - baseline)
        x1 = np.maximum(x0, x1 - shear * (baseline - shown[1]))
    for turn in set(frame.tolist()) - {0}:
        matrix, these = sheet.to_frame(turn), frames == turn
        base[frame == turn] = origin[frame == turn] @ matrix[:2, 1] + matrix[2, 1]
        x0[these], _, x1[these], _ = moved(loose[these], matrix).T
        if turn % 90:  # the box around a slanting glyph has the right middle, but is too wide
            start = pdfium.origins(chars, index[these].tolist()) @ matrix[:2, 0] + matrix[2, 0]
            x0[these], x1[these] = start, x0[these] + x1[these] - start

    glyphs = Glyphs(
        index=index,
        code=codes[index],
        kind=kinds[index],
        x0=x0,
        x1=x1,
        base=np.repeat(base.astype(np.float32), lengths),
        size=np.repeat(size, lengths),
        frame=frames,
        style=np.repeat(style, lengths),
        before=_spaces_before(chars, codes, index),
    )
    objects = pdfium.each("FPDFText_GetTextObject", pdfium.Address, chars, last.tolist())
    clips = pdfium.of_each("FPDFPageObj_GetClipPath", pdfium.Address, objects)
    clipped = np.array(pdfium.of_each("FPDFClipPath_CountPaths", ctypes.c_int, clips)) > 0
    inside = (shown[2] > 0) & (shown[0] < sheet.width) & (shown[3] > 0) & (shown[1] < sheet.height)
    unmapped = 1 in pdfium.each("FPDFText_HasUnicodeMapError", ctypes.c_int, chars, first)
    visible = inside & (glyphs.size > 0.1) & np.isfinite(glyphs.base + glyphs.size + x0 + x1)
    runs = Runs(np.column_stack([first, last]), np.hstack([loose[starts, :2], loose[stops - 1, 2:]]), objects)
    return glyphs, Doubts(unmapped, ~visible, np.column_stack([starts, stops])[clipped], loose, runs)


def _boxes(loose: Floats, view: Floats) -> tuple[Floats, ...]:
    """The columns x0, top, x1 and bottom in the viewer's frame."""
    if view[0, 0] != 1:
        return tuple(moved(loose, view).T)
    dx, dy = view[2, :2].tolist()
    return loose[:, 0] + dx, dy - loose[:, 1], loose[:, 2] + dx, dy - loose[:, 3]


def _run_starts(loose: Floats) -> Ints:
    """Where the height of the glyphs changes or the pen jumps. Every glyph of turned text starts a run."""
    left, top, right, bottom = np.ascontiguousarray(loose.T)
    starts = np.ones(len(loose), bool)
    # A tall or deep glyph moves one edge of its box. Another size or baseline moves both.
    starts[1:] = (np.abs(top[1:] - top[:-1]) > 0.01) & (np.abs(bottom[1:] - bottom[:-1]) > 0.01)
    starts[1:] |= (left[1:] < left[:-1]) | (left[1:] - right[:-1] > 0.7 * (top[1:] - bottom[1:]))
    return np.flatnonzero(starts)


def _frames_and_sizes(
    chars: Handle, indexes: list[int], matrices: Floats, loose: Floats, sheet: Sheet
) -> tuple[Floats, Floats]:
    nominal = np.array(pdfium.each("FPDFText_GetFontSize", ctypes.c_double, chars, indexes))
    a, b, c, d = matrices[:, :4].T * nominal
    (xx, xy), (yx, yy) = sheet.view[:2, :2].tolist()
    if xx == 1 and not b.any() and min(a.min(), d.min()) > 0:  # most pages
        size, frame = d, np.zeros(len(d))
    else:
        area = a * d - b * c
        size = np.abs(area) / np.maximum(np.hypot(a, b), 1e-9)
        angle = np.degrees(np.arctan2(a * xy + b * yy, a * xx + b * yx))
        along_edge = np.round(angle / 90) * 90
        frame = np.where(np.abs(angle - along_edge) <= _LARGEST_SKEW, along_edge, np.round(angle)) % 360
        frame = np.nan_to_num(frame + MIRRORED * (area < 0))

    # A Type 3 font has a matrix of its own, which pdfium leaves out of the size.
    height = np.where(np.abs(a) >= np.abs(b), loose[:, 1] - loose[:, 3], loose[:, 2] - loose[:, 0])
    longest = np.maximum(height, loose[:, 2] - loose[:, 0])
    unlikely = (height > 4 * size) | (size > 30 * longest)
    if (unlikely := unlikely & (height > 0)).any():
        for wrong in np.unique(size[unlikely]).tolist():
            size[size == wrong] = np.quantile(height[size == wrong], 0.9) / ASCENT
    return frame.astype(np.float32), size.astype(np.float32)


def _styles(chars: Handle, indexes: list[int]) -> Ints:
    return np.array(list(map(_style, pdfium.font_names(chars, indexes))), np.uint8)


@lru_cache(maxsize=1024)
def _style(font: bytes) -> int:
    name = font.rpartition(b"+")[2]
    return BOLD * bool(_BOLD_NAME.search(name)) | MONOSPACED * bool(_MONOSPACED_NAME.search(name))


def _spaces_before(chars: Handle, codes: Ints, index: Ints) -> Ints:
    """Tells the spaces that the file draws from those that pdfium adds."""
    before = np.zeros(len(index), np.uint8)
    after_blank = np.flatnonzero(index[1:] - index[:-1] > 1) + 1
    blank = index[after_blank - 1] + 1
    guessed = (codes[blank] == ord("\r")) & (codes[blank + 1] == ord("\n"))  # it ends its own lines so
    guessed[~guessed] = pdfium.each("FPDFText_IsGenerated", ctypes.c_int, chars, blank[~guessed].tolist())
    # pdfium may put a space of its own in front of one that is drawn.
    guessed &= (codes[blank + 1] != ord(" ")) & (codes[blank + 1] != ord("\xa0"))
    before[after_blank] = np.where(guessed, Before.GAP, Before.SPACE)
    before[after_blank[codes[blank] == ord("\u200b")]] = Before.NOTHING
    return before
