"""Telling a balance at a date from a flow over a period, where the headings leave it open.

"Inventories" and "Revenue" may stand under the same bare "2023". A logistic model over the words around a figure
tells them apart; `spangraph.training.balances` fits its weights to the filers' own tags.
"""

import json
import re
from functools import cache, lru_cache
from itertools import pairwise
from math import sqrt
from pathlib import Path

WEIGHTS = Path(__file__).with_name("balances.json")
Evidence = tuple[tuple[str, str], ...]  # texts, each with the name of the place where it stands

DOUBT = 0.4  # log odds nearer to zero than this settle nothing

_WORD = re.compile(r"[^\W\d_]+")


def features(place: str, text: str) -> dict[str, float]:
    """Words and pairs of words, weighted so that a long text says no more than a short one."""
    if place == "fact":
        return {f"fact {fact}": 1.0 for fact in text.split()}
    words = _WORD.findall(text)[-40:]
    terms = {
        *words,
        *map(" ".join, pairwise(words)),
        *(f"^{word}" for word in words[:1]),
        *(f"{w}$" for w in words[-1:]),
    }
    return dict.fromkeys((f"{place} {term}" for term in terms), 2 / sqrt(len(terms) + 1))


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return weights


@lru_cache(maxsize=1 << 14)
def _score(place: str, text: str) -> float:
    weights = _weights()
    return sum(weights.get(name, 0.0) * value for name, value in sorted(features(place, text).items()))


@lru_cache(maxsize=1 << 10)
def balance_odds(evidence: Evidence) -> float:
    """The log odds that a figure is a balance."""
    return sum([_score(place, text) for place, text in evidence if text])
