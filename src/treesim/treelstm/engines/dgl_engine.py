"""Any cell, run by DGL's message passing."""

from typing import Any

import torch
from torch import Tensor, nn

from treesim.errors import ConfigError
from treesim.treelstm.batch import Batch
from treesim.treelstm.forest import forest_graph, import_dgl
from treesim.treelstm.recursion import apply_cell


def run_cell(cell: nn.Module, x: Tensor, batch: Batch, memory: int) -> Tensor:
    """Every node's h. DGL calls the cell once for each level and number of children."""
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

    def update(inputs: Tensor, mailbox: Tensor) -> Tensor:
        parent = torch.arange(len(inputs), device=x.device).repeat_interleave(mailbox.shape[1])
        below = mailbox.flatten(0, 1).chunk(2, dim=1)
        return torch.cat(apply_cell(cell, inputs, *below, parent), dim=1)

    def reduce(nodes: Any) -> dict[str, Tensor]:
        return {"state": update(nodes.data["x"], nodes.mailbox["state"])}

    first = update(x.index_select(0, leaves), x.new_zeros(len(leaves), 0, 2 * memory))
    graph.ndata.update(x=x, state=first.new_zeros(len(x), 2 * memory).index_copy(0, leaves, first))
    graph.prop_nodes(levels, dgl.function.copy_u("state", "state"), reduce)
    return graph.ndata["state"][:, :memory].contiguous()
