"""Pairs of trees laid out as one forest, in one block of memory."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from treesim.treelstm.forest import Order
from treesim.treelstm.trees import TreePairs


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

    Nodes without a parent all wait for the last level, which sends nothing on.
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

    def to(self, device: torch.device, non_blocking: bool = True) -> "Batch":
        """This batch on `device`. A copy to a GPU leaves from pinned memory, without waiting."""
        if device == self.buffer.device:
            return self
        if device.type == "cuda":
            return Batch(
                self.buffer.pin_memory().to(device, non_blocking=non_blocking), self.layout
            )
        return Batch(self.buffer.to(device), self.layout)


def make_batch(pairs: TreePairs, indices: Sequence[int], order: Order | None = None) -> Batch:
    """Join the pairs at `indices` into one forest, in `order` or else by height."""
    every, chosen = pairs.subtrees, np.asarray(indices)
    trees = np.concatenate([chosen, chosen + len(pairs)])
    nodes = _distinct(np.concatenate([every.below_roots.join(trees), every.roots[trees]]))
    children = nodes.searchsorted(every.children.join(nodes))
    parents = np.arange(len(nodes)).repeat(every.children.counts[nodes])
    levels = order(children, parents, len(nodes)) if order else every.heights[nodes]

    waiting = np.bincount(children, minlength=len(nodes)) == 0
    levels[waiting] = levels.max()
    by_level = levels.argsort(kind="stable")
    places = by_level.argsort()
    by_parent = places[parents].argsort(kind="stable")
    children, parents = places[children[by_parent]], places[parents[by_parent]]
    roots = places[nodes.searchsorted(every.roots[trees])]
    levels, words = levels[by_level], every.words[nodes[by_level]]
    rows = _distinct(words)

    gold = np.empty(0) if pairs.gold is None else pairs.gold[chosen]
    links = (rows.searchsorted(words), children, parents, roots)
    parts = [np.concatenate(links, dtype=np.int64)]
    parts += [np.asarray(part, dtype=np.float32) for part in (pairs.vectors[rows], gold)]
    buffer = np.concatenate([part.ravel().view(np.uint8) for part in parts])
    layout = Layout(
        level_sizes=np.bincount(levels).tolist(),
        level_edges=np.bincount(levels[parents], minlength=1).tolist(),
        trees=len(trees),
        distinct_words=len(rows),
        vector_size=pairs.vectors.shape[1],
        labels=len(gold),
    )
    return Batch(torch.from_numpy(buffer), layout)


def _distinct(numbers: np.ndarray) -> np.ndarray:
    """np.unique, which takes several times as long on so few numbers."""
    numbers = np.sort(numbers)
    return np.concatenate([numbers[:1], numbers[1:][numbers[1:] != numbers[:-1]]])
