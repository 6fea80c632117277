"""Tables and paragraphs that were pasted as pictures on a page with text of its own."""

import ctypes
import io
import re
import zlib

import numpy as np
import pypdfium2
import pypdfium2.raw as raw

from spangraph.columns import Array, Floats
from spangraph.reading import pdfium
from spangraph.reading.frames import moved, reframed
from spangraph.reading.glyphs import Sheet
from spangraph.reading.rendering import Box, picture
from spangraph.reading.words import PageWords

_IMAGE = re.compile(rb"/Subtype\s*/Image")
_FINEST = 9  # pixels a point; scans have at most 600 an inch, and only artwork has more
_WIDTH, _HEIGHT = 120, 30  # points; the smallest picture that holds three rows of a table
_ROOM = 48  # points between two lines of text that such a picture needs
_MARGIN = 60
_FEW_OBJECTS = 800  # more are mostly single letters, from a browser, which draws from the top down
_SCALE = 2.5  # pixels a point
_FEWEST_LINES = 3
_EDGES = 12  # of strokes, along one row of pixels through a figure of four digits


class Pictures:
    """Those of one file."""

    def __init__(self, data: bytes) -> None:
        self._has_any = bool(_IMAGE.search(data))  # a picture's entries are never compressed
        self._verdicts: dict[tuple[int, Box], bool] = {}  # a logo is judged once, however many pages it heads

    def writing(self, page: pypdfium2.PdfPage, sheet: Sheet, words: PageWords) -> list[Box]:
        """The pictures, in the viewer's frame, that show lines of writing for which the page has no words."""
        if not self._has_any or not words.text:
            return []
        shown = words.box
        if words.frame.any():
            frames = np.unique(words.frame).tolist()
            shown = np.vstack([reframed(shown[words.frame == f], f, 0, sheet.width, sheet.height) for f in frames])
        if not (last := _objects_to_search(page, sheet, shown)):
            return []
        found = []
        for images, to_page in pdfium.drawn(page.raw, raw.FPDF_PAGEOBJ_IMAGE, last):
            boxes = np.clip(moved(pdfium.bounds(images), to_page @ sheet.view), 0, [sheet.width, sheet.height] * 2)
            middle = (shown[:, :2] + shown[:, 2:]) / 2
            for i in np.flatnonzero((boxes[:, 2:] - boxes[:, :2] >= (_WIDTH, _HEIGHT)).all(axis=1)).tolist():
                x0, top, x1, bottom = box = tuple(boxes[i].tolist())
                # One with words over it is a background, or a scan with its text layer.
                inside = ((middle > (x0, top)) & (middle < (x1, bottom))).all(axis=1)
                if np.count_nonzero(inside) < _FEWEST_LINES and self._shows_writing(page, images[i], box):
                    found.append(box)
        return found

    def _shows_writing(self, page: pypdfium2.PdfPage, item: pdfium.Address, box: Box) -> bool:
        image = pypdfium2.PdfObject(ctypes.cast(item, raw.FPDF_PAGEOBJECT), page=page)
        width, height = image.get_px_size()
        if width < _WIDTH or height < _HEIGHT or width > _FINEST * (box[2] - box[0]):
            return False
        data = image.get_data()
        if (key := (zlib.crc32(data), box)) not in self._verdicts:
            self._verdicts[key] = not _is_photograph(image, data) and _is_writing(picture(page, _SCALE, box, grey=True))
        return self._verdicts[key]


def _objects_to_search(page: pypdfium2.PdfPage, sheet: Sheet, words: Floats) -> int:
    """How many of the page's last objects could be such a picture: none if its text leaves no room."""
    count: int = raw.FPDFPage_CountObjects(page)
    x0, top, x1, _ = words.T
    third = sheet.width / 3
    for side in (x0 < 1.25 * third, x1 > 1.75 * third) if count <= _FEW_OBJECTS else (slice(None),):
        lines = np.sort(np.append(top[side], (_MARGIN, sheet.height - _MARGIN)))
        if len(room := np.flatnonzero(lines[1:] - lines[:-1] > _ROOM)):
            below = np.count_nonzero(top > lines[room[0]]) / len(top)
            return _FEW_OBJECTS if count <= _FEW_OBJECTS else round(below * count) + _FEW_OBJECTS // 8
    return 0


def _is_photograph(image: pypdfium2.PdfImage, data: bytes) -> bool:
    """Tells most photographs without decoding them in full: they pack badly, or have no one shade of paper."""
    from PIL import Image

    (width, height), filters = image.get_px_size(), image.get_filters()
    if filters != ["DCTDecode"]:
        return bool(filters == ["FlateDecode"] and len(data) > width * height)
    try:
        with Image.open(io.BytesIO(data)) as jpeg:
            jpeg.draft("L", (width // 4, height // 4))
            shades = np.array(jpeg.convert("L").histogram())
    except OSError, Image.DecompressionBombError:
        return True  # or nothing that could be read
    return bool(np.convolve(shades, np.ones(24)).max() < 0.3 * shades.sum())


def _is_writing(pixels: Array) -> bool:
    """Whether the ink lies in level lines with strokes on both sides. That of a chart or a drawing seldom does."""
    sharp = np.abs(pixels[:, 2:].astype(np.int16) - pixels[:, :-2]) > 60
    is_rule = sharp.mean(axis=0) > 0.6
    edges = sharp[:, 1:] & ~sharp[:, :-1] & ~(is_rule[1:] | is_rule[:-1])
    left, right = (np.count_nonzero(half, axis=1) for half in np.array_split(edges, 2, axis=1))
    bounds = np.flatnonzero(np.diff(left + right > 1, prepend=False, append=False))
    if not len(bounds):
        return False
    heights = (bounds[1::2] - bounds[::2]) / _SCALE
    is_line = (heights > 2) & (heights < 30)
    is_full = is_line & (np.maximum.reduceat(np.minimum(left, right), bounds[::2]) >= _EDGES)
    is_level = heights[is_line].sum() > 0.8 * heights.sum()
    return bool(is_level and np.count_nonzero(is_full) >= max(_FEWEST_LINES, 0.5 * np.count_nonzero(is_line)))
