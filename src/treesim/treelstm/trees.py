"""Parsed sentences as the Tree-LSTM takes them."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from treesim.errors import DataError
from treesim.treelstm.forest import Levels, Order, sort_by_level
from treesim.treelstm.settings import Settings


@dataclass(frozen=True, eq=False)
class Tree:
    """A dependency tree: each node's row in a vector table, and its parent (-1 at the root).

    `heights` and `fingerprints` are worked out once, here. Nodes that head the same subtree, in
    this tree or another, have the same 64-bit fingerprint.
    """

    words: np.ndarray
    heads: np.ndarray
    heights: np.ndarray = field(init=False, repr=False)
    fingerprints: np.ndarray = field(init=False, repr=False)

    def __post_init__(self) -> None:
        words, heads = np.asarray(self.words), np.asarray(self.heads)
        if words.ndim != 1 or words.shape != heads.shape or not len(words):
            raise DataError(
                f"A tree has words of shape {words.shape} and heads of shape {heads.shape}. "
                "Give at least one word, and one head for each."
            )
        if words.dtype.kind not in "iu" or heads.dtype.kind not in "iu" or words.min() < 0:
            raise DataError(
                "A tree's words must be row numbers from 0, and its heads node numbers. "
                "Give both as integer arrays."
            )
        object.__setattr__(self, "words", words.astype(np.int64))
        object.__setattr__(self, "heads", heads.astype(np.int64))
        heights, fingerprints = _climb(words.tolist(), heads.tolist())
        object.__setattr__(self, "heights", np.array(heights, dtype=np.int64))
        object.__setattr__(self, "fingerprints", np.array(fingerprints, dtype=np.int64))

    def __len__(self) -> int:
        return len(self.words)


def _climb(words: list[int], heads: list[int]) -> tuple[list[int], list[int]]:
    """Each node's height above its farthest leaf, and its fingerprint. Checks the tree."""
    if heads.count(-1) != 1 or min(heads) < -1 or max(heads) >= len(heads):
        raise DataError(
            f"A tree of {len(heads)} nodes has {heads.count(-1)} roots and heads from {min(heads)} "
            f"to {max(heads)}. Mark one root with -1 and keep other heads below {len(heads)}."
        )
    waiting = [0] * len(heads)
    for head in heads:
        if head >= 0:
            waiting[head] += 1
    heights, fingerprints = [0] * len(heads), [0] * len(heads)
    below: list[list[int]] = [[] for _ in heads]
    ready = [node for node, children in enumerate(waiting) if not children]
    # The queue grows as it is read, in order of height, so a node's last child is its tallest.
    for node in ready:
        # A user's cell may read the children in order, so the fingerprint keeps that.
        content = array("q", [words[node], *(fingerprints[it] for it in sorted(below[node]))])
        fingerprints[node] = int.from_bytes(blake2b(content, digest_size=8).digest(), signed=True)
        head = heads[node]
        if head >= 0:
            below[head].append(node)
            waiting[head] -= 1
            if not waiting[head]:
                heights[head] = heights[node] + 1
                ready.append(head)
    if len(ready) < len(heads):
        raise DataError("A tree's heads form a cycle. Every node must lead up to the root.")
    return heights, fingerprints


class Ragged:
    """Lists of numbers, end to end in one array."""

    def __init__(self, numbers: np.ndarray, counts: np.ndarray) -> None:
        self.numbers, self.counts, self.ends = numbers, counts, counts.cumsum()

    def join(self, lists: np.ndarray) -> np.ndarray:
        counts = self.counts[lists]
        places = (self.ends[lists] - counts.cumsum()).repeat(counts)
        return self.numbers[places + np.arange(len(places))]


class Subtrees:
    """The distinct subtrees of some trees, numbered in order of height.

    words, heights, children: by subtree.
    roots, below_roots: by tree, the subtree that is the whole of it, and all its others.
    """

    def __init__(self, trees: Sequence[Tree]) -> None:
        sizes = np.array([len(tree) for tree in trees])
        heads = np.concatenate([tree.heads for tree in trees])
        heights = np.concatenate([tree.heights for tree in trees])
        fingerprints = np.concatenate([tree.fingerprints for tree in trees])

        # One token stands for each subtree; `subtree` says which one every token heads.
        _, kept, subtree = np.unique(fingerprints, return_index=True, return_inverse=True)
        order = heights[kept].argsort(kind="stable")
        kept, subtree = kept[order], order.argsort()[subtree]
        self.words = np.concatenate([tree.words for tree in trees])[kept]
        self.heights = heights[kept]
        self.roots = subtree[heads < 0]
        self.below_roots = Ragged(subtree[heads >= 0], sizes - 1)

        above = heads + np.repeat(sizes.cumsum() - sizes, sizes)
        below = (heads >= 0) & (kept[subtree[above]] == above)
        children, parents = subtree[below], subtree[above[below]]
        counts = np.bincount(parents, minlength=len(kept))
        self.children = Ragged(children[parents.argsort(kind="stable")], counts)


