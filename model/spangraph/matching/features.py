"""Everything that is measured of a pick and a candidate, for the calibration to weigh."""

import numpy as np

from spangraph.layout.document import NONE
from spangraph.matching.arrays import groups, paired, peaks
from spangraph.matching.candidates import Candidates, Features, vector_features
from spangraph.matching.names import name_features
from spangraph.matching.periods import UNKNOWN, Extent
from spangraph.matching.prose import prose_features
from spangraph.matching.tables import table_features


def measure(found: Candidates) -> Features:
    parts = (vector_features, table_features, _arithmetic, _periods, _form, name_features, prose_features)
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
