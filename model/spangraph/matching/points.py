"""What tracking says about one pick in one report."""

from dataclasses import dataclass
from typing import Literal

from spangraph.report import Place

Status = Literal["matched", "uncertain", "absent"]


@dataclass(frozen=True, slots=True)
class Alternative:
    place: Place
    confidence: float


@dataclass(frozen=True, slots=True)
class Restatement:
    """One period's figure as first printed, and as a later report gives it."""

    original: Place
    restated: Place


@dataclass(frozen=True, slots=True)
class Point:
    status: Status
    confidence: float  # the chance that `match` shows the right figure or, if absent, that there is none
    match: Place | None
    evidence: tuple[str, ...] = ()
    alternatives: tuple[Alternative, ...] = ()  # runners-up that show other figures, likeliest first
    restatement: Restatement | None = None
