"""Figures that are interpreted in shares mean what they mean together."""

import random

import numpy as np
import pytest

from spangraph.layout import assemble, lay_out
from spangraph.layout.document import NONE
from spangraph.layout.figures.shares import Share, join_shares
from spangraph.samples import sample_series
from tests.layout.test_graph import scattered
from tests.layout.typed import typed_pdf


def in_shares(pages, count):
    return [assemble(pages, Share(number, count)) for number in range(count)]


@pytest.mark.parametrize("count", [1, 2, 3, 9])
def test_each_figure_of_a_report_is_interpreted_once(count):
    pages = lay_out(sample_series(issues=2)[1].pdf, range(1, 7))
    whole, shares = assemble(pages), in_shares(pages, count)
    assert join_shares(shares).to_bytes() == whole.to_bytes()
    assert np.array_equal(sum(share.scale != NONE for share in shares), whole.scale != NONE)
    assert len({tuple(share.units) for share in shares}) >= min(count, 2)


@pytest.mark.parametrize("seed", range(10))
def test_any_pages_give_the_same_document(seed):
    rng = random.Random(seed)
    pages = lay_out(typed_pdf(*(scattered(rng) for _ in range(6))), range(1, 7))
    assert join_shares(in_shares(pages, 3)).to_bytes() == assemble(pages).to_bytes()
