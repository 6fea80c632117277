"""A document to the default preset's graph: each span's words, its traits and what it reads."""

from collections.abc import Sequence
from datetime import date
from enum import IntEnum
from typing import Protocol

import numpy as np

from spangraph.columns import Ints, ranges
from spangraph.layout.document import NONE, Document, Edge, Kind, Role
from spangraph.layout.figures.queries import split_query
from spangraph.network import traits
from spangraph.network.config import Config
from spangraph.network.graph import Graph, text_link
from spangraph.network.repeats import find_repeats
from spangraph.network.stream import Stream, Today, tokenise
from spangraph.network.vocabulary import MASKS, Vocabulary, split_words

SELF, WHOLE = len(Edge), len(Edge) + 1  # links after the edges: the span itself, and its table's labels or paragraph
# Then what the cells that repeat a figure read: (which repeat, its edge).
_FROM_REPEATS = ((0, Edge.ROW), (1, Edge.ROW), (0, Edge.SECTION), (0, Edge.HEADING), (0, Edge.TITLE))
LINKS = len(Edge) + 2 + len(_FROM_REPEATS)
REPEATED = range(WHOLE + 1, LINKS)
RELATIONS = 2 * LINKS  # the second half are a `figure` span's
_LONGEST = 64  # words read of one label, caption, paragraph or table; the start says what it is about
_NEAR, _FAR = 4, 24  # telling words


class Window(IntEnum):
    """The words around a figure in prose. They take the places of edges that such a figure has no use for."""

    WORDS_BEFORE = Edge.LEFT
    WORDS_AFTER = Edge.RIGHT
    NEAR_BEFORE = Edge.UP
    NEAR_AFTER = Edge.DOWN
    FAR_BEFORE = Edge.ROW_ABOVE
    FAR_AFTER = Edge.ROW_BELOW
    SUBJECT = Edge.DATED_ABOVE
    LAST_SENTENCE = Edge.DATED_BELOW


class Features(Protocol):
    def of_document(self, document: Document) -> Graph: ...
    def of_queries(self, texts: Sequence[str]) -> Graph: ...


class _Texts:
    """Collects ranges of a stream's words as the texts of a graph. The first is the mask for a whole number."""

    def __init__(self, stream: Stream, vocabulary: Vocabulary) -> None:
        self.stream = stream
        self.content = [stream.tokens, np.array([vocabulary.first_mask + MASKS.index("number")], np.int32)]
        self.extents = [np.array([[len(stream.tokens), len(stream.tokens) + 1]])]

    def add_tokens(self, start: Ints, stop: Ints) -> Ints:
        distinct, text = np.unique(start.astype(np.int64) << 32 | stop, return_inverse=True)
        first = sum(map(len, self.extents))
        self.extents.append(np.stack([distinct >> 32, distinct & 0xFFFFFFFF], axis=1))
        return first + text

    def add(self, start: Ints, stop: Ints) -> Ints:
        return self.add_tokens(
            self.stream.token_at[start], self.stream.token_at[np.clip(stop, start, start + _LONGEST)]
        )

    def link(self, start: Ints, stop: Ints) -> Ints:
        links = np.full(len(start), NONE)
        some = start < stop
        links[some] = text_link(self.add(start[some], stop[some]))
        return links

    def add_joined(self, start: Ints, stop: Ints, group: Ints, groups: int) -> Ints:
        """One text for each group, from word ranges that are sorted by group."""
        start, stop = self.stream.token_at[start], self.stream.token_at[stop]
        at = sum(map(len, self.content)) + np.cumsum([0, *np.bincount(group, stop - start, groups).astype(np.int64)])
        self.content.append(self.stream.tokens[ranges(start, stop)])
        return self.add_tokens(at[:-1], np.minimum(at[1:], at[:-1] + 4 * _LONGEST))


