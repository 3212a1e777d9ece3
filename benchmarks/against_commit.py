"""Training and scoring speed beside an earlier commit's. The two take turns, each in its process.

python benchmarks/against_commit.py 2632c53 [--rounds 3] [training] [fast] [best] [compare] [check]
python benchmarks/against_commit.py efb6644 dedupe rank --rows 100000 --rounds 1

The earlier commit needs its own dependencies too, such as snowballstemmer before 0.2.0.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pandas as pd
from runs import print_table
from spreadsheets import sentences

from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.benchmarks.jobs import JOBS
from treesim.data.pairs import Answer, pair_table

ROOT = Path(__file__).parents[1]
# Each prints pairs a second, from its own commit's code.
TRAINING = """
import statistics, torch, treelstm_timings, treelstm_trees
pairs, settings = treelstm_trees.sick_pairs(), treelstm_trees.Settings()
speeds = [treelstm_timings.epoch_speed(pairs, settings, torch.device("cpu")) for _ in range(3)]
print(statistics.median(speeds))
"""
SCORING = """
import sys, time, pandas, treesim
scorer, pairs = treesim.load(sys.argv[1]), pandas.read_parquet(sys.argv[2])[["first", "second"]]
scorer.score([(f"{a} Yes.", f"{b} No.") for a, b in pairs.to_numpy()[:100]])
pairs = pairs[:: 1 if sys.argv[1] == "fast" else 4]
start = time.perf_counter()
scorer.score(pairs)
print(len(pairs) / (time.perf_counter() - start))
"""
CHECKING = """
import sys, time, pandas, treesim
checker, texts = treesim.load("best-checker"), pandas.read_parquet(sys.argv[2]).T.to_numpy()
checker.check(*texts[:, :10].tolist())
start = time.perf_counter()
print(len(checker.check(*texts[:, 10:].tolist())) / (time.perf_counter() - start))
"""
# Whole commands with fast. rank has a query for every 50 rows.
COMMANDS = {
    "compare": ["He cut 2 onions.", "He slices an onion."],
    "dedupe": ["rows.csv", "-o", "out.csv"],
    "rank": ["queries.csv", "rows.csv", "-o", "out.csv"],
}


def speed(tree: Path, measure: str, pairs: Path, rows: int) -> float:
    given = [Path(it).resolve() for it in os.environ.get("PYTHONPATH", "").split(os.pathsep) if it]
    paths = {"PYTHONPATH": os.pathsep.join(map(str, [tree / "src", tree / "benchmarks", *given]))}
    if measure in COMMANDS:
        command = [sys.executable, "-m", "treesim", measure, "--model", "fast", *COMMANDS[measure]]
        pairs.with_name("out.csv").unlink(missing_ok=True)
        start = time.perf_counter()
        subprocess.check_output(command, env=os.environ | paths, cwd=pairs.parent)
        count = {"compare": 1, "dedupe": rows, "rank": rows // 50}[measure]
        return count / (time.perf_counter() - start)
    code = {"training": TRAINING, "check": CHECKING}.get(measure, SCORING)
    texts = pairs.with_name("answers.parquet") if measure == "check" else pairs
    command = [sys.executable, "-c", code, measure, texts]
    return float(subprocess.check_output(command, env=os.environ | paths).split()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("commit")
    parser.add_argument("measures", nargs="*", default=["training", "fast", "best", "compare"])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--rows", type=int, default=10_000, help="for dedupe and rank")
    arguments, rows = parser.parse_intermixed_args(), []
    with TemporaryDirectory() as folder:
        earlier, pairs = Path(folder), Path(folder) / "pairs.parquet"
        archive = subprocess.check_output(["git", "archive", arguments.commit], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        pair_table(load_benchmark("sts2016").test).to_parquet(pairs)
        if "check" in arguments.measures:
            answers = map(Answer.of, random.Random(0).sample(JOBS["scientsbank"].test(), 110))
            cells = [(it.first, it.second, it.question) for it in answers]
            table = pd.DataFrame(cells, columns=["answer", "reference", "question"])
            table.to_parquet(earlier / "answers.parquet")
        if {"dedupe", "rank"} & set(arguments.measures):
            texts = pd.DataFrame({"text": sentences(arguments.rows + arguments.rows // 50)})
            texts[: arguments.rows].to_csv(earlier / "rows.csv", index=False)
            texts[arguments.rows :].to_csv(earlier / "queries.csv", index=False)
        for measure in arguments.measures:
            speeds: dict[Path, list[float]] = {ROOT: [], earlier: []}
            for turn in range(arguments.rounds):
                for tree in list(speeds)[:: -1 if turn % 2 else 1]:
                    speeds[tree].append(speed(tree, measure, pairs, arguments.rows))
                    print(f"{measure}, {tree.name}: {speeds[tree][-1]:.4g}", file=sys.stderr)
            now, then = map(median, speeds.values())
            rows.append([measure, f"{now:.4g}", f"{then:.4g}", f"{now / then:.2f}×"])
    print_table(
        "Pairs, rows or queries a second", ["Measure", "This tree", arguments.commit, "Ratio"], rows
    )


if __name__ == "__main__":
    main()
