"""The network's input: a graph of spans and the texts that they read, and the part of it that some spans depend on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spangraph.columns import Array, Ints, ranges
from spangraph.layout.document import NONE


def text_link(text: Ints) -> Ints:
    """A link to a text that is no span's own, such as a window of words. The function is its own inverse."""
    return NONE - 1 - text


@dataclass(frozen=True)
class Graph:
    links: Ints  # [spans, neighbours] a span, a `text_link` or NONE. One of them is the span itself
    relation: Ints  # [spans, neighbours] what each link is to the span: a type of edge, or a hop distance
    traits: Ints  # [spans, traits]
    text: Ints  # [spans] each span's own text
    extent: Ints  # [texts, 2] each text's range of `content`
    content: Array  # [tokens] rows of the token table, or [texts, text_width] features from an encoder

    def __len__(self) -> int:
        return len(self.links)


@dataclass(frozen=True)
class Batch:
    """Spans are ordered by their distance from the targets, so each layer works out a shorter prefix of them."""

    spans: Ints  # [spans] their indexes in the graph, targets first
    sizes: tuple[int, ...]  # how many each layer works out
    links: Ints  # [sizes[0], neighbours] counting through these spans and then the texts, or NONE
    relation: Ints  # [sizes[0], neighbours]
    traits: Ints  # [spans, traits]
    text: Ints  # [spans]
    lengths: Ints  # [texts]
    content: Array  # the texts, one after another


def join(graphs: Sequence[Graph]) -> Graph:
    """Bind graphs into one. No edge runs between them, so none affects another."""
    if len(graphs) == 1:
        return graphs[0]
    spans = texts = content = 0
    links, text, extent = [], [], []
    widest = max(graph.links.shape[1] for graph in graphs)

    def widened(column: Ints, padding: int) -> Ints:
        return np.pad(column, [(0, 0), (0, widest - column.shape[1])], constant_values=padding)

    for graph in graphs:
        links.append(graph.links + (graph.links > NONE) * np.int32(spans) - (graph.links < NONE) * np.int32(texts))
        text.append(graph.text + texts)
        extent.append(graph.extent + content)
        spans, texts, content = spans + len(graph), texts + len(graph.extent), content + len(graph.content)
    return Graph(
        links=np.concatenate([widened(column, NONE) for column in links]),
        relation=np.concatenate([widened(graph.relation, 0) for graph in graphs]),
        traits=np.concatenate([graph.traits for graph in graphs]),
        text=np.concatenate(text),
        extent=np.concatenate(extent),
        content=np.concatenate([graph.content for graph in graphs]),
    )


def cut(graph: Graph, targets: Ints, layers: int) -> Batch:
    """All that the vectors of some distinct spans depend on. They come out as they would from the whole graph."""
    place = np.zeros(len(graph), np.int32)  # from 1, so that memory is touched only where there are spans
    spans, frontier, sizes = targets, targets, [len(targets)]
    place[targets] = np.arange(1, len(targets) + 1)
    for _ in range(layers):
        reached = graph.links[frontier].ravel()
        reached = reached[reached > NONE]
        frontier = np.unique(reached[place[reached] == 0])
        place[frontier] = np.arange(len(spans) + 1, len(spans) + len(frontier) + 1)
        spans = np.concatenate([spans, frontier])
        sizes.append(len(spans))
    inner = spans[: sizes[-2]]
    links = graph.links[inner]
    to_text = links < NONE
    texts, text = np.unique(np.concatenate([graph.text[spans], text_link(links[to_text])]), return_inverse=True)
    local = np.where(links > NONE, place[np.maximum(links, 0)] - 1, NONE)
    local[to_text] = len(spans) + text[len(spans) :]
    start, stop = graph.extent[texts].T
    return Batch(
        spans=spans,
        sizes=tuple(sizes[-2::-1]),
        links=local,
        relation=graph.relation[inner],
        traits=graph.traits[spans],
        text=text[: len(spans)],
        lengths=stop - start,
        content=graph.content[ranges(start, stop)],
    )
