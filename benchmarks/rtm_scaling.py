"""Time and peak memory of RTM's selection and training, on synthetic parallel corpora.

    python benchmarks/rtm_scaling.py [LINES ...]

A quarter of each corpus is selected, and the language and translation models train on that.
"""

import multiprocessing
import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from joblib import parallel_config
from runs import print_table

from treesim.rtm import ibm
from treesim.rtm.fda import Decay
from treesim.rtm.machine import Machine
from treesim.rtm.selection import Selector

WORDS = 30_000
CODES = ("xx", "yy")


def synthetic_lines(count: int, seed: int) -> Iterator[tuple[str, str]]:
    """Zipfian sentences of 4 to 16 words, and their word-for-word translations in reverse."""
    random, odds = np.random.default_rng(seed), np.cumsum(1 / np.arange(1, WORDS + 1))
    for length in random.integers(4, 17, count):
        words = odds.searchsorted(random.random(length) * odds[-1]).tolist()
        yield " ".join(f"s{word}" for word in words), " ".join(f"t{word}" for word in words[::-1])


def measure(lines: int) -> list[str]:
    ibm.CONVERGED = -np.inf  # every size runs the same number of iterations
    task = [text.split() for line in synthetic_lines(5000, 1) for text in line]
    marks = [time.process_time()]
    with parallel_config("sequential"):
        chosen = Selector(lines, 0.25, Decay(order=2)).select(
            synthetic_lines(lines, 0), CODES, task
        )
    marks.append(time.process_time())
    machine = Machine.train(CODES, chosen, list(zip(*chosen, strict=True)), True, None)
    assert all(side.models and side.index for side in machine.sides)
    marks.append(time.process_time())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return [f"{lines:,}", *(f"{seconds:.1f}" for seconds in np.diff(marks)), f"{peak:.2f}"]


def main(sizes: list[int]) -> None:
    # A fresh process for each size gives its own peak. The first only compiles.
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as processes:
        _, *rows = processes.map(measure, [1000, *sizes])
    headings = ["Synthetic lines", "Selection, s", "Training, s", "Peak memory, GB"]
    print_table("RTM on one core, in CPU seconds", headings, rows)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [100_000, 300_000, 1_000_000])
