"""The directed network in NumPy."""

from typing import NamedTuple

import numpy as np

from treesim.treelstm.aligned.pairs import AlignedForest
from treesim.treelstm.aligned.scoring import node_states, sentence_states
from treesim.treelstm.engines.plain import Weights, linear

# Their labels are the two ends of the scale, and its middle.
STATES = ("contradicted", "missing", "stated")


class Reading(NamedTuple):
    """By pair."""

    logits: np.ndarray  # of STATES
    blames: list[np.ndarray]  # by word of the point: its subtree's share of the odds of any fault


def read_points(weights: Weights, forest: AlignedForest) -> Reading:
    h, aligned = node_states(weights, forest)
    sentences, count = sentence_states(forest, h), len(forest.tops) // 2
    # In the order of their pairs and words.
    nodes = forest.levels.places[forest.trees[forest.levels.places] >= count]
    owners, own, partners = forest.trees[nodes] - count, h[nodes], aligned(h)[nodes]
    whole = linear(weights, "head.whole", np.hstack(np.split(sentences, 2)))
    phrase = linear(weights, "head.phrase", np.hstack([own, partners, abs(own - partners)]))
    hidden = np.maximum(phrase + whole[owners], 0)
    odds = np.exp(linear(weights, "head.faults", hidden).clip(-30, 30))
    starts = owners.searchsorted(np.arange(count))
    totals = np.add.reduceat(odds, starts)
    shares = odds.sum(axis=1) / totals.sum(axis=1)[owners]
    return Reading(np.pad(np.log(totals), ((0, 0), (0, 1))), np.split(shares, starts[1:]))


def directed_logits(weights: Weights, forest: AlignedForest) -> np.ndarray:
    return read_points(weights, forest).logits
