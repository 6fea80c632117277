"""Attention rollout (Abnar and Zuidema, 2020): how much of one span's vector came from each other span."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from spangraph.columns import Floats, Ints
from spangraph.layout.document import NONE, Document, Edge, Kind, Role
from spangraph.network.features import LINKS, WHOLE
from spangraph.network.graph import Batch


def _origins(document: Document, span: int, link: int) -> Ints:
    """The lines from which a text that a span reads was taken."""
    if link == WHOLE and document.table[span] != NONE:
        labels = np.isin(document.role, (Role.LABEL, Role.SECTION))
        return np.flatnonzero((document.table == document.table[span]) & labels)
    if link == WHOLE:
        return np.flatnonzero((document.block == document.block[span]) & (document.kind != Kind.FIGURE))
    return document.edges[span, [Edge.CAPTION if link == Edge.CAPTION else Edge.HOST]]


def rollout(document: Document, batch: Batch, attention: Sequence[Floats]) -> list[tuple[int, float]]:
    """Shares that sum to one, heaviest first, for a batch with one target.

    `attention` has each layer's weights, [spans, heads, neighbours]. Heads are averaged, and half of every share stays
    where it is, for the residual connection.
    """
    count = len(batch.spans)
    share = np.zeros(count)
    share[0] = 1.0
    total: dict[int, float] = defaultdict(float)
    for weights in reversed(attention):
        links = batch.links[: len(weights)]
        share /= 2
        passed = share[: len(weights), None] * weights.mean(axis=1)  # [spans, neighbours]
        to_span = (links != NONE) & (links < count)
        share += np.bincount(links[to_span], passed[to_span], count)
        for row, link in zip(*np.nonzero(links >= count), strict=True):
            span = int(batch.spans[row])
            origins = _origins(document, span, batch.relation[row, link] % LINKS).tolist() or [span]
            for origin in origins:
                total[origin] += float(passed[row, link]) / len(origins)
    for span, weight in zip(batch.spans.tolist(), share.tolist(), strict=True):
        total[span] += weight
    return sorted(total.items(), key=lambda entry: -entry[1])
