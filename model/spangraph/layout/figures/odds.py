"""Logistic models over the words around a figure. `spangraph.training` fits their weights to the filers' own tags."""

import json
import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import pairwise
from math import sqrt
from pathlib import Path

Evidence = tuple[tuple[str, str], ...]  # texts, each with the name of the place where it stands
Odds = Callable[[Evidence], float]

_WORD = re.compile("[a-z]+")


@lru_cache(maxsize=1 << 10)
def terms_of(text: str, is_fact: bool) -> tuple[frozenset[str], float]:
    """Words and pairs of words, and a factor by which a long text says no more than a short one."""
    if is_fact:
        return frozenset(text.split()), 1.0
    words = _WORD.findall(text)[-40:]
    terms = frozenset([*words, *map(" ".join, pairwise(["^", *words, "$"]))])
    return terms, 2 / sqrt(len(terms) + 1)


class WordModel:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._known = lru_cache(maxsize=1 << 12)(self._score)

    @cached_property
    def weights(self) -> dict[str, dict[str, int]]:
        """By place and term, in hundredths: whole numbers add up the same in any order."""
        weights: dict[str, dict[str, int]] = json.loads(self._path.read_text(encoding="utf-8"))
        return weights

    def odds(self, evidence: Evidence) -> float:
        """Log odds."""
        return sum([self._known(place, text) for place, text in evidence if text])

    def _score(self, place: str, text: str) -> float:
        terms, factor = terms_of(text, place == "fact")
        return sum(filter(None, map(self.weights.get(place, {}).get, terms))) * factor / 100
