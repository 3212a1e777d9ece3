"""The child-sum recurrence as a few tensor operations a level, with its own backward pass.

Autograd would record every slice of every level, and form each weight gradient level by level.
Here levels work in place on whole-forest arrays, and each weight gradient is one large product.
"""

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
    # A node's state is the row [h, c, U_f h], so one gather fetches all that its parent needs.
    # A name that ends in an underscore is one level's rows of the array of that name.

    @staticmethod
    def forward(ctx: Any, projected: Tensor, u_iou: Tensor, u_f: Tensor, batch: Batch) -> Tensor:
        nodes, memory, layout = len(batch.words), len(u_f), batch.layout
        parent_words = batch.words.index_select(0, batch.parents)
        iou = projected[:, : 3 * memory].index_select(0, batch.words)
        f = projected[:, 3 * memory :].index_select(0, parent_words)
        state = projected.new_empty(nodes, 3 * memory)
        sent = projected.new_empty(len(f), 3 * memory)
        h_sum, kept = projected.new_zeros(2, nodes, memory)
        u, tanh_c = projected.new_empty(2, nodes, memory)
        u_iou_t, u_f_t = u_iou.T, u_f.T

        gates = (iou, iou[:, : 2 * memory], *iou.chunk(3, dim=1))
        by_node = _levels(layout.level_sizes, *gates, u, h_sum, kept, tanh_c, *state.chunk(3, 1))
        by_edge = _levels(
            layout.level_edges, batch.children, batch.parents, f, sent, *sent.chunk(3, dim=1)
        )
        for height, (level, edges) in enumerate(zip(by_node, by_edge, strict=True)):
            iou_, io_, i_, o_, raw_u_, u_, h_sum_, kept_, tanh_c_, h_, c_, h_to_f_ = level
            if height:
                children_, parents_, f_, sent_, child_h_, child_c_, child_to_f_ = edges
                torch.index_select(state, 0, children_, out=sent_)
                f_.add_(child_to_f_).sigmoid_()
                h_sum.index_add_(0, parents_, child_h_.contiguous())
                kept.index_add_(0, parents_, f_ * child_c_)
                iou_.addmm_(h_sum_, u_iou_t)
            io_.sigmoid_()
            # tanh is much slower on strided rows, so it is given contiguous ones.
            c_.copy_(kept_.addcmul_(i_, u_.copy_(raw_u_).tanh_()))
            torch.mul(o_, torch.tanh(kept_, out=tanh_c_), out=h_)
            torch.mm(h_, u_f_t, out=h_to_f_)

        ctx.save_for_backward(u_iou, u_f, iou, u, f, h_sum, tanh_c, state, sent, parent_words)
        ctx.batch = batch
        return state[:, :memory].index_select(0, batch.roots)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_roots: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        u_iou, u_f, iou, u, f, h_sum, tanh_c, state, sent, parent_words = ctx.saved_tensors
        batch: Batch = ctx.batch
        memory, layout = len(u_f), batch.layout
        i, o, _ = iou.chunk(3, dim=1)

        # Local derivatives, for all levels at once. The loop scales them into gradients.
        d_iou = torch.empty_like(iou)
        d_i, d_o, d_u = d_iou.chunk(3, dim=1)
        _through_sigmoid.grad_input(u, i, grad_input=d_i)
        _through_sigmoid.grad_input(tanh_c, o, grad_input=d_o)
        _through_tanh.grad_input(i, u, grad_input=d_u)
        d_f = _through_sigmoid(sent[:, memory : 2 * memory], f)
        h_by_c = _through_tanh(o, tanh_c)

        d_h_sum, d_state = torch.empty_like(h_sum), torch.zeros_like(state)
        d_h, d_c, d_h_to_f = d_state.chunk(3, dim=1)
        d_h.index_add_(0, batch.roots, d_roots)
        by_node = _levels(
            layout.level_sizes, d_iou, d_i, d_o, d_u, d_h_sum, d_h, d_c, d_h_to_f, h_by_c
        )
        by_edge = _levels(layout.level_edges, batch.children, batch.parents, f, d_f)
        for height in reversed(range(len(by_node))):
            d_iou_, d_i_, d_o_, d_u_, d_h_sum_, d_h_, d_c_, d_h_to_f_, h_by_c_ = by_node[height]
            d_c_.addcmul_(d_h_.addmm_(d_h_to_f_, u_f), h_by_c_)
            d_i_.mul_(d_c_)
            d_o_.mul_(d_h_)
            d_u_.mul_(d_c_)
            if height:
                children_, parents_, f_, d_f_ = by_edge[height]
                torch.mm(d_iou_, u_iou, out=d_h_sum_)
                d_kept = d_c.index_select(0, parents_)
                d_sent = (d_h_sum.index_select(0, parents_), d_kept * f_, d_f_.mul_(d_kept))
                d_state.index_add_(0, children_, torch.cat(d_sent, dim=1))

        d_by_word = [
            part.new_zeros(layout.distinct_words, part.shape[1]).index_add_(0, words, part)
            for words, part in ((batch.words, d_iou), (parent_words, d_f))
        ]
        inner = slice(layout.level_sizes[0], None)
        d_u_iou, d_u_f = d_iou[inner].T @ h_sum[inner], d_h_to_f.T @ state[:, :memory]
        return torch.cat(d_by_word, dim=1), d_u_iou, d_u_f, None


def _levels(sizes: list[int], *arrays: Tensor) -> list[tuple[Tensor, ...]]:
    """For each level from the leaves up, its rows of every array."""
    return list(zip(*(array.split_with_sizes(sizes) for array in arrays), strict=True))
