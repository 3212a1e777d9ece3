"""Where `fast` spends its time, on one core.

python benchmarks/fast_time.py [--model FOLDER] [--batch 1] [--every 4]
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from runs import print_table
from threadpoolctl import threadpool_limits

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.features import alignment, treelstm
from treesim.runtime import parallel
from treesim.scoring.scorer import Scorer
from treesim.text.batching import batched
from treesim.text.parsing.parser import Parser

ALIGNING = "Aligning"
spent, calls = Counter[str](), Counter[str]()


def steps(scorer: Scorer) -> dict[str, tuple[object, str]]:
    families = scorer.model.families
    return {
        "Cleaning and rewriting": (Scorer, "read"),
        "Tagging and parsing": (Parser, "parse"),
        "Word vectors and the nodes' inputs": (families["treelstm"], "transform"),
        "The Tree-LSTM": (treelstm, "predict_each"),
        ALIGNING: (alignment, "align_sentences"),
        "The difference rules": (families["conflicts"], "transform"),
        "The learner and intervals": (Scorer, "_concluded"),
        "The rest": (Scorer, "estimate"),
    }


def timed(step: str, function: Callable) -> Callable:
    """A step is not charged for the steps inside it."""

    def run(*arguments: Any, **options: Any) -> Any:
        start = time.process_time() - spent.total()
        result = function(*arguments, **options)
        spent[step] += time.process_time() - spent.total() - start
        calls[step] += 1
        return result

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default="fast")
    parser.add_argument("--batch", type=int, help="pairs in each call (default: all)")
    parser.add_argument("--every", type=int, default=1, help="score only every such pair")
    options = parser.parse_args()
    data, scorer = load_benchmark("sts2016"), treesim.load(options.model)
    pairs, parallel.cores = data.test[:: options.every], lambda: 1
    with threadpool_limits(1):
        scorer.score(data.train[::45])
        for step, (owner, name) in steps(scorer).items():
            setattr(owner, name, timed(step, getattr(owner, name)))
        for batch in batched(pairs, options.batch or len(pairs)):
            scorer.score(batch)
    each = {step: spent[step] for step in steps(scorer)} | {"All": spent.total()}
    rows = [
        [step, f"{1000 * seconds / len(pairs):.2f}", f"{seconds / spent.total():.0%}"]
        for step, seconds in each.items()
    ]
    title = f"On {len(pairs):,} pairs of STS 2016, with {calls[ALIGNING]:,} alignments"
    print_table(title, ["Step", "Milliseconds a pair", "Share"], rows)


if __name__ == "__main__":
    main()
