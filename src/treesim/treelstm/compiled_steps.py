"""The fused engine's pointwise step as compiled loops, for single precision on a CPU.

A level is too small to repay the cost of calling a dozen torch operations.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit
from numpy.polynomial import Polynomial
from torch import Tensor

from treesim.treelstm.batch import Batch
from treesim.treelstm.steps import Gradients, States, spans

_compiled = njit(cache=True, fastmath={"contract"}, error_model="numpy")
ONE, HALF, SATURATED = np.float32(1), np.float32(0.5), np.float32(9)


def _tanh_coefficients(depth: int = 15) -> tuple[tuple[np.float32, ...], ...]:
    """Lambert's tanh x = x / (1 + x² / (3 + x² / (5 + …))), as a ratio of polynomials in x²."""
    top, bottom = Polynomial([1.0]), Polynomial([2.0 * depth - 1])
    for odd in range(2 * depth - 3, 0, -2):
        top, bottom = bottom, odd * bottom + Polynomial([0, 1]) * top
    return tuple(tuple((part.coef[::-1] / top.coef[0]).astype("f")) for part in (top, bottom))


TOP, BOTTOM = _tanh_coefficients()


@_compiled
def _tanh(x: Any) -> Any:
    """Within 1e-6 of tanh. A call to the C library's would stop the loops from vectorising."""
    x = SATURATED if x > SATURATED else -SATURATED if x < -SATURATED else x
    square, top, bottom = x * x, TOP[0], BOTTOM[0]
    for power in range(1, len(TOP)):
        top, bottom = top * square + TOP[power], bottom * square + BOTTOM[power]
    return x * top / bottom


@_compiled
def _sigmoid(x: Any) -> Any:
    return HALF + HALF * _tanh(HALF * x)


@_compiled
def _forward(start: int, stop: int, forest: Any, states: Any, projected: Any) -> None:
    words, children, first_edge = forest
    all_iou, all_f, all_c, all_tanh_c, all_h, all_sent = states
    m = all_c.shape[1]
    for node in range(start, stop):
        x, iou, c = projected[words[node]], all_iou[node], all_c[node]
        x_f, i, o, u = x[3 * m :], iou[:m], iou[m : 2 * m], iou[2 * m :]
        for k in range(3 * m):
            iou[k] = x[k]
        c[:] = 0
        for edge in range(first_edge[node], first_edge[node + 1]):
            sent, child_c, f = all_sent[children[edge]], all_c[children[edge]], all_f[edge]
            sent_f = sent[3 * m :]
            for k in range(3 * m):
                iou[k] += sent[k]
            for k in range(m):
                f[k] = _sigmoid(x_f[k] + sent_f[k])
                c[k] += f[k] * child_c[k]
        for k in range(2 * m):
            iou[k] = _sigmoid(iou[k])
        for k in range(m):
            u[k] = _tanh(u[k])
            c[k] += i[k] * u[k]
        tanh_c, h = all_tanh_c[node], all_h[node]
        for k in range(m):
            tanh_c[k] = _tanh(c[k])
            h[k] = o[k] * tanh_c[k]


@_compiled
def _backward(start: int, stop: int, forest: Any, states: Any, gradients: Any) -> None:
    words, children, first_edge = forest
    all_iou, all_f, all_c, all_tanh_c, _, _ = states
    d_projected, all_d_c, all_d_h, all_d_sent = gradients
    m = all_c.shape[1]
    d_gates = np.empty(4 * m, np.float32)
    d_i, d_o, d_u, d_f = d_gates[:m], d_gates[m : 2 * m], d_gates[2 * m : 3 * m], d_gates[3 * m :]
    for node in range(start, stop):
        iou, tanh_c, d_c, d_h = all_iou[node], all_tanh_c[node], all_d_c[node], all_d_h[node]
        i, o, u, d_x = iou[:m], iou[m : 2 * m], iou[2 * m :], d_projected[words[node]]
        d_x_f = d_x[3 * m :]
        for k in range(m):
            d_c[k] += d_h[k] * o[k] * (ONE - tanh_c[k] * tanh_c[k])
            d_o[k] = d_h[k] * tanh_c[k] * o[k] * (ONE - o[k])
        for k in range(m):
            d_i[k] = d_c[k] * u[k] * i[k] * (ONE - i[k])
            d_u[k] = d_c[k] * i[k] * (ONE - u[k] * u[k])
        for k in range(3 * m):
            d_x[k] += d_gates[k]
        for edge in range(first_edge[node], first_edge[node + 1]):
            child = children[edge]
            f, child_c, d_child_c, d_sent = (
                all_f[edge],
                all_c[child],
                all_d_c[child],
                all_d_sent[child],
            )
            for k in range(m):
                d_f[k] = d_c[k] * child_c[k] * f[k] * (ONE - f[k])
                d_x_f[k] += d_f[k]
            for k in range(m):
                d_child_c[k] += d_c[k] * f[k]
            for k in range(4 * m):
                d_sent[k] += d_gates[k]


class CompiledSteps:
    def __init__(self, batch: Batch, states: States) -> None:
        first_edge = np.searchsorted(batch.parents.numpy(), np.arange(len(batch.words) + 1))
        self.forest = (batch.words.numpy(), batch.children.numpy(), first_edge)
        self.states = tuple(array.numpy() for array in states)
        self.nodes = [(span.start, span.stop) for span in spans(batch.layout.level_sizes)]

    def forward(self, level: int, projected: Tensor) -> None:
        _forward(*self.nodes[level], self.forest, self.states, projected.detach().numpy())

    def backward(self, d: Gradients) -> Callable[[int], None]:
        gradients = tuple(array.numpy() for array in d)
        return lambda level: _backward(*self.nodes[level], self.forest, self.states, gradients)