@dataclass(frozen=True, eq=False)
class TreePairs:
    """Pairs of trees, the frozen vector table that their words index, and any labels."""

    first: Sequence[Tree]
    second: Sequence[Tree]
    vectors: np.ndarray
    gold: np.ndarray | None = None

    def __post_init__(self) -> None:
        if len(self.first) != len(self.second):
            raise DataError(
                f"There are {len(self.first)} first trees and {len(self.second)} second trees. "
                "Give one of each for every pair."
            )
        if self.gold is not None and np.shape(self.gold) != (len(self),):
            raise DataError(
                f"{len(self)} pairs have labels of shape {np.shape(self.gold)}. "
                "Give one label for every pair."
            )
        if self.vectors.ndim != 2 or not np.isfinite(self.vectors).all():
            raise DataError("The word vectors must be a table of finite numbers, one row a word.")
        words = [tree.words for side in (self.first, self.second) for tree in side]
        if words and (last := np.concatenate(words).max()) >= len(self.vectors):
            raise DataError(
                f"A tree uses row {last} of a vector table with {len(self.vectors)} rows. "
                "Give the table that the trees were numbered with."
            )

    def __len__(self) -> int:
        return len(self.first)

    @property
    def sizes(self) -> np.ndarray:
        """The number of nodes, by pair and tree."""
        return np.array([list(map(len, self.first)), list(map(len, self.second))]).T

    @cached_property
    def subtrees(self) -> Subtrees:
        """Of the first trees followed by the second. Found once, to serve every batch."""
        return Subtrees([*self.first, *self.second])

    def forest(
        self, indices: Sequence[int], settings: Settings, order: Order | None = None
    ) -> "SharedForest":
        return shared_forest(self, indices, order)

    def contents(self) -> list[np.ndarray | None]:
        """A few arrays that tell these pairs from any others."""
        trees = [tree.fingerprints for tree in (*self.first, *self.second)]
        return [np.concatenate(trees), self.vectors, self.gold]

    def select(self, indices: Sequence[int] | np.ndarray) -> "TreePairs":
        """The pairs at `indices`, in that order, sharing this vector table."""
        return TreePairs(
            [self.first[index] for index in indices],
            [self.second[index] for index in indices],
            self.vectors,
            None if self.gold is None else self.gold[np.asarray(indices, dtype=np.int64)],
        )


class SharedForest(NamedTuple):
    """A subtree that occurs several times is kept once, so a node can have several parents."""

    levels: Levels
    words: np.ndarray  # by node: its row in `vectors`
    roots: np.ndarray  # of each pair's first tree, and then of each pair's second
    vectors: np.ndarray  # by distinct word


def shared_forest(
    pairs: TreePairs, indices: Sequence[int], order: Order | None = None
) -> SharedForest:
    """The pairs at `indices`, in `order` or else by height."""
    every, chosen = pairs.subtrees, np.asarray(indices)
    trees = np.concatenate([chosen, chosen + len(pairs)])
    nodes = _distinct(np.concatenate([every.below_roots.join(trees), every.roots[trees]]))
    children = nodes.searchsorted(every.children.join(nodes))
    parents = np.arange(len(nodes)).repeat(every.children.counts[nodes])
    heights = order(children, parents, len(nodes)) if order else every.heights[nodes]
    levels = sort_by_level(children, parents, heights)
    roots = levels.places[nodes.searchsorted(every.roots[trees])]
    rows = _distinct(words := every.words[nodes[levels.nodes]])
    return SharedForest(levels, rows.searchsorted(words), roots, pairs.vectors[rows])


def _distinct(numbers: np.ndarray) -> np.ndarray:
    """np.unique, which takes several times as long on so few numbers."""
    numbers = np.sort(numbers)
    return np.concatenate([numbers[:1], numbers[1:][numbers[1:] != numbers[:-1]]])
