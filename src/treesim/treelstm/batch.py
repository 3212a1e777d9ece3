"""Pairs of trees laid out as one forest, in one block of memory."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from treesim.treelstm.forest import Order
from treesim.treelstm.trees import TreePairs, shared_forest


class Layout(NamedTuple):
    """A batch's sizes. They stay on the host, so that no level waits for the device."""

    level_sizes: list[int]
    level_edges: list[int]
    trees: int
    distinct_words: int
    vector_size: int
    labels: int


class Batch:
    """A forest with its nodes sorted by height, so that each level is one slice.

    A subtree that occurs several times is kept once, so a node can have several parents.
    Every tensor is a view of one buffer, which moves to a device in one transfer.

    words: each node's row in `vectors`.
    children, parents: the two ends of each edge, sorted by parent.
    roots: the root of each pair's first tree, then of each pair's second tree.
    vectors: one row for each distinct word.
    gold: each pair's label; empty for pairs without labels.
    """

    def __init__(self, buffer: Tensor, layout: Layout) -> None:
        self.buffer, self.layout = buffer, layout
        edges = sum(layout.level_edges)
        lengths = [sum(layout.level_sizes), edges, edges, layout.trees]
        index_bytes = 8 * sum(lengths)
        indices = buffer[:index_bytes].view(torch.int64)
        self.words, self.children, self.parents, self.roots = indices.split_with_sizes(lengths)
        numbers = buffer[index_bytes:].view(torch.float32)
        vectors, self.gold = numbers.split_with_sizes([len(numbers) - layout.labels, layout.labels])
        self.vectors = vectors.view(layout.distinct_words, layout.vector_size)

    @classmethod
    def of(cls, links: Iterable[np.ndarray], numbers: Iterable[np.ndarray], layout: Layout) -> Self:
        """From the arrays of indices and those of numbers, each in the order of the buffer."""
        parts: list[np.ndarray] = [np.concatenate([each.ravel() for each in links], dtype=np.int64)]
        parts += [np.asarray(each, dtype=np.float32).ravel() for each in numbers]
        buffer = np.concatenate([each.view(np.uint8) for each in parts])
        return cls(torch.from_numpy(buffer), layout)

    def to(self, device: torch.device, non_blocking: bool = True) -> Self:
        """This batch on `device`. A copy to a GPU leaves from pinned memory, without waiting."""
        if device == self.buffer.device:
            return self
        buffer = self.buffer.pin_memory() if device.type == "cuda" else self.buffer
        hurry = non_blocking and device.type == "cuda"
        return type(self)(buffer.to(device, non_blocking=hurry), self.layout)


def make_batch(pairs: TreePairs, indices: Sequence[int], order: Order | None = None) -> Batch:
    levels, words, roots, vectors = shared_forest(pairs, indices, order)
    gold = np.empty(0) if pairs.gold is None else pairs.gold[np.asarray(indices)]
    layout = Layout(
        levels.sizes, levels.edges, len(roots), len(vectors), vectors.shape[1], len(gold)
    )
    return Batch.of((words, levels.children, levels.parents, roots), (vectors, gold), layout)
