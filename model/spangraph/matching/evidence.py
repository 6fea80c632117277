"""The reasons for a point, in a few words, and the check of a matched row for a restated figure."""

from collections.abc import Iterator, Mapping

import numpy as np

from spangraph.layout.document import NONE
from spangraph.matching.candidates import Candidates
from spangraph.matching.pairing import Tally
from spangraph.matching.profile import HEADING, LABEL, Profile

_SURE_COLUMNS = 3.0  # the weight of repeats from which one column is known to be another's comparative
_KINSHIP = ("label overlap", "label as heading", "label as section", "rows tied", "passages share figures")
_OTHER_LENGTHS = ("other length", "other length in one-length report", "balance against flow")


def describe_match(found: Candidates, own: int, theirs: int, measured: Mapping[str, float]) -> Iterator[str]:
    """What speaks against the match comes first, and then the most telling of the rest."""
    a, b = found.a, found.b
    other_length = any(measured[name] for name in _OTHER_LENGTHS)
    if other_length:
        yield f"{_length(b, theirs)} against {_length(a, own)}"
    if measured["other age"]:
        yield "its period plays another role"
    if echo := _describe_echo(found, own, theirs):
        yield echo
    elif measured["pick in their passage"] >= 0.6:
        yield f"{a.document.text[own]} is repeated beside it"
    elif measured["tables tied but not rows"] > 1.5 and a.digits[own] >= 3:
        yield "the table repeats figures, but not this row's"
    if measured["sentence overlap"] >= 0.6:
        yield "same wording" if measured["sentence overlap"] == 1 else "similar wording"
    elif measured["same label"]:
        yield "same label and section" if measured["same section"] else "same label"
    elif label := b.phrases[b.document.context[theirs, LABEL]]:
        yield f"labelled “{label}”"
    if measured["row partner"] and measured["column partner"] and measured["row named alike"] >= 0.5:
        yield "the tables align"
    if measured["same age"] and not other_length:
        yield "same role of period"
    if measured["reverse match"]:
        yield "each is the other's nearest"


def rests_on_place(found: Candidates, own: int, theirs: int, measured: Mapping[str, float]) -> bool:
    """A row that stands where the pick's did, but shares no word and no figure with it, may be renamed or new."""
    labels = found.a.document.context[own, LABEL], found.b.document.context[theirs, LABEL]
    in_its_place = measured["row partner"] > 0 and measured["row named alike"] >= 0.5
    return in_its_place and NONE not in labels and not any(measured[name] for name in _KINSHIP)


def _length(report: Profile, span: int) -> str:
    return f"{months} months" if (months := report.document.months[span]) else "a balance"


def _describe_echo(found: Candidates, own: int, theirs: int) -> str | None:
    a, b, pairing = found.a, found.b, found.pairing
    echoes = pairing.between_rows(a.ledger.row[own], b.ledger.row[theirs]).tolist()
    if not echoes:
        return None
    echo = max(echoes, key=lambda i: (pairing.own[i] == own, pairing.theirs[i] == theirs, a.digits[pairing.own[i]]))
    mine, other = a.document.text[pairing.own[echo]], b.document.text[pairing.theirs[echo]]
    if pairing.their_less[echo] != NONE:
        return f"{other} less {b.document.text[pairing.their_less[echo]]} equals {mine}"
    if pairing.own_less[echo] != NONE:
        return f"{mine} less {a.document.text[pairing.own_less[echo]]} equals {other}"
    return f"both rows show {mine}"


def describe_absence(found: Candidates, own: int, measured: Mapping[str, float]) -> Iterator[str]:
    """`measured` is of the nearest candidate."""
    labelled = found.a.ledger.row[own] != NONE and found.a.document.context[own, LABEL] != NONE
    if measured["row named alike"] >= 0.5 and not measured["row partner"] and not measured["same label"]:
        yield "its table is there without this row"
    elif labelled and not measured["label is somewhere there"]:
        yield "no row has this label"
    elif measured["same label"] and measured["other age"]:
        yield "its row is there without this period"
    else:
        yield "nothing is close enough"
    if found.a.digits[own] >= 3 and found.pairing.tied_rows > 0.2 and not found.pairing.printed[own]:
        yield "its figure is not repeated"


def find_restatement(found: Candidates, own: int, theirs: int) -> tuple[bool, int] | None:
    """For two matched cells, the later row's differing figure for the earlier cell's period.

    Gives whether the pick is the earlier one, and the cell of the later report.
    """
    a, b, pairing = found.a, found.b, found.pairing
    if NONE in (a.ledger.row[own], b.ledger.row[theirs]) or pairing.forward is None:
        return None
    if pairing.forward:
        cell = _restated(a, own, b, theirs, pairing.repeated_columns, True)
    else:
        cell = _restated(b, theirs, a, own, pairing.repeated_columns, False)
    return None if cell is None else (pairing.forward, cell)


def _restated(early: Profile, cell: int, late: Profile, match: int, repeats: Tally, forward: bool) -> int | None:
    first, second = early.document, late.document
    row = late.row_cells(late.ledger.row[match])
    if (late.figure[row] == early.figure[cell]).any():
        return None
    columns = np.full(len(row), early.ledger.column[cell]), late.ledger.column[row]
    support = repeats(*(columns if forward else columns[::-1]))
    repeated = (support >= _SURE_COLUMNS) & (support == support.max()) & (row != match)
    dated = (second.end[row] != NONE) & (first.end[cell] != NONE)
    same_period = (second.end[row] == first.end[cell]) & (second.months[row] == first.months[cell])
    heading = late.names[second.context[row, HEADING]]
    alike = (heading == late.names[second.context[match, HEADING]]) | (
        heading == early.names[first.context[cell, HEADING]]
    )
    comparative = np.where(dated, same_period, repeated) & alike
    cells = row[comparative & (late.percent[row] == early.percent[cell])].tolist()
    if len(cells) != 1 or _agree(early, cell, late, cells[0]):
        return None
    return int(cells[0])


def _agree(a: Profile, first: int, b: Profile, second: int) -> bool:
    """Equal once rounded to the coarser of two scales or precisions."""
    scales = [int(a.document.scale[first]), int(b.document.scale[second])]
    scales = [0, 0] if NONE in scales else scales
    sizes, steps = [], []
    for report, span, scale in zip((a, b), (first, second), scales, strict=True):
        sizes.append(abs(report.document.value[span]) * 10.0**scale)
        steps.append(10.0 ** (scale - _decimals(report, span)))
    return bool(abs(sizes[0] - sizes[1]) <= 0.5001 * max(steps))


def _decimals(report: Profile, span: int) -> int:
    """As printed, so 2.50 has two."""
    printed = "".join(filter(str.isdigit, report.document.text[span])).lstrip("0")
    value = abs(report.document.value[span])
    return max(len(printed) - int(np.floor(np.log10(value))) - 1, 0) if value else 4
