"""A corpus's graphs bound into one, and random questions about it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from spangraph.columns import Bools, Ints, ranges
from spangraph.layout.document import NONE
from spangraph.network.features import Features
from spangraph.network.graph import join
from spangraph.training.exercises import Exercise, figure_keys
from spangraph.training.labels import Corpus
from spangraph.training.recipe import Recipe

_ONE_COMPANY = ("tagged-", "series-", "pairs-", "analogy")  # suites that can be answered without knowing the language


@dataclass(frozen=True)
class Draw:
    """Some questions of one exercise. Spans are counted through the whole course."""

    suite: str
    questions: Ints  # [questions, 1 or 3]
    pool: range  # the spans of the document that holds the answers
    right: Bools  # [questions, pool]
    wrong: Bools  # [questions, pool] neither holds for a repeat of the answer's figure, or the question itself


class Course:
    def __init__(self, corpus: Corpus, exercises: Iterable[Exercise], features: Features) -> None:
        self.suites: dict[str, list[Exercise]] = defaultdict(list)
        for exercise in exercises:
            self.suites[exercise.suite].append(exercise)
        graphs = [features.of_document(source.document) for source in corpus.sources]
        self.first = np.cumsum([0, *map(len, graphs)]).tolist()  # each source's first span, then the queries'
        texts = dict.fromkeys(text for suite in self.suites.values() for exercise in suite for text in exercise.texts)
        self.query = {text: self.first[-1] + i for i, text in enumerate(texts)}
        self.graph = join(graphs + ([features.of_queries(list(texts))] if texts else []))
        self.keys = [figure_keys(source) for source in corpus.sources]
        # The root keeps the few companies with the longest filings from being most of what is learned.
        self.odds = {name: np.sqrt([len(x.questions) for x in suite]) for name, suite in self.suites.items()}

    def draw(self, recipe: Recipe, random: np.random.Generator, one_company: bool) -> Draw:
        names = [name for name in self.suites if recipe.shares.get(name)]
        names = [name for name in names if not one_company or name.startswith(_ONE_COMPANY)] or names
        suite = names[_choose([recipe.shares[name] for name in names], random)]
        exercise = self.suites[suite][_choose(self.odds[suite].tolist(), random)]
        chosen = random.permutation(len(exercise.questions))[: recipe.questions]
        start, stop = (np.searchsorted(exercise.asked, chosen, side) for side in ("left", "right"))
        rows, answers = np.repeat(np.arange(len(chosen)), stop - start), exercise.answers[ranges(start, stop)]

        keys = self.keys[exercise.b]
        repeats = np.zeros((len(chosen), keys.max() + 1), np.bool_)
        repeats[rows, keys[answers]] = True
        right, wrong = np.zeros((len(chosen), len(keys)), np.bool_), ~repeats[:, keys]
        if exercise.a == NONE:
            # Words name no period, so each period's figure must come near them: ask for one at a time.
            wanted = keys[exercise.answers[random.integers(start, stop)]]
            right[rows, answers] = keys[answers] == wanted[rows]
            questions = np.array([[self.query[exercise.texts[i]]] for i in chosen])
        else:
            right[rows, answers] = True
            questions = exercise.questions[chosen] + self.first[exercise.a]
        if exercise.a == exercise.b:
            wrong[np.arange(len(chosen))[:, None], exercise.questions[chosen]] = False
        return Draw(suite, questions, range(*self.first[exercise.b : exercise.b + 2]), right, wrong)


def _choose(odds: Sequence[float], random: np.random.Generator) -> int:
    return int(random.choice(len(odds), p=np.divide(odds, sum(odds))))
