"""What a route needs: the service, and a thread to wait in."""

from collections.abc import Callable
from typing import Annotated, Literal

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, Request

from spangraph_server.problems import Problem
from spangraph_server.service import Service

Lane = Literal["uploads", "pictures", "queries", "tracking", "exports", "embedding", "alignment", "maps"]
THREADS: dict[Lane, int] = {
    "uploads": 8,
    "pictures": 2,
    "queries": 2,
    "tracking": 4,
    "exports": 2,
    "embedding": 2,
    "alignment": 2,
    "maps": 2,
}


async def _service(request: Request) -> Service:  # async, or FastAPI would spend a thread on it
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]


class Lanes:
    """Slow calls wait for threads of their own kind, so a burst of them never takes the threads of searches."""

    def __init__(self, max_waiting: int) -> None:
        self._max_waiting = max_waiting
        self._limiters = {lane: CapacityLimiter(threads) for lane, threads in THREADS.items()}
        self._calls = dict.fromkeys(THREADS, 0)

    async def run[*Arguments, T](self, lane: Lane, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        if self._calls[lane] >= THREADS[lane] + self._max_waiting:
            raise Problem("overloaded", f"Too many requests for {lane} are waiting. Try again shortly.")
        self._calls[lane] += 1
        try:
            return await to_thread.run_sync(function, *arguments, limiter=self._limiters[lane])
        finally:
            self._calls[lane] -= 1


async def _lanes(request: Request) -> Lanes:
    lanes: Lanes = request.app.state.lanes
    return lanes


Slow = Annotated[Lanes, Depends(_lanes)]
