"""Glyphs that pdfium cannot name."""

import ctypes
import io
import logging
from typing import TYPE_CHECKING

import numpy as np
import pypdfium2.raw as raw

from spangraph.columns import Ints
from spangraph.reading import pdfium
from spangraph.reading.pdfium import Handle
from spangraph.reading.scripts import BLANK, DIGIT, LETTER, ODD, PRIVATE, UNKNOWN, character_set, classes, is_symbol

if TYPE_CHECKING:
    from pdfplumber.pdf import PDF

_LIGATURES = {"ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ", "ffi": "ﬃ", "ffl": "ﬄ"}
_is_common = character_set(".,-–—()")

log = logging.getLogger(__name__)


def without_private_codes(codes: Ints) -> Ints:
    """`codes` itself, unless it has words in the private use area, where only symbols belong."""
    private = classes(codes) & PRIVATE > 0
    if not (private[2:] & private[1:-1] & private[:-2] & (codes[2:] != codes[1:-1]) & (codes[2:] != codes[:-2])).any():
        return codes
    # A TrueType font that calls itself symbolic has the ASCII characters at U+F020 and after.
    private &= ~is_symbol(codes)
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
            for name, index in {name: index for (name, _), index in zip(keys, at, strict=True)}.items():
                self._correct(name, _character_map(chars, index))
        codes = codes.copy()
        codes[at] = [self._known[key] for key in keys]
        codes[unmapped & (classes(codes) & ODD > 0)] = UNKNOWN
        # Failing all else pdfminer assumes a standard encoding. If that gives gibberish, its digits are false too.
        legible = (classes(codes[at]) & (LETTER | DIGIT | BLANK) > 0) | _is_common(codes[at])
        font = np.unique([name for name, _ in keys], return_inverse=True)[1]
        codes[np.array(at)[(np.bincount(font, legible) < 0.8 * np.bincount(font))[font]]] = UNKNOWN
        return codes

    def _correct(self, font: bytes, by_glyph: dict[int, int]) -> None:
        """pdfminer misreads parts of some character maps, giving "ê" for "é". That it mostly agrees with the font's
        map shows that pdfium's codes are glyph numbers, and then the map is the better source."""
        own = {code: by_glyph[code] for name, code in self._known if name == font and code in by_glyph}
        if 2 * sum(self._known[font, code] == character for code, character in own.items()) > len(own):
            self._known |= {(font, code): character for code, character in own.items()}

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


def _character_map(chars: Handle, index: int) -> dict[int, int]:
    """The code point of each glyph number in a character's embedded font, if it has such a map."""
    from fontTools.ttLib import TTFont

    font, size = raw.FPDFTextObj_GetFont(raw.FPDFText_GetTextObject(chars, index)), ctypes.c_size_t()
    raw.FPDFFont_GetFontData(font, None, 0, size)
    file = (ctypes.c_uint8 * size.value)()
    raw.FPDFFont_GetFontData(font, file, len(file), size)
    try:
        tables = TTFont(io.BytesIO(bytes(file)))
        return {tables.getGlyphID(name): code for code, name in sorted(tables.getBestCmap().items(), reverse=True)}
    except Exception:  # another kind of font, or a subset without the tables
        return {}
