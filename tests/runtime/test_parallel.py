import gc
import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest

from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.errors import DataError
from treesim.runtime import parallel
from treesim.text.parsing.small.pipeline import SmallParser

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
CAN_FORK = parallel._can_fork


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 3)
    # Earlier tests leave idle threads behind.
    monkeypatch.setattr(parallel, "_can_fork", lambda: True)


def with_process(items):
    return [(item, os.getpid()) for item in items]


@pytest.mark.parametrize(("count", "processes"), [(0, 0), (7, 1), (8, 2), (101, 3)])
def test_results_keep_their_order(count, processes):
    together = multiprocessing.get_context("fork").Barrier(max(processes, 1), timeout=60)

    def work(items):
        together.wait()
        return with_process(items)

    results = parallel.in_shares(work, range(count), 4)
    assert [item for item, _ in results] == list(range(count))
    assert len({process for _, process in results}) == processes
    assert gc.isenabled()


def test_a_fault_in_another_share_reaches_the_caller():
    def work(items):
        if 1 in items:
            raise DataError("one is bad")
        return items

    with pytest.raises(DataError, match="one is bad"):
        parallel.in_shares(work, range(9), 1)


def test_a_killed_process_loses_nothing():
    parent = os.getpid()

    def work(items):
        return items if os.getpid() == parent else os.kill(os.getpid(), signal.SIGKILL)

    assert parallel.in_shares(work, range(9), 1) == list(range(9))


def test_a_program_with_threads_is_not_forked(monkeypatch):
    monkeypatch.setattr(parallel, "_can_fork", CAN_FORK)
    results = []
    thread = threading.Thread(
        target=lambda: results.extend(parallel.in_shares(with_process, range(9), 1))
    )
    thread.start()
    thread.join()
    assert {process for _, process in results} == {os.getpid()}


@pytest.mark.slow
def test_threads_that_score_at_once_share_new_processes(fast, monkeypatch):
    pairs = [(pair.first, pair.second) for pair in load_benchmark("sample").train[:400]]
    expected = fast.score(pairs)
    monkeypatch.setattr(parallel, "_can_fork", CAN_FORK)
    monkeypatch.setattr(parallel, "REPAYS_A_START", 400)
    monkeypatch.setattr(SmallParser, "parse", None)  # so this process cannot do the work
    with ThreadPoolExecutor(2) as threads:
        forward, backward = threads.map(fast.score, [pairs, pairs[::-1]])
    np.testing.assert_allclose([forward, backward[::-1]], [expected, expected], atol=1e-9)
    assert joblib.Parallel(2)(joblib.delayed(abs)(n) for n in (-1, -2)) == [1, 2]


@pytest.mark.slow
def test_scores_are_those_of_one_process(fast, monkeypatch):
    pairs = [(pair.first, pair.second) for pair in load_benchmark("sample").train[:150]]
    shared = fast.score(pairs)
    monkeypatch.setattr(parallel, "cores", lambda: 1)
    np.testing.assert_allclose(shared, fast.score(pairs), atol=1e-9)
