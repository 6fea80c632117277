"""Labels mined from consecutive reports, with no annotator.

Figures that a later report repeats tie its rows to the earlier one's, whatever their wording. The cells of two tied
rows are then paired by the roles of their columns: current with current, prior with prior, change with change.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from spangraph.columns import Bools, Ints
from spangraph.layout.document import NONE, Document, Edge, Kind, Role
from spangraph.matching.arithmetic import Ledger, certain_rows, find_echoes
from spangraph.matching.arrays import is_single, join, paired
from spangraph.matching.periods import Extent, Periods
from spangraph.matching.wording import Sentence, Sentences, masked_tokens, timeless_words
from spangraph.training.labels.corpus import FURTHEST, Links, Source

_LEAST_WORDS = 6  # in a line or sentence that is to be known by its wording
_COPY = 0.8  # the share of figures unchanged in place above which a table is last time's, printed again


def in_time_order(sources: Sequence[Source]) -> list[Source]:
    """By the reports' own periods where all state one, and otherwise by the numbers in their names."""
    ordered = sorted(sources, key=lambda source: re.sub(r"\d+", lambda n: n[0].zfill(12), source.name.casefold()))
    for field in ("period_end", "period_year"):
        if all(getattr(source.document, field) != NONE for source in ordered):
            return sorted(ordered, key=lambda source: getattr(source.document, field))
    return ordered


def mine_series(documents: Sequence[Document], first: int = 0) -> list[Links]:
    """Links between reports in time order, which are the corpus's sources from number `first` on."""
    issues = [_Issue(document) for document in documents]
    cells: dict[tuple[int, int], Ints] = {}
    links = []
    for gap in range(1, FURTHEST + 1):
        for i, (a, b) in enumerate(zip(issues, issues[gap:], strict=False)):
            found = _pair_tables(a, b)
            if gap > 1:
                start, step = cells[i, i + gap - 1], cells[i + gap - 1, i + gap]
                via, onward = join(start[:, 1], step[:, 0])
                chained = np.c_[start[via, 0], step[onward, 1]]
                found = np.r_[found, chained[~a.periods[chained[:, 0]].other_extent(b.periods[chained[:, 1]])]]
            cells[i, i + gap] = found = _undisputed(np.unique(found, axis=0), b)
            left, right = np.r_[found, _pair_prose(a, b)].astype(np.int32).T
            if len(left):
                links.append(Links(first + i, first + i + gap, "series", left, right))
    return links


def _undisputed(pairs: Ints, b: _Issue) -> Ints:
    """Leave out the spans whose counterparts disagree, as a figure does with its "previously reported" self."""
    figures = np.unique(np.c_[pairs[:, 0], np.abs(b.ledger.amount[pairs[:, 1]])], axis=0)
    agreed: Ints = pairs[np.isin(pairs[:, 0], figures[is_single(figures[:, 0]), 0])]
    return agreed


class _Issue:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.ledger = Ledger.of(document)
        self.periods = Periods.of(document)
        cells = self.ledger.cells
        self.width = Counter(document.table[cells[np.unique(self.ledger.column[cells], return_index=True)[1]]].tolist())
        self.height = Counter(document.table[cells[np.unique(self.ledger.row[cells], return_index=True)[1]]].tolist())

        # A column's family is its heading without the period, which its comparative columns share.
        names = [" ".join(timeless_words(phrase)) + "%" * ("%" in phrase) for phrase in document.phrases] + [""]
        self.family = np.array([hash(name) for name in names])[document.context[:, 1]]
        self.percent = np.array([unit == "percent" for unit in document.units] + [False])[document.unit]

        texts, sentences = list(document.text), Sentences(document)
        lines = np.flatnonzero((document.kind == Kind.TEXT) & (document.role != Role.MARGIN)).tolist()
        masked = ((tuple(token for _, token in masked_tokens(texts[i], document.period_year)), i) for i in lines)
        self.lines = _singles((tokens, i) for tokens, i in masked if _is_wordy(tokens))
        figures = np.flatnonzero(document.kind == Kind.FIGURE).tolist()
        self.figures: dict[Sentence, int] = _singles((sentences[i], i) for i in figures if _is_wordy(sentences[i][0]))


def _is_wordy(tokens: tuple[str, ...]) -> bool:
    return sum(token.isalpha() for token in tokens) >= _LEAST_WORDS


def _singles[Key: Hashable](entries: Iterable[tuple[Key, int]]) -> dict[Key, int]:
    """The keys that stand once, with their spans."""
    spans: dict[Key, int] = {}
    for key, span in entries:
        spans[key] = NONE if key in spans else span
    return {key: span for key, span in spans.items() if span != NONE}


def _pair_prose(a: _Issue, b: _Issue) -> Ints:
    """Lines and sentences that differ only in their numbers, and the figures in those sentences."""
    pairs = [(span, b.lines[key]) for key, span in a.lines.items() if key in b.lines]
    sentences = defaultdict(list)
    for key, span in a.figures.items():
        if key in b.figures:
            sentences[key[0]].append((span, b.figures[key]))
    for figures in sentences.values():
        # Unchanged, it may be last year's discussion, which a report prints again below this year's.
        if any(a.document.text[i] != b.document.text[j] for i, j in figures):
            pairs += figures
    return np.array(pairs, np.int64).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class _TiedTables:
    rows: int  # how many are tied
    heights: tuple[int, int]
    widths: tuple[int, int]
    left: Ints  # every cell of each tied row ...
    right: Ints  # ... against every cell of the row that it is tied to
    earlier: Ints  # the echoes that tie them
    later: Ints
    less: Ints


