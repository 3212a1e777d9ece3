"""How `score` and `dedupe` scale.

python benchmarks/spreadsheets.py score|dedupe [--model fast] [--rows N]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
from runs import print_table

import treesim
from treesim.data import pools
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.tasks.search.texts import distinct_texts


def sentences(count: int) -> list[str]:
    """Distinct English sentences: those of STS 2012-15, rich in paraphrases, then the pools'."""
    paired = (
        text for pair in load_benchmark("sts2016").train for text in (pair.first, pair.second)
    )
    texts = list(distinct_texts(chain(paired, pools.monolingual("en"))))[:count]
    if len(texts) < count:
        sys.exit(f"There are only {len(texts):,} sentences.")
    return [texts[row] for row in np.random.default_rng(0).permutation(len(texts))]


def run(command: str, table: pd.DataFrame, model: str) -> tuple[list[str], pd.DataFrame]:
    """The size, time and peak memory of one whole command, and its output."""
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.csv"), Path(folder, "out.csv")
        table.to_csv(source, index=False)
        program = Path(sys.executable).with_name("treesim")
        start = time.perf_counter()
        process = subprocess.Popen([program, command, source, "-o", output, "--model", model])
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"treesim {command} failed")
        seconds, megabytes = time.perf_counter() - start, usage.ru_maxrss / 1024
        return [f"{len(table):,}", f"{seconds:.1f}", f"{megabytes:,.0f}"], pd.read_csv(output)


def score(model: str, rows: int = 100_000) -> None:
    texts, random = np.array(sentences(40_000), object), np.random.default_rng(0)
    table = pd.DataFrame({side: random.choice(texts, rows) for side in ("first", "second")})
    # A number of its own in each row keeps the vocabulary growing, as in real files.
    table["first"] += [f" #{row}" for row in range(rows)]
    results = [run("score", table[:size], model)[0] for size in (rows // 10, rows)]
    print_table(f"score, with {model}", ["Rows", "Seconds", "Peak MB"], results)
    # These rows are longer than those of STS, so only the same rows show what the file costs.
    scorer, some = treesim.load(model), table[: rows // 10]
    scorer.score(table[-300:])
    start = time.perf_counter()
    scorer.score(some)
    print(f"\nIn memory, {len(some):,} of these rows take {time.perf_counter() - start:.1f} s.")


def dedupe(model: str, rows: int = 100_000) -> None:
    """The smaller file is a random tenth of the larger."""
    table, results = pd.DataFrame({"text": sentences(rows)}), []
    for size in rows // 10, rows:
        cost, output = run("dedupe", table[:size], model)
        results.append([*cost, f"{output.group.nunique():,}"])
    print_table(f"dedupe, with {model}", ["Rows", "Seconds", "Peak MB", "Groups"], results)


def main() -> None:
    measures = {"score": score, "dedupe": dedupe}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--rows", type=int)
    arguments = parser.parse_args()
    measures[arguments.measure](arguments.model, *filter(None, [arguments.rows]))


if __name__ == "__main__":
    main()
