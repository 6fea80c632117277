"""Showing how far a command has come."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from spangraph_server.cli.output import say

Show = Callable[[str, float, int], None]  # a stage's name, how much of it is done, and how much there is

LOG_SECONDS = 15


@contextmanager
def shown_progress() -> Iterator[Show]:
    """A bar for each stage on a terminal; elsewhere, as in a container's log, a line now and then."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

    tasks: dict[str, TaskID] = {}
    logged = 0.0
    name = TextColumn("{task.description}", markup=False)
    columns = name, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(elapsed_when_finished=True)
    with Progress(
        *columns, console=Console(stderr=True), disable=not sys.stderr.isatty(), redirect_stdout=False
    ) as bars:

        def show(stage: str, done: float, total: int) -> None:
            nonlocal logged
            if bars.disable and (stage not in tasks or time.monotonic() - logged > LOG_SECONDS):
                say(f"{stage}: {int(done):,} of {total:,}" if total > 1 else stage)
                logged = time.monotonic()
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage, total=total)
            bars.update(tasks[stage], completed=done, total=total)

        yield show


def counting[T](items: Sequence[T], stage: str, show: Show) -> Iterator[T]:
    for done, item in enumerate(items):
        show(stage, done, len(items))
        yield item
    show(stage, len(items), len(items))
