"""The stock cell in few torch operations, for devices on which each one waits for the host.

U·Σh equals Σ(U·h), so each node multiplies its h by all four recurrent matrices at once and its
parent only adds. Whatever does not depend on the level below is done once, for the whole forest.
"""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from treesim.treelstm.batch import Batch
from treesim.treelstm.cell import ChildSumCell


def states(cell: ChildSumCell, batch: Batch, x: Tensor, rows: Tensor | None) -> Tensor:
    u_iou, u_f = cell.children_gates.weight, cell.child_forget.weight
    projected = torch.nn.functional.linear(x, cell.word_gates.weight, cell.word_gates.bias)
    projected = (projected if rows is None else projected.index_select(0, rows)).to(u_f.dtype)
    return _ChildSum.apply(projected, torch.cat([u_f, u_iou]), batch)


class _ChildSum(torch.autograd.Function):
    """A row of `own` is a node's i, o, u and c. A row of `sent` is U·h for f, i, o and u, and c.

    So one gather brings a level all that its children send, and one scatter adds it up.
    """

    @staticmethod
    def forward(ctx: Any, projected: Tensor, u: Tensor, batch: Batch) -> Tensor:
        m, sizes, edges = u.shape[1], batch.layout.level_sizes, batch.layout.level_edges
        own, f = projected.clone(), projected[:, 3 * m :].index_select(0, batch.parents)
        own[:, 3 * m :] = 0
        sent = own.new_empty(len(own), 5 * m)
        h, tanh_c = own.new_empty(len(own), m), own.new_empty(len(own), m)
        io, (i, o, update, c) = own[:, : 2 * m].split(sizes), _columns(own, 4, sizes)
        sent_h, sent_c = (each.split(sizes) for each in sent.split(4 * m, dim=1))
        level_h, level_tanh_c, level_f = h.split(sizes), tanh_c.split(sizes), f.split(edges)
        children, parents = batch.children.split(edges), batch.parents.split(edges)
        for n in range(len(sizes)):
            if edges[n]:
                received = sent.index_select(0, children[n])
                received[:, 4 * m :].mul_(level_f[n].add_(received[:, :m]).sigmoid_())
                own.index_add_(0, parents[n], received[:, m:])
            io[n].sigmoid_()
            c[n].addcmul_(i[n], update[n].tanh_())
            torch.mul(o[n], torch.tanh(c[n], out=level_tanh_c[n]), out=level_h[n])
            if n + 1 < len(sizes):
                torch.mm(level_h[n], u.T, out=sent_h[n])
                sent_c[n].copy_(c[n])
        ctx.save_for_backward(u, own, f, tanh_c, h)
        ctx.batch = batch
        return h

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_h: Tensor) -> tuple[Tensor, Tensor, None]:
        (u, own, f, tanh_c, h), batch = ctx.saved_tensors, ctx.batch
        m, sizes, edges = u.shape[1], batch.layout.level_sizes, batch.layout.level_edges
        i, o, update, c = own.chunk(4, dim=1)
        # Local derivatives, for all levels at once. Each step scales its rows into gradients.
        # `d` has the columns of `sent`, and in the first a second copy of the gradient of c.
        ones = torch.ones_like(c)
        local = [ones, update * i * (1 - i), h * (1 - o), i * (1 - update.square()), ones]
        d, h_by_c = torch.cat(local, dim=1), o * (1 - tanh_c.square())
        c_by_f = c.index_select(0, batch.children) * f * (1 - f)
        by_edge = torch.cat([c_by_f, f.new_ones(len(f), 3 * m), f], dim=1)
        d_sent, d_h = torch.zeros_like(d), d_h.clone(memory_format=torch.contiguous_format)
        d_sent_h, d_c = (each.split(sizes) for each in d_sent.split(4 * m, dim=1))
        level_d, level_d_h, level_h_by_c = d.split(sizes), d_h.split(sizes), h_by_c.split(sizes)
        children, parents = batch.children.split(edges), batch.parents.split(edges)
        d_edge = by_edge.split(edges)
        for n in reversed(range(len(sizes))):
            if n + 1 < len(sizes):
                torch.addmm(level_d_h[n], d_sent_h[n], u, out=level_d_h[n])
            through = d_c[n].addcmul_(level_d_h[n], level_h_by_c[n])
            level_d[n].mul_(torch.cat([through, through, level_d_h[n], through, through], dim=1))
            if edges[n]:
                d_sent.index_add_(0, children[n], d_edge[n].mul_(d.index_select(0, parents[n])))
        d_f = torch.zeros_like(h).index_add_(0, batch.parents, by_edge[:, :m])
        senders = len(h) - sizes[-1]
        d_u = torch.mm(d_sent[:senders, : 4 * m].T, h[:senders], out=torch.empty_like(u))
        return torch.cat([d[:, m : 4 * m], d_f], dim=1), d_u, None


def _columns(table: Tensor, count: int, sizes: list[int]) -> list[tuple[Tensor, ...]]:
    return [each.split(sizes) for each in table.chunk(count, dim=1)]
