"""The child-sum recurrence and its gradient as compiled loops, for single precision on a CPU.

A level is too small to repay the cost of calling a dozen torch operations. numba's cache of these
loops goes by this file alone, so touch it after editing products.py.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import Polynomial

from treesim.treelstm.engines.compiled.products import compiled, multiply

ONE, HALF, SATURATED = np.float32(1), np.float32(0.5), np.float32(9)


def _tanh_coefficients(depth: int = 15) -> tuple[tuple[np.float32, ...], ...]:
    """Lambert's tanh x = x / (1 + x² / (3 + x² / (5 + …))), as a ratio of polynomials in x²."""
    top, bottom = Polynomial([1.0]), Polynomial([2.0 * depth - 1])
    for odd in range(2 * depth - 3, 0, -2):
        top, bottom = bottom, odd * bottom + Polynomial([0, 1]) * top
    return tuple(tuple((part.coef[::-1] / top.coef[0]).astype("f")) for part in (top, bottom))


TOP, BOTTOM = _tanh_coefficients()


@compiled
def _tanh(x: Any) -> Any:
    """Within 1e-6 of tanh. A call to the C library's would stop the loops from vectorising."""
    x = SATURATED if x > SATURATED else -SATURATED if x < -SATURATED else x
    square, top, bottom = x * x, TOP[0], BOTTOM[0]
    for power in range(1, len(TOP)):
        top, bottom = top * square + TOP[power], bottom * square + BOTTOM[power]
    return x * top / bottom


@compiled
def sigmoid(x: Any) -> Any:
    return HALF + HALF * _tanh(HALF * x)


@compiled("void(float32[:, ::1], int64, float32[:, ::1], int64)")
def _add(totals: Any, total: int, parts: Any, part: int) -> None:
    for k in range(totals.shape[1]):
        totals[total, k] += parts[part, k]


class Forest(NamedTuple):
    """Nodes with the same children, like the nouns of "a man" and "a dog", share a brood.

    Brood 0 is the leaves'. The rest are numbered as they first occur, so a level's are one slice.
    """

    words: np.ndarray  # by node
    broods: np.ndarray  # by node
    owners: np.ndarray  # by brood: its first node
    children: np.ndarray  # by edge
    first_edge: np.ndarray  # by node, and one more for the end
    first_node: np.ndarray  # by level, likewise
    first_brood: np.ndarray  # by level, likewise


class StateArrays(NamedTuple):
    x_iou: np.ndarray  # Wx + b, by word
    x_f: np.ndarray  # likewise, by word that has children
    sums: np.ndarray  # of the children's h, by brood
    from_brood: np.ndarray  # U_iou times that
    from_child: np.ndarray  # U_f h, by node that has a parent
    iou: np.ndarray  # by node, after activation
    f: np.ndarray  # by edge
    c: np.ndarray
    tanh_c: np.ndarray
    h: np.ndarray


class GradientArrays(NamedTuple):
    """Of the states that have the same names."""

    x_iou: np.ndarray
    x_f: np.ndarray
    sums: np.ndarray
    from_brood: np.ndarray
    from_child: np.ndarray
    c: np.ndarray
    h: np.ndarray


@compiled
def find_broods(children: Any, first_edge: Any, arrays: Any) -> int:
    """Fill two of four rows of zeros with Forest's `broods` and `owners`, and count the broods."""
    # Broods that end in the same child form a chain, from the latest back to brood 0.
    broods, owners, latest, earlier = arrays[0], arrays[1], arrays[2], arrays[3]
    count = 1
    for node in range(len(first_edge) - 1):
        start, stop = first_edge[node], first_edge[node + 1]
        if start == stop:
            continue
        last = children[stop - 1]
        brood = latest[last]
        while brood:
            other = first_edge[owners[brood]]
            same = first_edge[owners[brood] + 1] - other == stop - start
            for offset in range(stop - start):
                same = same and children[start + offset] == children[other + offset]
            if same:
                break
            brood = earlier[brood]
        if not brood:
            brood, count = count, count + 1
            owners[brood], earlier[brood], latest[last] = node, latest[last], brood
        broods[node] = brood
    return count


