"""The inside of a worker process: run each pickled call from stdin and answer on stdout."""

import gc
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

GRACE_SECONDS = 5
GARBAGE_OBJECTS = 20_000  # between collections; a page or a reply makes thousands of objects and hardly any cycles


class Failed(Exception):
    """A call raised what nobody expected. Its note tells where."""


def settle_in(warm_up: Callable[[], None] | None, nice: int) -> None:
    """The first call. Priority drops only afterwards, so that a busy machine does not slow the start."""
    if warm_up:
        warm_up()
    gc.freeze()
    gc.set_threshold(GARBAGE_OBJECTS)
    os.nice(nice)


def main(parent: int, memory: int) -> None:
    calls, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not reach the answers
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core file would hold the document
    if memory and sys.platform == "linux":
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (memory if hard < 0 else min(memory, hard), hard))
    logging.disable()  # PDF libraries quote documents in their complaints
    warnings.simplefilter("ignore")
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    try:
        while True:
            answers.write(_answer(*pickle.load(calls)))
            answers.flush()
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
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


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(0)
