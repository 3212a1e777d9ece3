"""Pairs of trees laid out as one forest, in one block of memory."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from treesim.treelstm.trees import TreePairs


class Layout(NamedTuple):
    """A batch's sizes. They stay on the host, so that no level waits for the device."""

    level_sizes: list[int]
    trees: int
    distinct_words: int
    vector_size: int
    labels: int


class Batch:
    """A forest with its nodes sorted by height, so that each level is one slice.

    Every tensor is a view of one buffer, which moves to a device in one transfer.

    words: each node's row in `vectors`.
    parents: each node's parent; a root has the number of nodes instead.
    roots: the root of each pair's first tree, then of each pair's second tree.
    vectors: one row for each distinct word.
    gold: each pair's label; empty for pairs without labels.
    """

    def __init__(self, buffer: Tensor, layout: Layout) -> None:
        self.buffer, self.layout = buffer, layout
        nodes = sum(layout.level_sizes)
        index_bytes = 8 * (2 * nodes + layout.trees)
        indices = buffer[:index_bytes].view(torch.int64)
        self.words, self.parents, self.roots = indices.split([nodes, nodes, layout.trees])
        numbers = buffer[index_bytes:].view(torch.float32)
        vectors, self.gold = numbers.split([len(numbers) - layout.labels, layout.labels])
        self.vectors = vectors.view(layout.distinct_words, layout.vector_size)

    def pin_memory(self) -> "Batch":
        return Batch(self.buffer.pin_memory(), self.layout)

    def to(self, device: torch.device | str, non_blocking: bool = False) -> "Batch":
        moved = self.buffer.to(device, non_blocking=non_blocking)
        return self if moved is self.buffer else Batch(moved, self.layout)


def make_batch(pairs: TreePairs, indices: Sequence[int]) -> Batch:
    """Join the pairs at `indices` into one forest."""
    trees = [side[index] for side in (pairs.first, pairs.second) for index in indices]
    sizes = np.array([len(tree) for tree in trees])
    heads = np.concatenate([tree.heads for tree in trees])
    heights = np.concatenate([tree.heights for tree in trees])
    rows, words = np.unique(np.concatenate([tree.words for tree in trees]), return_inverse=True)

    order = np.argsort(heights, kind="stable")
    position = np.empty_like(order)
    position[order] = np.arange(len(order))
    is_root = heads < 0
    parents = position[heads + np.repeat(sizes.cumsum() - sizes, sizes)]
    parents[is_root] = len(order)

    gold = np.empty(0) if pairs.gold is None else pairs.gold[list(indices)]
    parts = [part.astype(np.int64) for part in (words[order], parents[order], position[is_root])]
    parts += [np.asarray(part, dtype=np.float32) for part in (pairs.vectors[rows], gold)]
    buffer = np.concatenate([part.ravel().view(np.uint8) for part in parts])
    level_sizes = np.bincount(heights).tolist()
    layout = Layout(level_sizes, len(trees), len(rows), pairs.vectors.shape[1], len(gold))
    return Batch(torch.from_numpy(buffer), layout)
