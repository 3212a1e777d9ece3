"""Any cell, run by DGL's message passing."""

from typing import Any

import torch
from torch import Tensor, nn

from treesim.errors import ConfigError
from treesim.treelstm.batch import Batch
from treesim.treelstm.forest import forest_graph, import_dgl
from treesim.treelstm.recursion import apply_cell


def run_cell(cell: nn.Module, x: Tensor, batch: Batch, memory: int) -> Tensor:
    """Every node's h."""
    dgl = import_dgl()
    graph = forest_graph(batch.children.cpu(), batch.parents.cpu(), len(x))
    leaves, *levels = [level.to(x.device) for level in dgl.topological_nodes_generator(graph)]
    try:
        graph = graph.to(x.device)
    except dgl.DGLError as error:
        raise ConfigError(
            f"This build of DGL cannot run on {x.device}. "
            "Use engine=fused, with which DGL batches on the host and torch runs on any device."
        ) from error

    def message(edges: Any) -> dict[str, Tensor]:
        """A reducer would be called for each number of children, so the cell runs here, once."""
        nodes, parent = edges.dst["node"].unique_consecutive(return_inverse=True)
        child_h, child_c = edges.src["state"].chunk(2, dim=1)
        states = apply_cell(cell, x.index_select(0, nodes), child_h, child_c, parent)
        return {"state": torch.cat(states, dim=1).index_select(0, parent)}

    none = x.new_zeros(0, memory)
    first = torch.cat(apply_cell(cell, x.index_select(0, leaves), none, none, leaves[:0]), dim=1)
    graph.ndata["state"] = first.new_zeros(len(x), 2 * memory).index_copy(0, leaves, first)
    graph.ndata["node"] = graph.nodes()
    # Every edge to a node carries that node's state, so their mean is the state.
    graph.prop_nodes(levels, message, dgl.function.mean("state", "state"))
    return graph.ndata["state"][:, :memory].contiguous()
