"""A span's context in words, read off its edges so that the two cannot disagree."""

from collections import defaultdict

import numpy as np

from spangraph.columns import Ints
from spangraph.layout.document import NONE, Edge, Kind


def read_context(text: list[str], kind: Ints, block: Ints, edges: Ints) -> tuple[Ints, list[str]]:
    """`Document.context` and `Document.phrases`."""
    wrapped = np.flatnonzero((block != np.arange(len(block))) & (kind != Kind.FIGURE))
    later_lines = defaultdict(list)
    for line, first in zip(wrapped.tolist(), block[wrapped].tolist(), strict=True):
        later_lines[first].append(text[line])
    phrases: dict[str, int] = {}

    def phrase(blocks: list[int]) -> int:
        lines = [line for first in blocks if first != NONE for line in (text[first], *later_lines.get(first, ()))]
        return phrases.setdefault(" ".join(lines).rstrip(": "), len(phrases)) if lines else NONE

    context = np.empty((len(block), 4), np.int32)
    for part, edge in ((0, Edge.ROW), (2, Edge.SECTION), (3, Edge.TITLE)):
        targets, which = np.unique(edges[:, edge], return_inverse=True)
        context[:, part] = np.array([phrase([target]) for target in targets.tolist()], np.int32)[which]
    stacks = np.ascontiguousarray(edges[:, Edge.HEADING : Edge.HEADING_4 + 1])  # [spans, 4]
    _, first, which = np.unique(stacks.view("V16").ravel(), return_index=True, return_inverse=True)
    context[:, 1] = np.array([phrase(stack[::-1]) for stack in stacks[first].tolist()], np.int32)[which]
    return context, list(phrases)
