"""Calls that run in the processes that open PDFs. Only there do they import pdfium."""

import pickle
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np

from spangraph.errors import UnusablePdf
from spangraph.files import replacing
from spangraph.layout.document import NONE, Document
from spangraph.layout.figures.shares import Share, join_shares
from spangraph_server.store.ids import edition

Box = tuple[float, float, float, float]

# A new process reads this small table first, so that no user waits for its imports, fonts and regular expressions.
REHEARSAL = b"""%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 400 200] /Contents 4 0 R
/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>> >> >> >> endobj
4 0 obj <<>> stream
BT /F 10 Tf 20 170 Td (Sales rose 5% to $1.2 billion in the year ended June 30, 2024.) Tj
0 -30 Td ((In millions)) Tj 200 0 Td (2024) Tj 80 0 Td (2023) Tj
-280 -15 Td (Sales) Tj 200 0 Td (1,200) Tj 80 0 Td (1,143) Tj
-280 -15 Td (Costs) Tj 200 0 Td (1,050) Tj 80 0 Td (1,020) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
%%EOF"""


@dataclass(frozen=True)
class Reading:
    spans: bytes  # `Document.to_bytes`
    facts: dict[str, Any]  # columns of the document's row


def warm_up_reading() -> None:
    from spangraph.layout import read_document

    read_document(REHEARSAL)


def warm_up_drawing() -> None:
    from spangraph.reading import prepare, render_page

    render_page(prepare(REHEARSAL).data, 1, 0.5)


def check(pdf: Path, password: str | None) -> int:
    """Count the pages, and replace the file with its decrypted copy if it has one."""
    from spangraph.reading import prepare

    data = pdf.read_bytes()
    prepared = prepare(data, password)
    if prepared.data != data:
        with replacing(pdf) as draft:
            draft.write_bytes(prepared.data)
    return prepared.pages


def render(pdf: Path, page: int, scale: float, clip: Box | None) -> bytes:
    from spangraph.reading import render_page

    return render_page(pdf.read_bytes(), page, scale, clip)


def lay_out_range(pdf: Path, numbers: range) -> bytes:
    """The pages stay pickled, since the parent only passes them on."""
    from spangraph.layout import lay_out

    return pickle.dumps(lay_out(pdf.read_bytes(), numbers))


def assemble_ranges(ranges: list[bytes], share: Share, max_page_spans: int) -> Reading:
    from spangraph.layout import assemble

    document = assemble([page for pages in ranges for page in pickle.loads(pages)], share)
    counts = np.bincount(document.page, minlength=1)
    if counts.max() > max_page_spans:
        raise UnusablePdf(
            "too_large",
            f"Page {counts.argmax()} has {counts.max():,} spans, and the limit is {max_page_spans:,}. "
            "Leave that page out, or raise SPANGRAPH_MAX_PAGE_SPANS.",
        )
    return Reading(document.to_bytes(), facts(document))


def join_readings(shares: list[Reading]) -> Reading:
    """Quick enough for the parent. Every share has all the facts."""
    document = join_shares([Document.from_bytes(share.spans) for share in shares])
    return Reading(document.to_bytes(), shares[0].facts)


def facts(document: Document) -> dict[str, Any]:
    return {
        "edition": edition(document),
        "span_count": len(document),
        "unread_pages": document.unread.tolist(),
        "period_end": None if document.period_end == NONE else date.fromordinal(document.period_end),
        "period_months": None if document.period_months == NONE else int(document.period_months),
        "period_year": None if document.period_year == NONE else int(document.period_year),
    }
