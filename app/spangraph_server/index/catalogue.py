"""Which ids in the index belong to which document."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spangraph.columns import Array, Ints


class Entry(NamedTuple):
    start: int  # a multiple of 8, so that a document is whole bytes of a bitmap
    spans: int
    key: str

    @property
    def ids(self) -> range:
        return range(self.start, self.start + self.spans)


@dataclass(frozen=True)
class Catalogue:
    """Each document has one range of ids. Ranges are handed out in order and never reused."""

    entries: dict[int, Entry] = field(default_factory=dict)  # by document number, in order of `start`
    end: int = 0  # the first free id

    def plus(self, number: int, spans: int, key: str) -> Catalogue:
        entries = self.minus(number).entries | {number: Entry(self.end, spans, key)}
        return Catalogue(entries, self.end + (spans // 8 + 1) * 8)

    def minus(self, number: int) -> Catalogue:
        entries = self.entries.copy()
        entries.pop(number, None)
        return Catalogue(entries, self.end)

    @cached_property
    def spans(self) -> int:
        return sum(entry.spans for entry in self.entries.values())

    @cached_property
    def _columns(self) -> tuple[Ints, Ints]:
        starts = [entry.start for entry in self.entries.values()]
        return np.array(list(self.entries), np.int64), np.array(starts, np.int64)

    def locate(self, ids: Ints) -> tuple[Ints, Ints]:
        """The document number and the span of each id."""
        numbers, starts = self._columns
        rows = np.searchsorted(starts, ids, side="right") - 1
        return numbers[rows], ids - starts[rows]

    def bitmap(self, numbers: Collection[int]) -> tuple[Array, int]:
        """A bit for each id, set for these documents, and how many spans they have."""
        chosen = [self.entries[number] for number in set(numbers) if number in self.entries]
        bits = np.zeros(self.end // 8 + 1, np.uint8)
        for entry in chosen:
            bits[entry.start // 8 : entry.ids.stop // 8 + 1] = 255
        return bits, sum(entry.spans for entry in chosen)
