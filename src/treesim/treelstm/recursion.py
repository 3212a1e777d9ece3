"""Any cell, run over a forest from the leaves up."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from treesim.errors import ConfigError, DataError
from treesim.treelstm.batch import Batch
from treesim.treelstm.cell import ChildSumCell
from treesim.treelstm.forest import levels_of, spans


class TreeLSTM(nn.Module):
    """`cell` is a module, or a class to build with `(input_size, memory)`."""

    def __init__(
        self,
        input_size: int,
        memory: int,
        cell: nn.Module | Callable[[int, int], nn.Module] = ChildSumCell,
    ) -> None:
        super().__init__()
        self.input_size, self.memory = input_size, memory
        self.cell = cell if isinstance(cell, nn.Module) else cell(input_size, memory)

    def forward(self, x: Tensor, heads: Tensor | np.ndarray | Sequence[int]) -> Tensor:
        """Every node's h, in the order of `x`, which has a row for each node of the forest.

        `heads` has the row of each node's parent, and -1 at each root. It is read on the host.
        """
        if not isinstance(x, Tensor):
            raise DataError(
                f"x is a {type(x).__name__}. Give one tensor, with a row for each node."
            )
        heads = heads.numpy(force=True) if isinstance(heads, Tensor) else _array(heads)
        if heads.ndim != 1 or x.shape != (len(heads), self.input_size):
            raise DataError(
                f"x has the shape {tuple(x.shape)} and heads {heads.shape}. Give x a row of "
                f"{self.input_size} numbers for each node, and heads one number for each. Put "
                "several trees end to end, with no padding."
            )
        if not len(heads):
            return x.new_zeros(0, self.memory)
        levels = levels_of(heads)
        forest = Batch.of(levels, nodes=levels.nodes, places=levels.places).to(x.device)
        h = run_cell(self.cell, x.index_select(0, forest.nodes), forest, self.memory)
        return h.index_select(0, forest.places)


def _array(heads: np.ndarray | Sequence[int]) -> np.ndarray:
    try:
        return np.asarray(heads)
    except ValueError as error:
        raise DataError(
            "heads holds lists of different lengths. Put the trees end to end in one list, and add "
            "each tree's first row to its heads, but not to the -1 at its root."
        ) from error


def run_cell(cell: nn.Module, x: Tensor, forest: Batch, memory: int) -> Tensor:
    """Every node's h, for nodes that are sorted by level."""
    sizes, edges = forest.layout.level_sizes, forest.layout.level_edges
    h = c = x.new_zeros(0, memory)
    by_level = x.split(sizes), forest.children.split(edges), forest.parents.split(edges)
    for nodes, inputs, children, parents in zip(spans(sizes), *by_level, strict=True):
        below = h.index_select(0, children), c.index_select(0, children)
        new_h, new_c = apply_cell(cell, inputs, *below, parents - nodes.start)
        h, c = torch.cat([h, new_h]), torch.cat([c, new_c])
    return h


def apply_cell(
    cell: nn.Module, x: Tensor, child_h: Tensor, child_c: Tensor, parent: Tensor
) -> tuple[Tensor, Tensor]:
    # Rounding would build up along a tree's depth, so the recurrence keeps full precision.
    if torch.amp.is_autocast_available(kind := x.device.type) and torch.is_autocast_enabled(kind):
        dtype = next(cell.parameters(), x).dtype
        with torch.autocast(kind, enabled=False):
            return apply_cell(cell, x.to(dtype), child_h.to(dtype), child_c.to(dtype), parent)
    states, wanted = cell(x, child_h, child_c, parent), (len(x), child_h.shape[1])
    shapes = [tuple(it.shape) for it in states] if isinstance(states, tuple | list) else "no pair"
    if shapes != [wanted, wanted]:
        raise ConfigError(
            f"The cell {type(cell).__name__} returned {shapes} for {len(x)} nodes. Return h and c, "
            f"each of the shape {wanted}."
        )
    return states[0], states[1]
