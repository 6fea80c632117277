"""Reads the words of pages. `_read` is the whole path; each step after the first runs only where a page needs it."""

from collections.abc import Iterator
from contextlib import closing

import numpy as np
import pypdfium2
import pypdfium2.raw as raw

from spangraph.columns import Array, Floats
from spangraph.errors import UnusablePdf
from spangraph.reading import covered, hidden, scans, spacing
from spangraph.reading.fonts import Decoder, without_private_codes
from spangraph.reading.frames import to_viewer
from spangraph.reading.glyphs import Glyphs, Runs, Sheet, read_codes, read_glyphs
from spangraph.reading.pdfium import INVISIBLE, LOCK, Handle, open_pdf, require_page
from spangraph.reading.pictures import Pictures
from spangraph.reading.rules import fenced, has_tight_cells, has_touching_cells
from spangraph.reading.scripts import ACCENT, CJK, COMBINING, ODD, PRIVATE, RIGHT_TO_LEFT, UNKNOWN
from spangraph.reading.words import Before, PageWords

MOST_CHARACTERS = 500_000  # on one page; a dense page of a report has 10,000
_PAGES_AT_A_TIME = 128  # pdfium keeps whatever it has parsed until the document closes
_LETTER = (612, 792)  # stands in for the size of a page that is too damaged to have one
_HUGE = 30  # points; level text may be a watermark above this
_SHOWN_ANNOTATIONS = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_SQUARE)


def read_pages(data: bytes, numbers: range) -> Iterator[PageWords]:
    """The words of the pages with these numbers, which count from 1, of a file that `prepare` returned."""
    pictures = Pictures(data)
    for start in range(0, len(numbers), _PAGES_AT_A_TIME):
        decoder = Decoder(data)
        with LOCK:
            pdf = open_pdf(data)
        try:
            for number in numbers[start : start + _PAGES_AT_A_TIME]:
                with LOCK:  # not held while the caller works
                    words, pixels = _read(pdf, number, decoder, pictures)
                yield words if pixels is None else scans.with_recognised(words, pixels)
        finally:
            with LOCK:
                pdf.close()


def _read(
    pdf: pypdfium2.PdfDocument, number: int, decoder: Decoder, pictures: Pictures
) -> tuple[PageWords, Array | None]:
    """A page's words, and a picture of it if they are not all that it says."""
    require_page(pdf, number)
    try:
        page, sheet = _load(pdf, number)
        with closing(page), closing(page.get_textpage()) as chars:
            found = _glyphs_on_page(chars.raw, sheet, decoder)
            words = _words(page, chars.raw, sheet, *found) if found and found[0] else None
            words = words or PageWords.none(number, sheet.width, sheet.height, unread=False)
            return words, scans.unread_picture(page, sheet, words, pictures)
    except pypdfium2.PdfiumError:
        return PageWords.none(number, *_LETTER, unread=True), None


def _load(pdf: pypdfium2.PdfDocument, number: int) -> tuple[pypdfium2.PdfPage, Sheet]:
    page = pdf[number - 1]
    sheet = Sheet(number, page.get_width(), page.get_height(), to_viewer(page.get_bbox(), page.get_rotation()))
    if any(_annotation_kind(page, i) in _SHOWN_ANNOTATIONS for i in range(raw.FPDFPage_GetAnnotCount(page))):
        # What was typed into a form, or boxed out, becomes part of the page, in this copy in memory only.
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        page.close()
        page = pdf[number - 1]
    return page, sheet


def _annotation_kind(page: pypdfium2.PdfPage, index: int) -> int:
    annotation = raw.FPDFPage_GetAnnot(page, index)
    kind: int = raw.FPDFAnnot_GetSubtype(annotation)
    raw.FPDFPage_CloseAnnot(annotation)
    return kind


