"""The contextual Tree-LSTM, beside pooling with no recursion and ridge on the same states.

python benchmarks/contextual.py [--seeds N] [--folder FOLDER] [OVERRIDE ...]

Overrides, such as data=sts2016, go to every run. Validation is out-of-fold where there is no split.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from omegaconf import OmegaConf
from runs import print_table, run

import treesim
from treesim.data.folds import make_folds
from treesim.data.pairs import Pair, gold_scores
from treesim.encoders.probe import Probing
from treesim.features.analysis import Analysis
from treesim.features.treelstm import TreeLSTMScore
from treesim.metrics.summary import summarise
from treesim.text.parsing.parser import Parser
from treesim.text.reading import read_pair
from treesim.training.datasets import load_data
from treesim.treelstm.aligned.matches import word_matches

ALPHAS = 1000.0, 3000.0, 10_000.0, 30_000.0


def summaries(family: TreeLSTMScore, pairs: Sequence[Pair]) -> np.ndarray:
    """The sum, distance and product of the two mean states, and how well the words match."""
    pipeline = family.model_pipeline
    read = [read_pair(pair, False, False, pipeline) for pair in pairs]
    nodes = family.maker_.inputs(Analysis(read, Parser(family.needs_entities, True, 0, pipeline)))
    rows = []
    for row, (start, sizes) in enumerate(zip(nodes.starts, nodes.sizes, strict=True)):
        states = nodes.vectors[start : start + sizes.sum()].astype(np.float32)
        first, second = (each.mean(axis=0) for each in np.split(states, sizes[:1]))
        cosines = [each.cosine.astype(np.float32) for each in word_matches(nodes, row)]
        matches = np.sort([[each.mean(), each.min()] for each in cosines], axis=0).ravel()
        whole = first @ second / np.linalg.norm(first) / np.linalg.norm(second)
        # Copies lower the penalty on the few columns that say most.
        few = np.append(matches, whole).repeat(30)
        rows.append(np.concatenate([first + second, abs(first - second), first * second, few]))
    return np.array(rows, np.float32)


def ridge(folder: Path) -> list[float]:
    """Pearson on validation and on test, with the penalty that validates best."""
    data = load_data(OmegaConf.load(folder / "config.yaml").data)
    family = treesim.load(folder).model.families["treelstm"]
    train, held_out = summaries(family, data.train), data.val or data.train
    val = summaries(family, data.val) if data.val else train
    sources = np.array([pair.domain for pair in data.train])
    kept = ~np.isin(sources, family.leave_out)

    def pearson(scores: np.ndarray, pairs: Sequence[Pair]) -> float:
        scores, subsets = scores.clip(data.scale.low, data.scale.high), [it.subset for it in pairs]
        return summarise(scores, gold_scores(pairs), subsets, data.aggregation)["pearson"]

    tried = []
    for alpha in ALPHAS:
        probing = Probing(train, gold_scores(data.train), sources, alpha)
        if data.val:
            weights, intercept = probing.fit(kept)
            scores = val @ weights + intercept
        else:
            scores = probing.out_of_fold(kept, make_folds(data.train, 0))
        tried.append((pearson(scores, held_out), probing))
    best, probing = max(tried, key=lambda each: each[0])
    weights, intercept = probing.fit(kept)
    return [best, pearson(summaries(family, data.test) @ weights + intercept, data.test)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("overrides", nargs="*")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--folder", type=Path, default=Path("outputs/contextual"))
    given, rows = parser.parse_args(), []
    for structure in "tree", "pooled":
        recipe = "model=treelstm_contextual", f"model.features.treelstm.network.{structure=!s}"
        runs = [
            run(given.folder / f"{structure}-{seed}", *recipe, f"{seed=}", *given.overrides)
            for seed in range(given.seeds)
        ]
        val, test = ([each[split]["pearson"] for each in runs] for split in ("val", "test"))
        rows.append([structure, np.mean(val), np.mean(test), ", ".join(f"{it:.4f}" for it in test)])
    rows.append(["ridge", *ridge(given.folder / "tree-0"), ""])
    print_table("Pearson", ["", "Validation", "Test", "Test by seed"], rows)


if __name__ == "__main__":
    main()
