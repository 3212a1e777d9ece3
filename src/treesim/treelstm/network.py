"""What every network shares, and the network of Tai, Socher and Manning (2015)."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from treesim.errors import ConfigError
from treesim.treelstm.batch import Batch
from treesim.treelstm.encoder import Encoder
from treesim.treelstm.forest import Order
from treesim.treelstm.heads import DistanceAngleHead
from treesim.treelstm.loss import DivergenceLoss
from treesim.treelstm.parts import build_part
from treesim.treelstm.settings import Settings


class Pairs(Protocol):
    @property
    def gold(self) -> np.ndarray | None: ...

    def forest(self, indices: Sequence[int], settings: Settings, order: Order | None = None) -> Any:
        """A named tuple of `levels` and arrays, which become a `Batch`."""


class ScaleNetwork(nn.Module, ABC):
    """Predicts a distribution over evenly spaced points of the label scale, `low` to `high`.

    A subclass makes its `encoder` and its `head`, and says what a sentence's vector is.
    """

    encoder: Encoder
    head: nn.Module
    points: Tensor

    def __init__(self, input_size: int, settings: Settings, low: float, high: float) -> None:
        super().__init__()
        if not (math.isfinite(low) and math.isfinite(high) and low < high):
            raise ConfigError(
                f"A label scale cannot run from {low} to {high}. Give two finite numbers, the "
                "lower one first."
            )
        self.input_size, self.settings, self.low, self.high = input_size, settings, low, high
        scale = {"low": low, "high": high, "classes": settings.classes}
        self.loss = build_part("loss", settings.loss, DivergenceLoss, scale)
        self.register_buffer(
            "points", torch.linspace(low, high, settings.classes), persistent=False
        )

    @abstractmethod
    def sentences(self, batch: Batch) -> Tensor:
        """A vector for each pair's first sentence, and then one for each pair's second."""

    def make_head(self, stock: type, size: int) -> nn.Module:
        settings = self.settings
        sizes = {"size": size, "hidden": settings.hidden, "classes": settings.classes}
        return build_part("head", settings.head, stock, sizes, dropout=settings.dropout / 2)

    def make_batch(self, pairs: Pairs, indices: Sequence[int], order: Order | None = None) -> Batch:
        return make_batch(self.settings, pairs, indices, order)

    def forward(self, batch: Batch) -> Tensor:
        """Log-probabilities, one row a pair."""
        first, second = self.sentences(batch).chunk(2)
        logits, wanted = self.head(first, second), (len(first), self.settings.classes)
        if getattr(logits, "shape", None) != wanted:
            raise ConfigError(
                f"The head {type(self.head).__name__} must return logits of the shape {wanted}: "
                "a row for each pair, and a column for each class."
            )
        return logits.log_softmax(dim=1, dtype=torch.promote_types(logits.dtype, torch.float32))

    def expectation(self, probabilities: Tensor) -> Tensor:
        """The score that each distribution stands for, on the label scale."""
        return (probabilities * self.points).sum(dim=1)

    def batch_loss(self, batch: Batch) -> Tensor:
        log_probabilities = self(batch)
        loss = self.loss(log_probabilities, batch.gold)
        if getattr(loss, "shape", None) != ():
            raise ConfigError(
                f"The loss {type(self.loss).__name__} must return one number as a tensor: the "
                "mean over the batch's pairs."
            )
        if not self.settings.ranking:
            return loss
        scores = self.expectation(log_probabilities.exp())
        return loss + self.settings.ranking * self._ranking_loss(scores, batch.gold)

    def _ranking_loss(self, scores: Tensor, gold: Tensor) -> Tensor:
        """A logistic loss on the order of every two pairs, weighted by their labels' gap."""
        span = self.high - self.low
        gaps, margins = ((each[:, None] - each) / span for each in (gold, scores))
        return (gaps.relu() * nn.functional.softplus(-10 * margins)).mean() * 10


class SimilarityNetwork(ScaleNetwork):
    """A sentence is its root's state."""

    def __init__(self, input_size: int, settings: Settings, low: float, high: float) -> None:
        super().__init__(input_size, settings, low, high)
        self.encoder = Encoder(input_size, settings, settings.dropout)
        self.head = self.make_head(DistanceAngleHead, settings.memory)

    def sentences(self, batch: Batch) -> Tensor:
        return self.encoder(batch, batch.vectors, batch.words).index_select(0, batch.roots)


def make_batch(
    settings: Settings, pairs: Pairs, indices: Sequence[int], order: Order | None = None
) -> Batch:
    """The pairs at `indices` as one forest, in `order` or else by height."""
    forest = pairs.forest(indices, settings, order)
    gold = np.empty(0) if pairs.gold is None else pairs.gold[np.asarray(indices)]
    return Batch.of(**forest._asdict(), gold=gold.astype(np.float32))
