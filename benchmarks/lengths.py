"""How the time to explain one pair grows with its length: python benchmarks/lengths.py MODEL"""

import random
import sys
import time
from collections.abc import Callable

from runs import print_table

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.runtime.console import clean_exit

SIZES = 500, 5000


def main(model: str) -> None:
    scorer, draw = treesim.load(model), random.Random(0)
    words = " ".join(pair.first for pair in load_benchmark("sts2016").train[:3000]).split()
    makers: dict[str, Callable[[int], str]] = {
        "One symbol": lambda size: f"See {'=' * size} {draw.choice(words)}",
        "Mixed symbols": lambda size: "".join(draw.choices("=-*!?#$%()[]<>+_&/.", k=size)),
        "Numbers": lambda size: " ".join(str(draw.randrange(10**6)) for _ in range(size)),
        "Words of prose": lambda size: " ".join(words[(at := draw.randrange(9000)) : at + size]),
    }
    rows = []
    for name, make in makers.items():
        seconds = []
        for size in SIZES[0], *SIZES:  # the first loads what this kind of text needs
            texts, start = (make(size), make(size)), time.perf_counter()
            scorer.explain(*texts)
            seconds.append(time.perf_counter() - start)
        _, short, long = seconds
        rows.append([name, f"{short:.2f} s", f"{long:.2f} s", f"{long / short:.1f}×"])
    print_table(scorer.name, ["Each text holds", *(f"{size:,}" for size in SIZES), "Ratio"], rows)


if __name__ == "__main__":
    with clean_exit():
        main(sys.argv[1])