@compiled
def forward(forest: Any, states: Any, by_iou: Any, by_f: Any) -> None:
    """Fill in `states` from x_iou and x_f. The weights are U_iou and U_f, transposed and packed."""
    words, broods, owners, children, first_edge, first_node, first_brood = forest
    x_iou, x_f, sums, from_brood, from_child, iou, f, c, tanh_c, h = states
    m, senders = h.shape[1], len(from_child)
    for level in range(len(first_node) - 1):
        low, high = first_brood[level], first_brood[level + 1]
        for brood in range(low, high):
            for k in range(m):
                sums[brood, k] = 0
            for edge in range(first_edge[owners[brood]], first_edge[owners[brood] + 1]):
                _add(sums, brood, h, children[edge])
        multiply(from_brood[low:high], sums[low:high], by_iou, False)

        start, stop = first_node[level], first_node[level + 1]
        for node in range(start, stop):
            word, brood = words[node], broods[node]
            for k in range(3 * m):
                iou[node, k] = x_iou[word, k] + from_brood[brood, k]
            for edge in range(first_edge[node], first_edge[node + 1]):
                child = children[edge]
                for k in range(m):
                    f[edge, k] = x_f[word, k] + from_child[child, k]
        forget = f[first_edge[start] : first_edge[stop]].reshape(-1)
        for k in range(len(forget)):
            forget[k] = sigmoid(forget[k])
        for node in range(start, stop):
            io, u = iou[node, : 2 * m], iou[node, 2 * m :]
            for k in range(2 * m):
                io[k] = sigmoid(io[k])
            for k in range(m):
                u[k] = _tanh(u[k])
                c[node, k] = io[k] * u[k]
            for edge in range(first_edge[node], first_edge[node + 1]):
                child = children[edge]
                for k in range(m):
                    c[node, k] += f[edge, k] * c[child, k]
        cells, squashed = c[start:stop].reshape(-1), tanh_c[start:stop].reshape(-1)
        for k in range(len(cells)):
            squashed[k] = _tanh(cells[k])
        for node in range(start, stop):
            o = iou[node, m:]
            for k in range(m):
                h[node, k] = o[k] * tanh_c[node, k]
        if stop <= senders:
            multiply(from_child[start:stop], h[start:stop], by_f, False)


@compiled
def backward(forest: Any, states: Any, gradients: Any, by_iou: Any, by_f: Any) -> None:
    """Fill in `gradients`, which are zero but for h. The weights are packed."""
    words, broods, owners, children, first_edge, first_node, first_brood = forest
    _, _, _, _, _, iou, f, c, tanh_c, h = states
    d_x_iou, d_x_f, d_sums, d_from_brood, d_from_child, d_c, d_h = gradients
    m, senders = h.shape[1], len(d_from_child)
    d_iou, d_f = np.empty((1, 3 * m), np.float32), np.empty((1, m), np.float32)
    d_i, d_o, d_u = d_iou[0, :m], d_iou[0, m : 2 * m], d_iou[0, 2 * m :]
    for level in range(len(first_node) - 2, -1, -1):
        start, stop = first_node[level], first_node[level + 1]
        if stop <= senders:
            multiply(d_h[start:stop], d_from_child[start:stop], by_f, True)
        for node in range(start, stop):
            word, i, o, u = words[node], iou[node, :m], iou[node, m : 2 * m], iou[node, 2 * m :]
            for k in range(m):
                squashed, through = tanh_c[node, k], d_h[node, k] * o[k]
                d_o[k] = through * squashed * (ONE - o[k])
                d_c[node, k] += through * (ONE - squashed * squashed)
            for k in range(m):
                through, update = d_c[node, k] * i[k], u[k]
                d_i[k] = through * update * (ONE - i[k])
                d_u[k] = through * (ONE - update * update)
            _add(d_x_iou, word, d_iou, 0)
            _add(d_from_brood, broods[node], d_iou, 0)
            for edge in range(first_edge[node], first_edge[node + 1]):
                child = children[edge]
                for k in range(m):
                    through = d_c[node, k] * f[edge, k]
                    d_f[0, k] = through * c[child, k] * (ONE - f[edge, k])
                    d_c[child, k] += through
                _add(d_x_f, word, d_f, 0)
                _add(d_from_child, child, d_f, 0)

        low, high = first_brood[level], first_brood[level + 1]
        multiply(d_sums[low:high], d_from_brood[low:high], by_iou, False)
        for brood in range(low, high):
            for edge in range(first_edge[owners[brood]], first_edge[owners[brood] + 1]):
                _add(d_h, children[edge], d_sums, brood)
