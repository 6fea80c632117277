"""A document to the `paper` preset's graph: masked text through a language model, and neighbours by hop distance."""

import math
import re
from collections.abc import Sequence

import numpy as np

from spangraph.columns import Floats, Ints
from spangraph.layout.document import Document
from spangraph.layout.figures import find_figures
from spangraph.layout.figures.dates import find_mentions
from spangraph.layout.figures.numbers import read_number
from spangraph.layout.figures.words import folded
from spangraph.layout.graph import hops_within
from spangraph.network.config import Config
from spangraph.network.encoder import Encoder
from spangraph.network.graph import Graph

_MAGNITUDES = ("units", "tens", "hundreds", "thousands", "thousands", "thousands", "millions")
_SCALE_WORD = re.compile(r" ?(thousand|million|billion)s?\b")
_POWERS = {"thousand": 3, "million": 6, "billion": 9}


def _number_mask(printed: str, power: int = 0) -> str:
    number = read_number(printed)
    if number is None:
        return printed
    kind = "percentage" if "%" in number.point.mark else "currency" if number.point.mark.strip("x×") else "quantity"
    digits = int(math.log10(max(number.point.size * 10**power, 1)))
    return f"{kind} {_MAGNITUDES[min(digits, len(_MAGNITUDES) - 1)]}"


def mask(text: str) -> str:
    """Numbers become their kind and magnitude, and dates the names of their parts: "currency millions in year"."""
    number = read_number(text)
    if number is not None:
        return "year" if number.is_year else _number_mask(text)
    lower, masks = folded(text), {}
    for start, stop, named in find_mentions(lower):
        if parts := [part for part in ("quarter", "day", "month", "year") if getattr(named, part) is not None]:
            masks[start] = stop, " ".join(parts)
    for start, stop in find_figures(text):
        word = _SCALE_WORD.match(lower, stop)
        masks.setdefault(
            start, (word.end() if word else stop, _number_mask(text[start:stop], _POWERS[word[1]] if word else 0))
        )
    pieces, done = [], 0
    for start, (stop, words) in sorted(masks.items()):
        if start >= done:
            pieces += [text[done:start], words]
            done = stop
    return "".join([*pieces, text[done:]])


class PaperFeatures:
    def __init__(self, config: Config, encoder: Encoder) -> None:
        self.order = config.order
        self.encoder = encoder

    def of_document(self, document: Document) -> Graph:
        hops = hops_within(document, self.order)
        return self._graph(document.text, hops.neighbours, hops.vertical, hops.horizontal)

    def of_queries(self, texts: Sequence[str]) -> Graph:
        """Each query is a page of one span."""
        still = np.zeros((len(texts), 1), np.int8)
        return self._graph(texts, np.arange(len(texts), dtype=np.int32)[:, None], still, still)

    def _graph(self, texts: Sequence[str], links: Ints, down: Ints, right: Ints) -> Graph:
        distinct: dict[str, int] = {}
        text = np.array([distinct.setdefault(mask(printed), len(distinct)) for printed in texts], np.int32)
        relation = (down.astype(np.int16) + self.order) * (2 * self.order + 1) + right + self.order
        extent = np.arange(len(distinct))[:, None] + np.arange(2)
        features: Floats = self.encoder.encode(list(distinct))
        return Graph(links, relation, np.zeros((len(text), 0), np.int16), text, extent, features)
