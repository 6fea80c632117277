"""Ids of documents and spans. Both follow from content, so deleting a PDF and adding it again brings them back."""

import hashlib
import re

import numpy as np

from spangraph.layout.document import Document
from spangraph_server.problems import Problem

DOCUMENT_ID = re.compile(r"[0-9a-f]{24}")
_SPAN_ID = re.compile(rf"({DOCUMENT_ID.pattern})-([0-9a-f]{{10}})-(0|[1-9][0-9]{{0,8}})")


def document_id(sha256: str) -> str:
    return sha256[:24]


def edition(document: Document) -> str:
    """Equal for two readings of a PDF only if they give the same spans in the same order.

    So span ids outlive a change of model, and never survive a change in how pages are cut.
    """
    digest = hashlib.sha256("\n".join(document.text).encode(errors="replace"))
    for column, dtype in ((document.page, "<i4"), (document.kind, "i1"), (document.box, "<f4")):
        digest.update(np.ascontiguousarray(column, dtype).data)
    return digest.hexdigest()[:10]


def span_prefix(document: str, edition: str | None) -> str:
    """A span's id is this followed by its index."""
    return f"{document}-{edition}-"


def parse_span_id(span: str) -> tuple[str, str, int]:
    """Its document's id, the edition and its index."""
    match = _SPAN_ID.fullmatch(span)
    if not match:
        raise unknown_span(span)
    return match[1], match[2], int(match[3])


def unknown_span(span: str) -> Problem:
    return Problem("not_found", f"There is no span {span[:80]!r}. Take span ids from a document's spans or from hits.")
