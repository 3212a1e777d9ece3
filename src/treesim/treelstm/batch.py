"""A forest and its nodes' inputs as tensors, in one block of memory."""

from math import prod
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from treesim.treelstm.forest import Levels

Shapes = dict[str, tuple[int, ...]]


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
    """

    children: Tensor
    parents: Tensor

    def __init__(self, buffer: Tensor, layout: Layout) -> None:
        self.buffer, self.layout = buffer, layout
        middle = 8 * sum(map(prod, layout.indices.values()))
        indices, numbers = buffer[:middle].view(torch.int64), buffer[middle:].view(torch.float32)
        for block, shapes in (indices, layout.indices), (numbers, layout.numbers):
            parts = block.split_with_sizes(list(map(prod, shapes.values())))
            for (name, shape), part in zip(shapes.items(), parts, strict=True):
                setattr(self, name, part if len(shape) == 1 else part.view(shape))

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
        return cls(torch.from_numpy(buffer), Layout(levels.sizes, levels.edges, *shapes))

    def __getattr__(self, name: str) -> Tensor:
        raise AttributeError(f"The batch has no array {name!r}.")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.buffer, self.layout)

    def pin_memory(self) -> Self:
        return type(self)(self.buffer.pin_memory(), self.layout)

    def to(self, device: torch.device, non_blocking: bool = True) -> Self:
        """This batch on `device`. A copy to a GPU leaves from pinned memory, without waiting."""
        if device == self.buffer.device:
            return self
        buffer = self.buffer.pin_memory() if device.type == "cuda" else self.buffer
        hurry = non_blocking and device.type == "cuda"
        return type(self)(buffer.to(device, non_blocking=hurry), self.layout)
