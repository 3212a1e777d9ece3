"""The aligned network in torch, for training. `scoring.py` has the same arithmetic in NumPy."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from treesim.treelstm.aligned.batch import AlignedBatch, make_aligned_batch
from treesim.treelstm.aligned.pairs import (
    EVIDENCE,
    FEATURES,
    FIXED_WEIGHTS,
    LEARNED_STRIDE,
    PARTS,
    ROLE_COLUMNS,
    SUMMED,
    VECTOR_LENGTH,
    AlignedPairs,
)
from treesim.treelstm.forest import Order
from treesim.treelstm.network import ChildSumEncoder, Dropout, ScaleNetwork
from treesim.treelstm.settings import Settings


class AlignedNetwork(ScaleNetwork):
    fixed_weights: Tensor

    def __init__(self, input_size: int, settings: Settings, low: float, high: float) -> None:
        super().__init__(input_size, settings, low, high)
        memory, hidden = settings.memory, settings.hidden
        self.register_buffer("fixed_weights", torch.tensor(FIXED_WEIGHTS), persistent=False)
        if settings.learned_alignment:
            self.alignment = nn.Parameter(torch.zeros(len(EVIDENCE)))
        self.word_dropout, self.dropout = Dropout(settings.dropout), Dropout(settings.dropout / 2)
        self.project = nn.Linear(input_size, settings.projection, bias=False)
        roles = ROLE_COLUMNS.stop - ROLE_COLUMNS.start
        inputs = FEATURES - len(PARTS) + len(EVIDENCE) + roles + 3 * settings.projection
        self.read = nn.Linear(inputs, memory)
        self.encoder = ChildSumEncoder(memory, memory, settings.engine, settings.dropout / 2)
        if settings.second_round:
            self.again = nn.Linear(2 * memory, memory)
        self.compare = nn.Linear(2 * (3 * memory + len(PARTS) - 1), hidden)
        self.classify = nn.Linear(hidden, settings.classes)

    def make_batch(
        self, pairs: AlignedPairs, indices: Sequence[int], order: Order | None = None
    ) -> AlignedBatch:
        return make_aligned_batch(pairs, indices, self.settings.structure, order)

    def forward(self, batch: AlignedBatch) -> Tensor:
        """Log-probabilities, one row a pair."""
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

        summed = torch.cat([features[:, :1] * h, features[:, SUMMED]], dim=1)
        sums = summed.new_zeros(len(batch.tops), summed.shape[1]).index_add(0, batch.trees, summed)
        lowest = h.new_full((len(batch.tops), h.shape[1]), -torch.inf)
        peaks = lowest.scatter_reduce(0, batch.trees[:, None].expand_as(h), h, "amax")
        first, second = torch.cat([h.index_select(0, batch.tops), peaks, sums], dim=1).chunk(2)
        both = self.dropout(torch.cat([first + second, (first - second).abs()], dim=1))
        return self.classify(self.compare(both).relu()).log_softmax(dim=1, dtype=dtype)

    def batch_loss(self, batch: AlignedBatch) -> Tensor:
        log_probabilities = self(batch)
        loss = self.loss(log_probabilities, batch.gold)
        if not self.settings.ranking:
            return loss
        scores = self.expectation(log_probabilities.exp())
        return loss + self.settings.ranking * self._ranking_loss(scores, batch.gold)

    def _ranking_loss(self, scores: Tensor, gold: Tensor) -> Tensor:
        """A logistic loss on the order of every two pairs, weighted by their labels' gap."""
        span = self.high - self.low
        gaps, margins = ((each[:, None] - each) / span for each in (gold, scores))
        return (gaps.relu() * nn.functional.softplus(-10 * margins)).mean() * 10
