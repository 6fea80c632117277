"""Calibrate tracking's confidence for a set of weights, on companies that they were not trained on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from spangraph.columns import Floats
from spangraph.matching.calibration import Calibration
from spangraph.training.calibration.cases import Cases, Embed, make_cases
from spangraph.training.calibration.fitting import adapt, bar_for
from spangraph.training.labels.corpus import Corpus

__all__ = ["calibrate"]

_FEWEST = 500  # cases, below which a rate of errors of one in a hundred cannot be seen


def calibrate(corpus: Corpus, vectors: Sequence[Floats], embed: Embed | None = None, seed: int = 0) -> Calibration:
    """The shipped calibration, adapted to the weights that gave `vectors`, one array for each source.

    With `embed`, a report that has had rows erased is embedded again, as a real one would be. With too few labels the
    shipped calibration stays as it is, and a match needs more confidence.
    """
    shipped = Calibration.load()
    parts = make_cases(corpus, vectors, embed, seed)
    if sum(map(len, parts)) < _FEWEST:
        return shipped.cautious()
    cases, random = Cases.joined(parts), np.random.default_rng(seed)

    # The bar is set on cases that the fit did not see: other companies', where there are several.
    companies, company = np.unique(cases.company, return_inverse=True)
    half = company % 2 == 0 if len(companies) > 3 else np.arange(len(cases)) < len(cases) // 2
    checks = [(adapt(shipped, cases[part], random), cases[~part]) for part in (half, ~half)]
    matched = max(shipped.matched, bar_for(checks))
    return replace(adapt(shipped, cases, random), matched=matched, cases=len(cases))
