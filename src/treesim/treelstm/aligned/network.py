"""The aligned network in torch. `scoring.py` repeats it in NumPy."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from treesim.treelstm.aligned.pairs import (
    EVIDENCE,
    FIXED_WEIGHTS,
    LEARNED_STRIDE,
    PARTS,
    ROLE_COLUMNS,
    SUMMED,
    VECTOR_LENGTH,
    feature_count,
)
from treesim.treelstm.batch import Batch
from treesim.treelstm.dropout import Dropout
from treesim.treelstm.encoder import Encoder
from treesim.treelstm.heads import SumDistanceHead
from treesim.treelstm.network import ScaleNetwork
from treesim.treelstm.settings import Settings


class AlignedNetwork(ScaleNetwork):
    fixed_weights: Tensor

    def __init__(self, input_size: int, settings: Settings, low: float, high: float) -> None:
        super().__init__(input_size, settings, low, high)
        memory = settings.memory
        self.register_buffer("fixed_weights", torch.tensor(FIXED_WEIGHTS), persistent=False)
        if settings.learned_alignment:
            self.alignment = nn.Parameter(torch.zeros(len(EVIDENCE)))
        self.word_dropout = Dropout(settings.dropout)
        self.project = nn.Linear(input_size, settings.projection, bias=False)
        roles = ROLE_COLUMNS.stop - ROLE_COLUMNS.start
        features = feature_count(settings.transformer_count) - len(PARTS)
        inputs = features + len(EVIDENCE) + roles + 3 * settings.projection
        self.read = nn.Linear(inputs, memory)
        self.encoder = Encoder(memory, settings, settings.dropout / 2)
        if settings.second_round:
            self.again = nn.Linear(2 * memory, memory)
        self.head = self.own_head(3 * memory + len(PARTS) - 1)

    def own_head(self, size: int) -> nn.Module:
        return self.make_head(SumDistanceHead, size)

    def sentences(self, batch: Batch) -> Tensor:
        return self.pooled(batch, self.states(batch)[0])

    def states(self, batch: Batch) -> tuple[Tensor, Callable[[Tensor], Tensor]]:
        """Each node's h, and the mean over its partners. `batch` is of an `AlignedForest`."""
        dtype, weights = self.read.weight.dtype, self.fixed_weights
        features, evidence = batch.features.to(dtype), batch.evidence.to(dtype)
        if self.settings.learned_alignment:
            weights = weights + LEARNED_STRIDE * self.alignment
        attention = (evidence * weights).sum(dim=2).softmax(dim=1)

        def aligned(values: Tensor) -> Tensor:
            return nn.functional.embedding_bag(
                batch.candidates, values, mode="sum", per_sample_weights=attention
            )

        vectors = self.word_dropout(batch.vectors.to(dtype))
        words = (VECTOR_LENGTH * self.project(vectors)).to(dtype).index_select(0, batch.rows)
        partners, roles = aligned(words), features[:, ROLE_COLUMNS].contiguous()
        inputs = [features[:, len(PARTS) :], (attention[..., None] * evidence).sum(dim=1)]
        inputs += [roles - aligned(roles), words, (words - partners).abs(), words * partners]
        h = self.encoder(batch, self.read(torch.cat(inputs, dim=1)).relu())
        if self.settings.second_round:
            h = h + self.again(torch.cat([h, (h - aligned(h)).abs()], dim=1)).relu()
        return h, aligned

    def pooled(self, batch: Batch, h: Tensor) -> Tensor:
        features = batch.features.to(self.read.weight.dtype)
        summed = torch.cat([features[:, :1] * h, features[:, SUMMED]], dim=1)
        trees = len(batch.tops) + 1  # the last holds a padded batch's spare nodes
        sums = summed.new_zeros(trees, summed.shape[1]).index_add(0, batch.trees, summed)
        lowest = h.new_full((trees, h.shape[1]), -torch.inf)
        peaks = lowest.scatter_reduce(0, batch.trees[:, None].expand_as(h), h, "amax")
        return torch.cat([h.index_select(0, batch.tops), peaks[:-1], sums[:-1]], dim=1)
