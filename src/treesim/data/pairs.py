"""Sentence pairs, their label scale, and the splits of a data set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
import pandas as pd

# How a benchmark turns its subsets into one figure: over all pairs at once, as a mean
# weighted by subset size, or as a plain mean.
Aggregation = Literal["pooled", "weighted", "mean"]


@dataclass(frozen=True, slots=True)
class Pair:
    first: str
    second: str
    gold: float | None = None
    subset: str = "all"  # the row of the results table
    domain: str = ""  # the source across years; folds hold out whole domains
    languages: tuple[str, str] = ("en", "en")
    origin: str = ""  # shared by translations of one pair, which folds keep together
    source: str = ""  # where its label came from, if the subset does not say

    @property
    def typed(self) -> tuple[str, str]:
        """The two texts as they were given, before any cleaning."""
        return self.first, self.second

    def mirrored(self) -> Self:
        return replace(self, first=self.second, second=self.first, languages=self.languages[::-1])


@dataclass(frozen=True, slots=True)
class Scale:
    low: float
    high: float

    def convert(self, scores: np.ndarray, source: "Scale") -> np.ndarray:
        """Scores on the scale `source`, mapped linearly onto this one."""
        if source == self:
            return scores
        return self.low + (scores - source.low) * (self.high - self.low) / (
            source.high - source.low
        )


STS_SCALE = Scale(0.0, 5.0)


@dataclass(frozen=True)
class Dataset:
    name: str
    scale: Scale
    train: Sequence[Pair]
    val: Sequence[Pair] = ()  # when empty, validation is out-of-fold on `train`
    test: Sequence[Pair] = ()
    aggregation: Aggregation = "pooled"
    overlap_removed: int = 0  # training pairs dropped because they are test pairs
    overlap_kept: int = 0  # the same, left in to keep a published split


def gold_scores(pairs: Sequence[Pair]) -> np.ndarray:
    return np.array([pair.gold for pair in pairs], dtype=np.float64)


def pair_table(pairs: Sequence[Pair]) -> pd.DataFrame:
    rows = [(pair.subset, *pair.typed, pair.gold) for pair in pairs]
    return pd.DataFrame(rows, columns=["subset", "first", "second", "gold"])
