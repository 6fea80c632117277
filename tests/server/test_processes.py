import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from spangraph_server.jobs.child import Failed
from spangraph_server.jobs.processes import Cancelled, Crashed, Pool, Recipe, TimedOut
from spangraph_server.logs import trace
from spangraph_server.problems import Problem
from tests.servers import PATIENCE, until


@pytest.fixture
def pool():
    with closing(Pool(Recipe(os.getpid, nice=3), 1)) as opened:
        yield opened


def test_each_way_to_fail_harms_only_its_own_call(pool):
    with pytest.raises(Crashed):
        pool.call(os._exit, 3, seconds=60)
    with pytest.raises(TimedOut):
        pool.call(time.sleep, 60, seconds=1)
    with pytest.raises(Cancelled):
        pool.call(time.sleep, 60, seconds=60, cancelled=iter([False, True]).__next__)
    with pytest.raises(Failed) as failure:
        pool.call(int, "Project Nightjar".upper(), seconds=60)
    assert "ValueError" in trace(failure.value) and "NIGHTJAR" not in trace(failure.value)
    assert pool.call(print, "what a library prints is no answer", seconds=60) is None
    assert pool.call(os.nice, 0, seconds=60) == min(os.nice(0) + 3, 19)


def test_warming_up_does_not_wait_for_a_call_under_way(pool):
    with ThreadPoolExecutor() as threads:
        endless = threads.submit(pool.call, time.sleep, 3600, seconds=3600)
        try:
            until(lambda: pool.busy)
            threads.submit(pool.warm_up).result(PATIENCE)
            assert not endless.done()
        finally:
            pool.close()


def test_a_process_that_cannot_start_blames_no_document():
    with closing(Pool(Recipe(partial(int, "x")), 1)) as pool, pytest.raises(Problem, match="could not start"):
        pool.warm_up()


def test_a_caller_with_endless_work_cannot_keep_a_process_from_others(pool):
    finished = []

    def hog():
        while not finished:
            pool.call(time.sleep, 0.001, seconds=60)

    with ThreadPoolExecutor() as threads:
        threads.submit(hog)
        try:
            assert [threads.submit(pool.call, abs, -n, seconds=60).result(60) for n in range(20)] == list(range(20))
        finally:
            finished.append(True)
