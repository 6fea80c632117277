"""Calibrate tracking's confidence for a set of weights, on companies that they were not trained on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from spangraph.columns import Floats
from spangraph.matching.calibration import Calibration
from spangraph.training.calibration.altering import Embed
from spangraph.training.calibration.cases import Cases, make_cases
from spangraph.training.calibration.fitting import adapt, bar_for, fit_afresh
from spangraph.training.labels.corpus import Corpus

__all__ = ["calibrate", "first_calibration"]

_FEWEST = 500  # cases, below which a rate of errors of one in a hundred cannot be seen


def first_calibration(folds: Iterable[tuple[Corpus, Sequence[Floats], Embed]], seed: int = 0) -> Calibration:
    """A calibration from nothing, as a `start` for `calibrate`.

    Each part of a corpus comes with the vectors of a model that never saw it. On its own training companies a model
    is nearly always right, and a calibration fitted there would trust it too far.
    """
    parts = [cases for fold in folds for cases in make_cases(*fold, seed)]
    return fit_afresh(Cases.joined(parts), np.random.default_rng(seed))


def calibrate(
    corpus: Corpus,
    vectors: Sequence[Floats],
    embed: Embed | None = None,
    seed: int = 0,
    start: Calibration | None = None,
) -> Calibration:
    """The shipped calibration, or `start`, adapted to the weights that gave `vectors`, one array for each source.

    With `embed`, a report that has had rows erased is embedded again, as a real one would be. With too few labels the
    calibration stays as it is, and a match needs more confidence.
    """
    start = start or Calibration.load()
    parts = make_cases(corpus, vectors, embed, seed)
    if sum(map(len, parts)) < _FEWEST:
        return start.cautious()
    cases, random = Cases.joined(parts), np.random.default_rng(seed)

    # The bar is set on cases that the fit did not see: other companies', where there are several.
    companies, company = np.unique(cases.company, return_inverse=True)
    half = company % 2 == 0 if len(companies) > 3 else np.arange(len(cases)) < len(cases) // 2
    checks = [(adapt(start, cases[part], random), cases[~part]) for part in (half, ~half)]
    matched = max(start.matched, bar_for(checks))
    return replace(adapt(start, cases, random), matched=matched, cases=len(cases))
