"""Reads the words of pages."""

import re
from collections.abc import Iterator

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from spangraph.reading.words import PageWords


def read_pages(data: bytes, numbers: range) -> Iterator[PageWords]:
    """The words of the pages with these numbers, which count from 1."""
    with pdfium.PdfDocument(data) as pdf:
        for number in numbers:
            page = pdf[number - 1]
            words = _read(page, number)
            page.close()
            yield words


def _read(page: pdfium.PdfPage, number: int) -> PageWords:
    chars = page.get_textpage()
    text, count = chars.get_text_range(), chars.count_chars()
    if len(text) != count:
        text = "".join(chr(raw.FPDFText_GetUnicode(chars, i)) for i in range(count))
    left, _, _, top = page.get_bbox()
    words, boxes, rect = [], [], raw.FS_RECTF()
    for word in re.finditer("[^\\s\x02\ufffe]+[\x02\ufffe]?", text):
        raw.FPDFText_GetLooseCharBox(chars.raw, word.start(), rect)
        x0, y0, y1 = rect.left - left, top - rect.top, top - rect.bottom
        raw.FPDFText_GetLooseCharBox(chars.raw, word.end() - 1, rect)
        words.append(word[0].replace("\x02", "-").replace("\ufffe", "-"))
        boxes.append((x0, y0, max(x0, rect.right - left), y1))
    box = np.array(boxes, np.float32).reshape(-1, 4)
    size = (box[:, 3] - box[:, 1]) / 1.12
    return PageWords(number, page.get_width(), page.get_height(), False, words, box, size, np.zeros(len(words), bool))
