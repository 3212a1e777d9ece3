"""Sentence pairs, their label scale, and the splits of a data set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Literal, Self

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

# How a benchmark turns its subsets into one figure: over all pairs at once, as a mean
# weighted by subset size, or as a plain mean.
Aggregation = Literal["pooled", "weighted", "mean"]
# A similarity is a point on the data set's scale. Yes and no are that scale's two ends. A grade,
# such as a translation's quality, only says which pairs are better than which.
Labels = Literal["similarity", "yes_no", "graded"]
# The subset of the training pairs that a recipe makes up.
SYNTHETIC = "synthetic"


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

    @property
    def shown(self) -> tuple[str, ...]:
        """All that a feature family is shown of the pair."""
        return self.first, self.second, *self.languages

    def mirrored(self) -> Self:
        return replace(self, first=self.second, second=self.first, languages=self.languages[::-1])


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer(Pair):
    """`first` is an answer and `second` its reference. `gold` is 1 if it was marked correct."""

    question: str = ""
    contradicts: bool | None = None  # None: whoever marked it did not say

    @classmethod
    def of(cls, pair: Pair) -> "Answer":
        """A plain pair is an answer and a reference, with no question."""
        if isinstance(pair, Answer):
            return pair
        return cls(*(getattr(pair, each.name) for each in fields(Pair)))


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


STS_SCALE, UNIT_SCALE = Scale(0.0, 5.0), Scale(0.0, 1.0)


@dataclass(frozen=True, slots=True)
class Source:
    """What the labels of a group of pairs mean, and how much each pair counts in training."""

    labels: Labels = "similarity"
    weight: float = 1.0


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
    # By subset. The labels of any other subset are similarities, with a weight of 1.
    sources: Mapping[str, Source] = field(default_factory=dict)
    trees: Sequence[str] = ()  # CoNLL-U files that hold the parse of every text
    # What else the data says of the test pairs: by column, a cell for each.
    test_columns: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def source_of(self, pair: Pair) -> Source:
        return self.sources.get(pair.subset, Source())

    @property
    def pairs(self) -> list[Pair]:
        return [*self.train, *self.val, *self.test]

    def on_scale(self, pairs: Sequence[Pair]) -> np.ndarray:
        """Which pairs set the scale: those whose labels are similarities, or else all."""
        found = np.array([self.source_of(pair).labels == "similarity" for pair in pairs], bool)
        return found if found.any() else ~found


def yes_or_no(yes: bool) -> float:
    return STS_SCALE.high if yes else STS_SCALE.low


def gold_scores(pairs: Sequence[Pair]) -> np.ndarray:
    return np.array([pair.gold for pair in pairs], dtype=np.float64)


def pair_table(pairs: Sequence[Pair]) -> "pd.DataFrame":
    import pandas as pd

    rows = [(pair.subset, *pair.typed, pair.gold) for pair in pairs]
    return pd.DataFrame(rows, columns=["subset", "first", "second", "gold"])
