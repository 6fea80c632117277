"""Search over stored documents: exact over a few, and through the index over many. One function ranks both."""

import logging
import threading
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from spangraph.columns import Ints
from spangraph.matching.search import Hit, Query, search
from spangraph_server.index import LibraryIndex
from spangraph_server.problems import Problem
from spangraph_server.settings import Settings
from spangraph_server.store.catalog import OPEN_REPORTS, Catalog, StoredReport, stored
from spangraph_server.store.records import Record

log = logging.getLogger(__name__)

MIN_CANDIDATES = 100
MAX_CANDIDATES = 30_000  # filters that pass so little of the index are quicker to apply to each document


@dataclass(frozen=True, kw_only=True)
class Filters:
    documents: Sequence[str] | None = None
    collection: str | None = None
    pages: Collection[int] | None = None
    kinds: Collection[str] | None = None
    k: int = 10
    per_document: int | None = None


class Searcher:
    def __init__(self, settings: Settings, catalog: Catalog, index: LibraryIndex) -> None:
        self._settings = settings
        self._catalog = catalog
        self.index = index
        self._indexed: dict[int, Record] | None = None  # the state of the catalog that the index holds
        self._keys = index.documents()
        self._indexing = threading.Lock()
        self.closing = False

    def search(self, query: Query, filters: Filters, *, skip: str | None = None) -> list[Hit]:
        """`skip` is a document to leave out unless the filters name it."""
        if filters.k > self._settings.max_k:
            limit = f"the limit is {self._settings.max_k}. Ask for fewer, or raise SPANGRAPH_MAX_K"
            raise Problem("too_large", f"k is {filters.k}, and {limit}.")
        records = self._scope(filters, skip)
        totals = accumulate(record.span_count or 0 for record in records.values())
        if any(total > self._settings.exact_spans for total in totals):
            return self._through_index(query, filters, records)
        return self._rank(query, filters, records.values())

    def update_index(self) -> None:
        """After this, the index holds just the documents that were searchable before the call."""
        self._catalog.catch_up()
        with self._indexing:
            wanted = self._catalog.by_number
            if wanted is self._indexed:
                return
            for number in self._keys.keys() - wanted.keys():
                self.index.remove(number)
                del self._keys[number]
            for number, record in wanted.items():
                if self._keys.get(number) != record.vectors_key and not self.closing:
                    self._add(record)
            self._indexed = wanted

    def warm_up(self) -> None:
        """Opening a document costs more than ranking it, and a search over everything opens dozens."""
        self.update_index()
        for record in list(self._catalog.by_number.values())[-OPEN_REPORTS:]:
            with suppress(Problem):  # the search that needs that document will report it
                self._catalog.open(record)

    def _add(self, record: Record) -> None:
        assert record.vectors_key
        self.index.remove(record.number)
        try:
            if (report := self._open(record)) is not None:
                self.index.add(record.number, report.vectors, record.vectors_key)
                self._keys[record.number] = record.vectors_key
        except Problem as problem:
            log.error(problem.detail)

    def _scope(self, filters: Filters, skip: str | None) -> dict[int, Record]:
        records: Collection[Record]
        if filters.documents is not None:
            records, skip = self._catalog.records(filters.documents), None
            if filters.collection is not None:
                members = {record.id for record in self._catalog.collection(filters.collection)}
                records = [record for record in records if record.id in members]
        elif filters.collection is not None:
            records = self._catalog.collection(filters.collection)
        else:
            self._catalog.require_current()
            everything = self._catalog.by_number.copy()  # many times quicker than looking at each
            if left_out := self._catalog.by_id.get(skip or ""):
                everything.pop(left_out.number, None)
            return everything
        return {record.number: record for record in records if record.id != skip}

    def _through_index(self, query: Query, filters: Filters, records: dict[int, Record]) -> list[Hit]:
        """Ask for more candidates until enough pass the filters. A document that has given its share drops out."""
        self.update_index()
        kept: list[Hit] = []
        count = max(MIN_CANDIDATES, 4 * filters.k)
        while count <= MAX_CANDIDATES:
            others = set(self._keys) - records.keys()
            if len(others) <= len(records):
                found = self.index.search(query.vector, count, exclude=others)
            else:
                found = self.index.search(query.vector, count, allow=records.keys())
            order = np.argsort(found.documents, kind="stable")
            numbers, starts = np.unique(found.documents[order], return_index=True)
            runs = zip(numbers.tolist(), pairwise([*starts.tolist(), len(order)]), strict=True)
            grouped = found.spans[order]
            spans = {records[number].id: grouped[start:stop] for number, (start, stop) in runs if number in records}
            named = [records[number] for number in numbers.tolist() if number in records]
            hits = self._rank(query, filters, named, spans)
            if len(kept) + len(hits) >= filters.k or len(found.spans) < count:
                return _best(kept + hits, filters.k)
            shares = Counter(stored(hit.place.report).number for hit in hits)
            full = {number for number, share in shares.items() if share == filters.per_document}
            kept += [hit for hit in hits if stored(hit.place.report).number in full]
            records = {number: record for number, record in records.items() if number not in full}
            count *= 2 if full else 8
        return _best(kept + self._rank(query, filters, records.values()), filters.k)

    def _rank(
        self, query: Query, filters: Filters, records: Collection[Record], spans: dict[str, Ints] | None = None
    ) -> list[Hit]:
        opened = map(self._open if filters.documents is None else self._catalog.open, records)
        return search(
            query,
            (report for report in opened if report is not None),
            k=filters.k,
            pages=filters.pages,
            kinds=filters.kinds,
            per_document=filters.per_document,
            candidates=spans,
        )

    def _open(self, record: Record) -> StoredReport | None:
        """None for a document that stopped being searchable a moment ago."""
        try:
            return self._catalog.open(record)
        except Problem as problem:
            if problem.code in ("not_found", "not_ready"):
                return None
            raise


def _best(hits: list[Hit], k: int) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)[:k]
