"""The protocol between a recipe and its learner."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from treesim import components

KINDS = {
    "identity": "treesim.learners.identity:Identity",
    "ridge": "treesim.learners.linear:Ridge",
    "bayesian_ridge": "treesim.learners.linear:BayesianRidge",
    "xgboost": "treesim.learners.boosting:XGBoost",
    "average": "treesim.learners.average:Average",
}


@dataclass(frozen=True)
class Examples:
    features: np.ndarray  # one row per pair
    gold: np.ndarray
    folds: np.ndarray  # a learner that tunes itself holds out whole folds

    def select(self, rows: np.ndarray) -> "Examples":
        return Examples(self.features[rows], self.gold[rows], self.folds[rows])

    def splits(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each fold, the rows outside it and the rows in it."""
        for fold in np.unique(self.folds):
            yield np.flatnonzero(self.folds != fold), np.flatnonzero(self.folds == fold)


@dataclass
class Learner(ABC):
    """A dataclass of settings. What it learns goes in attributes that end in an underscore."""

    learns: ClassVar[bool] = True

    @abstractmethod
    def fit(self, examples: Examples, seed: int) -> Self: ...

    @abstractmethod
    def predict(self, features: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write what was learned into an existing, empty folder."""

    @abstractmethod
    def load(self, folder: Path) -> None: ...

    def out_of_fold(self, examples: Examples, seed: int) -> np.ndarray:
        """Predict each fold with a fresh copy of this learner, fitted to the other folds."""
        predicted = np.empty(len(examples.gold))
        for others, fold in examples.splits():
            learner = replace(self).fit(examples.select(others), seed)
            predicted[fold] = learner.predict(examples.features[fold])
        return predicted


def build_learner(description: Mapping[str, Any]) -> Learner:
    return components.build("learner", KINDS, description)


def describe_learner(learner: Learner) -> dict[str, Any]:
    return components.describe(KINDS, learner)
