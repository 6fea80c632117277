"""The inside of a worker process: run each pickled call from stdin and answer on stdout."""

import logging
import os
import pickle
import resource
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable
from typing import Any

from spangraph.errors import InputError
from spangraph_server import memory

GRACE_SECONDS = 5
IDLE_TRIM_PAGES = 64  # a trim keeps nobody waiting
FORGET = signal.SIGURG  # empty your caches. A process that has yet to set its handler ignores this one


class Failed(Exception):
    """A call raised what nobody expected. Its note tells where."""


def settle_in(warm_up: Callable[[], None] | None, nice: int) -> None:
    """The first call. Priority drops only afterwards, so that a busy machine does not slow the start."""
    if warm_up:
        warm_up()
    memory.freeze()
    os.nice(nice)


def main(parent: int, most_bytes: int) -> None:
    calls, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not reach the answers
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core file would hold the document
    if most_bytes and sys.platform == "linux":
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (most_bytes if hard < 0 else min(most_bytes, hard), hard))
    logging.disable()  # PDF libraries quote documents in their complaints
    warnings.simplefilter("ignore")
    signal.signal(FORGET, lambda *_: memory.empty_caches())
    threading.Thread(target=_watch, args=[parent], daemon=True).start()
    try:
        while True:
            answers.write(_answer(*pickle.load(calls)))
            answers.flush()
    except EOFError, BrokenPipeError, pickle.UnpicklingError:
        os._exit(0)


def _answer(function: Any, arguments: tuple[Any, ...], seconds: int) -> bytes:
    signal.alarm(
        seconds + GRACE_SECONDS
    )  # the parent keeps the time; this ends an orphan that never lets go of the GIL
    try:
        return pickle.dumps((function(*arguments), None))
    except (InputError, OSError) as error:
        return pickle.dumps((None, error))
    except MemoryError:
        return pickle.dumps((None, MemoryError()))
    except Exception as error:
        from spangraph_server.logs import trace

        failure = Failed(f"{type(error).__name__}: {error}")
        failure.add_note(f"In the worker process:\n{trace(error)}")
        return pickle.dumps((None, failure))
    finally:
        signal.alarm(0)


def _watch(parent: int) -> None:
    """End with the parent, and shrink while there is no call, which is when no alarm is set."""
    while os.getppid() == parent:
        time.sleep(0.5)
        if not signal.getitimer(signal.ITIMER_REAL)[0]:
            memory.trim_heap(IDLE_TRIM_PAGES)
    os._exit(0)
