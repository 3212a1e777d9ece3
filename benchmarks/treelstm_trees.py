"""The networks that are timed, and their inputs: SICK's trees, or made-up ones of their shapes.

Only `sick_pairs` needs more than torch, NumPy and PyYAML.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml

from treesim.treelstm.aligned.pairs import (
    CANDIDATES,
    EVIDENCE,
    FEATURES,
    AlignedPairs,
    feature_count,
)
from treesim.treelstm.kinds import NetworkInputs
from treesim.treelstm.settings import Settings
from treesim.treelstm.trees import Tree, TreePairs

CONF = Path(__file__).parents[1] / "conf"
LOW, HIGH = 1.0, 5.0
WORDS, VECTOR_SIZE, STATE_SIZE = 2300, 300, 1152


def sick_pairs() -> TreePairs:
    """The training pairs, then the validation pairs."""
    from treesim.data.benchmarks.catalogue import load_benchmark
    from treesim.features.analysis import Analysis
    from treesim.features.network_inputs import InputMaker
    from treesim.text.parsing.parser import Parser

    sick = load_benchmark("sick")
    analysis = Analysis([*sick.train, *sick.val], Parser(cache=True))
    return InputMaker(Settings(), "ppdb", entities=False).labelled(analysis)


def made_up_trees(count: int) -> TreePairs:
    """A second tree is the first with some words replaced, and the label says how many."""
    rng, first, second, kept = np.random.default_rng(0), [], [], []
    shares = (1 / np.arange(1, WORDS + 1) ** 1.1).cumsum()
    for size in 3 + rng.negative_binomial(7, 0.51, count):
        words, others = shares.searchsorted(rng.uniform(0, shares[-1], (2, size)))
        heads = np.append(-1, (rng.random(size - 1) ** 1.15 * np.arange(1, size)).astype(int))
        same = rng.random(size) < rng.random()
        first.append(Tree(words, heads))
        second.append(Tree(np.where(same, words, others), heads))
        kept.append(same.mean())
    vectors = rng.normal(0, 0.35, (WORDS, VECTOR_SIZE)).astype(np.float32)
    return TreePairs(first, second, vectors, LOW + (HIGH - LOW) * np.array(kept))


def made_up_nodes(count: int) -> AlignedPairs:
    """The same trees. A node's first candidate is its twin, and its evidence says if they match."""
    trees, rng = made_up_trees(count), np.random.default_rng(1)
    words, heads, twins, same = [], [], [], []
    for first, second in zip(trees.first, trees.second, strict=True):
        size = len(first)
        words += [first.words, second.words]
        heads += [first.heads, np.where(second.heads < 0, -1, second.heads + size)]
        nearby = (np.arange(size)[:, None] + np.arange(CANDIDATES)) % size
        twins += [nearby + size, nearby]
        same += 2 * [first.words == second.words]
    totals = trees.sizes.sum(axis=1)
    features = rng.uniform(0, 0.1, (totals.sum(), FEATURES)).astype(np.float32)
    evidence = np.zeros((totals.sum(), CANDIDATES, len(EVIDENCE)), np.float32)
    evidence[:, 0, 0] = np.concatenate(same)
    nodes = np.concatenate(words), np.concatenate(heads), features, np.vstack(twins), evidence
    return AlignedPairs(
        totals.cumsum() - totals, trees.sizes, *nodes, trees.vectors / 6, trees.gold
    )


def made_up_states(count: int) -> AlignedPairs:
    """The same nodes, each with a row of its own, as wide as the two transformers' states."""
    pairs, rng = made_up_nodes(count), np.random.default_rng(2)
    table = rng.normal(0, STATE_SIZE**-0.5, (WORDS, STATE_SIZE)).astype(np.float16)
    features = np.pad(pairs.features, ((0, 0), (0, feature_count(2) - FEATURES)), "edge")
    rows = np.arange(len(features))
    return replace(pairs, words=rows, vectors=table[pairs.words], features=features)


def read_conf(name: str) -> dict:
    return yaml.safe_load((CONF / f"{name}.yaml").read_text(encoding="utf-8"))


def configured(name: str, **changes: object) -> Settings:
    """The network's settings in conf/NAME.yaml."""
    found = read_conf(name)
    return Settings(**found.get("network", found) | {"engine": "fused"} | changes)


# By recipe: its settings on SICK, and a function from a count to that many pairs.
NETWORKS: dict[str, tuple[Settings, Callable[[int], NetworkInputs]]] = {
    "treelstm": (configured("network"), made_up_trees),
    "treelstm_aligned": (configured("aligned", second_round=True), made_up_nodes),
    "treelstm_contextual": (configured("contextual", transformer_count=2), made_up_states),
}
