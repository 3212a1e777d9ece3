"""Spreading pure-Python work over the cores."""

import gc
import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import cache
from typing import IO, Any, TypeVar

from tqdm import TMonitor

from treesim.runtime.progress import hidden_bars

Item = TypeVar("Item")
Result = TypeVar("Result")

# Beyond this many processes, starting them one by one costs more than they save.
MAX_PROCESSES = 8


def cores() -> int:
    """The cores that this process may use. `OMP_NUM_THREADS` lowers the number."""
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return min(usable, int(limit)) if limit.isdecimal() and int(limit) else usable


def in_shares(
    work: Callable[[Sequence[Item]], Sequence[Result]], items: Sequence[Item], least: int
) -> list[Result]:
    """`work(items)`, which gives one result an item, with each core taking `least` items or more.

    The other processes are forks, so they start with the loaded models. `work` must not use torch.
    """
    count = min(cores(), len(items) // least, MAX_PROCESSES)
    # A collection would walk every loaded model, and make each fork copy its memory.
    collecting = gc.isenabled()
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
        pipes = [_start(work, share, cleanup) for share in shares[1:]]
        results[::count] = work(shares[0])
        for start, pipe in enumerate(pipes, start=1):
            # Doing a failed share again here raises its fault where the caller can see it.
            done = _receive(pipe)
            results[start::count] = work(shares[start]) if done is None else done
    return results


def _can_fork() -> bool:
    """A fork inherits the locks that other threads hold. On macOS it is never safe."""
    others = [thread for thread in threading.enumerate() if not isinstance(thread, TMonitor)]
    return sys.platform == "linux" and len(others) == 1


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _start(work: Callable[[Any], Any], share: Any, cleanup: ExitStack) -> IO[bytes]:
    reading, writing = os.pipe()
    pipe = cleanup.enter_context(os.fdopen(reading, "rb"))
    with os.fdopen(writing, "wb") as outlet, warnings.catch_warnings():
        # Python also counts the idle threads of numerical libraries.
        warnings.filterwarnings("ignore", ".*multi-threaded", DeprecationWarning)
        try:
            child = os.fork()
        except OSError:  # no room for another process
            return pipe
        if not child:
            try:
                pipe.close()
                with hidden_bars():
                    outlet.write(pickle.dumps(work(share)))
                outlet.flush()
            finally:
                os._exit(0)
    cleanup.callback(_stop, child)
    return pipe


def _receive(pipe: IO[bytes]) -> Any:
    try:
        return pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return None


def _stop(child: int) -> None:
    with suppress(ProcessLookupError, ChildProcessError):  # the host program reaps its children
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
