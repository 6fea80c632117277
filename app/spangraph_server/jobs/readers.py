"""Work on PDFs, done in other processes: pdfium is not thread-safe, and a bad file can crash it."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from math import ceil
from pathlib import Path

from spangraph.layout.figures.shares import Share
from spangraph_server.jobs import pdf_tasks
from spangraph_server.jobs.child import Failed
from spangraph_server.jobs.pdf_tasks import Reading
from spangraph_server.jobs.processes import BULK_NICE, Crashed, Pool, Recipe, TimedOut, never
from spangraph_server.problems import Problem
from spangraph_server.settings import MEGABYTE, Settings

QUICK_PROCESSES = 2  # so that one slow file does not hold up the rest
MIN_RANGE = 4  # pages; each range opens the file and loads its fonts again
MAX_RANGE = 50  # pages; bounds how long another document waits for a core
MIN_SHARE = 10  # pages; each share assembles the whole document again
MAX_SHARES = 4  # since that takes two fifths of the time, more would gain little


def page_ranges(pages: int, cores: int) -> list[range]:
    """Ever shorter ranges, so that the cores finish together although pages differ in cost."""
    ranges, left = [], range(1, pages + 1)
    while left:
        size = min(max(ceil(len(left) / (2 * cores)), MIN_RANGE), MAX_RANGE)
        ranges.append(left[:size])
        left = left[size:]
    return ranges


class Readers:
    def __init__(self, settings: Settings, busy_cores: Callable[[], int]) -> None:
        self._settings = settings
        self._busy_cores = busy_cores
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

    def ask[*Arguments, T](self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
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
        """Lay out ranges of pages on every core, then assemble them on the cores that are free."""
        seconds, abandoned = self._settings.job_seconds, False

        def unwanted() -> bool:
            return abandoned or cancelled()

        def lay_out(numbers: range) -> bytes:
            return self.bulk.call(pdf_tasks.lay_out_range, pdf, numbers, seconds=seconds, cancelled=unwanted)

        def assemble(share: Share) -> Reading:
            limit = self._settings.max_page_spans
            return self.bulk.call(pdf_tasks.assemble_ranges, done, share, limit, seconds=seconds, cancelled=unwanted)

        ranges, done = page_ranges(pages, self.bulk.size), list[bytes]()
        with self.blaming_the_file("job_seconds"), ThreadPoolExecutor(self.bulk.size) as threads:
            try:
                for numbers, result in zip(ranges, threads.map(lay_out, ranges), strict=True):
                    done.append(result)
                    progress(numbers[-1])
                free = self.bulk.size - self.bulk.busy - self._busy_cores()
                count = max(min(free, pages // MIN_SHARE, MAX_SHARES), 1)
                return pdf_tasks.join_readings(list(threads.map(assemble, [Share(n, count) for n in range(count)])))
            finally:
                abandoned = True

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
