"""How the labels, headings, sections and titles of a pick and a candidate compare."""

from collections.abc import Callable
from functools import cache

import numpy as np

from spangraph.columns import Floats, Ints
from spangraph.layout.document import NONE, Edge
from spangraph.matching.arrays import paired
from spangraph.matching.candidates import Candidates, Features
from spangraph.matching.profile import HEADING, LABEL, SECTION, TITLE
from spangraph.matching.wording import label_tokens, name_parts, overlap, qualifiers, stems


def _each_once(own: Ints, theirs: Ints, compare: Callable[[int, int], float]) -> Floats:
    _, first, again = np.unique(paired(own, theirs), return_index=True, return_inverse=True)
    return np.array(list(map(compare, own[first].tolist(), theirs[first].tolist(), strict=True)))[again]


def name_features(found: Candidates) -> Features:
    a, b = found.a, found.b
    own, theirs = a.document.context[found.own], b.document.context[found.theirs]

    def shared(mine: int, other: int) -> Floats:
        return _each_once(
            own[:, mine], theirs[:, other], lambda i, j: overlap(stems(a.phrases[i]), stems(b.phrases[j]))
        )

    def swapped(i: int, j: int) -> bool:
        """Each has a word that the other lacks, as "other assets" and "other liabilities" do."""
        mine, other = stems(a.phrases[i]), stems(b.phrases[j])
        return not (mine <= other or other <= mine)

    own_stems, their_stems = cache(a.all_stems), cache(b.all_stems)

    def all_names(i: int, j: int) -> float:
        """A name may move between label, section and heading when a table is laid out anew."""
        return overlap(own_stems(i), their_stems(j))

    features: Features = {}
    for name, part in (("label", LABEL), ("heading", HEADING), ("section", SECTION), ("title", TITLE)):
        mine, other = a.names[own[:, part]], b.names[theirs[:, part]]
        features[f"same {name}"] = (mine == other) & (mine != 0)
        features[f"{name} overlap"] = shared(part, part)
        features[f"no {name}"] = (mine == 0) & (other == 0)
    for name, part in (("label", LABEL), ("heading", HEADING), ("section", SECTION)):
        mine, other = a.names[own[:, part]], b.names[theirs[:, part]]
        features[f"their {name} is another's here"] = (mine != other) & a.in_table_of(found.own, part, other)
        features[f"own {name} is another's there"] = (mine != other) & b.in_table_of(found.theirs, part, mine)
        features[f"{name} qualified otherwise"] = _each_once(
            own[:, part], theirs[:, part], lambda i, j: qualifiers(a.phrases[i]) != qualifiers(b.phrases[j])
        )
    their_title = b.names[theirs[:, TITLE]]
    features["their title is another's here"] = (
        ~features["same title"] & (their_title != 0) & np.isin(their_title, a.titles)
    )
    exact = _each_once(
        own[:, LABEL], theirs[:, LABEL], lambda i, j: name_parts(a.phrases[i]) == name_parts(b.phrases[j])
    )
    relative = _each_once(
        own[:, LABEL],
        theirs[:, LABEL],
        lambda i, j: (
            label_tokens(a.phrases[i], a.document.period_year) == label_tokens(b.phrases[j], b.document.period_year)
        ),
    )
    labelled = own[:, LABEL] != NONE
    return features | {
        "words swapped in label": _each_once(own[:, LABEL], theirs[:, LABEL], swapped),
        "words swapped in section": _each_once(own[:, SECTION], theirs[:, SECTION], swapped),
        "words swapped in heading": _each_once(own[:, HEADING], theirs[:, HEADING], swapped),
        "all names overlap": _each_once(found.own, found.theirs, all_names),
        "exact label": (exact == 1) & labelled,
        "label with years moved on": (relative == 1) & labelled & (exact == 0),
        "label with other numbers": features["same label"] & (exact == 0) & (relative == 0),
        "label is somewhere there": np.isin(a.names[own[:, LABEL]], b.rows.name) & labelled,
        "their label is somewhere here": np.isin(b.names[theirs[:, LABEL]], a.rows.name) & (theirs[:, LABEL] != NONE),
        "title is somewhere there": np.isin(a.names[own[:, TITLE]], b.names) & (own[:, TITLE] != NONE),
        "label as heading": np.maximum(shared(LABEL, HEADING), shared(HEADING, LABEL)) * labelled,
        "label and section swapped": shared(LABEL, SECTION) * shared(SECTION, LABEL) * labelled,
        "label as section": np.maximum(shared(LABEL, SECTION), shared(SECTION, LABEL)) * labelled,
        "caption overlap": _edge_overlap(found, Edge.CAPTION),
        "parent section overlap": _edge_overlap(found, Edge.PARENT_SECTION),
        "parent title overlap": _edge_overlap(found, Edge.PARENT_TITLE),
    }


def _edge_overlap(found: Candidates, edge: Edge) -> Floats:
    a, b = found.a.document, found.b.document

    def compare(i: int, j: int) -> float:
        return float(i == j) / 2 if NONE in (i, j) else overlap(stems(a.text[i]), stems(b.text[j]))

    return _each_once(a.edges[found.own, edge], b.edges[found.theirs, edge], compare)
