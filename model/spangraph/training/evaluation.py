"""How often a search finds the labelled answer, by suite."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from spangraph.columns import Ints
from spangraph.layout.document import NONE
from spangraph.matching.search import Hit, Query, search
from spangraph.model import Model
from spangraph.report import Report
from spangraph.training.exercises import Exercise, figure_keys
from spangraph.training.labels import Corpus


@dataclass(frozen=True)
class Outcome:
    exercise: Exercise
    query: Query
    answers: Ints
    hits: list[Hit]
    rank: int | None  # of the first right hit, from 1


def embed_corpus(model: Model, corpus: Corpus) -> list[Report]:
    return [Report(str(i), s.document, model.embed_documents([s.document])[0]) for i, s in enumerate(corpus.sources)]


def _query(model: Model, reports: Sequence[Report], exercise: Exercise, question: int) -> Query:
    if exercise.a == NONE:
        text = exercise.texts[question]
        return Query.of_text(text, model.embed_texts([text])[0])
    places = [reports[exercise.a][span] for span in exercise.questions[question]]
    return Query.of_span(*places) if len(places) == 1 else Query.of_analogy(*places)


def outcomes(
    model: Model,
    corpus: Corpus,
    reports: Sequence[Report],
    exercises: Iterable[Exercise],
    most: int = 2000,
    k: int = 10,
) -> Iterator[Outcome]:
    """Up to `most` questions of each suite, spread evenly over its exercises. A repeat of the answer's figure counts."""
    random = np.random.default_rng(0)
    keys = [figure_keys(source) for source in corpus.sources]
    suites = defaultdict(list)
    for exercise in exercises:
        suites[exercise.suite].append(exercise)
    for suite in suites.values():
        for exercise in [suite[i] for i in random.permutation(len(suite))[:most]]:
            target, pool = reports[exercise.b], exercise.pool
            candidates = None if pool is None else {target.id: np.arange(pool.start, pool.stop)}
            kinds = ["cell"] if exercise.suite == "prose-to-table" else None
            for question in random.permutation(len(exercise.questions))[: max(1, most // len(suite))].tolist():
                query, answers = _query(model, reports, exercise, question), exercise.answers_to(question)
                hits = search(query, [target], k=k, kinds=kinds, candidates=candidates)
                right = np.isin(keys[exercise.b][[hit.place.index for hit in hits]], keys[exercise.b][answers])
                yield Outcome(exercise, query, answers, hits, int(right.argmax()) + 1 if right.any() else None)


def summarise(results: Iterable[Outcome], tops: Sequence[int] = (1, 5)) -> dict[str, dict[str, float]]:
    ranks = defaultdict(list)
    for outcome in results:
        ranks[outcome.exercise.suite].append(outcome.rank or np.inf)
    return {
        suite: {"cases": len(found)} | {f"top{k}": round(float(np.mean(np.less_equal(found, k))), 4) for k in tops}
        for suite, found in sorted(ranks.items())
    }
