"""The paper's page graph: edges up, down, left and right, and the hops between spans."""

from dataclasses import dataclass

import numpy as np

from spangraph.columns import Floats, Ints
from spangraph.layout.document import NONE, Document, Edge

_CHUNK = 256  # spans compared at once
_REACH = 512  # how many spans further down the page a neighbour is sought, which keeps a dense page linear
_MOVES = np.array([[-1, 0], [1, 0], [0, -1], [0, 1]], np.int8)  # vertical and horizontal hops, in the order of `Edge`


def nearest_neighbours(box: Floats, line: Ints) -> Ints:
    """The closest span in each direction, [spans, 4], for spans sorted by line and then from the left.

    Where several spans of a line lie under or over one, the edge leads to the leftmost, as the eye does.
    """
    count = len(line)
    index = np.arange(count, dtype=np.int32)
    edges = np.full((count, 4), NONE, np.int32)
    beside = line[1:] == line[:-1]
    edges[1:, Edge.LEFT] = np.where(beside, index[:-1], NONE)
    edges[:-1, Edge.RIGHT] = np.where(beside, index[1:], NONE)
    x0, x1 = box[:, 0], box[:, 2]
    for edge, order, level in ((Edge.DOWN, index, line), (Edge.UP, np.argsort(-line, kind="stable"), -line)):
        left, right, level = x0[order], x1[order], level[order]
        for start in range(0, count, _CHUNK):
            own, others = slice(start, start + _CHUNK), slice(start, start + _CHUNK + _REACH)
            facing = (left[others] < right[own, None]) & (left[own, None] < right[others])  # [chunk, others]
            facing &= level[others] > level[own, None]
            edges[order[own], edge] = np.where(facing.any(1), order[start + facing.argmax(1)], NONE)
    return edges


@dataclass(frozen=True, slots=True, eq=False)
class Hops:
    """Each span's neighbourhood, nearest first. A span is its own first neighbour."""

    neighbours: Ints  # [spans, neighbours] padded with NONE
    vertical: Ints  # [spans, neighbours] hops down less hops up, on a shortest path; 0 in the padding
    horizontal: Ints  # [spans, neighbours] hops right less hops left


def hops_within(document: Document, most: int, spans: range | None = None) -> Hops:
    """The spans within `most` hops of each span, or of each in `spans`. A figure moves as its host does."""
    spans = range(len(document)) if spans is None else spans
    edges = document.edges[:, : Edge.ROW]
    stride = len(document) + 1
    source = np.arange(len(spans), dtype=np.int64)
    target: Ints = source + spans.start
    offset = np.zeros((len(spans), 2), np.int8)
    found = [(source, target, offset)]
    seen = source * stride + target
    for _ in range(most):
        reached = edges[target].ravel()  # [paths * 4]
        keys, first = np.unique(np.repeat(source, 4) * stride + np.where(reached == NONE, stride - 1, reached), True)
        first = np.sort(first[~np.isin(keys, seen, assume_unique=True) & (keys % stride != stride - 1)])
        source, target, offset = source[first // 4], reached[first], offset[first // 4] + _MOVES[first % 4]
        seen = np.concatenate([seen, source * stride + target])
        found.append((source, target, offset))
    source, target, offset = (np.concatenate(parts) for parts in zip(*found, strict=True))
    order = np.argsort(source, kind="stable")
    source = source[order]
    slot = np.arange(len(source)) - np.searchsorted(source, source)
    neighbours = np.full((len(spans), int(slot.max(initial=0)) + 1), NONE, np.int32)
    offsets = np.zeros((*neighbours.shape, 2), np.int8)
    neighbours[source, slot], offsets[source, slot] = target[order], offset[order]
    return Hops(neighbours, offsets[..., 0], offsets[..., 1])
