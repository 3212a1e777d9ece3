"""The child-sum recurrence as a few tensor operations a level, with its own backward pass.

Autograd would record every slice of every level, and form each weight gradient level by level.
Here levels work in place on whole-forest arrays, and each weight gradient is one large product.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from treesim.treelstm.batch import Batch

# (gradient, activation's output) -> gradient before the activation, in one pass.
_through_sigmoid = torch.ops.aten.sigmoid_backward
_through_tanh = torch.ops.aten.tanh_backward


def root_states(batch: Batch, projected: Tensor, u_iou: Tensor, u_f: Tensor) -> Tensor:
    """The hidden state of each root. `projected` holds Wx + b by word, in the order i, o, u, f."""
    return _ChildSum.apply(projected, u_iou, u_f, batch)


class _ChildSum(torch.autograd.Function):
    # Arrays that parents index have a spare last row, which stands for the parent of every root.

    @staticmethod
    def forward(ctx: Any, projected: Tensor, u_iou: Tensor, u_f: Tensor, batch: Batch) -> Tensor:
        nodes, memory, sizes = len(batch.words), len(u_f), batch.layout.level_sizes
        # A root's forget gate reaches only the spare row, so any word will do for its parent.
        parent_words = batch.words[batch.parents.clamp(max=nodes - 1)]
        io = projected[:, : 2 * memory].index_select(0, batch.words)
        u = projected[:, 2 * memory : 3 * memory].index_select(0, batch.words)
        f = projected[:, 3 * memory :].index_select(0, parent_words)
        h_sum, c = projected.new_zeros(2, nodes + 1, memory)
        h, tanh_c = projected.new_empty(2, nodes, memory)
        u_io_t, u_u_t, u_f_t = u_iou[: 2 * memory].T, u_iou[2 * memory :].T, u_f.T

        arrays = (io, io[:, :memory], io[:, memory:], u, f, h_sum, c, tanh_c, h, batch.parents)
        for height, level in enumerate(_levels(arrays, sizes)):
            io_, i_, o_, u_, f_, h_sum_, c_, tanh_c_, h_, parents_ = level
            if height:
                io_.addmm_(h_sum_, u_io_t)
                u_.addmm_(h_sum_, u_u_t)
            io_.sigmoid_()
            c_.addcmul_(i_, u_.tanh_())
            torch.mul(o_, torch.tanh(c_, out=tanh_c_), out=h_)
            f_.addmm_(h_, u_f_t).sigmoid_()
            h_sum.index_add_(0, parents_, h_)
            c.index_add_(0, parents_, f_ * c_)

        ctx.save_for_backward(u_iou, u_f, io, u, f, h_sum, c, tanh_c, h, parent_words)
        ctx.batch = batch
        return h.index_select(0, batch.roots)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_roots: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        u_iou, u_f, io, u, f, h_sum, c, tanh_c, h, parent_words = ctx.saved_tensors
        batch: Batch = ctx.batch
        nodes, memory, sizes = len(h), len(u_f), batch.layout.level_sizes
        i, o = io[:, :memory], io[:, memory:]

        # Local derivatives, for all levels at once. The loop scales them into gradients.
        d_iou = h.new_empty(nodes, 3 * memory)
        d_i, d_o, d_u = d_iou.split(memory, dim=1)
        _through_sigmoid.grad_input(u, i, grad_input=d_i)
        _through_sigmoid.grad_input(tanh_c, o, grad_input=d_o)
        _through_tanh.grad_input(i, u, grad_input=d_u)
        d_f = _through_sigmoid(c[:nodes], f)
        h_by_c = _through_tanh(o, tanh_c)

        d_h_sum, d_c = h.new_zeros(2, nodes + 1, memory)
        d_h = torch.zeros_like(h).index_copy_(0, batch.roots, d_roots)
        arrays = (d_iou, d_i, d_o, d_u, d_f, d_h_sum, d_c, d_h, f, h_by_c, batch.parents)
        for height, level in reversed(list(enumerate(_levels(arrays, sizes)))):
            d_iou_, d_i_, d_o_, d_u_, d_f_, d_h_sum_, d_c_, d_h_, f_, h_by_c_, parents_ = level
            d_parent_c = d_c.index_select(0, parents_)
            d_f_.mul_(d_parent_c)
            d_h_.add_(d_h_sum.index_select(0, parents_)).addmm_(d_f_, u_f)
            torch.mul(d_parent_c, f_, out=d_c_).addcmul_(d_h_, h_by_c_)
            d_i_.mul_(d_c_)
            d_o_.mul_(d_h_)
            d_u_.mul_(d_c_)
            if height:
                torch.mm(d_iou_, u_iou, out=d_h_sum_)

        d_projected = h.new_zeros(batch.layout.distinct_words, 4 * memory)
        d_projected[:, : 3 * memory].index_add_(0, batch.words, d_iou)
        d_projected[:, 3 * memory :].index_add_(0, parent_words, d_f)
        inner = slice(sizes[0], nodes)
        return d_projected, d_iou[inner].T @ h_sum[inner], d_f.T @ h, None


def _levels(arrays: Sequence[Tensor], sizes: list[int]) -> Iterator[tuple[Tensor, ...]]:
    """For each level from the leaves up, its rows of every array."""
    nodes = sum(sizes)
    return zip(*(array[:nodes].split_with_sizes(sizes) for array in arrays), strict=True)
