"""An aligned forest as tensors."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from treesim.treelstm.aligned.pairs import (
    CANDIDATES,
    EVIDENCE,
    FEATURES,
    AlignedPairs,
    aligned_forest,
)
from treesim.treelstm.batch import Batch, Layout
from treesim.treelstm.forest import Order


class AlignedBatch(Batch):
    """To the engines, each node is a word of its own and a root, so they return every state.

    `AlignedForest` describes the other tensors.
    """

    def __init__(self, buffer: Tensor, layout: Layout) -> None:
        self.buffer, self.layout = buffer, layout
        nodes, edges = sum(layout.level_sizes), sum(layout.level_edges)
        lengths = [nodes, edges, edges, nodes, nodes, layout.trees, nodes * CANDIDATES]
        indices = buffer[: 8 * sum(lengths)].view(torch.int64).split_with_sizes(lengths)
        self.words, self.children, self.parents, self.rows, self.trees, self.tops = indices[:-1]
        self.roots, self.candidates = self.words, indices[-1].view(nodes, CANDIDATES)
        shapes = [
            torch.Size([layout.distinct_words, layout.vector_size]),
            torch.Size([nodes, FEATURES]),
            torch.Size([nodes, CANDIDATES, len(EVIDENCE)]),
            torch.Size([layout.labels]),
        ]
        numbers = buffer[8 * sum(lengths) :].view(torch.float32)
        parts = numbers.split_with_sizes([shape.numel() for shape in shapes])
        self.vectors, self.features, self.evidence, self.gold = map(Tensor.view, parts, shapes)


def make_aligned_batch(
    pairs: AlignedPairs, indices: Sequence[int], structure: str, order: Order | None = None
) -> AlignedBatch:
    forest = aligned_forest(pairs, indices, structure, order)
    levels = forest.levels
    gold = np.empty(0) if pairs.gold is None else pairs.gold[np.asarray(indices)]
    links = np.arange(len(forest.rows)), levels.children, levels.parents, *forest[1:5]
    words, size = forest.vectors.shape
    layout = Layout(levels.sizes, levels.edges, len(forest.tops), words, size, len(gold))
    return AlignedBatch.of(links, (*forest[5:], gold), layout)
