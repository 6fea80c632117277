"""How the sentences around a pick and a candidate compare."""

from collections.abc import Mapping
from itertools import takewhile
from math import sqrt

import numpy as np

from spangraph.layout.document import Role
from spangraph.matching.candidates import Candidates, Features
from spangraph.matching.profile import LABEL, Profile
from spangraph.matching.wording import label_tokens, naming_words, overlap, stems, turn_in_list

_NEAR, _WIDE = 4, 14  # tokens on either side of a figure in prose
_PROSE = (
    "words before", "words after", "near words", "wide words", "sentence overlap", "same turn in sentence",
    "same count in sentence", "naming words", "same turn in list", "sentence names label",
)  # fmt: skip


def prose_features(found: Candidates) -> Features:
    """How the words around two figures compare, or those of two lines of text."""
    a, b = found.a, found.b
    measures = np.zeros((len(found.own), len(_PROSE)), np.float32)
    own_cell, their_cell = a.document.role[found.own] == Role.BODY, b.document.role[found.theirs] == Role.BODY
    for entry in np.flatnonzero(~(own_cell & their_cell & a.is_number[found.own])).tolist():
        own, theirs = int(found.own[entry]), int(found.theirs[entry])
        if not a.is_number[own]:
            mine, other = (label_tokens(p.document.text[i], p.document.period_year) for p, i in ((a, own), (b, theirs)))
            measures[entry, 2:5] = mine == other, overlap(mine, other), overlap(mine, other)
        elif own_cell[entry] != their_cell[entry]:
            measures[entry, -1] = (
                _names_label(a, own, b, theirs) if own_cell[entry] else _names_label(b, theirs, a, own)
            )
        else:
            measures[entry, :-1] = _compare_sentences(a, own, b, theirs)
    return dict(zip(_PROSE, measures.T, strict=True))


def _names_label(table: Profile, cell: int, prose: Profile, figure: int) -> float:
    label = stems(table.phrases[table.document.context[cell, LABEL]])
    return _closeness(dict.fromkeys(label, max(len(label), 1) ** -0.5), naming_words(*prose.sentences[figure]))


def _closeness(first: Mapping[str, float], second: Mapping[str, float]) -> float:
    return sum(weight * second.get(word, 0.0) for word, weight in first.items())


def _compare_sentences(a: Profile, own: int, b: Profile, theirs: int) -> tuple[float, ...]:
    (mine, i), (other, j) = a.sentences[own], b.sentences[theirs]

    def run(first: tuple[str, ...], second: tuple[str, ...]) -> float:
        """How many tokens agree before the first that does not, on a scale to 1."""
        if first[:_WIDE] == second[:_WIDE]:
            return 1.0
        steps = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))
        return sqrt(steps / _WIDE)

    def around(reach: int) -> float:
        return overlap(mine[max(i - reach, 0) : i + reach + 1], other[max(j - reach, 0) : j + reach + 1])

    return (
        run(mine[:i][::-1], other[:j][::-1]),
        run(mine[i + 1 :], other[j + 1 :]),
        around(_NEAR),
        around(_WIDE),
        overlap(mine, other),
        mine[:i].count("#") == other[:j].count("#"),
        mine.count("#") == other.count("#"),
        _closeness(naming_words(mine, i), naming_words(other, j)),
        turn_in_list(mine, i) == turn_in_list(other, j),
    )
