"""Text queries to train on, made from concept names, analysts' wordings, row labels and the documents' own prose."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from spangraph.columns import Ints
from spangraph.layout.document import NONE, Document, Kind, Role
from spangraph.training.exercises import Exercise
from spangraph.training.labels import Corpus, Source

_A_DOCUMENT = 300  # queries from labels, and as many from prose
_CAMEL = re.compile(r"[A-Z][a-z]+|[A-Z]+(?![a-z])")


def _wordings() -> Iterator[tuple[list[str], list[str]]]:
    for line in Path(__file__).with_name("wordings.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            concepts, wordings = line.split(": ")
            yield concepts.split(), wordings.split("; ")


def _exercise(suite: str, index: int, queries: Sequence[tuple[str, Ints]]) -> Iterator[Exercise]:
    if queries:
        texts, answers = zip(*queries, strict=True)
        numbers = np.arange(len(texts))
        asked = np.repeat(numbers, list(map(len, answers)))
        yield Exercise(suite, NONE, index, numbers[:, None], asked, np.concatenate(answers), texts)


def _totals(source: Source, concepts: Sequence[str]) -> dict[str, Ints]:
    """The table cells that give each concept for the whole company, in any period."""
    cells = np.flatnonzero(source.plain & (source.concept != NONE) & (source.document.kind == Kind.CELL))
    concept = source.concept[cells]
    return {concepts[c].rpartition(":")[2]: cells[concept == c] for c in np.unique(concept).tolist()}


def _usual_labels(corpus: Corpus, totals: Sequence[Mapping[str, Ints]]) -> dict[str, list[str]]:
    """For each concept, the row labels that mostly mean it."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for source, cells_of in zip(corpus.sources, totals, strict=True):
        for concept, cells in cells_of.items():
            for label in set(source.document.context[cells, 0].tolist()) - {NONE}:
                uses[source.document.phrases[label].lower()][concept] += 1
    labels = defaultdict(list)
    for text, counts in uses.items():
        concept, count = counts.most_common(1)[0]
        if count > 0.6 * counts.total():
            labels[concept].append(text)
    return labels


def _from_context(document: Document, random: np.random.Generator) -> Iterator[tuple[str, Ints]]:
    """A row's label, with or without its section, heading or title: "Europe net sales"."""
    cells = np.flatnonzero(document.is_number & (document.role == Role.BODY) & (document.context[:, 0] != NONE))
    contexts = document.context[cells]
    for context in random.permutation(contexts)[:_A_DOCUMENT]:
        extra = int(random.integers(4))
        parts = sorted({0, extra} if context[extra] != NONE else {0}, reverse=bool(random.integers(2)))
        text = " ".join(document.phrases[phrase] for phrase in context[parts])
        if len(text) < 100 and not (1 in parts and re.search(r"\d", document.phrases[context[1]])):
            yield text, cells[(contexts[:, parts] == context[parts]).all(axis=1)]


def _from_prose(document: Document, random: np.random.Generator) -> Iterator[tuple[str, Ints]]:
    """A few words of a line, some of them left out."""
    lines = np.flatnonzero((document.role == Role.PROSE) & (document.kind == Kind.TEXT))
    for line in random.permutation(lines)[:_A_DOCUMENT].tolist():
        words = [word for word in document.text[line].split() if word.strip(",.").isalpha()]
        if len(words) >= 8:
            length = random.integers(4, 9)
            start = random.integers(len(words) - length + 1)
            kept = [word for word in words[start : start + length] if len(word) > 3 or random.random() < 0.6]
            if sum(len(word) > 3 for word in kept) >= 3:
                yield " ".join(kept), np.array([line])


def text_exercises(corpus: Corpus, seed: int) -> Iterator[Exercise]:
    random = np.random.default_rng(seed)
    totals = [_totals(source, corpus.concepts) for source in corpus.sources]
    labels, wordings = _usual_labels(corpus, totals), list(_wordings())
    for index, (source, cells_of) in enumerate(zip(corpus.sources, totals, strict=True)):
        worded = [(texts, [cells_of[c] for c in concepts if c in cells_of]) for concepts, texts in wordings]
        yield from _exercise("words", index, [(text, found[0]) for texts, found in worded if found for text in texts])
        names = [(" ".join(_CAMEL.findall(concept)), cells) for concept, cells in cells_of.items()]
        usual = [(str(text), cells) for c, cells in cells_of.items() for text in random.permutation(labels[c])[:2]]
        yield from _exercise("concepts", index, names + usual)
        yield from _exercise("labels", index, list(_from_context(source.document, random)))
        yield from _exercise("phrases", index, list(_from_prose(source.document, random)))
