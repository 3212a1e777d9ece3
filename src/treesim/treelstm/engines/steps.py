"""The fused engine's pointwise step for one level, as torch operations on any device."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from treesim.treelstm.batch import Batch
from treesim.treelstm.forest import spans


class States(NamedTuple):
    """Whole-forest arrays, of which each level fills its own rows."""

    iou: Tensor  # by node, after activation
    f: Tensor  # by edge
    c: Tensor
    tanh_c: Tensor
    h: Tensor
    sent: Tensor  # U·h for the gates i, o, u and f, by node that has a parent


class Gradients(NamedTuple):
    projected: Tensor
    c: Tensor
    h: Tensor
    sent: Tensor


class TorchSteps:
    def __init__(self, batch: Batch, states: States) -> None:
        self.batch, self.states = batch, states
        self.nodes, self.edges = spans(batch.layout.level_sizes), spans(batch.layout.level_edges)
        self.parent_words = batch.words.index_select(0, batch.parents)
        self.widths = [states.iou.shape[1], states.h.shape[1]]

    def forward(self, level: int, projected: Tensor) -> None:
        batch, states, nodes, edges = self.batch, self.states, self.nodes[level], self.edges[level]
        children, parents = batch.children[edges], batch.parents[edges]
        x_iou, x_f = projected.split(self.widths, dim=1)
        from_iou, from_f = states.sent.index_select(0, children).split(self.widths, dim=1)

        f = torch.index_select(x_f, 0, self.parent_words[edges], out=states.f[edges])
        f.add_(from_f).sigmoid_()
        iou = torch.index_select(x_iou, 0, batch.words[nodes], out=states.iou[nodes])
        states.iou.index_add_(0, parents, from_iou.contiguous())
        i, o, u = iou.chunk(3, dim=1)
        # tanh is much slower on strided rows.
        torch.mul(i.sigmoid_(), u.copy_(u.contiguous().tanh_()), out=states.c[nodes])
        states.c.index_add_(0, parents, states.c.index_select(0, children).mul_(f))
        tanh_c = torch.tanh(states.c[nodes], out=states.tanh_c[nodes])
        torch.mul(o.sigmoid_(), tanh_c, out=states.h[nodes])

    def backward(self, d: Gradients) -> Callable[[int], None]:
        batch, states = self.batch, self.states
        i, o, u = states.iou.chunk(3, dim=1)
        d_x_iou, d_x_f = d.projected.split(self.widths, dim=1)
        # Local derivatives, for all levels at once. Each step scales its rows into gradients.
        h_by_c = o * (1 - states.tanh_c.square())
        d_iou = torch.cat([u * i * (1 - i), states.h * (1 - o), i * (1 - u.square())], dim=1)
        c_by_f = states.c.index_select(0, batch.children) * states.f * (1 - states.f)

        def step(level: int) -> None:
            nodes, edges = self.nodes[level], self.edges[level]
            children, parents = batch.children[edges], batch.parents[edges]
            d_c = d.c[nodes].addcmul_(d.h[nodes], h_by_c[nodes])
            d_iou[nodes].mul_(torch.cat([d_c, d.h[nodes], d_c], dim=1))
            d_x_iou.index_add_(0, batch.words[nodes], d_iou[nodes])
            d_kept = d.c.index_select(0, parents)
            d_f = d_kept * c_by_f[edges]
            d_x_f.index_add_(0, self.parent_words[edges], d_f)
            d.c.index_add_(0, children, d_kept.mul_(states.f[edges]))
            d.sent.index_add_(0, children, torch.cat([d_iou.index_select(0, parents), d_f], dim=1))

        return step
