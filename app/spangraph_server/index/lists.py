"""Vectors in FAISS inverted lists: one list of exact float16, or many lists of 8-bit codes. Not thread-safe."""

import math
from typing import Any

import faiss
import numpy as np
from faiss.contrib.ivf_tools import add_preassigned
from numpy.typing import NDArray

from spangraph.columns import Array, Floats, Ints
from spangraph_server.index.tree import Tree

# Codes cover the whole range of a unit vector's components, so later documents are never clipped and regrouping loses
# nothing. Distances are Euclidean, where rounding errs least for the nearest vectors.
HALF_RANGE = 127.0
# A list is given room for this share more. Left to FAISS it would double, and use half as much memory again.
HEADROOM = 1 / 16


class InvertedLists:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.count, dimensions = tree.leaves.shape
        self.exact: bool = self.count == 1
        self._quantizer = faiss.IndexFlatL2(dimensions)
        self._quantizer.add(self._scaled(tree.leaves))
        codes = faiss.ScalarQuantizer.QT_fp16 if self.exact else faiss.ScalarQuantizer.QT_8bit_direct
        self._ivf = faiss.IndexIVFScalarQuantizer(
            self._quantizer, dimensions, self.count, codes, faiss.METRIC_L2, False
        )
        self._ivf.is_trained = True
        self._stored: Any = self._ivf.invlists
        self._spare = np.zeros(self.count, np.int64)  # entries that each list is known to have room for

    def _scaled(self, vectors: Floats) -> NDArray[np.float32]:
        if self.exact:
            return vectors.astype(np.float32, copy=False)
        scaled: NDArray[np.float32] = np.multiply(vectors, HALF_RANGE, dtype=np.float32)
        scaled += HALF_RANGE
        np.rint(scaled, out=scaled)
        return scaled

    def encode(self, vectors: Floats) -> tuple[Floats, Ints]:
        """What `add` takes. This is most of the work, and safe during a search."""
        vectors = np.ascontiguousarray(vectors, np.float32)
        return self._scaled(vectors), self.tree.assign(vectors)

    def add(self, ids: Ints, scaled: Floats, lists: Ints) -> None:
        faiss.omp_set_num_threads(1)  # a setting of the calling thread; the other cores are reading PDFs
        added = np.bincount(lists, minlength=self.count)
        for number in np.flatnonzero(added > self._spare).tolist():
            self._make_room(number, int(added[number]))
        self._spare -= added
        add_preassigned(self._ivf, scaled, lists, ids)  # type: ignore[no-untyped-call]

    def _make_room(self, number: int, more: int) -> None:
        """A C++ vector that grows from empty takes just the memory asked for, and keeps it when it shrinks."""
        contents, size = [column.copy() for column in self.contents(number)], self.size(number)
        self._spare[number] = more + math.ceil(HEADROOM * (size + more))
        for entries in 0, size + int(self._spare[number]), size:
            self._stored.resize(number, entries)
        for column, kept in zip(self.contents(number), contents, strict=True):
            column[:] = kept

    def remove(self, ids: range) -> None:
        faiss.omp_set_num_threads(1)
        self._ivf.remove_ids(faiss.IDSelectorRange(ids.start, ids.stop))

    def search(self, query: Floats, n: int, share: float, selector: faiss.IDSelector | None) -> tuple[Ints, Floats]:
        """The ids and cosines of the `n` nearest vectors in the nearest `share` of the lists, best first."""
        options = faiss.SearchParametersIVF()
        options.nprobe = min(math.ceil(share * self.count), self.count)
        options.sel = selector
        distances, ids = self._ivf.search(self._scaled(query[None]), n, params=options)
        found = ids >= 0
        return ids[found], 1 - distances[found] / (2 if self.exact else 2 * HALF_RANGE**2)

    def size(self, number: int) -> int:
        return int(self._stored.list_size(number))

    def contents(self, number: int) -> tuple[Array, Array]:
        """One list's ids and code bytes, as writable views that last until the next change."""
        size, stored = self.size(number), self._stored
        if not size:
            return np.empty(0, np.int64), np.empty(0, np.uint8)
        return (
            faiss.rev_swig_ptr(stored.get_ids(number), size),
            faiss.rev_swig_ptr(stored.get_codes(number), size * stored.code_size),
        )

    def allot(self, number: int, size: int) -> tuple[Array, Array]:
        """Give an empty list `size` entries, and return its contents to be filled."""
        self._make_room(number, size)
        self._spare[number] -= size
        self._stored.resize(number, size)
        self._ivf.ntotal += size
        return self.contents(number)

    def read(self, number: int, rows: slice) -> tuple[Ints, Floats]:
        """A copy of some of a list's ids and vectors."""
        ids, codes = self.contents(number)
        stored = codes.view(np.float16 if self.exact else np.uint8).reshape(-1, self._ivf.d)[rows].astype(np.float32)
        return ids[rows].copy(), stored if self.exact else (stored - HALF_RANGE) / HALF_RANGE
