"""Everything that is measured of a pick and a candidate, for the calibration to weigh."""

from collections.abc import Callable, Iterable, Mapping
from itertools import takewhile
from math import sqrt

import numpy as np

from spangraph.columns import Floats, Ints
from spangraph.layout.document import NONE, Edge, Role
from spangraph.matching.arrays import groups, paired, peaks
from spangraph.matching.candidates import Candidates, Features, vector_features
from spangraph.matching.periods import UNKNOWN, Extent
from spangraph.matching.profile import HEADING, LABEL, SECTION, TITLE, Profile
from spangraph.matching.tables import table_features
from spangraph.matching.wording import label_tokens, naming_words, stems, turn_in_list

_NEAR, _WIDE = 4, 14  # tokens on either side of a figure in prose


def measure(found: Candidates) -> Features:
    parts = (vector_features, table_features, _arithmetic, _periods, _form, _names, _prose)
    return {name: values for part in parts for name, values in part(found).items()}


def _arithmetic(found: Candidates) -> Features:
    a, b, pairing, own, theirs = found.a, found.b, found.pairing, found.own, found.theirs
    own_row, their_row = a.ledger.row[own], b.ledger.row[theirs]
    own_column, their_column = a.ledger.column[own], b.ledger.column[theirs]
    own_table, their_table = a.document.table[own], b.document.table[theirs]
    rows, tables = pairing.rows(own_row, their_row), pairing.tables(own_table, their_table)
    equal = (a.figure[own] == b.figure[theirs]) & a.is_number[own]
    in_column = pairing.repeated_columns(own_column, their_column)
    anywhere = peaks(pairing.rows.first, pairing.rows.weight, len(a.rows) + 1)[own_row]
    spoken_for = peaks(pairing.rows.second, pairing.rows.weight, len(b.rows) + 1)[their_row]
    column_ties = pairing.column_in_table
    column_anywhere = peaks(column_ties.first, column_ties.weight, len(a.columns) + 1)[own_column]
    weights = {
        "rows tied": rows,
        "rows tied and figure new": rows * ~equal,
        "pick echoed in row": pairing.cell_in_row(own, their_row),
        "tables tied": tables,
        "tables tied but not rows": tables * (rows == 0),
        "tied to another row there": (pairing.row_in_table(own_row, their_table) - rows).clip(min=0) * (rows == 0),
        "tied to another row here": (pairing.table_in_row(own_table, their_row) - rows).clip(min=0) * (rows == 0),
        "row tied anywhere": anywhere,
        "their row tied anywhere": spoken_for,
        "column repeated in theirs": in_column,
        "column echoed beside theirs": (column_ties(own_column, their_table) - in_column).clip(min=0),
        "column echoed but pick lost": column_anywhere * ~pairing.printed[own] * (anywhere == 0) * a.surprise[own],
        "column of totals": pairing.totals(own_column, their_column),
        "column of parts": pairing.parts(own_column, their_column),
        "passages share figures": pairing.passages(a.passage[own], b.passage[theirs]),
        "pick in their passage": pairing.figure_in_passage(own, b.passage[theirs]) * ~equal,
        "candidate in own passage": pairing.passage_has_figure(a.passage[own], theirs) * ~equal,
    }
    return {name: np.log1p(weight.clip(max=20)) for name, weight in weights.items()} | {
        "equal figure": equal * (a.surprise[own] + 0.3),
        "pick printed": pairing.printed[own] * a.surprise[own],
        "reports tied": np.full(len(own), pairing.tied_rows),
        "reports share labels": np.full(len(own), pairing.shared_labels),
    }


