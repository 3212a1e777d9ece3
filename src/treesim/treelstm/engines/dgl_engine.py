"""The child-sum recurrence as DGL message passing."""

from typing import Any

import torch
from torch import Tensor

from treesim.errors import ConfigError
from treesim.treelstm.batch import Batch
from treesim.treelstm.forest import forest_graph, import_dgl


def root_states(batch: Batch, projected: Tensor, u_iou: Tensor, u_f: Tensor) -> Tensor:
    """The hidden state of each root. `projected` holds Wx + b by word, in the order i, o, u, f."""
    dgl = import_dgl()
    graph = forest_graph(batch.children.cpu(), batch.parents.cpu(), len(batch.words))
    levels = [level.to(projected.device) for level in dgl.topological_nodes_generator(graph)]
    try:
        graph = graph.to(projected.device)
    except dgl.DGLError as error:
        raise ConfigError(
            f"This build of DGL cannot run on {projected.device}. "
            "Use engine=fused, with which DGL batches on the host and torch runs on any device."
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