def _today(document: Document) -> Today:
    month = 0 if document.period_end == NONE else date.fromordinal(document.period_end).month
    return Today(max(document.period_year, 0), month, max(document.period_months // 3, 0))


def _windows(stream: Stream, word: Ints, sentence: Ints, block_start: Ints) -> dict[Window, tuple[Ints, Ints]]:
    """Counted in telling words, so that both figures of "$99 million and $92 million" read the same ones."""
    start, stop = stream.sentence_at[sentence], stream.sentence_at[sentence + 1]
    first, here, last = (np.searchsorted(stream.telling, at) for at in (start, word, stop))
    telling = np.append(stream.telling, 0)

    def between(low: Ints, high: Ints) -> tuple[Ints, Ints]:
        low, high = np.clip(low, first, last), np.clip(high, first, last)
        return telling[low], np.where(low < high, telling[high - 1] + 1, 0)

    return {
        Window.WORDS_BEFORE: (np.maximum(word - 2, start), word),
        Window.WORDS_AFTER: (word + 1, np.minimum(word + 4, stop)),
        Window.NEAR_BEFORE: between(here - _NEAR - 1, here),
        Window.NEAR_AFTER: between(here, here + _NEAR + 1),
        Window.FAR_BEFORE: between(here - _FAR, here - _NEAR + 1),
        Window.FAR_AFTER: between(here + _NEAR - 1, here + _FAR),
        Window.SUBJECT: between(first, first + 3 * _NEAR),
        Window.LAST_SENTENCE: (np.maximum(stream.sentence_at[np.maximum(sentence - 1, 0)], block_start), start),
    }


class TokenFeatures:
    def __init__(self, config: Config, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        kept = {"none": [SELF], "four": [SELF, Edge.UP, Edge.DOWN, Edge.LEFT, Edge.RIGHT]}
        self.kept = kept.get(config.edges)

    def of_document(self, document: Document) -> Graph:
        count, block, role = len(document), document.block, document.role
        printed = list(document.text)
        is_figure = document.kind == Kind.FIGURE
        worded = ~is_figure & ~document.is_number
        lines = np.flatnonzero(worded)
        lines = lines[np.argsort(block[lines], kind="stable")]
        prose = role == Role.PROSE
        stream = tokenise(
            self.vocabulary, [printed[i] for i in lines.tolist()], block[lines], prose[lines], _today(document)
        )
        start, stop, block_stop = np.zeros((3, count), np.int64)  # in words
        start[lines], stop[lines] = stream.word_at[:-1], stream.word_at[1:]
        np.maximum.at(block_stop, block[lines], stop[lines])

        texts = _Texts(stream, self.vocabulary)
        leads = (block == np.arange(count)) & ~prose  # the first line of a wrapped label stands for all of it
        text = np.zeros(count, np.int32)
        text[lines] = texts.add(start[lines], np.where(leads, block_stop, stop)[lines])

        links = np.full((count, LINKS), NONE, np.int32)
        links[:, : len(Edge)] = document.edges
        links[:, SELF] = np.arange(count)
        repeats = find_repeats(document)
        for link, (which, edge) in zip(REPEATED, _FROM_REPEATS, strict=True):
            links[:, link] = np.where(repeats[which] == NONE, NONE, document.edges[repeats[which], edge])

        # A table's caption is the last sentence of the paragraph over it.
        caption = document.edges[:, Edge.CAPTION]
        captioned = (caption != NONE) & (prose & worded)[caption]
        caption_stop = block_stop[block[caption[captioned]]]
        caption_start = stream.sentence_at[np.searchsorted(stream.sentence_at, caption_stop) - 1]
        links[captioned, Edge.CAPTION] = texts.link(caption_start, caption_stop)

        tabled = document.table != NONE
        labels = np.flatnonzero(tabled & worded & ((role == Role.LABEL) | (role == Role.SECTION)))
        labels = labels[np.argsort(document.table[labels], kind="stable")]
        tables = texts.add_joined(
            start[labels], stop[labels], document.table[labels], document.table.max(initial=NONE) + 1
        )
        links[tabled, WHOLE] = text_link(tables[document.table[tabled]])
        links[~tabled, WHOLE] = texts.link(start[block[~tabled]], block_stop[block[~tabled]])

        figures = np.flatnonzero(is_figure)
        host = document.edges[figures, Edge.HOST]
        heads = zip(host.tolist(), document.offset[figures].tolist(), strict=True)
        word = start[host] + np.array([len(split_words(printed[h][: at + 1])) - 1 for h, at in heads], np.int64)
        word = np.clip(word, 0, max(stream.word_at[-1] - 1, 0))
        sentence = np.searchsorted(stream.sentence_at, word, "right") - 1
        if stream.word_at[-1]:
            for window, extent in _windows(stream, word, sentence, start[block[host]]).items():
                links[figures, window] = texts.link(*extent)

        relation = np.arange(LINKS, dtype=np.int8) + is_figure[:, None] * np.int8(LINKS)
        span_traits = traits.document_traits(document, sentence, np.searchsorted(stream.telling, word))
        if self.kept:  # an ablation: without the reading edges there are no windows and no periods read from headings
            links[:, : len(Edge)] = document.edges
            links[figures, : Edge.ROW] = document.edges[host, : Edge.ROW]
            traits.forget(span_traits, traits.PERIOD_TRAITS, slice(None))
        return self._graph(links, relation, span_traits, text, texts)

    def of_queries(self, texts: Sequence[str]) -> Graph:
        """A query is a span whose row label is its own words. Its period is left to the ranking."""
        texts = [split_query(text)[0] for text in texts]
        count = len(texts)
        stream = tokenise(self.vocabulary, texts, np.arange(count), np.zeros(count, np.bool_), None)
        found = _Texts(stream, self.vocabulary)
        text = found.add(stream.word_at[:-1], stream.word_at[1:])
        links = np.full((count, LINKS), NONE, np.int32)
        links[:, SELF], links[:, Edge.ROW] = np.arange(count), text_link(text)
        relation = np.tile(np.arange(LINKS, dtype=np.int8), (count, 1))
        return self._graph(links, relation, traits.encode(count, {"role": traits.QUERY + 1}), text, found)

    def _graph(self, links: Ints, relation: Ints, span_traits: Ints, text: Ints, texts: _Texts) -> Graph:
        if self.kept:
            links, relation = links[:, self.kept], relation[:, self.kept]
        return Graph(links, relation, span_traits, text, np.concatenate(texts.extents), np.concatenate(texts.content))
