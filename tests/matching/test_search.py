"""A search over many reports ranks each as it would alone."""

from dataclasses import replace

import numpy as np
import pytest

from spangraph.layout import read_document
from spangraph.layout.document import NONE
from spangraph.matching.search import Query, search
from spangraph.report import Report


@pytest.fixture(scope="module")
def reports(samples):
    """With made-up vectors, and some that do not say when they end."""
    chance, read = np.random.default_rng(0), [read_document(sample.pdf) for sample in samples[:3]]
    documents = [*read, replace(read[0], period_end=NONE), replace(read[1], period_end=NONE, period_year=NONE)] * 5
    vectors = [chance.normal(size=(len(document), 8)) for document in documents]
    units = [(one / np.linalg.norm(one, axis=1, keepdims=True)).astype(np.float16) for one in vectors]
    return [Report(str(i), *parts) for i, parts in enumerate(zip(documents, units, strict=True))]


def test_the_hits_of_many_reports_are_the_best_of_each_ones_own(reports):
    chance = np.random.default_rng(1)
    for _ in range(20):
        query = Query.of_span(reports[0][int(chance.choice(reports[0].document.is_number.nonzero()[0]))])
        few = {report.id: chance.choice(len(report), chance.integers(4), replace=False) for report in reports}
        options = {"k": int(chance.integers(1, 30)), "per_document": chance.choice([None, 1, 3])}
        for candidates in None, few:
            alone = [hit for report in reports for hit in search(query, [report], candidates=candidates, **options)]
            best = sorted((hit.score for hit in alone), reverse=True)[: options["k"]]
            hits = search(query, reports, candidates=candidates, **options)
            assert [hit.score for hit in hits] == pytest.approx(best, abs=1e-5)
            scores = {hit.place: hit.score for hit in alone}
            assert [scores[hit.place] for hit in hits] == pytest.approx(best, abs=1e-5)
