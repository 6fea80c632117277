"""What the network is asked, in training and in evaluation: find these spans' counterparts in that document."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from spangraph.columns import Ints
from spangraph.layout.document import NONE, Document, Kind, Role
from spangraph.matching.arrays import join
from spangraph.training.labels import Corpus, Links, Source

_PARTNERS = 24  # other companies' filings that each filing is compared with
_ANALOGIES = 300  # a document


@dataclass(frozen=True, eq=False)
class Exercise:
    """Question `asked[i]` is answered by span `answers[i]` of source `b`. A question may have several answers."""

    suite: str
    a: int
    b: int
    questions: Ints  # [questions, 1] spans of source `a` or indexes of `texts`; [questions, 3] for an analogy
    asked: Ints  # [answers] sorted
    answers: Ints
    texts: tuple[str, ...] = ()

    def answers_to(self, question: int) -> Ints:
        return self.answers[slice(*np.searchsorted(self.asked, [question, question + 1]))]


def paired(suite: str, a: int, b: int, left: Ints, right: Ints) -> Iterator[Exercise]:
    """The exercise of finding each `right` from its `left`, unless there are none."""
    if len(left):
        order = np.argsort(left, kind="stable")
        questions, asked = np.unique(left[order], return_inverse=True)
        yield Exercise(suite, a, b, questions[:, None], asked, right[order])


def _linked(corpus: Corpus, links: Links) -> Iterator[Exercise]:
    if links.origin == "within":
        yield from paired("prose-to-table", links.a, links.b, links.left, links.right)
        return
    for a, b, left, right in ((links.a, links.b, links.left, links.right), (links.b, links.a, links.right, links.left)):
        document = corpus.sources[a].document
        kind = np.where(document.is_number[left], document.kind[left], Kind.TEXT)
        for suite, of_kind in {"tables": Kind.CELL, "prose": Kind.FIGURE, "lines": Kind.TEXT}.items():
            yield from paired(f"{links.origin}-{suite}", a, b, left[kind == of_kind], right[kind == of_kind])


def _across_companies(corpus: Corpus, random: np.random.Generator) -> Iterator[Exercise]:
    tagged = [i for i, source in enumerate(corpus.sources) if (source.item != NONE).any()]
    for a in tagged:
        source = corpus.sources[a]
        others = [b for b in tagged if corpus.sources[b].company != source.company]
        annual = source.document.period_months == 12
        alike = [b for b in others if (corpus.sources[b].document.period_months == 12) == annual] or others
        asked = np.flatnonzero(source.plain & (source.item != NONE))
        for b in random.permutation(alike)[:_PARTNERS].tolist():
            left, right = join(source.item[asked], corpus.sources[b].item)
            yield from paired("cross-company", a, b, asked[left], right)


def _analogies(index: int, document: Document, random: np.random.Generator) -> Iterator[Exercise]:
    """Four cells at the corners of a rectangle in one table."""
    cells = np.flatnonzero((document.role == Role.BODY) & document.is_number & (document.context[:, 0] != NONE))
    places = zip(
        document.table[cells].tolist(), document.row[cells].tolist(), document.column[cells].tolist(), strict=True
    )
    cell_at = dict(zip(places, cells.tolist(), strict=True))
    corners: list[tuple[int, int, int, int]] = []
    for a in cells[random.integers(len(cells), size=3 * _ANALOGIES)].tolist() if len(cells) else []:
        d = random.choice(cells[document.table[cells] == document.table[a]])
        b = cell_at.get((document.table[a], document.row[a], document.column[d]))
        c = cell_at.get((document.table[a], document.row[d], document.column[a]))
        if b is not None and c is not None and len({a, b, c, d}) == 4 and len(corners) < _ANALOGIES:
            corners.append((a, b, c, d))
    if corners:
        spans = np.array(corners)
        yield Exercise("analogy", index, index, spans[:, :3], np.arange(len(spans)), spans[:, 3])


def span_exercises(corpus: Corpus, seed: int) -> list[Exercise]:
    random = np.random.default_rng(seed)
    return [
        *(exercise for links in corpus.links for exercise in _linked(corpus, links)),
        *_across_companies(corpus, random),
        *(x for i, source in enumerate(corpus.sources) for x in _analogies(i, source.document, random)),
    ]


def figure_keys(source: Source) -> Ints:
    """Equal for spans that repeat one figure. Figures of one or two digits agree by chance, so each is its own."""
    size = np.abs(np.nan_to_num(source.document.value))
    distinct, key = np.unique(size, return_inverse=True)
    telling = np.array([len(f"{value:f}".replace(".", "").strip("0")) >= 3 for value in distinct.tolist()], np.bool_)
    return np.where(telling[key], key, len(distinct) + np.arange(len(size)))
