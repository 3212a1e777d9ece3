"""Spreading pure-Python work over the cores."""

import gc
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache
from multiprocessing import current_process, get_context, parent_process
from typing import Any, TypeVar

from tqdm import TMonitor

from treesim.runtime.progress import hidden_bars

Item = TypeVar("Item")
Result = TypeVar("Result")

# Beyond this many processes, starting them one by one costs more than they save.
MAX_PROCESSES = 8
# New processes take seconds to start, so they wait until a program has brought this many items.
REPAYS_A_START = 2000
IDLE = 600  # seconds for which they then stay

_work: Callable[[Any], Any]
_brought = 0


def cores() -> int:
    """The cores that this process may use. `OMP_NUM_THREADS` lowers the number."""
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return min(usable, int(limit)) if limit.isdecimal() and int(limit) else usable


def in_shares(
    work: Callable[[Sequence[Item]], Sequence[Result]],
    items: Sequence[Item],
    least: int,
    portable: bool = False,
) -> list[Result]:
    """`work(items)`, which gives one result an item, with each core taking `least` items or more.

    The other processes are forks, so they start with the loaded models. `work` must not use torch.
    Where forking is unsafe, `portable` work, which is small when pickled, goes to new processes.
    """
    count = min(cores(), len(items) // least, MAX_PROCESSES)
    if count > 1 and portable and _must_spawn() and _start_repaid(len(items)):
        return _spawned(work, items, count)
    # A collection would walk every loaded model, and make each fork copy its memory.
    collecting = gc.isenabled()
    if collecting:  # else another thread may be about to turn it on again
        gc.disable()
    try:
        return _forked(work, items, count) if count > 1 and _can_fork() else list(work(items))
    finally:
        if collecting:
            gc.enable()


def _forked(
    work: Callable[[Sequence[Item]], Sequence[Result]], items: Sequence[Item], count: int
) -> list[Result]:
    shares = [items[start::count] for start in range(count)]
    results: list[Any] = [None] * len(items)
    with _thread_pools().limit(limits=1, user_api="blas"), ExitStack() as cleanup:
        cleanup.enter_context(warnings.catch_warnings())
        # Python also counts the idle threads of numerical libraries.
        warnings.filterwarnings("ignore", ".*multi-threaded", DeprecationWarning)
        try:
            # A fork inherits its initialiser's arguments, so `work` need not be pickled.
            pool = ProcessPoolExecutor(count - 1, get_context("fork"), _inherit, (work,))
            cleanup.enter_context(pool)
            others = [pool.submit(_do_share, each) for each in shares[1:]]
        except OSError:  # no room for a process, or no shared memory
            return list(work(items))
        results[::count] = work(shares[0])
        for start, other in enumerate(others, start=1):
            # A share that failed, as when its process was killed, is done again here.
            results[start::count] = work(shares[start]) if other.exception() else other.result()
    return results


def _spawned(
    work: Callable[[Sequence[Item]], Sequence[Result]], items: Sequence[Item], count: int
) -> list[Result]:
    try:
        others = [_workers().submit(_quietly, work, items[start::count]) for start in range(count)]
    except (OSError, RuntimeError):  # no room for a process, or one was killed
        _workers.cache_clear()
        return list(work(items))
    results: list[Any] = [None] * len(items)
    for start, other in enumerate(others):
        results[start::count] = work(items[start::count]) if other.exception() else other.result()
    return results


@cache
def _workers() -> Any:
    """Unlike the standard library's, loky's processes do not run the caller's script again.

    The pool is our own, since joblib's shared one may be serving the caller.
    """
    from joblib.externals import loky

    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    size = min(cores(), MAX_PROCESSES)
    return loky.ProcessPoolExecutor(size, timeout=IDLE, initializer=_start_worker, env=threads)


def _start_repaid(items: int) -> bool:
    global _brought
    _brought += items
    return _brought >= REPAYS_A_START


def _must_spawn() -> bool:
    """A process that is itself a worker leaves the other cores to its siblings."""
    return not _can_fork() and parent_process() is None


def _can_fork() -> bool:
    """A fork inherits the locks that other threads hold. On macOS it is never safe."""
    others = [thread for thread in threading.enumerate() if not isinstance(thread, TMonitor)]
    may_have_children = not current_process().daemon
    return sys.platform == "linux" and len(others) == 1 and may_have_children


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def end_with_parent() -> None:
    """A pool's worker would outlive a killed parent, and keep its locks."""

    def watch(parent: int | None) -> None:
        while os.getppid() == parent:
            time.sleep(0.05)
        os._exit(1)

    if os.name == "posix" and (parent := parent_process()):
        threading.Thread(target=watch, args=(parent.pid,), daemon=True).start()


def _inherit(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    _start_worker()


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports a Ctrl-C
    end_with_parent()


def _do_share(share: Any) -> Any:
    return _quietly(_work, share)


def _quietly(work: Callable[[Any], Any], share: Any) -> Any:
    with hidden_bars():
        return work(share)
