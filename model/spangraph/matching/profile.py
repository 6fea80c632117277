"""What matching needs to know of one report, worked out once and kept while the report is in use."""

from functools import cached_property
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from spangraph.columns import Bools, Floats, Ints
from spangraph.layout.document import NONE, Edge, Kind
from spangraph.matching.arithmetic import Ledger, significant_digits, surprise
from spangraph.matching.arrays import look_up
from spangraph.matching.periods import Periods
from spangraph.matching.wording import Sentences, stems, timeless_words
from spangraph.report import Report

LABEL, HEADING, SECTION, TITLE = range(4)  # the columns of `Document.context`
_MOST_SPANS = 400_000  # in all the profiles that are kept, at roughly 600 bytes each


class Lines:
    """The rows, or the columns, of all a document's tables. Those of one table have consecutive numbers."""

    def __init__(self, profile: Profile, of_span: Ints, context: int) -> None:
        cells, document = profile.ledger.cells, profile.document
        self.of_span = of_span
        self.cell = cells[np.unique(of_span[cells], return_index=True)[1]]  # [lines] the first of each
        self.table = document.table[self.cell]
        self.name = profile.names[document.context[self.cell, context]]
        self.start = np.searchsorted(self.table, np.arange(document.table.max(initial=0) + 2))  # [tables + 1]
        members = sparse.csr_array(
            (np.ones(len(cells), np.float32), (of_span[cells], np.searchsorted(profile.numbers, cells))),
            shape=(len(self.cell), len(profile.numbers)),
        )
        summed = members @ profile.number_vectors
        self.vectors: Floats = summed / np.linalg.norm(summed, axis=1, keepdims=True).clip(min=1e-6)

    def __len__(self) -> int:
        return len(self.cell)


class Profile:
    """Holds no reference to its `Report`, which would keep that alive."""

    def __init__(self, report: Report) -> None:
        self.document = document = report.document
        self.vectors = report.vectors
        self.ledger = Ledger.of(document)
        self.periods = Periods.of(document)
        self.sentences = Sentences(document)
        self.is_number = document.is_number
        self.numbers = np.flatnonzero(self.is_number)
        self.number_vectors = self.vectors[self.numbers].astype(np.float32)

        self._by_row = self.ledger.cells[np.argsort(self.ledger.row[self.ledger.cells], kind="stable")]
        self._row_starts = np.r_[0, np.bincount(self.ledger.row[self._by_row]).cumsum(), len(self._by_row)]
        self.figure = np.abs(self.ledger.amount)
        self.digits = significant_digits(self.figure)
        self.surprise = surprise(self.figure)
        self.size = np.abs(np.nan_to_num(document.value)) * 10.0 ** document.scale.clip(min=0)
        self.unit = np.array([*map(hash, document.units), 0])[document.unit]
        self.percent = self.unit == hash("percent")

        # An index of NONE reads the last entry of these, which stands for no phrase.
        self.phrases = [*document.phrases, ""]
        self.names = np.array([hash(words) if (words := timeless_words(text)) else 0 for text in self.phrases])
        self.row_name = self.names[document.context[:, LABEL]] ^ (self.names[document.context[:, SECTION]] >> 1)

        # A passage is the table row or the paragraph that a span stands in.
        self.inline = document.kind == Kind.FIGURE
        self.line = np.where(self.inline, document.edges[:, Edge.HOST], np.arange(len(document)))
        self.passage = np.where(self.ledger.row == NONE, document.block[self.line], len(document) + self.ledger.row)

    @cached_property
    def rows(self) -> Lines:
        return Lines(self, self.ledger.row, LABEL)

    @cached_property
    def columns(self) -> Lines:
        return Lines(self, self.ledger.column, HEADING)

    @cached_property
    def titles(self) -> Ints:
        return np.unique(self.names[self.document.context[self.numbers, TITLE]])

    @cached_property
    def _names_in_tables(self) -> list[Ints]:
        cells = self.ledger.cells
        names = self.names[self.document.context[cells]].T
        return [np.unique((part ^ self.document.table[cells])[part != 0]) for part in names]

    def in_table_of(self, spans: Ints, part: int, names: Ints) -> Bools:
        """Whether some cell in each span's table has each name as its label, heading or section."""
        keys = self._names_in_tables[part]
        found: Bools = look_up(keys, np.ones(len(keys), np.bool_), names ^ self.document.table[spans], False)
        return found

    @cached_property
    def _word_vectors(self) -> Floats:
        return self.vectors[~self.is_number].astype(np.float32)

    def all_stems(self, span: int) -> frozenset[str]:
        label, heading, section, _ = self.document.context[span].tolist()
        return stems(self.phrases[label]) | stems(self.phrases[heading]) | stems(self.phrases[section])

    def row_cells(self, row: int) -> Ints:
        """Empty for a row of NONE."""
        return self._by_row[self._row_starts[row] : self._row_starts[row + 1]]

    def pool(self, numbers: bool) -> tuple[Ints, Floats]:
        """The spans that are numbers, or those that are not, with their vectors."""
        return (self.numbers, self.number_vectors) if numbers else (np.flatnonzero(~self.is_number), self._word_vectors)


_profiles: WeakKeyDictionary[Report, Profile] = WeakKeyDictionary()  # the least recently used comes first
_lock = Lock()


def profile_of(report: Report) -> Profile:
    with _lock:
        profile = _profiles[report] = _profiles.pop(report) if report in _profiles else Profile(report)
        kept = list(_profiles)
        excess = sum(map(len, kept)) - _MOST_SPANS
        for oldest in kept[:-2]:
            if excess > 0:
                excess -= len(oldest)
                del _profiles[oldest]
        return profile
