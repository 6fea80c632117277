"""Picks with known answers, measured as tracking would measure them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spangraph.columns import Array, Bools, Floats, Ints
from spangraph.matching.arrays import join, paired
from spangraph.matching.candidates import MOST, Candidates, Features
from spangraph.matching.features import measure
from spangraph.matching.tracking import candidate_batches
from spangraph.training.calibration.altering import Embed
from spangraph.training.calibration.questions import Question, questions
from spangraph.training.labels.corpus import Corpus


class Recipe(NamedTuple):
    most: int  # cases from one pair of reports
    weight: float
    doubt: float = 0.0  # the chance that the label is wrong


_KINDS = {
    "tagged": Recipe(400, 1.0, 0.005),
    "prose": Recipe(150, 1.0, 0.005),
    "series": Recipe(120, 0.7),
    "reworded": Recipe(60, 0.7, 0.02),
    "series prose": Recipe(20, 0.3),
    "text": Recipe(20, 0.5),
    "pairs": Recipe(2000, 1.0),
    "absent": Recipe(80, 0.5, 0.1),  # some were only tagged another way
    "untagged": Recipe(50, 0.25, 0.1),
    "erased": Recipe(60, 0.7, 0.02),  # some stand elsewhere too, restated or in another scale
    "column erased": Recipe(50, 0.5, 0.02),
    "section erased": Recipe(40, 0.5, 0.02),
    "table erased": Recipe(30, 0.4, 0.05),
    "beside erased": Recipe(70, 0.6),
    "other company": Recipe(60, 0.3),
}


@dataclass(frozen=True, eq=False)
class Cases:
    features: Features  # each [entries]
    filled: Bools  # [cases, slots]
    agree: Bools  # [cases, slots, slots]
    labelled: Bools  # [cases, slots] the candidate is a counterpart
    right: Bools  # [cases, slots] it is one, or repeats the figure of one
    present: Bools  # [cases] there is a counterpart, though maybe not among the candidates
    kind: Array  # [cases]
    company: Array  # [cases]

    def __len__(self) -> int:
        return len(self.present)

    @property
    def weight(self) -> Floats:
        return np.array([_KINDS[kind].weight for kind in self.kind.tolist()])

    @property
    def doubt(self) -> Floats:
        return np.array([_KINDS[kind].doubt for kind in self.kind.tolist()])

    def __getitem__(self, chosen: Bools) -> Cases:
        entries = np.repeat(chosen, self.filled.sum(axis=1))
        features = {name: values[entries] for name, values in self.features.items()}
        return Cases(features, *(getattr(self, name)[chosen] for name in _BY_CASE))

    @classmethod
    def joined(cls, parts: Sequence[Cases]) -> Cases:
        features = {name: np.concatenate([part.features[name] for part in parts]) for name in parts[0].features}
        return cls(features, *(np.concatenate([getattr(part, name) for part in parts]) for name in _BY_CASE))


_BY_CASE = ("filled", "agree", "labelled", "right", "present", "kind", "company")


def make_cases(corpus: Corpus, vectors: Sequence[Floats], embed: Embed | None, seed: int) -> list[Cases]:
    random = np.random.default_rng(seed)
    return [cases for question in questions(corpus, vectors, embed, random) for cases in answer(question, random)]


def answer(question: Question, random: np.random.Generator) -> Iterator[Cases]:
    kinds = {
        pick: kind
        for kind, picks in question.picks.items()
        for pick in random.permutation(np.unique(picks))[: _KINDS[kind].most].tolist()
    }
    for found in candidate_batches(question.source, question.target, np.array(sorted(kinds), int)):
        labelled, right = _mark(found, question.left, question.right)
        spare = MOST - found.filled.shape[1]  # a tiny report has fewer candidates
        cases = Cases(
            {name: values.astype(np.float32) for name, values in measure(found).items()},
            np.pad(found.filled, ((0, 0), (0, spare))),
            np.pad(found.agree, ((0, 0), (0, spare), (0, spare))),
            np.pad(labelled, ((0, 0), (0, spare))),
            np.pad(right, ((0, 0), (0, spare))),
            np.isin(found.picks, question.left),
            np.array([kinds[pick] for pick in found.picks.tolist()]),
            np.full(len(found.picks), question.company),
        )
        yield cases[~_retagged(cases) & ~_printed_twice(cases)]


def _retagged(cases: Cases) -> Bools:
    """Cases whose tag is missing although their row or sentence is plainly there: the filer chose another tag."""
    measured = cases.features
    same_row = (
        (measured["label overlap"] >= 0.75) & (measured["all names overlap"] >= 0.6) & (measured["no label"] == 0)
    )
    alike = (same_row | (measured["wide words"] >= 0.7)) & (measured["other age"] == 0)
    there = np.bincount(cases.filled.nonzero()[0], alike, len(cases)) > 0
    retagged: Bools = there & np.isin(cases.kind, ("absent", "untagged"))
    return retagged


def _printed_twice(cases: Cases) -> Bools:
    """Cases whose erased cell has a twin by every name, as in a statement that is printed again for a subsidiary."""
    measured = cases.features
    named = (measured["same label"] > 0) & (measured["same title"] > 0) & (measured["all names overlap"] == 1)
    echoed = (measured["pick echoed in row"] > 0.7) & (measured["all names overlap"] >= 0.6)
    twin = (named | echoed) & (measured["heading overlap"] == 1) & (measured["same age"] * measured["same extent"] > 0)
    there = np.bincount(cases.filled.nonzero()[0], twin, len(cases)) > 0
    twice: Bools = there & np.char.endswith(cases.kind, "erased") & ~cases.present
    return twice


def _mark(found: Candidates, left: Ints, right: Ints) -> tuple[Bools, Bools]:
    b = found.b
    labelled = np.isin(paired(found.picks[:, None], found.spans), paired(left, right)) & found.filled
    pick, link = join(found.picks, left)
    repeats = np.zeros_like(labelled)
    counterpart = right[link][:, None]
    np.logical_or.at(
        repeats, pick, (b.figure[found.spans[pick]] == b.figure[counterpart]) & (b.digits[counterpart] >= 3)
    )
    return labelled, (labelled | repeats) & found.filled
