"""What a process keeps in memory."""

import io
import platform
import weakref

import psutil
import pytest

from spangraph.matching.profile import profile_of
from spangraph.matching.search import Query
from spangraph_server import memory, projector
from spangraph_server.jobs.processes import Pool, Recipe
from spangraph_server.searcher import Filters
from spangraph_server.service import Service
from spangraph_server.settings import MEGABYTE, Settings
from spangraph_server.tracking.follower import lead_of
from tests.servers import PATIENCE, until

_kept = []


def cached():
    """The names of this process's bounded caches that hold anything."""
    return {cache.__name__ for cache in memory._frozen_caches + memory._caches() if cache.cache_info().currsize}


def fragment_the_heap():
    """Frees 100 MB between blocks that stay, and gives what the process then holds."""
    blocks = [b"x" * size for _ in range(2000) for size in (50_000, 1000)]
    _kept.extend(blocks[1::2])
    del blocks
    return resident()


def resident():
    return psutil.Process().memory_info().rss


def test_a_document_that_any_replica_deletes_leaves_the_memory_of_every_process(samples, tmp_path):
    with Service(Settings(data_dir=tmp_path, cores=1, query_process=False)) as service:
        kept, doomed = (service.wait(service.add(io.BytesIO(one.pdf), one.name)[0].id) for one in samples[:2])
        pools = service.pipeline.readers.bulk, service.pipeline.embedder.bulk

        def use():
            report = service.catalog.open(doomed)
            place = report[int(report.document.is_number.nonzero()[0][-1])]
            service.follower.track([lead_of(place)], [kept, doomed])
            service.searcher.search(Query.of_span(place), Filters())
            service.explain(place)
            projector._shelf(doomed.vectors_key, projector.Subject(None, False, 0))
            return [weakref.ref(part) for part in (report, report.document, report.matrix, profile_of(report))]

        def caches():
            return [cached(), *(pool.call(cached, seconds=PATIENCE) for pool in pools)]

        parts = use()
        assert all(caches()) and "_read" in caches()[2]
        service.documents.delete(doomed.id)  # as another replica would: nothing tells this one
        until(lambda: all(part() is None for part in parts), "the document to be freed")
        until(lambda: not any(caches()), "the caches to be emptied")
        assert service.searcher.search(service.text_query("net income"), Filters())


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other allocators shrink by themselves")
def test_an_idle_worker_process_hands_freed_memory_back():
    pool = Pool(Recipe(), 1)
    try:
        most = pool.call(fragment_the_heap, seconds=PATIENCE)
        until(lambda: pool.call(resident, seconds=PATIENCE) < most - 50 * MEGABYTE, "the process to shrink")
    finally:
        pool.close()
