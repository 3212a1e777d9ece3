"""The aligned network in NumPy, so that scoring needs no torch."""

import numpy as np

from treesim.treelstm.aligned.pairs import (
    FIXED_WEIGHTS,
    LEARNED_STRIDE,
    PARTS,
    ROLE_COLUMNS,
    SUMMED,
    VECTOR_LENGTH,
    AlignedForest,
)
from treesim.treelstm.engines.plain import Weights, hidden_states, linear, softmax


def soft_alignment(weights: Weights, evidence: np.ndarray) -> np.ndarray:
    """How each node divides its attention among its candidates."""
    learned = LEARNED_STRIDE * weights.get("alignment", np.zeros(1))
    return softmax(evidence.astype(np.float64) @ (FIXED_WEIGHTS + learned))


def aligned_logits(weights: Weights, forest: AlignedForest) -> np.ndarray:
    features, evidence = forest.features.astype(np.float64), forest.evidence.astype(np.float64)
    attention = soft_alignment(weights, evidence)[:, None]

    def layer(name: str, *inputs: np.ndarray) -> np.ndarray:
        return np.maximum(linear(weights, name, np.hstack(inputs)), 0)

    def aligned(values: np.ndarray) -> np.ndarray:
        return (attention @ values[forest.candidates])[:, 0]

    words = VECTOR_LENGTH * linear(weights, "project", forest.vectors)[forest.rows]
    partners, roles = aligned(words), features[:, ROLE_COLUMNS]
    inputs = [features[:, len(PARTS) :], (attention @ evidence)[:, 0], roles - aligned(roles)]
    nodes = layer("read", *inputs, words, abs(words - partners), words * partners)
    h = hidden_states(weights, forest.levels, nodes)
    if "again.weight" in weights:
        h = h + layer("again", h, abs(h - aligned(h)))

    by_tree = forest.trees.argsort(kind="stable")
    starts = forest.trees[by_tree].searchsorted(np.arange(len(forest.tops)))
    summed = np.hstack([features[:, :1] * h, features[:, SUMMED]])
    pooled = np.maximum.reduceat(h[by_tree], starts), np.add.reduceat(summed[by_tree], starts)
    first, second = np.split(np.hstack([h[forest.tops], *pooled]), 2)
    compared = layer("head.compare", first + second, abs(first - second))
    return linear(weights, "head.classify", compared)