def _glyphs_on_page(chars: Handle, sheet: Sheet, decoder: Decoder) -> tuple[Glyphs, Runs] | None:
    count = raw.FPDFText_CountChars(chars)
    if count > MOST_CHARACTERS:
        raise UnusablePdf(
            "too_large",
            f"Page {sheet.number} has {count:,} characters, and the limit is {MOST_CHARACTERS:,}. "
            "Export the document on ordinary pages, or leave that page out.",
        )
    codes = read_codes(chars, max(count, 0))
    if not (found := read_glyphs(chars, codes, sheet)):
        return None
    glyphs, doubts = found
    if doubts.unmapped or (glyphs.kind & (ODD | PRIVATE)).any():
        if (decoded := without_private_codes(decoder.decode(chars, codes, sheet.number))) is not codes:
            glyphs, doubts = read_glyphs(chars, decoded, sheet) or found
        glyphs.code[glyphs.kind & ODD > 0] = UNKNOWN
    unwanted = doubts.outside | ((glyphs.kind & ODD > 0) & (glyphs.x1 <= glyphs.x0))
    if len(doubts.clipped):
        clipped = hidden.clipped_away(chars, glyphs, doubts)
        glyphs.before[1:][clipped[:-1]] = Before.FENCE  # the edge of the cell that cut the text off
        unwanted |= clipped
    if glyphs.frame.any() or glyphs.size.max() > _HUGE:
        unwanted |= hidden.watermarks(glyphs)
    return glyphs.without(unwanted), doubts.runs


def _words(page: pypdfium2.PdfPage, chars: Handle, sheet: Sheet, glyphs: Glyphs, runs: Runs) -> PageWords | None:
    scripts = int(np.bitwise_or.reduce(glyphs.kind))
    if scripts & RIGHT_TO_LEFT:
        glyphs = spacing.left_to_right(hidden.without_overprint(glyphs))
    elif scripts & (COMBINING | ACCENT):
        glyphs = spacing.with_accents_placed(glyphs)
    if scripts & CJK:
        spacing.turn_vertical_writing(glyphs, sheet)

    gaps = glyphs.gaps()
    closest = _closest_strings(glyphs, gaps)
    if (shown := covered.showing(page, chars, sheet, glyphs, runs, overlap=closest < -0.1)) is not glyphs:
        if not len(shown):
            return None
        glyphs, gaps = shown, shown.gaps()
    if closest < -0.1 or ((gaps[1:] < -0.15) & (glyphs.code[1:] == glyphs.code[:-1])).any():
        glyphs = hidden.without_overprint(glyphs)
        gaps = glyphs.gaps()
    if (text := hidden.without_leaders(glyphs, gaps)) is not glyphs:
        if not len(text):
            return None
        glyphs, gaps = text, text.gaps()
    if closest < 0.7 or scripts & CJK or has_tight_cells(glyphs, gaps) or has_touching_cells(chars, glyphs, gaps):
        glyphs.before[fenced(page.raw, chars, sheet, glyphs, gaps)] = Before.FENCE
    sample = raw.FPDFText_GetTextObject(chars, int(glyphs.index[len(glyphs) // 2]))
    ocr_layer = raw.FPDFTextObj_GetTextRenderMode(sample) == INVISIBLE
    return spacing.to_words(glyphs, sheet, gaps, scripts, ocr_layer)


def _closest_strings(glyphs: Glyphs, gaps: Floats) -> float:
    """The least gap, in ems, between neighbours on a line that the file does not draw one after the other."""
    first = np.flatnonzero(gaps > 1)
    last = np.append(first[1:], len(glyphs)) - 1
    row = spacing.rows_of(glyphs.base[first], glyphs.size[first], glyphs.frame[first])
    order = np.lexsort((glyphs.x0[first], row))
    first, last, row = first[order], last[order], row[order]
    gap = (glyphs.x0[first[1:]] - glyphs.x1[last[:-1]]) / glyphs.size[first[1:]]
    resumed = (first[1:] > last[:-1]) & (first[1:] - last[:-1] <= 12) & (gap > 0)  # as after a footnote mark
    return float(gap[(row[1:] == row[:-1]) & ~resumed].min(initial=np.inf))
