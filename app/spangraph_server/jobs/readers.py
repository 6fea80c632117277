"""Work on PDFs, done in other processes: pdfium is not thread-safe, and a bad file can crash it."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from math import ceil
from pathlib import Path
from typing import TypeVar, TypeVarTuple

from spangraph_server.jobs import pdf_tasks
from spangraph_server.jobs.child import Failed
from spangraph_server.jobs.pdf_tasks import Reading
from spangraph_server.jobs.processes import BULK_NICE, Crashed, Pool, Recipe, TimedOut, never
from spangraph_server.problems import Problem
from spangraph_server.settings import MEGABYTE, Settings

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

QUICK_PROCESSES = 2  # so that one slow file does not hold up the rest
MIN_RANGE = 4  # pages; each range opens the file and loads its fonts again
MAX_RANGE = 50  # pages; bounds how long another document waits for a core


def page_ranges(pages: int, cores: int) -> list[range]:
    """Two ranges a core, so that the cores finish together although pages differ in cost."""
    size = min(max(ceil(pages / (2 * cores)), MIN_RANGE), MAX_RANGE)
    return [range(first, min(first + size, pages + 1)) for first in range(1, pages + 1, size)]


class Readers:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        memory = settings.job_memory_mb * MEGABYTE
        self.quick = Pool(Recipe(pdf_tasks.warm_up_drawing, 0, memory), QUICK_PROCESSES)
        self.bulk = Pool(Recipe(pdf_tasks.warm_up_reading, BULK_NICE, memory), settings.cores)

    def check(self, pdf: Path, password: str | None) -> int:
        """Refuse a file that cannot be used, decrypt it in place, and return its number of pages."""
        pages = self.ask(pdf_tasks.check, pdf, password)
        if pages > self._settings.max_pages:
            limit = f"the limit is {self._settings.max_pages:,}. Split it, or raise SPANGRAPH_MAX_PAGES"
            raise Problem("too_large", f"The PDF has {pages:,} pages, and {limit}.")
        return pages

    def ask(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Run a function on a PDF for a request that waits."""
        with self.blaming_the_file("request_seconds"):
            with suppress(Crashed):  # it may have been killed from outside
                return self.quick.call(function, *arguments, seconds=self._settings.request_seconds)
            return self.quick.call(function, *arguments, seconds=self._settings.request_seconds)

    def read(
        self,
        pdf: Path,
        pages: int,
        progress: Callable[[int], None] = lambda pages: None,
        cancelled: Callable[[], bool] = never,
    ) -> Reading:
        """Lay out ranges of pages on every core, then join them."""
        seconds, abandoned = self._settings.job_seconds, False

        def lay_out(numbers: range) -> bytes:
            return self.bulk.call(
                pdf_tasks.lay_out_range, pdf, numbers, seconds=seconds, cancelled=lambda: abandoned or cancelled()
            )

        ranges, done = page_ranges(pages, self.bulk.size), []
        with self.blaming_the_file("job_seconds"), ThreadPoolExecutor(self.bulk.size) as threads:
            try:
                for numbers, result in zip(ranges, threads.map(lay_out, ranges), strict=True):
                    done.append(result)
                    progress(numbers[-1])
            finally:
                abandoned = True
            limit = self._settings.max_page_spans
            return self.bulk.call(pdf_tasks.assemble_ranges, done, limit, seconds=seconds, cancelled=cancelled)

    def close(self) -> None:
        self.quick.close()
        self.bulk.close()

    @contextmanager
    def blaming_the_file(self, time_limit: str) -> Iterator[None]:
        remedy = "Print it to a new PDF and send that"
        try:
            yield
        except TimedOut:
            limit = f"{getattr(self._settings, time_limit)} s. {remedy}, or raise SPANGRAPH_{time_limit.upper()}"
            raise Problem("too_large", f"Reading the PDF took more than {limit}.") from None
        except MemoryError:
            limit = f"{self._settings.job_memory_mb} MB. {remedy}, or raise SPANGRAPH_JOB_MEMORY_MB"
            raise Problem("too_large", f"Reading the PDF took more than {limit}.") from None
        except Crashed as error:
            raise Problem("damaged", f"The process that read the PDF {error}. {remedy}.") from error
        except Failed as error:
            raise Problem("damaged", f"Something in the PDF defeated the reader. {remedy}.") from error
