"""Dividing one document's figures among processes. Each reads the whole document, but interprets only its share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spangraph.columns import Ints
from spangraph.layout.document import NONE, Document


class Share(NamedTuple):
    number: int  # from 0
    of: int


WHOLE = Share(0, 1)


def deal(document: Document, shares: int) -> Ints:
    """[spans] the share of each. A table stays together, and so does a page's prose, since their figures are linked."""
    share: Ints = np.where(document.table == NONE, document.page, document.table) % shares
    return share


def join_shares(shares: Sequence[Document]) -> Document:
    """From every share of a document, in order, the one that interpreting it whole would give."""
    dealt = deal(shares[0], len(shares))
    units = sorted({unit for share in shares for unit in share.units})
    return replace(
        shares[0],
        scale=np.choose(dealt, [share.scale for share in shares]),
        unit=np.choose(dealt, [np.array([*map(units.index, s.units), NONE], np.int16)[s.unit] for s in shares]),
        units=units,
        end=np.choose(dealt, [share.end for share in shares]),
        months=np.choose(dealt, [share.months for share in shares]),
        year=np.choose(dealt, [share.year for share in shares]),
    )
