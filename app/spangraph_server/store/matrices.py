"""float32 copies of stored vectors. Converting a document's vectors takes ten times as long as searching them."""

import threading
from collections import OrderedDict

import numpy as np

from spangraph.columns import Floats


class Matrices:
    """Keeps those used last, up to a number of bytes."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._bytes = 0
        self._kept: OrderedDict[int, tuple[Floats, Floats]] = OrderedDict()
        self._lock = threading.RLock()

    def of(self, number: int, vectors: Floats) -> Floats:
        with self._lock:
            if (kept := self._kept.get(number)) and kept[0] is vectors:
                self._kept.move_to_end(number)
                return kept[1]
        matrix = vectors.astype(np.float32)
        with self._lock:
            self.drop(number)
            self._kept[number] = vectors, matrix
            self._bytes += matrix.nbytes
            while self._bytes > self._most_bytes:
                self.drop(next(iter(self._kept)))
        return matrix

    def drop(self, number: int) -> None:
        with self._lock:
            if kept := self._kept.pop(number, None):
                self._bytes -= kept[1].nbytes
