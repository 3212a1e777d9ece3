"""The stock cell and the paper's network in NumPy, so that scoring needs no torch."""

from collections.abc import Mapping

import numpy as np

from treesim.treelstm.forest import Levels, spans
from treesim.treelstm.trees import SharedForest

Weights = Mapping[str, np.ndarray]
"""A network's state, by torch's names."""
_HALVINGS = -1 / np.log(2)  # powers of 2 are quicker than those of e


def expit(values: np.ndarray) -> np.ndarray:
    """Importing SciPy's would slow the start of `fast`."""
    with np.errstate(over="ignore"):
        return _squashed(np.array(values, np.float64))[()]


def _squashed(values: np.ndarray, slope: int = 1) -> np.ndarray:
    """`slope * expit(slope * values)`, in place. An overflow gives the right limit.

    A slope of 2 gives tanh plus 1, in a third of the time that NumPy's tanh takes.
    """
    values *= slope * _HALVINGS
    np.exp2(values, out=values)
    values += 1
    return np.divide(slope, values, out=values)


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


@np.errstate(over="ignore")
def hidden_states(
    weights: Weights, levels: Levels, x: np.ndarray, rows: np.ndarray | slice = slice(None)
) -> np.ndarray:
    """Every node's h. Its input is the row of `x` that `rows` gives."""
    u_iou, u_f, w = (
        weights[f"encoder.cell.{name}.weight"]
        for name in ("children_gates", "child_forget", "word_gates")
    )
    memory = len(u_f)
    # A layer for each gate keeps a level's numbers side by side, which NumPy's loops need.
    u_iou, w = (each.reshape(-1, memory, each.shape[1]).swapaxes(1, 2) for each in (u_iou, w))
    gates = x @ w
    gates += weights["encoder.cell.word_gates.bias"].reshape(-1, 1, memory)
    gates = gates[:, rows]
    h, c = np.zeros((2, *gates.shape[1:]))
    for nodes, edges in zip(spans(levels.sizes), spans(levels.edges), strict=True):
        iou, cell = gates[:3, nodes], c[nodes]
        if edges.stop > edges.start:
            children, parents = levels.children[edges], levels.parents[edges]
            below = h.take(children, 0)
            kept = _squashed(gates[3].take(parents, 0) + below @ u_f.T) * c.take(children, 0)
            cells = ((parents - nodes.start)[:, None] * memory + np.arange(memory)).ravel()
            cell += np.bincount(cells, kept.ravel(), cell.size).reshape(cell.shape)
            iou += np.bincount(cells, below.ravel(), cell.size).reshape(cell.shape) @ u_iou
        i, o = _squashed(iou[:2])
        cell += i * (_squashed(iou[2], 2) - 1)
        h[nodes] = o * (_squashed(cell.copy(), 2) - 1)
    return h
