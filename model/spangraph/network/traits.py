"""What the network knows of a span apart from words: its role, size, period and standing in its table or sentence.

Each trait is a small number, with 0 for "unknown". A figure's size is coarse, and its period is relative to the
document's own, so that this year's figure looks like next year's and not like next year's comparative.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from spangraph.columns import Bools, Floats, Ints, rank_in_group
from spangraph.layout.document import NONE, Document, Edge, Kind, Role
from spangraph.matching.arithmetic import Ledger
from spangraph.matching.arrays import peaks
from spangraph.matching.periods import months_back
from spangraph.network import standing

QUERY = len(Role)  # the role of a text query
_CURRENCY = 2  # its class of unit
_STEPS_A_DECADE = 1.5

SIZES = {
    "role": QUERY + 2,
    "sign": 5,
    "unit": 7,
    "size": 18,
    "size_between": 18,
    "quarters_back": 28,
    "year_ends_back": 8,
    "years_back": 16,
    "length": 6,
    "to_date": 3,
    "from_left": 14,
    "from_right": 14,
    "row_place": 5,
    "repeat_in_table": 6,
    "repeat_on_page": 6,
    "in_sentence": 10,
    "in_list": 6,
    "list_length": 6,
    "share": 12,
    "share_between": 12,
    "row_share": 12,
    "in_table": 7,
    "row_sums": 5,
    "column_sums": 5,
}
FIRST = dict(zip(SIZES, np.cumsum([0, *SIZES.values()]).tolist(), strict=False))  # each trait's first embedding row
SIZE_TRAITS = ("size", "size_between", "share", "share_between", "row_share")
SUM_TRAITS = ("in_table", "row_sums", "column_sums")
PERIOD_TRAITS = ("quarters_back", "year_ends_back", "years_back", "length", "to_date")
COLUMN_TRAITS = ("from_left", "from_right")


def _known(where: Bools, level: Ints | Floats) -> Ints:
    known: Ints = np.where(where, np.maximum(level, 0) + 1, 0).astype(np.int64)
    return known


def _unit_class(unit: str) -> int:
    if "/" in unit:
        return 1
    return _CURRENCY if unit.isupper() else {"percent": 3, "shares": 4}.get(unit, 5)


def _figure_traits(document: Document) -> dict[str, Ints]:
    value = np.nan_to_num(document.value)
    power = np.log10(np.abs(value), where=value != 0, out=np.zeros_like(value)) + np.maximum(document.scale, 0) + 3
    return {
        "sign": _known(document.is_number, np.select([value == 0, value < 0, value % 1 != 0], [0, 1, 2], 3)),
        "unit": np.array([*map(_unit_class, document.units), 0])[document.unit],
        "size": _known(value != 0, np.floor(power)),
        "size_between": _known(value != 0, np.round(power)),  # a second grid, so that 9.9 and 10.1 stay close
    }


def _standing_traits(document: Document, unit: Ints) -> dict[str, Ints]:
    ledger = Ledger.of(document)
    cells, tables = ledger.cells, document.table[ledger.cells]
    steps = 1 - _STEPS_A_DECADE * standing.log_shares(document, (unit == 0) | (unit == _CURRENCY))
    known = ~np.isnan(steps)
    found = {"share": _known(known, np.floor(steps)), "share_between": _known(known, np.round(steps))}

    row_steps = -standing.row_peaks(ledger, -steps[cells])
    size = standing.row_peaks(ledger, np.log10(np.abs(ledger.amount[cells]) + 1.0))
    below_largest = peaks(tables, size, tables.max(initial=0) + 1)[tables] - size  # in powers of ten
    for name, level in {
        "row_share": _known(np.isfinite(row_steps), np.floor(row_steps)),
        "in_table": 1 + np.searchsorted([0, 0.3, 0.7, 1.3, 2], below_largest),
        "row_sums": 1 + standing.sum_roles(ledger, down=True),
        "column_sums": 1 + standing.sum_roles(ledger, down=False),
    }.items():
        found[name] = np.zeros(len(document), np.int64)
        found[name][cells] = level
    return found


def _period_traits(document: Document) -> dict[str, Ints]:
    months, own = document.months, document.period_months
    dated = (document.end != NONE) & (document.period_end != NONE)
    back = months_back(document.period_end, document.end)
    at_year_end = dated & (own != NONE) & (back >= own) & ((back - own) % 12 == 0) & (months % 12 == 0)
    # The last year's end is 3, 6 or 9 months back as the quarters pass, and is the same data point throughout.
    moves = at_year_end & (own != 12)
    length = np.select([months == 0, months == 3, (months == 6) | (months == 9), months == 12], [0, 1, 2, 3], 4)
    return {
        "quarters_back": _known(dated & ~moves, np.clip(np.ceil(back / 3), -2, None) + 2),
        "year_ends_back": _known(at_year_end, (back - own) // 12),
        "years_back": _known(
            (document.year != NONE) & (document.period_year != NONE), document.period_year - document.year + 7
        ),
        "length": _known(months != NONE, length),
        "to_date": _known((months > 0) & (own != NONE), (months == own).astype(np.int64)),
    }


def _repeat(where: Bools, *keys: Ints) -> Ints:
    """Which of several spans with the same keys this is; unknown where it is the only one."""
    key = np.zeros(where.sum(), np.int64)
    for part in keys:
        key = key * 1_000_003 + part[where]
    rank, count = rank_in_group(key)
    repeat = np.zeros(len(where), np.int64)
    repeat[where] = _known(count > 1, rank)
    return repeat


def _table_traits(document: Document) -> dict[str, Ints]:
    table, row, column = document.table, document.row, document.column
    body = (document.role == Role.BODY) & (table != NONE)
    last_row, last_column = np.zeros((2, table.max(initial=0) + 1), np.int64)
    np.maximum.at(last_row, table[body], row[body])
    np.maximum.at(last_column, table[body], column[body])
    label, heading, section, _ = document.context.T
    unlabelled = document.edges[:, Edge.ROW] == NONE
    return {
        "from_left": _known(body, column),
        "from_right": _known(body, last_column[table] - column),
        "row_place": _known(body, np.select([unlabelled, row == last_row[table], row == 0], [0, 1, 2], 3)),
        "repeat_in_table": _repeat(body, table, column, label, section),
        "repeat_on_page": _repeat(body, document.page, label, heading, section),
    }


def encode(count: int, traits: Mapping[str, Ints | int]) -> Ints:
    """Traits as rows of the embedding table. [spans, traits]"""
    rows = np.empty((count, len(SIZES)), np.int16)
    for column, (name, size) in enumerate(SIZES.items()):
        rows[:, column] = FIRST[name] + np.minimum(traits.get(name, 0), size - 1)
    return rows


def forget(rows: Ints, names: Iterable[str], spans: Bools | slice) -> None:
    """Make some traits of some spans unknown, in place."""
    for name in names:
        rows[spans, list(SIZES).index(name)] = FIRST[name]


def document_traits(document: Document, sentence: Ints, telling_before: Ints) -> Ints:
    """For each `figure` span, `sentence` numbers its sentence. Figures with no telling word between are one list."""
    figure_traits = _figure_traits(document)
    traits = {
        "role": document.role + 1,
        **figure_traits,
        **_standing_traits(document, figure_traits["unit"]),
        **_period_traits(document),
        **_table_traits(document),
    }
    figures = document.kind == Kind.FIGURE
    in_list, list_length = rank_in_group(telling_before + sentence)
    for name, level in {
        "in_sentence": rank_in_group(sentence)[0] + 1,
        "in_list": in_list + 1,
        "list_length": list_length,
    }.items():
        traits[name] = np.zeros(len(document), np.int64)
        traits[name][figures] = level
    return encode(len(document), traits)
