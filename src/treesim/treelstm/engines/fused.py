"""The child-sum recurrence a level at a time in torch, on any device, with its own backward pass.

U·Σh equals Σ(U·h), so each node multiplies its h by all four recurrent matrices at once and its
parent only adds. A level is then one pointwise step and one product. Autograd would form the weight
gradient level by level; here it is one large product.
"""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from treesim.treelstm.batch import Batch
from treesim.treelstm.engines.steps import Gradients, States, TorchSteps


def root_states(batch: Batch, projected: Tensor, u_iou: Tensor, u_f: Tensor) -> Tensor:
    """The hidden state of each root. `projected` holds Wx + b by word, in the order i, o, u, f."""
    return _ChildSum.apply(projected, torch.cat([u_iou, u_f]), batch)


class _ChildSum(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, projected: Tensor, u: Tensor, batch: Batch) -> Tensor:
        nodes, memory, sizes = len(batch.words), u.shape[1], batch.layout.level_sizes
        senders, edges = nodes - sizes[-1], len(batch.children)
        iou, f = projected.new_empty(nodes, 3 * memory), projected.new_empty(edges, memory)
        c, tanh_c, hidden = projected.new_empty(3, nodes, memory)
        states = States(iou, f, c, tanh_c, hidden, projected.new_empty(senders, 4 * memory))
        steps = TorchSteps(batch, states)
        h, sent, u_t = states.h.split(sizes), states.sent.split(sizes[:-1]), u.T
        for level in range(len(sizes)):
            steps.forward(level, projected)
            if level < len(sent):
                torch.mm(h[level], u_t, out=sent[level])
        ctx.save_for_backward(u)
        ctx.batch, ctx.states, ctx.steps, ctx.words = batch, states, steps, len(projected)
        return states.h.index_select(0, batch.roots)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_roots: Tensor) -> tuple[Tensor, Tensor, None]:
        (u,), batch, states = ctx.saved_tensors, ctx.batch, ctx.states
        sizes = batch.layout.level_sizes
        d = Gradients(
            u.new_zeros(ctx.words, len(u)),
            torch.zeros_like(states.c),
            torch.zeros_like(states.h).index_add_(0, batch.roots, d_roots),
            torch.zeros_like(states.sent),
        )
        d_h, d_sent = d.h.split(sizes), d.sent.split(sizes[:-1])
        step = ctx.steps.backward(d)
        for level in reversed(range(len(sizes))):
            if level < len(d_sent):
                d_h[level].addmm_(d_sent[level], u)
            step(level)
        return d.projected, d.sent.T @ states.h[: len(d.sent)], None
