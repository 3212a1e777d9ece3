"""The child-sum recurrence as DGL message passing. No other file touches DGL."""

import os
import sys
from functools import cache
from types import ModuleType
from typing import Any

import torch
from torch import Tensor

from treesim.errors import ConfigError
from treesim.treelstm.batch import Batch


@cache
def import_dgl() -> Any:
    """DGL, or a ConfigError that says why it cannot be had."""
    os.environ.setdefault("DGLBACKEND", "pytorch")
    # GraphBolt, unused here, refuses to load under any torch newer than DGL's last release.
    sys.modules.setdefault("dgl.graphbolt", ModuleType("dgl.graphbolt"))
    try:
        import dgl
    except (ImportError, OSError) as error:
        raise ConfigError(
            f"engine=dgl needs DGL, which did not load ({error}). It has no wheel for Windows or "
            "Python 3.13. Use engine=fused, which computes the same result."
        ) from error
    return dgl


def forest_graph(batch: Batch) -> Any:
    """The batch as a graph on the CPU, with an edge from each child to its parent."""
    edges = batch.children.cpu(), batch.parents.cpu()
    return import_dgl().graph(edges, num_nodes=len(batch.words))


def root_states(batch: Batch, projected: Tensor, u_iou: Tensor, u_f: Tensor) -> Tensor:
    """The hidden state of each root. `projected` holds Wx + b by word, in the order i, o, u, f."""
    dgl = import_dgl()
    graph = forest_graph(batch)
    levels = [level.to(projected.device) for level in dgl.topological_nodes_generator(graph)]
    try:
        graph = graph.to(projected.device)
    except dgl.DGLError as error:
        raise ConfigError(
            f"This build of DGL cannot run on {projected.device}. "
            "Use engine=fused, or install a CUDA build of DGL."
        ) from error

    def gates(iou: Tensor, kept: Tensor | float) -> dict[str, Tensor]:
        i, o, u = iou.chunk(3, dim=1)
        c = i.sigmoid() * u.tanh() + kept
        return {"h": o.sigmoid() * c.tanh(), "c": c}

    def message(edges: Any) -> dict[str, Tensor]:
        h, c = edges.src["h"], edges.src["c"]
        f = torch.sigmoid(x_f.index_select(0, edges.dst["word"]) + h @ u_f.T)
        return {"message": torch.cat([h, f * c], dim=1)}

    def update(nodes: Any) -> dict[str, Tensor]:
        h_sum, kept = nodes.data["sum"].chunk(2, dim=1)
        return gates(x_iou.index_select(0, nodes.data["word"]) + h_sum @ u_iou.T, kept)

    x_iou, x_f = projected.split([len(u_iou), len(u_f)], dim=1)
    graph.ndata["word"] = batch.words
    # Every node starts as its word would end as a leaf; messages then replace the inner nodes.
    for name, by_word in gates(x_iou, 0.0).items():
        graph.ndata[name] = by_word.index_select(0, batch.words)
    graph.prop_nodes(levels[1:], message, dgl.function.sum("message", "sum"), update)
    return graph.ndata["h"].index_select(0, batch.roots)
