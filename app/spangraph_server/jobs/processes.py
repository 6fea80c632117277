"""Worker processes that share no queue or lock, so that killing one at any moment harms only its own call."""

import os
import pickle
import queue
import selectors
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any, cast
from weakref import WeakSet

from spangraph_server.jobs.child import FORGET, Failed, settle_in
from spangraph_server.problems import Problem

START_SECONDS = 600  # a model may have an encoder to download
BULK_NICE = 5  # a third of a query's share of a core
CHECK_SECONDS = 0.2

# The child finds its modules where this process does. It never imports the parent's __main__.
_START = """import sys; sys.path[:] = sys.argv[3:]
from spangraph_server.jobs.child import main; main(*map(int, sys.argv[1:3]))"""
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false", "OMP_WAIT_POLICY": "PASSIVE"}


class Crashed(Exception):
    """The process ended during a call."""


class TimedOut(Exception):
    pass


class Cancelled(Exception):
    pass


def never() -> bool:
    return False


@dataclass(frozen=True)
class Recipe:
    warm_up: Callable[[], None] | None = None  # picklable; runs first in each new process
    nice: int = 0
    memory: int = 0  # bytes; 0 for no limit


class Child:
    """One process, for one thread at a time. It starts when first needed, and again after it has ended."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._process: subprocess.Popen[bytes] | None = None
        self.closed = False
        with _children_lock:
            _children.add(self)

    def call[T](
        self, function: Callable[..., T], arguments: tuple[Any, ...], seconds: int, cancelled: Callable[[], bool]
    ) -> T:
        if self.closed or cancelled():
            raise Cancelled
        if self._process is None or self._process.poll() is not None:
            self._start()
        return self._exchange(function, arguments, seconds, cancelled)

    def _start(self) -> None:
        self.stop()
        facts = map(str, (os.getpid(), self._recipe.memory))
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *facts, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD,
            process_group=0,  # Ctrl-C is for the parent, which then stops its children in good order
        )
        try:
            self._exchange(settle_in, (self._recipe.warm_up, self._recipe.nice), START_SECONDS, never)
        except BaseException as error:
            self.stop()
            if isinstance(error, Failed | Crashed | TimedOut | MemoryError):  # no document is to blame
                cause = str(error) or type(error).__name__
                raise Problem("unavailable", f"A worker process could not start: {cause}") from error
            raise

    def _exchange[T](
        self, function: Callable[..., T], arguments: tuple[Any, ...], seconds: int, cancelled: Callable[[], bool]
    ) -> T:
        process = self._process
        assert process and process.stdin and process.stdout
        try:
            pickle.dump((function, arguments, seconds), process.stdin)
            process.stdin.flush()
            self._wait(process.stdout, time.monotonic() + seconds, cancelled)
            result, error = pickle.load(process.stdout)
        except EOFError, OSError, pickle.UnpicklingError:
            self.stop()
            cause = signal.strsignal(-process.returncode) if process.returncode < 0 else process.returncode
            raise (Cancelled() if self.closed else Crashed(f"ended unexpectedly ({cause})")) from None
        except BaseException:
            self.stop()
            raise
        if isinstance(error, MemoryError):
            self.stop()
        if error:
            raise error
        return cast(T, result)

    def _wait(self, answers: IO[bytes], deadline: float, cancelled: Callable[[], bool]) -> None:
        with selectors.DefaultSelector() as selector:
            selector.register(answers, selectors.EVENT_READ)
            while not selector.select(CHECK_SECONDS):
                if self.closed or cancelled():
                    raise Cancelled
                if time.monotonic() > deadline:
                    raise TimedOut

    def empty_caches(self) -> None:
        """From any thread, and even during a call."""
        if process := self._process:
            process.send_signal(FORGET)

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError), process:  # closes its pipes and collects it
                pass


_children: WeakSet[Child] = WeakSet()
_children_lock = threading.Lock()


def empty_childrens_caches() -> None:
    with _children_lock:
        for child in _children:
            child.empty_caches()


class Pool:
    def __init__(self, recipe: Recipe, size: int) -> None:
        self.size = size
        self._children = [Child(recipe) for _ in range(size)]
        self._idle = self._children.copy()
        self._line: deque[queue.SimpleQueue[Child]] = deque()
        self._lock = threading.Lock()

    @property
    def busy(self) -> int:
        return self.size - len(self._idle)

    def call[*Arguments, T](
        self,
        function: Callable[[*Arguments], T],
        *arguments: *Arguments,
        seconds: int,
        cancelled: Callable[[], bool] = never,
    ) -> T:
        """Run a module's function in a free process. Its time starts when it gets one."""
        return self._call_in(self._take(), function, arguments, seconds, cancelled)

    def warm_up(self) -> None:
        """Start the idle processes now, side by side. A busy one has been started by its call, which may be long."""
        with self._lock:
            idle, self._idle = self._idle, []
        with ThreadPoolExecutor(self.size) as threads:
            for start in [threads.submit(self._call_in, child, os.getpid, (), START_SECONDS, never) for child in idle]:
                start.result()

    def close(self) -> None:
        """Calls under way and later ones raise `Cancelled`."""
        for child in self._children:
            child.closed = True
        for child in [self._take() for _ in self._children]:
            child.stop()
            self._hand_on(child)

    def _call_in[T](
        self,
        child: Child,
        function: Callable[..., T],
        arguments: tuple[Any, ...],
        seconds: int,
        cancelled: Callable[[], bool],
    ) -> T:
        try:
            return child.call(function, arguments, seconds, cancelled)
        finally:
            self._hand_on(child)

    def _take(self) -> Child:
        turn: queue.SimpleQueue[Child] = queue.SimpleQueue()
        with self._lock:
            if self._idle:
                return self._idle.pop()  # the last one used is warm
            self._line.append(turn)
        return turn.get()

    def _hand_on(self, child: Child) -> None:
        """Straight to the longest waiter. From a common queue, a long document would take it again and again."""
        with self._lock:
            if self._line:
                self._line.popleft().put(child)
            else:
                self._idle.append(child)
