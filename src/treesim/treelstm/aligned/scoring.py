"""The aligned network in NumPy, so that scoring needs no torch."""

from collections.abc import Callable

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
    learned = LEARNED_STRIDE * weights.get("alignment", 0.0)
    return softmax(evidence @ (FIXED_WEIGHTS + learned))


def node_states(weights: Weights, forest: AlignedForest) -> tuple[np.ndarray, Callable]:
    """Each node's h, and the mean over its partners."""
    features, evidence = forest.features.astype(np.float64), forest.evidence.astype(np.float64)
    attention = soft_alignment(weights, evidence)[:, None]

    def layer(name: str, *inputs: np.ndarray) -> np.ndarray:
        return np.maximum(linear(weights, name, np.hstack(inputs)), 0)

    def aligned(values: np.ndarray) -> np.ndarray:
        return (attention @ values.take(forest.candidates, 0))[:, 0]

    words = VECTOR_LENGTH * linear(weights, "project", forest.vectors)[forest.rows]
    roles = features[:, ROLE_COLUMNS]
    partners, theirs = np.hsplit(aligned(np.hstack([words, roles])), [words.shape[1]])
    inputs = [features[:, len(PARTS) :], (attention @ evidence)[:, 0], roles - theirs]
    nodes = layer("read", *inputs, words, abs(words - partners), words * partners)
    h = hidden_states(weights, forest.levels, nodes)
    if "again.weight" in weights:
        h = h + layer("again", h, abs(h - aligned(h)))
    return h, aligned


def sentence_states(forest: AlignedForest, h: np.ndarray) -> np.ndarray:
    features = forest.features[:, : len(PARTS)].astype(h.dtype)
    by_tree = forest.trees.argsort(kind="stable")
    starts = forest.trees[by_tree].searchsorted(np.arange(len(forest.tops)))
    summed = np.hstack([features[:, :1] * h, features[:, SUMMED]])
    pooled = np.maximum.reduceat(h[by_tree], starts), np.add.reduceat(summed[by_tree], starts)
    return np.hstack([h[forest.tops], *pooled])


def aligned_logits(weights: Weights, forest: AlignedForest) -> np.ndarray:
    sentences = sentence_states(forest, node_states(weights, forest)[0])
    first, second = sentences.reshape(2, len(sentences) // 2, -1)
    compared = linear(weights, "head.compare", np.hstack([first + second, abs(first - second)]))
    return linear(weights, "head.classify", np.maximum(compared, 0))