def _periods(found: Candidates) -> Features:
    a, b = found.a.document, found.b.document
    own, theirs = found.a.periods[found.own], found.b.periods[found.theirs]
    same_age, other_extent = own.same_age(theirs), own.other_extent(theirs)
    balances = own.balance_against_flow(theirs)
    known = (own.extent != NONE) & (theirs.extent != NONE)
    same_dates = (a.end[found.own] == b.end[found.theirs]) & (a.end[found.own] != NONE)
    same_form = a.period_months == b.period_months
    # A year stands in for a quarter only in a report that has no quarters of its own to offer.
    sides = (a, found.own), (b, found.theirs)
    fourth_quarter = np.any([(side.months[spans] == 3) & (side.period_months == 12) for side, spans in sides], axis=0)
    one_length = bool({a.period_months, b.period_months} & {3, 12}) & ~fourth_quarter
    one_year_end = ((own.extent == Extent.YEAR_END) != (theirs.extent == Extent.YEAR_END)) & known & ~balances
    fits = same_age & ~other_extent
    row = groups(paired(found.own, found.b.passage[found.theirs]))
    return {
        "a better period in its row": ~fits & (peaks(row, fits, len(row))[row] > 0),
        "same age": same_age,
        "same months back": own.both_dated(theirs) & (own.back == theirs.back),
        "same year end": (own.extent == Extent.YEAR_END) & (theirs.extent == Extent.YEAR_END) & same_age,
        "one year end": one_year_end,
        "one year end across forms": one_year_end & (12 in (a.period_months, b.period_months)) & (not same_form),
        "comparative cell": same_dates & ~same_age & ~found.a.inline[found.own],
        "other age": own.both_dated(theirs) & ~same_age,
        "same extent": known & ~other_extent,
        "other length": other_extent & ~balances & ~one_length,
        "other length in one-length report": other_extent & ~balances & one_length,
        "balance against flow": balances,
        "same dates": same_dates & (a.period_end != b.period_end),
        "one undated": (own.back == UNKNOWN) != (theirs.back == UNKNOWN),
        "two years back": own.back >= 24,
        "same form": np.full(len(found.own), same_form),
        "annual against interim": np.full(len(found.own), a.period_months == 12 and not same_form),
    }


def _form(found: Candidates) -> Features:
    a, b, own, theirs = found.a, found.b, found.own, found.theirs
    nil = (a.figure[own] == 0) | (b.figure[theirs] == 0)
    scaled = (a.document.scale[own] != NONE) & (b.document.scale[theirs] != NONE)
    sizes = np.where(scaled, [a.size[own], b.size[theirs]], [a.figure[own], b.figure[theirs]]).clip(min=1e-9)
    columns = a.document.column[a.line[own]], b.document.column[b.line[theirs]]
    fractions = a.document.value[own] % 1 > 0, b.document.value[theirs] % 1 > 0
    return {
        "text": ~a.is_number[own],
        "pick inline": a.inline[own],
        "candidate inline": b.inline[theirs],
        "other role": a.document.role[own] != b.document.role[theirs],
        "size gap": np.log1p(np.abs(np.log(sizes[0] / sizes[1])).clip(max=10)) * ~nil,
        "one nil": (a.figure[own] == 0) != (b.figure[theirs] == 0),
        "other sign": a.document.value[own] * b.document.value[theirs] < 0,
        "one percent": a.percent[own] != b.percent[theirs],
        "other unit": (a.unit[own] != b.unit[theirs]) & (a.unit[own] != 0) & (b.unit[theirs] != 0),
        "one fraction": (fractions[0] != fractions[1]) & ~nil,
        "short pick": a.digits[own] < 3,
        "short candidate": b.digits[theirs] < 3,
        "same column": (columns[0] == columns[1]) & (columns[0] != NONE),
        "inline in another column": (columns[0] != columns[1]) & a.inline[own],
        "pages apart": np.abs(
            a.document.page[own] / a.document.page_count - b.document.page[theirs] / b.document.page_count
        ),
    }


def _overlap(first: Iterable[str], second: Iterable[str]) -> float:
    """Dice's coefficient. Two empty sets are alike."""
    own, theirs = frozenset(first), frozenset(second)
    return 2 * len(own & theirs) / (len(own) + len(theirs)) if own or theirs else 1.0


def _each_once(own: Ints, theirs: Ints, compare: Callable[[int, int], float]) -> Floats:
    _, first, again = np.unique(paired(own, theirs), return_index=True, return_inverse=True)
    return np.array(list(map(compare, own[first].tolist(), theirs[first].tolist())))[again]


