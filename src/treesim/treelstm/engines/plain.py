"""The stock cell and the paper's network in NumPy, so that scoring needs no torch."""

from collections.abc import Mapping

import numpy as np

from treesim.treelstm.forest import Levels, spans
from treesim.treelstm.trees import SharedForest

Weights = Mapping[str, np.ndarray]
"""A network's state, by torch's names."""


def expit(values: np.ndarray) -> np.ndarray:
    """NumPy's tanh uses vector instructions, and SciPy's expit does not."""
    result = np.tanh(0.5 * values)
    result *= 0.5
    result += 0.5
    return result


def softmax(values: np.ndarray) -> np.ndarray:
    """Along the last axis."""
    powers = np.exp(values - values.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def linear(weights: Weights, name: str, inputs: np.ndarray) -> np.ndarray:
    outputs = inputs @ weights[f"{name}.weight"].T
    outputs += weights.get(f"{name}.bias", 0.0)
    return outputs


def paper_logits(weights: Weights, forest: SharedForest) -> np.ndarray:
    h = hidden_states(weights, forest.levels, forest.vectors, forest.words)
    first, second = np.split(h[forest.roots], 2)
    compared = linear(weights, "head.compare", np.hstack([first * second, abs(first - second)]))
    return linear(weights, "head.classify", expit(compared))


def hidden_states(
    weights: Weights, levels: Levels, x: np.ndarray, rows: np.ndarray | slice = slice(None)
) -> np.ndarray:
    """Every node's h. Its input is the row of `x` that `rows` gives."""
    projected = linear(weights, "encoder.cell.word_gates", x)[rows]
    u_iou, u_f = (
        weights[f"encoder.cell.{name}.weight"].T for name in ("children_gates", "child_forget")
    )
    memory = len(u_f)
    h, c = np.zeros((2, len(projected), memory), projected.dtype)
    firsts = np.diff(levels.parents, prepend=-1) > 0  # each parent's first edge
    for nodes, edges in zip(spans(levels.sizes), spans(levels.edges), strict=True):
        iou = projected[nodes, : 3 * memory]
        if edges.stop > edges.start:
            children, parents = levels.children[edges], levels.parents[edges]
            inner = parents[starts := firsts[edges].nonzero()[0]]
            below = h[children]
            forget = expit(projected[parents, 3 * memory :] + below @ u_f)
            c[inner] = np.add.reduceat(forget * c[children], starts)
            iou[inner - nodes.start] += np.add.reduceat(below, starts) @ u_iou
        gates = expit(iou[:, : 2 * memory])
        c[nodes] += gates[:, :memory] * np.tanh(iou[:, 2 * memory :])
        h[nodes] = gates[:, memory:] * np.tanh(c[nodes])
    return h
