"""The index as the service uses it: safe across threads, regrouped as it grows, and saved now and then."""

import logging
import math
import os
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import faiss
import numpy as np

from spangraph.columns import Floats, Ints
from spangraph_server.index import snapshot
from spangraph_server.index.catalogue import Catalogue
from spangraph_server.index.lists import InvertedLists
from spangraph_server.index.lock import ReadersWriterLock
from spangraph_server.index.tree import Tree

log = logging.getLogger(__name__)

EXACT_SPANS = 100_000  # searching this many float16 vectors takes about 2 ms
# A search of a larger library looks at this many eligible spans for each root of its size: 400,000 of ten million,
# where a quarter of that left recall@10 at 0.95 for figures of companies that the library did not have.
SCANNED_PER_ROOT = 125
MOSTLY = 0.98  # of spans eligible, from which the rest are sifted out afterwards: a selector slows a scan by 40%
SAMPLE_PER_LIST = 32
BATCH = 16_384  # spans encoded at a time, which bounds both scratch memory and how long a search waits
QUIET_SECONDS = 2.0  # a snapshot waits for a pause this long in the changes,
PATIENCE_SECONDS = 60.0  # but no longer than this


class Candidates(NamedTuple):
    """Spans near a query, best first."""

    documents: Ints
    spans: Ints
    scores: Floats  # cosines; within about 0.01 once the index is no longer exact


def _lists_for(spans: int) -> int:
    return 2 * math.isqrt(spans)