def _tied_tables(a: _Issue, b: _Issue) -> Iterator[_TiedTables]:
    echoes = find_echoes(a.ledger, b.ledger)
    rows = certain_rows(a.ledger, b.ledger, echoes)
    tables = paired(a.document.table[echoes.earlier], b.document.table[echoes.later])
    link, i = join(a.ledger.row[echoes.earlier[rows]], a.ledger.row[a.ledger.cells])
    k, j = join(b.ledger.row[echoes.later[rows]][link], b.ledger.row[b.ledger.cells])
    left, right, of_pair = a.ledger.cells[i[k]], b.ledger.cells[j], tables[rows][link[k]]
    for key, count in zip(*np.unique(tables[rows], return_counts=True), strict=True):
        cells, own = of_pair == key, tables == key
        first, second = divmod(int(key), 2**32)
        shapes = (a.height[first], b.height[second]), (a.width[first], b.width[second])
        ties = echoes.earlier[own], echoes.later[own], echoes.less[own]
        yield _TiedTables(int(count), *shapes, left[cells], right[cells], *ties)


def _pair_tables(a: _Issue, b: _Issue) -> Ints:
    found = [np.empty((0, 2), np.int64)]
    for tied in _tied_tables(a, b):
        if tied.rows < 2 or (tied.rows < 4 and 4 * tied.rows < min(tied.heights)):  # a few figures may meet by chance
            continue
        chosen = _by_position(a, b, tied)
        if chosen is None:
            chosen = _by_period(a, b, tied)
        if not chosen.any():
            chosen = _by_subtraction(a, b, tied)
        left, right = tied.left[chosen], tied.right[chosen]
        single = is_single(left) & is_single(right)
        left, right = left[single], right[single]
        labels = np.c_[a.document.edges[left, Edge.ROW], b.document.edges[right, Edge.ROW]]
        found += [np.c_[left, right], labels[(labels != NONE).all(axis=1)]]
    return np.concatenate(found)


def _by_position(a: _Issue, b: _Issue, tied: _TiedTables) -> Bools | None:
    """Two printings of one table have their columns in the same order. None if these are not that."""
    if tied.widths[0] != tied.widths[1] or 3 * tied.rows < max(tied.heights):
        return None
    in_place: Bools = a.document.column[tied.left] == b.document.column[tied.right]
    left, right = tied.left[in_place], tied.right[in_place]
    filled = a.ledger.amount[left] != 0
    if not filled.any() or (a.ledger.amount[left] == b.ledger.amount[right])[filled].mean() > _COPY:
        return None
    own, theirs = a.periods[left], b.periods[right]
    dated = own.both_dated(theirs)
    clash = (dated & ~own.same_age(theirs)) | own.other_extent(theirs) | (a.percent[left] != b.percent[right])
    renamed = (a.family[left] != b.family[right]) & ~dated
    # Headings in a language whose month names are not known all differ; one that differs alone is another column.
    if clash.mean() > 0.1 or 0 < renamed.mean() < 0.5 or _changes_family(a, b, tied, left, right):
        return None
    in_place[in_place] = ~clash
    return in_place


def _changes_family(a: _Issue, b: _Issue, tied: _TiedTables, left: Ints, right: Ints) -> bool:
    """A heading has moved to another column, as when segments are listed in a new order."""
    moved = a.family[left] != b.family[right]
    return bool(np.isin(a.family[left[moved]], b.family[tied.right]).any())


def _by_period(a: _Issue, b: _Issue, tied: _TiedTables) -> Bools:
    """Pair cells whose periods play the same role, within the families of columns that the echoes run between."""
    same_year = a.document.year[tied.earlier] == b.document.year[tied.later]
    if same_year.mean() < 0.5:  # a figure and its echo are of one period, so these periods were misread
        return np.zeros(len(tied.left), bool)
    own, theirs = a.periods[tied.left], b.periods[tied.right]
    family_a, family_b = a.family[tied.left], b.family[tied.right]
    echoed = set(zip(a.family[tied.earlier].tolist(), b.family[tied.later].tolist(), strict=True))
    related = np.array([pair in echoed for pair in zip(family_a.tolist(), family_b.tolist(), strict=True)])
    if all(first == second for first, second in echoed):
        related |= family_a == family_b
    related &= own.same_age(theirs) & (a.percent[tied.left] == b.percent[tied.right])
    chosen: Bools = related & ~own.other_extent(theirs)
    if a.document.period_months == 3:  # a first quarter is also a year to date, where the table has no quarter
        chosen |= related & (theirs.extent == Extent.YEAR_TO_DATE) & ~np.isin(tied.left, tied.left[chosen])
    return chosen


def _by_subtraction(a: _Issue, b: _Issue, tied: _TiedTables) -> Bools:
    """A first quarter's column goes with the quarter that was taken from the half year to give it."""
    if (tied.less == NONE).any() or tied.widths[1] != 2 * tied.widths[0]:
        return np.zeros(len(tied.left), bool)
    smaller = np.abs(b.ledger.amount[tied.less]) < np.abs(b.ledger.amount[tied.later])
    quarter = tied.less if smaller.mean() > 0.5 else tied.later
    columns = paired(a.ledger.column[tied.earlier], b.ledger.column[quarter])
    return np.isin(paired(a.ledger.column[tied.left], b.ledger.column[tied.right]), columns)