def _names(found: Candidates) -> Features:
    a, b = found.a, found.b
    own, theirs = a.document.context[found.own], b.document.context[found.theirs]

    def overlap(mine: int, other: int) -> Floats:
        return _each_once(
            own[:, mine], theirs[:, other], lambda i, j: _overlap(stems(a.phrases[i]), stems(b.phrases[j]))
        )

    def swapped(i: int, j: int) -> bool:
        """Each has a word that the other lacks, as "other assets" and "other liabilities" do."""
        mine, other = stems(a.phrases[i]), stems(b.phrases[j])
        return not (mine <= other or other <= mine)

    def all_names(i: int, j: int) -> float:
        """A name may move between label, section and heading when a table is laid out anew."""
        return _overlap(a.all_stems(i), b.all_stems(j))

    features: Features = {}
    for name, part in (("label", LABEL), ("heading", HEADING), ("section", SECTION), ("title", TITLE)):
        mine, other = a.names[own[:, part]], b.names[theirs[:, part]]
        features[f"same {name}"] = (mine == other) & (mine != 0)
        features[f"{name} overlap"] = overlap(part, part)
        features[f"no {name}"] = (mine == 0) & (other == 0)
    exact = a.exact_names[own[:, LABEL]] == b.exact_names[theirs[:, LABEL]]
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
        "exact label": exact & labelled,
        "label with years moved on": (relative == 1) & labelled & ~exact,
        "label with other numbers": features["same label"] & ~exact & (relative == 0),
        "label is somewhere there": np.isin(a.names[own[:, LABEL]], b.rows.name) & labelled,
        "their label is somewhere here": np.isin(b.names[theirs[:, LABEL]], a.rows.name) & (theirs[:, LABEL] != NONE),
        "title is somewhere there": np.isin(a.names[own[:, TITLE]], b.names) & (own[:, TITLE] != NONE),
        "label as heading": np.maximum(overlap(LABEL, HEADING), overlap(HEADING, LABEL)) * labelled,
        "label and section swapped": overlap(LABEL, SECTION) * overlap(SECTION, LABEL) * labelled,
        "label as section": np.maximum(overlap(LABEL, SECTION), overlap(SECTION, LABEL)) * labelled,
        "caption overlap": _edge_overlap(found, Edge.CAPTION),
        "parent section overlap": _edge_overlap(found, Edge.PARENT_SECTION),
        "parent title overlap": _edge_overlap(found, Edge.PARENT_TITLE),
    }


def _edge_overlap(found: Candidates, edge: Edge) -> Floats:
    a, b = found.a.document, found.b.document

    def compare(i: int, j: int) -> float:
        return float(i == j) / 2 if NONE in (i, j) else _overlap(stems(a.text[i]), stems(b.text[j]))

    return _each_once(a.edges[found.own, edge], b.edges[found.theirs, edge], compare)


_PROSE = (
    "words before", "words after", "near words", "wide words", "sentence overlap", "same turn in sentence",
    "same count in sentence", "naming words", "same turn in list", "sentence names label",
)  # fmt: skip


def _prose(found: Candidates) -> Features:
    """How the words around two figures compare, or those of two lines of text."""
    a, b = found.a, found.b
    measures = np.zeros((len(found.own), len(_PROSE)), np.float32)
    own_cell, their_cell = a.document.role[found.own] == Role.BODY, b.document.role[found.theirs] == Role.BODY
    for entry in np.flatnonzero(~(own_cell & their_cell & a.is_number[found.own])).tolist():
        own, theirs = int(found.own[entry]), int(found.theirs[entry])
        if not a.is_number[own]:
            mine, other = (label_tokens(p.document.text[i], p.document.period_year) for p, i in ((a, own), (b, theirs)))
            measures[entry, 2:5] = mine == other, _overlap(mine, other), _overlap(mine, other)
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
        return _overlap(mine[max(i - reach, 0) : i + reach + 1], other[max(j - reach, 0) : j + reach + 1])

    return (
        run(mine[:i][::-1], other[:j][::-1]),
        run(mine[i + 1 :], other[j + 1 :]),
        around(_NEAR),
        around(_WIDE),
        _overlap(mine, other),
        mine[:i].count("#") == other[:j].count("#"),
        mine.count("#") == other.count("#"),
        _closeness(naming_words(mine, i), naming_words(other, j)),
        turn_in_list(mine, i) == turn_in_list(other, j),
    )
