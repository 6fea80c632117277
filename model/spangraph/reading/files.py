"""Checks a file and removes its encryption."""

import io
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from spangraph.errors import UnusablePdf


@dataclass(frozen=True, slots=True)
class Prepared:
    data: bytes  # opens without a password
    pages: int


def prepare(data: bytes, password: str | None = None) -> Prepared:
    if b"%PDF-" not in data[:65536]:
        raise UnusablePdf("not_pdf", "The file is not a PDF.")
    try:
        with pdfium.PdfDocument(data, password) as pdf:
            if raw.FPDF_GetSecurityHandlerRevision(pdf) == -1:
                return Prepared(data, len(pdf))
            out = io.BytesIO()
            pdf.save(out, flags=raw.FPDF_REMOVE_SECURITY)
            return Prepared(out.getvalue(), len(pdf))
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise UnusablePdf("password_required", "The PDF is encrypted. Give its password.") from None
        raise UnusablePdf("damaged", "The PDF is damaged or cut short. Download or export it again.") from None
