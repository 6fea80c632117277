"""The model, in processes of its own: one that batches documents, and one that is always free for a query."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from math import ceil
from pathlib import Path

from spangraph.columns import Floats
from spangraph.network.checkpoint import describe
from spangraph_server.jobs import model_tasks
from spangraph_server.jobs.processes import BULK_NICE, Cancelled, Pool, Recipe, TimedOut, never
from spangraph_server.problems import Problem
from spangraph_server.settings import Settings

BATCH_PAGES = 100  # more gains nothing, and keeps the first document of a batch waiting for the last


@dataclass(frozen=True)
class Waiting:
    spans: Path
    pages: int
    cancelled: Callable[[], bool]
    vectors: Future[Floats] = field(default_factory=Future)


class Embedder:
    def __init__(self, settings: Settings, busy_cores: Callable[[], int]) -> None:
        self._settings = settings
        self._busy_cores = busy_cores
        self.checkpoint = describe(settings.model)
        load = partial(model_tasks.load, settings.model, settings.device, self.checkpoint.fingerprint)
        self.bulk = Pool(Recipe(load, BULK_NICE), 1)
        self.quick = Pool(Recipe(load), 1) if settings.query_process else self.bulk
        self._waiting: deque[Waiting] = deque()
        self._batcher = ThreadPoolExecutor(1, "batcher")

    def embed(self, spans: Path, pages: int, *, first: bool = False, cancelled: Callable[[], bool] = never) -> Floats:
        """Documents that arrive while the model is busy share its next batch."""
        mine = Waiting(spans, pages, cancelled)
        (self._waiting.appendleft if first else self._waiting.append)(mine)
        self._batcher.submit(self._run_next)
        with _limits("job_seconds"):
            return mine.vectors.result()

    def embed_texts(self, texts: list[str]) -> Floats:
        with _limits("request_seconds"):
            return self.quick.call(model_tasks.embed_texts, texts, seconds=self._settings.request_seconds)

    def explain(self, spans: Path, index: int) -> list[tuple[int, float]]:
        with _limits("request_seconds"):
            return self.quick.call(model_tasks.explain, spans, index, seconds=self._settings.request_seconds)

    def close(self) -> None:
        self.bulk.close()
        self.quick.close()
        self._batcher.shutdown()

    def _run_next(self) -> None:
        if self._waiting:
            batch = [self._waiting.popleft()]
            while self._waiting and sum(one.pages for one in [*batch, self._waiting[0]]) <= BATCH_PAGES:
                batch.append(self._waiting.popleft())
            self._run(batch)

    def _run(self, batch: list[Waiting]) -> None:
        try:
            results = self.bulk.call(
                model_tasks.embed_documents,
                [one.spans for one in batch],
                max(1, self._settings.cores - self._busy_cores()),
                seconds=self._settings.job_seconds * ceil(sum(one.pages for one in batch) / BATCH_PAGES),
                cancelled=lambda: all(one.cancelled() for one in batch),
            )
        except Exception as error:
            if len(batch) == 1 or isinstance(error, Cancelled):
                for one in batch:
                    one.vectors.set_exception(error)
            else:
                for one in batch:  # so that only the document at fault fails
                    self._run([one])
        else:
            for one, vectors in zip(batch, results, strict=True):
                one.vectors.set_result(vectors)


@contextmanager
def _limits(time_limit: str) -> Iterator[None]:
    try:
        yield
    except TimedOut:
        raise Problem("too_large", f"The model took too long. Raise SPANGRAPH_{time_limit.upper()}.") from None
    except MemoryError:
        raise Problem("too_large", "The model ran out of memory. Split the PDF, or give it more memory.") from None
