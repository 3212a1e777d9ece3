"""Forests of one shape, which a recorded CUDA graph needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from treesim.treelstm.forest import Levels, Order
from treesim.treelstm.network import Pairs
from treesim.treelstm.settings import Settings

# The shape is this much larger than the largest batch in a sample of this many.
HEADROOM, SAMPLE = 1.1, 50


@dataclass(frozen=True)
class PaddedPairs:
    """Gives each full batch spare nodes, edges and words, on which no real node depends.

    A batch that is short of pairs, or too large for the shape, is left as it is.
    """

    pairs: Pairs
    room: np.ndarray  # nodes and edges, by level
    words: int

    @classmethod
    def of(cls, pairs: Any, settings: Settings) -> Self:
        rows, size = np.random.default_rng(0).permutation(len(pairs)), settings.batch_size
        starts = range(0, len(rows), size)[:SAMPLE]
        sample = [pairs.forest(rows[start : start + size], settings) for start in starts]
        depth = max(len(each.levels.sizes) for each in sample)
        largest = np.max([_counts(each.levels, depth) for each in sample], axis=0)
        room = np.ceil(largest * HEADROOM + 3 * np.sqrt(largest)).astype(np.int64)
        return cls(pairs, room, int(max(len(each.vectors) for each in sample) * HEADROOM))

    @property
    def gold(self) -> np.ndarray | None:
        return self.pairs.gold

    def forest(self, indices: Sequence[int], settings: Settings, order: Order | None = None) -> Any:
        forest = self.pairs.forest(indices, settings, order)
        levels, (sizes, edges) = forest.levels, self.room
        if len(indices) < settings.batch_size or len(levels.sizes) > len(sizes):
            return forest
        own_sizes, own_edges = _counts(levels, len(sizes))
        if (
            (own_sizes >= sizes).any()
            or (own_edges > edges).any()
            or len(forest.vectors) > self.words
        ):
            return forest
        places, edge_places = _places(own_sizes, sizes), _places(own_edges, edges)
        # A spare edge joins the first leaf to its level's last node, which is always spare.
        children, parents = np.zeros(edges.sum(), np.int64), (sizes.cumsum() - 1).repeat(edges)
        children[edge_places], parents[edge_places] = (
            places[levels.children],
            places[levels.parents],
        )
        # A spare node has the first leaf's inputs.
        source = np.zeros(sizes.sum(), np.int64)
        source[places] = np.arange(len(places))
        arrays = {}
        for name, array in forest._asdict().items():
            array = places[array] if name in ("roots", "tops", "candidates") else array
            if name == "vectors":
                array = array.take(np.arange(self.words), axis=0, mode="wrap")
            elif name == "trees":  # spare nodes make up one more
                array = np.full(len(source), 2 * len(indices))
                array[places] = forest.trees
            elif name not in ("levels", "roots", "tops"):
                array = array[source]
            arrays[name] = array
        counts = sizes.tolist(), edges.tolist()
        arrays["levels"] = Levels(
            levels.nodes[source], places[levels.places], children, parents, *counts
        )
        return type(forest)(**arrays)


def _counts(levels: Levels, depth: int) -> np.ndarray:
    """Nodes and edges in each of `depth` levels. The roots stay in the last."""
    gap = [0] * (depth - len(levels.sizes))
    return np.array([[*each[:-1], *gap, each[-1]] for each in (levels.sizes, levels.edges)])


def _places(counts: np.ndarray, room: np.ndarray) -> np.ndarray:
    """Where items go when each level has `room`, and its own come first."""
    spare = room - counts
    return np.arange(counts.sum()) + (spare.cumsum() - spare).repeat(counts)
