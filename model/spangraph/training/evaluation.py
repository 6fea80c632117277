"""How often a search finds the labelled answer, by suite."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from spangraph.columns import Ints
from spangraph.errors import InputError
from spangraph.layout.document import NONE, Edge, Kind
from spangraph.matching.search import Hit, Query, search
from spangraph.model import Model
from spangraph.report import Report
from spangraph.training.exercises import Exercise, figure_keys
from spangraph.training.labels import Corpus

Scores = dict[str, dict[str, float]]  # by suite, then by measure
_DEPTH = 10


@dataclass(frozen=True)
class Outcome:
    exercise: Exercise
    query: Query
    answers: Ints
    hits: list[Hit]
    rank: int | None  # of the first right hit, from 1


def embed_corpus(model: Model, corpus: Corpus) -> list[Report]:
    return [Report(str(i), s.document, model.embed_documents([s.document])[0]) for i, s in enumerate(corpus.sources)]


def _query(reports: Sequence[Report], exercise: Exercise, question: int, model: Model | None) -> Query:
    if exercise.a == NONE and model is not None:
        text = exercise.texts[question]
        return Query.of_text(text, model.embed_texts([text])[0])
    places = [reports[exercise.a][span] for span in exercise.questions[question]]
    return Query.of_span(*places) if len(places) == 1 else Query.of_analogy(*places)


def outcomes(
    corpus: Corpus,
    reports: Sequence[Report],
    exercises: Iterable[Exercise],
    model: Model | None = None,
    most: int = 2000,
    vectors_only: bool = False,
) -> Iterator[Outcome]:
    """Up to `most` questions of each suite, spread evenly over its exercises. A repeat of the answer's figure counts.

    `model` embeds the queries in words. `vectors_only` leaves out what a search knows besides.
    """
    random = np.random.default_rng(0)
    keys = [figure_keys(source) for source in corpus.sources]
    suites = defaultdict(list)
    for exercise in exercises:
        suites[exercise.suite].append(exercise)
    for suite in suites.values():
        for exercise in [suite[i] for i in random.permutation(len(suite))[:most]]:
            kinds = ["cell"] if exercise.suite == "prose-to-table" else None
            for question in random.permutation(len(exercise.questions))[: max(1, most // len(suite))].tolist():
                query, answers = _query(reports, exercise, question, model), exercise.answers_to(question)
                hits = search(replace(query, plain=vectors_only), [reports[exercise.b]], k=_DEPTH, kinds=kinds)
                right = np.isin(keys[exercise.b][[hit.place.index for hit in hits]], keys[exercise.b][answers])
                yield Outcome(exercise, query, answers, hits, int(right.argmax()) + 1 if right.any() else None)


def summarise(ranks: Iterable[tuple[str, int | None]], tops: Sequence[int] = (1, 5)) -> Scores:
    """From each question's suite and the rank of its answer."""
    suites = defaultdict(list)
    for suite, rank in ranks:
        suites[suite].append(rank or np.inf)
    return {
        suite: {"cases": len(found)} | {f"top{k}": round(float(np.mean(np.less_equal(found, k))), 4) for k in tops}
        for suite, found in sorted(suites.items())
    }


def evaluate(model: Model, corpus: Corpus, exercises: Sequence[Exercise], reports: Sequence[Report] = ()) -> Scores:
    found = outcomes(corpus, reports or embed_corpus(model, corpus), exercises, model)
    return summarise((outcome.exercise.suite, outcome.rank) for outcome in found)


def rollout_scores(model: Model, corpus: Corpus, cells_each: int = 20) -> Scores:
    """How often the two spans with most rollout weight, after a cell itself, are its row label and column heading."""
    random = np.random.default_rng(0)
    found = []
    for source in corpus.sources:
        document, edges = source.document, source.document.edges
        graph = model.features.of_document(document)
        cells = (
            (document.kind == Kind.CELL) & document.is_number & (edges[:, [Edge.ROW, Edge.HEADING]] != NONE).all(axis=1)
        )
        for cell in random.permutation(np.flatnonzero(cells))[:cells_each].tolist():
            heaviest = {span for span, _ in [w for w in model.explain(document, cell, graph) if w[0] != cell][:2]}
            label = edges[cell, Edge.ROW] in heaviest
            heading = not heaviest.isdisjoint(edges[cell, Edge.HEADING : Edge.HEADING_4 + 1].tolist())
            found.append((label, heading, label and heading))
    shares = np.mean(found, axis=0).round(4).tolist() if found else [0.0] * 3
    return {"rollout": {"cases": len(found)} | dict(zip(("label", "heading", "both"), shares, strict=True))}


def folds(corpus: Corpus, count: int, seed: int) -> Iterator[tuple[Corpus, Corpus]]:
    """For cross-validation: each company is held out exactly once."""
    companies = np.random.default_rng(seed).permutation(corpus.companies).tolist()
    if not 2 <= count <= len(companies):
        raise InputError(f"Cross-validation takes from 2 folds to one a company ({len(companies)} here), not {count}.")
    for fold in range(count):
        held = companies[fold::count]
        yield corpus.of_companies(set(companies) - set(held)), corpus.of_companies(held)


def table(corner: str, rows: Scores) -> str:
    """As Markdown."""
    columns = list(next(iter(rows.values()), {}))
    lines = [[corner, *columns], ["---"] * (len(columns) + 1)]
    lines += [
        [name, *(f"{row[c]:,.0f}" if c == "cases" else f"{row[c]:.3f}" for c in columns)] for name, row in rows.items()
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
