"""What the benchmarks share: a server with default settings, clocks, and the table that they print."""

import http.client
import json
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks.inputs import Corpus, unseen
from tests.servers import Server

UPLOADS_AT_ONCE = 4


@dataclass(frozen=True)
class Run:
    corpus: Corpus
    folder: Path
    scale: float

    def scaled(self, count: int, least: int = 1) -> int:
        return max(round(count * self.scale), least)

    @contextmanager
    def server(self) -> Iterator[Server]:
        """A ready server with an empty data folder and default settings."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        server = Server(folder, cores="")
        try:
            yield server.start()
        finally:
            server.stop()
            shutil.rmtree(folder)


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def seconds(call: Callable[..., Any], *arguments: Any) -> float:
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def spread(times: Sequence[float]) -> str:
    return "median {:.1f} ms, p95 {:.1f} ms".format(*np.percentile(times, [50, 95]) * 1000)


def upload_all(server: Server, pdfs: Iterable[bytes]) -> list[str]:
    """Their ids, once all are durable and searchable."""
    with ThreadPoolExecutor(UPLOADS_AT_ONCE) as threads:
        return list(threads.map(lambda pdf: server.add(unseen(pdf)), pdfs))


def time_searches(server: Server, queries: Iterable[dict[str, Any]], pause: float = 0) -> list[float]:
    """One after another on one connection, through the leanest client there is."""
    times = []
    with closing(http.client.HTTPConnection(server.url.removeprefix("http://"))) as connection:
        for query in queries:
            body, started = json.dumps(query).encode(), time.perf_counter()
            connection.request("POST", "/v1/search", body, {"Content-Type": "application/json"})
            reply = connection.getresponse()
            content = reply.read()
            times.append(time.perf_counter() - started)
            assert reply.status == 200, content
            time.sleep(pause)
    return times


def figures(server: Server, document: str, count: int) -> list[dict[str, Any]]:
    """Spans that hold numbers, from all through a document."""
    spans = [span for span in server.spans(document) if span["value"] is not None]
    return spans[:: max(1, len(spans) // count)][:count]


def _processes(server: Server) -> list[psutil.Process]:
    return [psutil.Process(server.process.pid), *server.children()]


def cpu_seconds(server: Server) -> float:
    return sum(sum(process.cpu_times()[:4]) for process in _processes(server))


def memory(server: Server, children: bool = True) -> int:
    """Resident bytes of the server and all its processes, mapped files aside."""
    processes = _processes(server)[: None if children else 1]
    return sum(info.rss - getattr(info, "shared", 0) for info in map(psutil.Process.memory_info, processes))
