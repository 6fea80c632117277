"""Calls that run in the processes that open PDFs. Only there do they import pdfium."""

import pickle
from dataclasses import dataclass
from datetime import date
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from spangraph.errors import UnusablePdf
from spangraph.layout.document import NONE, Document
from spangraph_server.store.ids import edition

Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Reading:
    spans: bytes  # `Document.to_bytes`
    facts: dict[str, Any]  # columns of the document's row


def warm_up(*modules: str) -> None:
    for module in modules:
        import_module(module)


def check(pdf: Path, password: str | None) -> int:
    """Count the pages, and replace the file with its decrypted copy if it has one."""
    from spangraph.reading import prepare

    data = pdf.read_bytes()
    prepared = prepare(data, password)
    if prepared.data != data:
        pdf.write_bytes(prepared.data)
    return prepared.pages


def render(pdf: Path, page: int, scale: float, clip: Box | None) -> bytes:
    from spangraph.reading import render_page

    return render_page(pdf.read_bytes(), page, scale, clip)


def lay_out_range(pdf: Path, numbers: range) -> bytes:
    """The pages stay pickled, since the parent only passes them on."""
    from spangraph.layout import lay_out

    return pickle.dumps(lay_out(pdf.read_bytes(), numbers))


def assemble_ranges(ranges: list[bytes], max_page_spans: int) -> Reading:
    from spangraph.layout import assemble

    document = assemble([page for pages in ranges for page in pickle.loads(pages)])
    counts = np.bincount(document.page, minlength=1)
    if counts.max() > max_page_spans:
        raise UnusablePdf(
            "too_large",
            f"Page {counts.argmax()} has {counts.max():,} spans, and the limit is {max_page_spans:,}. "
            "Leave that page out, or raise SPANGRAPH_MAX_PAGE_SPANS.",
        )
    return Reading(document.to_bytes(), facts(document))


def facts(document: Document) -> dict[str, Any]:
    return {
        "edition": edition(document),
        "span_count": len(document),
        "unread_pages": document.unread.tolist(),
        "period_end": None if document.period_end == NONE else date.fromordinal(document.period_end),
        "period_months": None if document.period_months == NONE else int(document.period_months),
        "period_year": None if document.period_year == NONE else int(document.period_year),
    }
