"""The compiled loops as one torch operation, from inputs to states."""

from itertools import accumulate
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from treesim.treelstm.batch import Batch
from treesim.treelstm.cell import ChildSumCell
from treesim.treelstm.engines.compiled import recurrence
from treesim.treelstm.engines.compiled.products import multiply, pack, product
from treesim.treelstm.engines.compiled.recurrence import Forest, GradientArrays, StateArrays


def states(cell: ChildSumCell, batch: Batch, x: Tensor, rows: Tensor | None) -> Tensor:
    words = np.arange(len(x)) if rows is None else rows.numpy()
    return _Encode.apply(batch, words, x, *cell.parameters())


def plan(batch: Batch, words: np.ndarray) -> tuple[Forest, np.ndarray, int]:
    """The forest, the row in the vectors of each of its words, and how many have children.

    Those words come first, because no other needs a forget gate.
    """
    children, parents = batch.children.numpy(), batch.parents.numpy()
    childless = np.ones(words.max() + 1, bool)
    childless[words[parents]] = False
    rows = childless.argsort(kind="stable")
    first_edge = parents.searchsorted(np.arange(len(words) + 1))
    first_node = np.array([*accumulate(batch.layout.level_sizes, initial=0)])
    found = np.zeros((4, len(first_edge)), np.int64)
    count = recurrence.find_broods(children, first_edge, found)
    broods, owners = found[0, :-1], found[1, :count]
    first_brood = 1 + owners[1:].searchsorted(first_node)
    words = rows.argsort()[words]
    forest = Forest(words, broods, owners, children, first_edge, first_node, first_brood)
    return forest, rows, len(rows) - int(np.count_nonzero(childless))


class _Encode(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, batch: Batch, words: Any, vectors: Tensor, *weights: Tensor) -> Tensor:
        w, bias, u_iou, u_f = map(as_array, weights)
        forest, rows, branching = plan(batch, words)
        x, m = as_array(vectors)[rows], len(u_f)
        nodes, broods = len(forest.words), len(forest.owners)
        shapes = [(len(x), 3 * m), (branching, m), (broods, m), (broods, 3 * m)]
        shapes += [(forest.first_node[-2], m), (nodes, 3 * m), (len(forest.children), m)]
        states = StateArrays(*(np.empty(shape, np.float32) for shape in shapes + 3 * [(nodes, m)]))
        states.from_brood[0] = 0
        for out, gates in (states.x_iou, slice(3 * m)), (states.x_f, slice(3 * m, None)):
            out[:] = bias[gates]
            multiply(out, x[: len(out)], pack(w[gates].T), True)
        recurrence.forward(forest, states, pack(u_iou.T), pack(u_f.T))
        ctx.save_for_backward(*weights)
        ctx.arrays = forest, states, x, rows
        return torch.from_numpy(states.h)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_h: Tensor) -> tuple[Tensor | None, ...]:
        w, _, u_iou, u_f = map(as_array, ctx.saved_tensors)
        forest, states, x, rows = ctx.arrays
        totals = "x_iou", "x_f", "from_brood", "from_child", "c"
        zeros = {name: np.zeros(getattr(states, name).shape, np.float32) for name in totals}
        d = GradientArrays(**zeros, sums=np.empty_like(states.sums), h=d_h.numpy().copy())
        recurrence.backward(forest, states, d, pack(u_iou), pack(u_f))
        m = len(u_f)
        d_w = np.empty((4 * m, x.shape[1]), np.float32)
        multiply(d_w[: 3 * m], d.x_iou.T, pack(x), False)
        multiply(d_w[3 * m :], d.x_f.T, pack(x[: len(d.x_f)]), False)
        d_bias = np.concatenate([d.x_iou.sum(axis=0), d.x_f.sum(axis=0)])
        d_u_iou = product(d.from_brood[1:].T, pack(states.sums[1:]), m)
        d_u_f = product(d.from_child.T, pack(states.h[: len(d.from_child)]), m)
        d_vectors = None
        if ctx.needs_input_grad[2]:
            d_x = product(d.x_iou, pack(w[: 3 * m]), x.shape[1])
            multiply(d_x[: len(d.x_f)], d.x_f, pack(w[3 * m :]), True)
            d_vectors = torch.from_numpy(d_x[rows.argsort()])
        return None, None, d_vectors, *map(torch.from_numpy, (d_w, d_bias, d_u_iou, d_u_f))


def as_array(tensor: Tensor) -> np.ndarray:
    return np.ascontiguousarray(tensor.numpy(force=True))
