"""Glyphs that pdfium cannot name."""

import ctypes
import io
import logging
from typing import TYPE_CHECKING

import numpy as np

from spangraph.columns import Ints
from spangraph.reading import pdfium
from spangraph.reading.pdfium import Handle
from spangraph.reading.scripts import ODD, PRIVATE, UNKNOWN, classes

if TYPE_CHECKING:
    from pdfplumber.pdf import PDF

_LIGATURES = {"ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ", "ffi": "ﬃ", "ffl": "ﬄ"}

log = logging.getLogger(__name__)


def without_private_codes(codes: Ints) -> Ints:
    """`codes` itself, unless it has words in the private use area, where only symbols belong."""
    private = classes(codes) & PRIVATE > 0
    if not (private[2:] & private[1:-1] & private[:-2] & (codes[2:] != codes[1:-1]) & (codes[2:] != codes[:-2])).any():
        return codes
    # A TrueType font that calls itself symbolic has the ASCII characters at U+F020 and after.
    return np.where(private, np.where((codes >= 0xF020) & (codes < 0xF07F), codes - 0xF000, UNKNOWN), codes)


class Decoder:
    """Asks pdfplumber, which also reads an embedded font's own character map but is far slower."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._pdf: PDF | None = None
        self._known: dict[tuple[bytes, int], int] = {}  # by font and pdfium's code, so most pages need no second read

    def decode(self, chars: Handle, codes: Ints, number: int) -> Ints:
        """`codes`, with each glyph that pdfium could only guess at named, or made `UNKNOWN`."""
        unmapped = np.array(pdfium.each("FPDFText_HasUnicodeMapError", ctypes.c_int, chars, range(len(codes)))) == 1
        if not (unmapped[2:] & unmapped[1:-1] & unmapped[:-2]).any():  # bullets and check boxes, not words
            return codes
        at = np.flatnonzero(unmapped).tolist()
        keys = list(zip(pdfium.font_names(chars, at), codes[at].tolist(), strict=True))
        if any(key not in self._known or not key[0] for key in keys):
            found = self._characters(number)
            for key, (x, y) in zip(keys, np.round(pdfium.origins(chars, at) * 2).tolist(), strict=True):
                places = ((x + dx, y + dy) for dx in (0, -1, 1) for dy in (0, -1, 1))
                text = next((found[place] for place in places if place in found), "")
                text = _LIGATURES.get(text, text)
                self._known[key] = ord(text) if len(text) == 1 and not "\ud800" <= text <= "\udfff" else UNKNOWN
        codes = codes.copy()
        codes[at] = [self._known[key] for key in keys]
        codes[unmapped & (classes(codes) & ODD > 0)] = UNKNOWN
        return codes

    def _characters(self, number: int) -> dict[tuple[float, float], str]:
        """Each character's text by its origin in half points."""
        import pdfplumber

        try:
            self._pdf = self._pdf or pdfplumber.open(io.BytesIO(self._data[self._data.find(b"%PDF-") :]))
            page = self._pdf.pages[number - 1]
            page.page_obj.rotate = 0
            left, bottom, _, _ = page.page_obj.mediabox
            found = {
                (round((char["matrix"][4] + left) * 2), round((char["matrix"][5] + bottom) * 2)): char["text"]
                for char in page.chars
            }
            page.close()
        except Exception:  # pdfminer raises all sorts on files that pdfium repairs; the page is then listed as unread
            log.warning("pdfplumber could not read page %d", number, exc_info=True)
            return {}
        return found
