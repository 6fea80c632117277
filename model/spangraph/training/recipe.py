"""How a network is trained."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

# How often each suite is drawn, among those that the corpus has.
SHARES = {
    "tagged-tables": 20,
    "tagged-prose": 9,
    "series-tables": 14,
    "series-prose": 3,
    "series-lines": 3,
    "pairs-tables": 14,
    "pairs-prose": 4,
    "pairs-lines": 2,
    "prose-to-table": 3,
    "cross-company": 22,
    "analogy": 6,
    "words": 9,
    "concepts": 5,
    "labels": 3,
    "phrases": 3,
}


@dataclass(frozen=True)
class Recipe:
    steps: int = 6000
    seed: int = 0
    shares: Mapping[str, float] = field(default_factory=SHARES.copy)
    draws: int = 4  # exercises a step
    questions: int = 96  # of each
    hard_negatives: int | None = 6  # for each question, its nearest wrong answers; None for all of the exercise's pool
    refresh: int = 400  # steps for which a document's vectors are good enough to pick negatives with
    loss: Literal["info_nce", "margin"] = "info_nce"
    temperature: float = 0.05
    additivity: float = 5.0  # weight of the gap between b - a + c and its answer
    margin: float = 1.0
    learning_rate: float = 1e-3
    token_rate: float = 2e-3  # for the token table
    weight_decay: float = 0.05
    augmentation: float = 1.0  # 0 turns it off
