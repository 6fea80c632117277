"""FAISS crashes when an index changes during a search, so searches share a lock that a change takes alone."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class ReadersWriterLock:
    """A waiting writer holds back new readers, so that a stream of searches cannot starve it."""

    def __init__(self) -> None:
        self._door = threading.Lock()
        self._room = threading.Condition()
        self._readers = 0

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self._door, self._room:
            self._readers += 1
        try:
            yield
        finally:
            with self._room:
                self._readers -= 1
                self._room.notify_all()

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._door, self._room:
            self._room.wait_for(lambda: self._readers == 0)
            yield
