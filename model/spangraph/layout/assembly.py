"""From a PDF to a `Document`: each page on its own, and then what crosses pages."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from spangraph.columns import Ints
from spangraph.errors import UnusablePdf
from spangraph.layout.context import read_context
from spangraph.layout.continuation import link_tables
from spangraph.layout.document import NONE, Document, Edge, Kind, Role
from spangraph.layout.figures import interpret
from spangraph.layout.figures.shares import WHOLE, Share
from spangraph.layout.outline import count_missing, link_outline
from spangraph.layout.page import HEADINGS, Page, lay_out_page
from spangraph.layout.spans import cut_spans
from spangraph.reading import prepare, read_pages
from spangraph.reading.scans import has_ocr


def read_document(data: bytes, password: str | None = None) -> Document:
    """Read a whole PDF in this process. Raises `UnusablePdf`."""
    prepared = prepare(data, password)
    return assemble(lay_out(prepared.data, range(1, prepared.pages + 1)))


def lay_out(data: bytes, numbers: range) -> list[Page]:
    """Read some pages of a prepared PDF, numbered from 1. Ranges can go to different processes."""
    return [lay_out_page(cut_spans(words)) for words in read_pages(data, numbers)]


def assemble(pages: Sequence[Page], share: Share = WHOLE) -> Document:
    """Join all the pages of a PDF, in order, and work out what their figures mean, or one share of them."""
    counts = [len(page.text) for page in pages]
    if not any(counts):
        remedy = "Supply a copy with a text layer" + (
            "." if has_ocr() else ", or install the ocr extra: pip install '.[ocr]'"
        )
        raise UnusablePdf("no_text", f"The PDF has no text that can be read. {remedy}")
    starts = [0, *accumulate(counts)]
    shift = np.repeat(np.array(starts[:-1], np.int32), counts)
    text = [line for page in pages for line in page.text]
    kind, role, block, offset, table, row, column = np.concatenate([page.codes for page in pages]).T.copy()
    block += shift
    edges = np.concatenate([page.edges for page in pages])
    np.add(edges, shift[:, None], out=edges, where=edges != NONE)

    missing = count_missing(pages)
    link_outline(pages, starts, missing, role, edges)
    link_tables(pages, starts, missing, text, role, table, row, column, edges)
    _trim_headings(role, block, edges)
    figures = np.flatnonzero(kind == Kind.FIGURE)
    hosts = edges[figures, Edge.HOST]
    edges[figures], table[figures], row[figures] = edges[hosts], table[hosts], row[hosts]
    edges[figures, Edge.HOST] = hosts
    context, phrases = read_context(text, kind, block, edges)

    def unknown(dtype: type[np.integer]) -> Ints:
        return np.full(len(text), NONE, dtype)

    document = Document(
        page_size=np.array([page.size for page in pages], np.float32),
        unread=np.array([page.number for page in pages if page.unread], np.int32),
        text=text,
        page=np.repeat(np.array([page.number for page in pages], np.int32), counts),
        box=np.concatenate([page.box for page in pages]),
        kind=kind.astype(np.int8),
        role=role.astype(np.int8),
        block=block,
        offset=offset,
        table=table,
        row=row,
        column=column.astype(np.int16),
        edges=edges,
        context=context,
        phrases=phrases,
        value=np.full(len(text), np.nan),
        scale=unknown(np.int8),
        unit=unknown(np.int16),
        units=[],
        end=unknown(np.int32),
        months=unknown(np.int8),
        year=unknown(np.int16),
    )
    return interpret(document, share)


def _trim_headings(role: Ints, block: Ints, edges: Ints) -> None:
    """A heading reads only itself and the headings above it, not those of the first column below it."""
    spans = np.flatnonzero(role == Role.HEADING)
    stacks = edges[spans[:, None], HEADINGS]  # [headings, 4]
    level = (stacks == block[spans, None]).argmax(1)
    padded = np.hstack([stacks, np.full_like(stacks, NONE)])
    edges[spans[:, None], HEADINGS] = np.take_along_axis(padded, level[:, None] + np.arange(len(HEADINGS)), 1)
