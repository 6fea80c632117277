"""Picks with known answers, measured as tracking would measure them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from spangraph.columns import Array, Bools, Floats, Ints
from spangraph.layout.document import NONE, Kind
from spangraph.matching.arrays import join, paired
from spangraph.matching.candidates import MOST, Candidates, Features
from spangraph.matching.features import measure
from spangraph.matching.profile import Profile, profile_of
from spangraph.matching.tracking import candidate_batches
from spangraph.report import Report
from spangraph.training.calibration.altering import Embed, rows_of, undated, with_other_figures, without
from spangraph.training.labels.corpus import Corpus, Links, Source
from spangraph.training.labels.tagged import absences, counterparts, untagged_in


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
    "other company": Recipe(60, 0.3),
}
_ERASED_ROWS, _ERASED_LINES = 40, 8
_UNDATED = 0.12  # the share of pairs asked again with no periods, as in a language whose dates are not read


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

    def __getitem__(self, chosen: Bools) -> "Cases":
        entries = np.repeat(chosen, self.filled.sum(axis=1))
        features = {name: values[entries] for name, values in self.features.items()}
        return Cases(features, *(getattr(self, name)[chosen] for name in _BY_CASE))

    @classmethod
    def joined(cls, parts: Sequence["Cases"]) -> "Cases":
        features = {name: np.concatenate([part.features[name] for part in parts]) for name in parts[0].features}
        return cls(features, *(np.concatenate([getattr(part, name) for part in parts]) for name in _BY_CASE))


_BY_CASE = ("filled", "agree", "labelled", "right", "present", "kind", "company")


@dataclass(frozen=True, eq=False)
class Question:
    """Picks of one report by kind of case, with their counterparts in another."""

    source: Report
    target: Report
    company: str
    picks: dict[str, Ints]
    left: Ints
    right: Ints


def make_cases(corpus: Corpus, vectors: Sequence[Floats], embed: Embed | None, seed: int) -> list[Cases]:
    random = np.random.default_rng(seed)
    return [cases for question in questions(corpus, vectors, embed, random) for cases in answer(question, random)]


def questions(
    corpus: Corpus, vectors: Sequence[Floats], embed: Embed | None, random: np.random.Generator
) -> Iterator[Question]:
    sources = corpus.sources
    reports = [Report(str(i), s.document, own) for i, (s, own) in enumerate(zip(sources, vectors, strict=True))]
    erased = set()
    for links in corpus.links:
        if links.a == links.b:
            continue
        for backwards in (False, True):
            a, b = (links.b, links.a) if backwards else (links.a, links.b)
            picks, left, right = _labels(sources[a], sources[b], links, backwards)
            question = Question(reports[a], reports[b], sources[a].company, picks, left, right)
            yield question
            if random.random() < _UNDATED:
                yield replace(question, source=undated(reports[a], embed), target=undated(reports[b], embed))
            if links.origin == "series":
                yield _reworded(question)
            if b not in erased and len(left):
                erased.add(b)
                yield _with_rows_erased(question, embed, random)

    tagged = [i for i, source in enumerate(sources) if source.plain.any()]
    for a, b in zip(tagged, random.permutation(tagged).tolist(), strict=True):
        if sources[a].company != sources[b].company:
            left, right = counterparts(sources[a], sources[b], lenient=True)
            own = np.r_[left, random.permutation(absences(sources[a], sources[b]))[: len(left) // 3]]
            yield Question(reports[a], reports[b], sources[a].company, {"other company": own}, left, right)


def _labels(a: Source, b: Source, links: Links, backwards: bool) -> tuple[dict[str, Ints], Ints, Ints]:
    if links.origin == "tagged":
        left, right = counterparts(a, b, lenient=True)
        inline, absent = a.document.kind[left] == Kind.FIGURE, absences(a, b)
        untagged = np.setdiff1d(untagged_in(a, b), absent)
        return {"tagged": left[~inline], "prose": left[inline], "absent": absent, "untagged": untagged}, left, right
    left, right = (links.right, links.left) if backwards else (links.left, links.right)
    if links.origin == "pairs":
        return {"pairs": left if backwards else np.r_[left, links.absent]}, left, right
    inline, number = a.document.kind[left] == Kind.FIGURE, a.document.is_number[left]
    return {"series": left[number & ~inline], "series prose": left[inline], "text": left[~number]}, left, right


def _reworded(question: Question) -> Question:
    """Rows whose label or section changed, with no echo to go by, as when the reports are years apart."""
    a, b, left, right = profile_of(question.source), profile_of(question.target), question.left, question.right
    kept = left[a.row_name[left] == b.row_name[right]]
    changed = np.setdiff1d(left[a.ledger.row[left] != NONE], kept)
    return replace(question, target=with_other_figures(question.target), picks={"reworded": changed})


def _with_rows_erased(question: Question, embed: Embed | None, random: np.random.Generator) -> Question:
    """Erase every counterpart of some picks. The picks in the rows beside them make cases too, which still match.

    Some of those neighbours are erased from the source instead, so that a new row seems to take the lost one's place.
    """
    left, right = question.left, question.right
    a, b = profile_of(question.source), profile_of(question.target)
    in_table = a.ledger.row[left] != NONE
    rows, lines = (random.permutation(np.unique(left[kind])) for kind in (in_table, ~in_table))
    erased = rows_of(b.document, right[np.isin(left, np.r_[rows[:_ERASED_ROWS], lines[:_ERASED_LINES]])])
    remains = np.isin(b.figure[right], b.figure[~erased]) & (b.digits[right] >= 3)
    remains |= ~erased[right] | _stands_elsewhere(b, right, erased) | (b.is_number[right] & (b.digits[right] < 2))
    gone = np.setdiff1d(left, left[remains])

    lost_rows = b.ledger.row[erased & (b.ledger.row != NONE)]
    beside = np.isin(b.ledger.row[right], np.add.outer([-1, 1], lost_rows)) & in_table & ~erased[right]
    replaced = beside & np.isin(b.ledger.row[right], random.permutation(np.unique(lost_rows))[::3] + 1)
    new = rows_of(a.document, left[replaced])
    source, target = without(question.source, new, embed), without(question.target, erased, embed)
    if random.random() < 0.5:
        target = with_other_figures(target)

    own, theirs, kept = np.cumsum(~new) - 1, np.cumsum(~erased) - 1, ~new[left] & ~erased[right]
    neighbours = random.permutation(left[kept & beside])[: _KINDS["erased"].most]
    picks = {"erased": own[gone[~new[gone]]], "series": own[neighbours]}
    return Question(source, target, question.company, picks, own[left[kept]], theirs[right[kept]])


def _stands_elsewhere(report: Profile, spans: Ints, erased: Bools) -> Bools:
    """Text that is printed again, or a short figure that is under the same label and section."""
    key = np.where(report.is_number, report.row_name ^ report.figure, list(map(hash, report.document.text)))
    return np.isin(key[spans], key[~erased])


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
        yield cases[~_retagged(cases)]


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
