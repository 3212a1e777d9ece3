"""The shipped models beside their peers, on the jobs that users bring.

    python benchmarks/jobs.py [--rows N] [--multilingual] [SYSTEM ...]

Without --rows, each job has its quick form. docs/reference/benchmark.md describes the jobs.
"""

import argparse
import re
import sys
from collections.abc import Sequence

import numpy as np
from peers import MULTILINGUAL, System, load_system
from quick_peers import WORDLLAMA
from runs import print_table

from treesim.data.benchmarks.jobs import FIVE_JOBS, QUICK_ROWS, load_job
from treesim.data.pairs import Dataset, gold_scores
from treesim.metrics.significance import bootstrap, interval
from treesim.runtime.console import clean_exit

OVERLAP = "word-overlap"
ENGLISH = (
    "best",
    "fast",
    "cross-encoder/stsb-roberta-base",
    "sentence-transformers/all-mpnet-base-v2",
    "sentence-transformers/all-MiniLM-L6-v2",
    WORDLLAMA,
    OVERLAP,
)


def word_overlap(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
    """The share of the reference's words that the text has."""
    words = [[set(re.findall(r"\w+", text.lower())) for text in pair] for pair in pairs]
    return np.array([len(text & wanted) / max(len(wanted), 1) for text, wanted in words])


def figure(system: System, job: Dataset) -> tuple[float, str]:
    """The job's proper measure, and the same written with its 95% interval."""
    scores = system([(pair.first, pair.second) for pair in job.test])
    measure = "auc" if job.source_of(job.test[0]).labels == "yes_no" else "pearson"
    labels = gold_scores(job.test), [pair.subset for pair in job.test], job.aggregation
    resampled = bootstrap(scores, *labels, measure=measure)
    (value,), (low, high) = resampled.observed, interval(resampled) or (np.nan, np.nan)
    return value, f"{value:.3f} ({low:.2f}–{high:.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("systems", nargs="*", help="shipped names, model folders or peers")
    parser.add_argument("--rows", type=int, default=QUICK_ROWS, help="of each job, at most")
    parser.add_argument("--multilingual", action="store_true", help="run mlqe and pawsx")
    options = parser.parse_args()
    names = ("mlqe", "pawsx") if options.multilingual else FIVE_JOBS
    jobs, rows = [load_job(name, rows=options.rows) for name in names], []
    for name in options.systems or (MULTILINGUAL if options.multilingual else ENGLISH):
        print(f"Scoring with {name}", file=sys.stderr)
        system = word_overlap if name == OVERLAP else load_system(name)
        values, cells = zip(*(figure(system, job) for job in jobs), strict=True)
        rows.append([name, *cells, f"{np.mean(values):.3f}"])
    print_table(f"At most {options.rows:,} pairs a job", ["System", *names, "Mean"], rows)


if __name__ == "__main__":
    with clean_exit():
        main()
