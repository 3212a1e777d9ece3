"""The shipped models' speed beside the embedding models that they replace.

    python benchmarks/scoring_speed.py [--device cuda] [--threads N] [--rounds 3] [MEASURE ...]

The systems take turns. In each round, one is loaded in a new process, warms up on other text, and
then scores the raw text of the STS 2016 test pairs, which it has not seen.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from peers import load_system
from quick_peers import INT8_MINILM, WORDLLAMA
from runs import print_table

from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.resources.model_folder import SHIPPED
from treesim.runtime.parallel import cores
from treesim.runtime.progress import hidden_bars

MINILM, MPNET = (f"sentence-transformers/all-{name}" for name in ("MiniLM-L6-v2", "mpnet-base-v2"))
# Our model, its peer, and whether each pair is a call of its own.
RACES = {
    "fast": ("fast", INT8_MINILM, False),
    "one": ("fast", INT8_MINILM, True),
    "wordllama": ("fast", WORDLLAMA, False),
    "best": ("best", MPNET, False),
}
BATCH_SIZES = (2, 4, 8, 16, 32, 64, 128)
PAIR = ("A man is slicing an onion.", "A man cuts up an onion.")
PEER_SCRIPT = f"""
from sentence_transformers import SentenceTransformer
model = SentenceTransformer({MINILM!r}, device="cpu", local_files_only=True)
vectors = model.encode({list(PAIR)!r})
print(model.similarity(vectors[0], vectors[1]))
"""

Pairs = list[tuple[str, str]]
Timer = Callable[[], float]


class Trial(NamedTuple):
    pairs: Pairs
    batch_size: int  # a peer's
    singly: bool = False  # each pair is a call of its own


def timings(name: str, device: str, trials: Sequence[Trial]) -> list[tuple[float, np.ndarray]]:
    """Each trial's seconds and scores."""
    system, results = load_system(name, device), []
    with hidden_bars():
        for pairs, batch_size, singly in trials:
            score = system if name in SHIPPED else partial(system, batch_size=batch_size)
            start = time.perf_counter()
            scores = [score([pair]) for pair in pairs] if singly else [score(pairs)]
            results.append((time.perf_counter() - start, np.concatenate(scores)))
    return results


def in_new_process(
    name: str, device: str, warm_up: Pairs, *trials: Trial
) -> list[tuple[float, np.ndarray]]:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(timings, name, device, [Trial(warm_up, 32), *trials]).result()[1:]


def best_batch_size(
    peer: str, device: str, pairs: Pairs, sizes: Sequence[int], singly: bool = False
) -> int:
    print(f"Finding the batch size of {peer}", file=sys.stderr)
    tried = in_new_process(peer, device, pairs, *(Trial(pairs, size, singly) for size in sizes))
    return sizes[np.argmin([seconds for seconds, _ in tried])]


def take_turns(ours: Timer, theirs: Timer, rounds: int) -> tuple[float, float]:
    """Each one's median time. Who goes first alternates."""
    times: dict[Timer, list[float]] = {ours: [], theirs: []}
    for number in range(rounds):
        for timer in (theirs, ours) if number % 2 else (ours, theirs):
            times[timer].append(timer())
        print(
            f"  round {number + 1}: {times[ours][-1]:.2f} s, {times[theirs][-1]:.2f} s",
            file=sys.stderr,
        )
    return median(times[ours]), median(times[theirs])


def throughput(name: str, peer: str, singly: bool, device: str, rounds: int) -> list[str]:
    data = load_benchmark("sts2016")
    pairs, warm_up = ([pair.typed for pair in split] for split in (data.test, data.train[::45]))
    size = best_batch_size(peer, device, warm_up, (1, 2) if singly else BATCH_SIZES, singly)

    def timer(system: str) -> Timer:
        return lambda: in_new_process(system, device, warm_up, Trial(pairs, size, singly))[0][0]

    ours, theirs = take_turns(timer(name), timer(peer), rounds)
    title = f"`{name}`{', a pair at a time' * singly}, against {peer} at batch {size}"
    speeds = (f"{len(pairs) / seconds:.1f} pairs/s" for seconds in (ours, theirs))
    return [title, *speeds, f"{theirs / ours:.2f}×"]


def start_up(rounds: int) -> list[str]:
    def whole_process(*command: str | Path) -> float:
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - start

    program = Path(sys.executable).with_name("treesim")
    own = partial(whole_process, program, "compare", *PAIR, "--model", "fast")
    other = partial(whole_process, sys.executable, "-c", PEER_SCRIPT)
    print("Whole processes, for one pair", file=sys.stderr)
    subprocess.run(
        [sys.executable, "-c", PEER_SCRIPT.replace("True", "False")], capture_output=True
    )
    own()  # each has now downloaded and read its files once
    ours, theirs = take_turns(own, other, rounds)
    title = "`treesim compare --model fast`, against a script with all-MiniLM-L6-v2"
    return [title, f"{ours:.1f} s", f"{theirs:.1f} s", f"{theirs / ours:.1f}×"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measures", nargs="*", help=f"{', '.join(RACES)} or start (default: all)")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", type=int, default=cores())
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = str(arguments.threads)  # for every process started below
    measures = {name: partial(throughput, *race, arguments.device) for name, race in RACES.items()}
    measures["start"] = start_up
    if unknown := set(arguments.measures) - measures.keys():
        parser.error(f"There is no measure {unknown.pop()}. Choose from: {', '.join(measures)}.")
    rows = [measures[name](arguments.rounds) for name in arguments.measures or measures]
    title = f"{arguments.device}, {arguments.threads} threads, medians of {arguments.rounds} rounds"
    print_table(title, ["Measure", "treesim", "Peer", "Faster by"], rows)


if __name__ == "__main__":
    main()
