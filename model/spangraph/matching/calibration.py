"""A small network that turns what is measured of a pick's candidates into the chance that each is right, or none."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from spangraph.columns import Array, Bools, Floats
from spangraph.errors import InputError
from spangraph.network.checkpoint import SHIPPED

FILE = "calibration.json"
_CAUTIOUS = 0.95


@dataclass(frozen=True, eq=False)
class Calibration:
    features: tuple[str, ...]
    mean: Floats  # [features]
    deviation: Floats  # [features]
    own: Floats  # [features, hidden] reads a candidate's features
    pooled: Floats  # [features, hidden] reads the largest of each among the pick's candidates
    bias: Floats  # [hidden]
    output: Floats  # [hidden]
    matched: float  # the confidence from which a match is `matched`
    absent: float  # the chance of no counterpart from which a point is `absent`
    cases: int  # how many it was fitted on for these weights

    @classmethod
    def load(cls, folder: Path | str | None = None) -> Calibration:
        """A checkpoint's calibration. One that has none gets the shipped one, with a higher bar for a match."""
        path = Path(folder or SHIPPED) / FILE
        if folder and not path.is_file():
            return cls.load().cautious()
        try:
            saved = json.loads(path.read_bytes())
            arrays: dict[str, Any] = {name: np.array(saved[name], np.float32) for name in _ARRAYS}
            matched, absent, cases = float(saved["matched"]), float(saved["absent"]), int(saved["cases"])
            return cls(tuple(saved["features"]), **arrays, matched=matched, absent=absent, cases=cases)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path} is not a calibration ({error!r}). Train again, or delete it.") from error

    def cautious(self) -> Calibration:
        """For use with other weights than it was fitted to."""
        return replace(self, matched=max(self.matched, _CAUTIOUS), absent=max(self.absent, _CAUTIOUS), cases=0)

    def save(self, folder: Path | str) -> None:
        saved = {"matched": self.matched, "absent": self.absent, "cases": self.cases, "features": self.features}
        saved |= {name: getattr(self, name).astype(float).round(4).tolist() for name in _ARRAYS}
        lines = (f"{json.dumps(name)}: {json.dumps(value, separators=(',', ':'))}" for name, value in saved.items())
        (Path(folder) / FILE).write_text("{\n" + ",\n".join(lines) + "\n}\n")

    def inputs(self, features: Mapping[str, Array], filled: Bools) -> tuple[Floats, Floats]:
        """Standardised features [entries, features], and their largest for each pick [picks, features]."""
        if missing := [name for name in self.features if name not in features]:
            raise InputError(f"{FILE} weighs {missing[0]!r}, which this version does not measure. Train again.")
        own = (np.array([features[name] for name in self.features], np.float32).T - self.mean) / self.deviation
        counts = filled.sum(axis=1)
        return own, np.maximum.reduceat(own, np.cumsum(counts) - counts)

    def hidden(self, own: Floats, pooled: Floats, filled: Bools) -> Floats:
        hidden: Floats = np.maximum(own @ self.own + (pooled @ self.pooled + self.bias)[filled.nonzero()[0]], 0)
        return hidden

    def chances(self, features: Mapping[str, Array], filled: Bools) -> Floats:
        """[picks, slots + 1], where the last is the chance that no candidate is the counterpart."""
        return softmax_with_none(self.hidden(*self.inputs(features, filled), filled) @ self.output, filled)


_ARRAYS = ("mean", "deviation", "own", "pooled", "bias", "output")


def softmax_with_none(scores: Floats, filled: Bools) -> Floats:
    """Each pick's candidates compete with each other and with "none", whose score is 0."""
    table = np.full((len(filled), filled.shape[1] + 1), -np.inf)
    table[:, :-1][filled], table[:, -1] = scores, 0
    odds = np.exp(table - table.max(axis=1, keepdims=True))
    chances: Floats = odds / odds.sum(axis=1, keepdims=True)
    return chances


def best_figure(chances: Floats, agree: Bools) -> tuple[Array, Floats]:
    """Each pick's best slot, and the chance that each slot shows the right figure, which its repeats add to."""
    confidence = (agree @ chances[:, :-1, None])[:, :, 0]
    leading = np.take_along_axis(agree, confidence.argmax(axis=1)[:, None, None], 1)[:, 0]
    return np.where(leading, chances[:, :-1], -1).argmax(axis=1), confidence.clip(max=1)