class LibraryIndex:
    """Opens the snapshot at `path`, or starts empty if that is missing, damaged or of another fingerprint."""

    def __init__(self, path: Path, fingerprint: str, dimensions: int, *, exact_spans: int = EXACT_SPANS) -> None:
        self._path, self._draft = path, path.with_name(path.name + ".part")
        self._fingerprint, self._dimensions, self._exact_spans = fingerprint, dimensions, exact_spans
        self._lists, self._catalogue = self._load()
        self._successor: InvertedLists | None = None  # being filled, and given every change meanwhile
        self._saved = self._catalogue
        self._changed_at = 0.0
        self._searches = ReadersWriterLock()
        self._changes = threading.Lock()  # whoever holds it can read the lists without stopping searches
        self._upkeep = threading.Lock()
        self._closed = threading.Event()
        self._keeper = threading.Thread(target=self._keep, name="index-upkeep", daemon=True)
        self._keeper.start()

    def __len__(self) -> int:
        return self._catalogue.spans

    def __contains__(self, number: int) -> bool:
        return number in self._catalogue.entries

    @property
    def exact(self) -> bool:
        return self._lists.exact

    def documents(self) -> dict[int, str]:
        """The key that each document was added with, by its number."""
        return {number: entry.key for number, entry in self._catalogue.entries.items()}

    def add(self, number: int, vectors: Floats, key: str = "") -> None:
        """Make a document's unit vectors searchable, all at once, in place of any that the number had."""
        if vectors.shape[1:] != (self._dimensions,):
            raise ValueError(f"expected vectors of {self._dimensions} dimensions, got an array of {vectors.shape}")
        with self._changes:
            self._remove(number)
            catalogue = self._catalogue.plus(number, len(vectors), key)
            ids = np.arange(len(vectors)) + catalogue.entries[number].start
            for start in range(0, len(vectors), BATCH):
                rows = slice(start, start + BATCH)
                encoded = self._lists.encode(vectors[rows])
                with self._searches.writing():
                    self._lists.add(ids[rows], *encoded)
                if self._successor:
                    self._successor.add(ids[rows], *self._successor.encode(vectors[rows]))
            self._catalogue, self._changed_at = catalogue, time.monotonic()

    def remove(self, number: int) -> None:
        """Forget a document, if it is here. It leaves the snapshot at the next pause in the changes."""
        with self._changes:
            self._remove(number)

    def _remove(self, number: int) -> None:
        if entry := self._catalogue.entries.get(number):
            with self._searches.writing():
                self._lists.remove(entry.ids)
                self._catalogue, self._changed_at = self._catalogue.minus(number), time.monotonic()
            if self._successor:
                self._successor.remove(entry.ids)

    def search(
        self, query: Floats, n: int, *, exclude: Collection[int] = (), allow: Collection[int] | None = None
    ) -> Candidates:
        """The `n` spans nearest to a vector. There are fewer only if the eligible documents have fewer."""
        query = np.asarray(query, np.float32)
        query = query / (np.linalg.norm(query) or 1)
        with self._searches.reading():
            catalogue = self._catalogue
            bits, eligible = catalogue.bitmap(exclude if allow is None else set(allow) - set(exclude))
            chosen = faiss.IDSelectorBitmap(len(bits), faiss.swig_ptr(bits))
            selector: faiss.IDSelector | None = chosen
            if allow is None:
                selector, eligible = faiss.IDSelectorNot(chosen) if eligible else None, catalogue.spans - eligible
            n = min(n, eligible)
            ids: Ints = np.empty(0, np.int64)
            scores: Floats = np.empty(0, np.float32)
            scanned = max(SCANNED_PER_ROOT * math.isqrt(catalogue.spans), self._exact_spans, n)
            share, asked = scanned / max(eligible, 1), n
            if n and selector and allow is None and eligible > MOSTLY * catalogue.spans:
                ids, scores = self._lists.search(query, 4 * n, share, None)
                wanted = (ids < catalogue.end) & (bits.take(ids >> 3, mode="clip") >> (ids & 7) & 1 == 0)
                ids, scores = ids[wanted][:n], scores[wanted][:n]
            while len(ids) < n:
                ids, scores = self._lists.search(query, asked, share, selector)
                listed = ids < catalogue.end  # the rest are of a document that is still being added
                ids, scores = ids[listed][:n], scores[listed][:n]
                if share >= 1 and listed.all():
                    break
                share, asked = share * 4, asked if listed.all() else asked * 4
        return Candidates(*catalogue.locate(ids), scores)

    def settle(self) -> None:
        """Do now what would be done in the background: regroup if the lists are outgrown, and save."""
        with self._upkeep:
            if self._outgrown():
                self._regroup()
            self._save()

    def close(self) -> None:
        """Stop the background work and save."""
        self._closed.set()
        self._keeper.join()
        with self._upkeep:
            self._save()

    def _keep(self) -> None:
        due_since = None
        while not self._closed.wait(QUIET_SECONDS / 2):
            now = time.monotonic()
            due_since = (due_since or now) if self._worth_saving() else None
            try:
                with self._upkeep:
                    if self._outgrown():
                        self._regroup()
                    elif due_since and (now - self._changed_at > QUIET_SECONDS or now - due_since > PATIENCE_SECONDS):
                        due_since = None
                        self._save()
            except Exception:
                log.exception("Index upkeep failed; searches go on with the present lists")
                self._closed.wait(PATIENCE_SECONDS)

    def _outgrown(self) -> bool:
        """Lists are regrouped each time the library quadruples, so regrouping costs a constant for each span."""
        spans = len(self)
        return spans > self._exact_spans and _lists_for(spans) >= 2 * self._lists.count

    def _regroup(self) -> None:
        faiss.omp_set_num_threads(1)
        old, wanted = self._lists, _lists_for(len(self))
        with self._changes:
            every = slice(None, None, max(1, len(self) // (wanted * SAMPLE_PER_LIST)))
            sample = np.concatenate([old.read(number, every)[1] for number in range(old.count)])
        if len(sample) <= 1:
            return
        new = InvertedLists(Tree.train(sample, wanted))
        del sample
        with self._changes:
            self._successor, end = new, self._catalogue.end
        try:
            for number in range(old.count):
                if self._closed.is_set():
                    return
                with self._changes:  # for a whole list, because a removal reorders it
                    for start in range(0, old.size(number), BATCH):
                        ids, vectors = old.read(number, slice(start, start + BATCH))
                        new.add(ids[ids < end], *new.encode(vectors[ids < end]))
            with self._changes, self._searches.writing():
                self._lists, self._successor, self._saved = new, None, Catalogue()
            log.info("Regrouped %d spans into %d lists", len(self), new.count)
        finally:
            with self._changes:
                self._successor = None

    def _worth_saving(self) -> bool:
        """A deleted document must leave the disk. New ones can wait until a start would have a tenth to catch up."""
        saved, now = self._saved, self._catalogue
        return saved is not now and (not saved.entries.items() <= now.entries.items() or now.spans > 1.1 * saved.spans)

    def _save(self) -> None:
        if self._saved is self._catalogue:
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._draft.open("wb") as file:
                with self._changes:
                    catalogue = self._catalogue
                    snapshot.write(file, self._fingerprint, self._lists, catalogue)
                file.flush()
                os.fsync(file.fileno())
            self._draft.replace(self._path)
            self._saved = catalogue
        except OSError as error:
            log.warning("Could not save the index, so the next start will rebuild it: %s", error)
            self._discard(self._draft, self._path)  # the old one may hold a deleted document
            self._saved = self._catalogue  # try again after further changes

    def _load(self) -> tuple[InvertedLists, Catalogue]:
        self._discard(self._draft)
        try:
            return snapshot.read(self._path, self._fingerprint)
        except FileNotFoundError:
            pass
        except (snapshot.UnusableSnapshot, OSError) as error:
            log.warning("Rebuilding the index, because %s cannot be used: %s", self._path, error)
            self._discard(self._path)
        return InvertedLists(Tree.single(self._dimensions)), Catalogue()

    @staticmethod
    def _discard(*paths: Path) -> None:
        for path in paths:
            with suppress(OSError):
                path.unlink()
