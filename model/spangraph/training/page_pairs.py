"""The paper's training set: pairs of pages, each page a graph of its own."""

from dataclasses import fields, replace

import numpy as np

from spangraph.errors import InputError
from spangraph.layout.document import NONE, Document
from spangraph.matching.arrays import paired
from spangraph.training.labels import Corpus, Links, Source

_FEWEST_LINKS = 20  # on a pair of pages. The paper also leaves out pairs with only a few
_MOST_SPANS = 260  # on a page. The paper's have 100 on average, and attention is quadratic in them


def one_page(document: Document, number: int) -> Document:
    """A page as a document of its own. Edges to other pages are cut."""
    spans = document.on_page(number)
    whole_document = ("page_size", "unread", "phrases", "units", "period_end", "period_months", "period_year")
    columns = {
        field.name: getattr(document, field.name)[spans.start : spans.stop]
        for field in fields(document)
        if field.name not in whole_document
    }
    edges = columns["edges"] - spans.start
    columns["edges"] = np.where((edges >= 0) & (edges < len(spans)), edges, NONE)
    columns["block"] = np.maximum(columns["block"] - spans.start, 0)
    columns["page"] = np.ones_like(columns["page"])
    return replace(document, page_size=document.page_size[[number - 1]], unread=document.unread[:0], **columns)


def page_pairs(corpus: Corpus, count: int, seed: int) -> Corpus:
    """Up to `count` pairs of pages with many labelled figures between them, taken from each company in turn."""
    random = np.random.default_rng(seed)
    found: dict[str, list[tuple[Links, int, int]]] = {}
    for links in corpus.links:
        a, b = (corpus.sources[side].document for side in (links.a, links.b))
        figures = a.is_number[links.left] & (links.a != links.b)
        keys, counts = np.unique(paired(a.page[links.left], b.page[links.right])[figures], return_counts=True)
        for key in keys[counts >= min(_FEWEST_LINKS, int(counts.max(initial=0)))].tolist():
            left, right = divmod(key, 1 << 32)
            if max(len(a.on_page(left)), len(b.on_page(right))) <= _MOST_SPANS:
                found.setdefault(corpus.sources[links.a].company, []).append((links, left, right))
    turns = [(turn, pairs[i]) for pairs in found.values() for turn, i in enumerate(random.permutation(len(pairs)))]
    if not turns:
        raise InputError(f"No two pages of {_MOST_SPANS} spans or fewer have labelled figures in common.")

    sources: list[Source] = []
    kept = []
    for _, (links, *pages) in sorted(turns, key=lambda turn: turn[0])[:count]:
        ends = []
        for side, spans, number in zip((links.a, links.b), (links.left, links.right), pages, strict=True):
            source = corpus.sources[side]
            sources.append(
                Source.untagged(f"{source.name} page {number}", source.company, one_page(source.document, number))
            )
            ends.append(
                np.where(source.document.page[spans] == number, spans - source.document.on_page(number).start, NONE)
            )
        both = (ends[0] != NONE) & (ends[1] != NONE)
        kept.append(Links(len(sources) - 2, len(sources) - 1, "series", ends[0][both], ends[1][both]))
    return Corpus(sources, kept, [])
