"""Checks a file and removes its encryption."""

import io
import re
from dataclasses import dataclass

import pypdfium2.raw as raw

from spangraph.errors import UnusablePdf
from spangraph.reading.pdfium import opened

MOST_PAGES = 50_000
_MOST_JUNK = 65_536  # bytes before the header, such as a mail gateway or a print server leaves
_HEADER = re.compile(rb"%PDF-\d")


@dataclass(frozen=True, slots=True)
class Prepared:
    data: bytes  # opens without a password; the bytes that were given, unless they were encrypted or began with junk
    pages: int


def prepare(data: bytes, password: str | None = None) -> Prepared:
    """Raises `UnusablePdf` unless the bytes are a whole PDF that opens, with `password` if it needs one."""
    if not data:
        raise UnusablePdf("not_pdf", "The file is empty. Download or export the PDF again.")
    if data.startswith(b"PK\x03\x04"):
        raise UnusablePdf("not_pdf", "The file is a ZIP archive or an Office document. Unpack it or save it as a PDF.")
    if not (header := _HEADER.search(data, 0, _MOST_JUNK)):
        raise UnusablePdf("not_pdf", "The file is not a PDF. Print or export the document as a PDF and use that.")
    if _is_cut_short(data):
        raise UnusablePdf("damaged", "The PDF is cut short, as by an interrupted download. Download it again.")
    data = data[header.start() :]
    try:
        return _unlocked(data, None)  # a password that the file does not need does no harm
    except UnusablePdf as error:
        if error.code != "password_required" or not password:
            raise
    return _unlocked(data, password)


def _is_cut_short(data: bytes) -> bool:
    """pdfium would open what is left of some such files, and show the lost pages as blank."""
    end = max(map(data.rfind, (b"%%EOF", b"startxref", b"trailer")))
    return end < 0 or re.compile(rb"\d\s+\d+\s+obj\b").search(data, end) is not None


def _unlocked(data: bytes, password: str | None) -> Prepared:
    with opened(data, password) as pdf:
        if len(pdf) > MOST_PAGES:
            raise UnusablePdf(
                "too_large", f"The PDF has {len(pdf):,} pages, and the limit is {MOST_PAGES:,}. Split it into parts."
            )
        if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL and len(pdf) == 1:
            raise UnusablePdf(
                "no_text", "The PDF is an XFA form, whose pages only Adobe Reader draws. Print it to a PDF from there."
            )
        if raw.FPDF_GetSecurityHandlerRevision(pdf) != -1:
            decrypted = io.BytesIO()
            pdf.save(decrypted, flags=raw.FPDF_REMOVE_SECURITY)
            data = decrypted.getvalue()
        return Prepared(data, len(pdf))
