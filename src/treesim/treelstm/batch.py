"""A forest and its nodes' inputs as tensors, in one block of memory."""

from math import prod
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from treesim.treelstm.forest import Levels

Shapes = dict[str, tuple[int, ...]]
Tables = dict[str, Tensor]


class Layout(NamedTuple):
    """A batch's sizes. They stay on the host, so that no level waits for the device."""

    level_sizes: list[int]
    level_edges: list[int]
    indices: Shapes
    numbers: Shapes


class Batch:
    """A forest with its nodes sorted by level, so that each level is one slice.

    `children` and `parents` are the two ends of each edge, sorted by parent. Each array given to
    `of` is an attribute too. All are views of one buffer, which moves to a device in one transfer.
    An array that has a namesake in `tables` holds row numbers, and its attribute holds those rows.
    """

    children: Tensor
    parents: Tensor

    def __init__(
        self, buffer: Tensor | np.ndarray, layout: Layout, tables: Tables | None = None
    ) -> None:
        self.buffer = buffer if isinstance(buffer, Tensor) else torch.from_numpy(buffer)
        self.layout, self.tables = layout, tables or {}

    @classmethod
    def of(cls, levels: Levels, **arrays: np.ndarray) -> Self:
        """Integers become int64, and other numbers float32."""
        arrays |= {"children": levels.children, "parents": levels.parents}
        indices = {name: it for name, it in arrays.items() if it.dtype.kind in "iu"}
        numbers = {name: it for name, it in arrays.items() if name not in indices}
        parts: list[np.ndarray] = [np.asarray(each, np.int64).ravel() for each in indices.values()]
        parts += [np.asarray(each, np.float32).ravel() for each in numbers.values()]
        buffer = np.concatenate([each.view(np.uint8) for each in parts])
        shapes = ({name: it.shape for name, it in each.items()} for each in (indices, numbers))
        return cls(buffer, Layout(levels.sizes, levels.edges, *shapes))

    def __getattr__(self, name: str) -> Tensor:
        """The arrays are made on first use, since a batch that is only copied needs none."""
        indices, numbers = self.layout.indices, self.layout.numbers
        if name not in indices and name not in numbers:
            raise AttributeError(f"The batch has no array {name!r}.")
        middle = 8 * sum(map(prod, indices.values()))
        blocks = self.buffer[:middle].view(torch.int64), self.buffer[middle:].view(torch.float32)
        for block, shapes in zip(blocks, (indices, numbers), strict=True):
            parts = block.split_with_sizes(list(map(prod, shapes.values())))
            for (key, shape), part in zip(shapes.items(), parts, strict=True):
                part = self.tables[key].index_select(0, part) if key in self.tables else part
                setattr(self, key, part if len(shape) == 1 else part.view(shape))
        return vars(self)[name]

    def __reduce__(self) -> tuple[Any, ...]:
        """A small buffer leaves a worker sooner through a pipe than by shared memory."""
        small = self.buffer.is_cpu and len(self.buffer) < 2**20
        return type(self), (self.buffer.numpy() if small else self.buffer, self.layout, self.tables)

    def to(self, device: torch.device, tables: Tables | None = None) -> Self:
        """This batch on `device`. A copy to a GPU leaves from pinned memory, without waiting."""
        gpu = device.type == "cuda"
        buffer = self.buffer.pin_memory() if gpu and self.buffer.is_cpu else self.buffer
        return type(self)(buffer.to(device, non_blocking=gpu), self.layout, tables or self.tables)
