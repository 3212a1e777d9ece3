"""The protocol between a recipe and its learner."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field
from safetensors.numpy import load_file, save_file

from treesim.learners.curves import Curves, with_folds
from treesim.runtime import components

KINDS = {
    "identity": "treesim.learners.identity:Identity",
    "ridge": "treesim.learners.linear:Ridge",
    "bayesian_ridge": "treesim.learners.linear:BayesianRidge",
    "logistic": "treesim.learners.logistic:Logistic",
    "logistic_trees": "treesim.learners.forests:LogisticTrees",
    "xgboost": "treesim.learners.boosting:XGBoost",
    "knn": "treesim.learners.neighbours:Neighbours",
    "svr": "treesim.learners.svr:SVR",
    "extra_trees": "treesim.learners.forests:ExtraTrees",
    "adaboost": "treesim.learners.forests:AdaBoost",
    "reduced": "treesim.learners.reduced:Reduced",
    "levelled": "treesim.learners.levelled:Levelled",
    "latent": "treesim.learners.latent:Latent",
    "blended": "treesim.learners.blended:Blended",
    "capped": "treesim.learners.capped:Capped",
    "corrected": "treesim.learners.corrected:Corrected",
    "average": "treesim.learners.average:Average",
    "top_k": "treesim.learners.top_k:TopK",
}
TUNING_PAIRS = 1800

Share = Annotated[float, Field(gt=0, le=1)]


@dataclass(frozen=True)
class Examples:
    features: np.ndarray  # one row per pair
    gold: np.ndarray
    folds: np.ndarray  # a learner that tunes itself holds out whole folds
    sources: np.ndarray | None = None  # who labelled each pair, or "" for nobody
    watched: "Examples | None" = None  # held-out pairs, only ever measured for learning curves
    weights: np.ndarray | None = None  # how much each pair counts; None: all alike
    labels: np.ndarray | None = None  # the kind of each pair's label; None: all similarities

    def select(self, rows: np.ndarray) -> "Examples":
        arrays = {name: each for name, each in vars(self).items() if isinstance(each, np.ndarray)}
        return replace(self, watched=None, **{name: each[rows] for name, each in arrays.items()})

    def watching(self, held_out: "Examples") -> "Examples":
        """These examples, with the labelled pairs of `held_out` to be measured during a fit."""
        if held_out.sources is not None:
            held_out = held_out.select(held_out.sources != "")
        return replace(self, watched=held_out if len(held_out.gold) else None)

    def sample(self, count: int, seed: int) -> "Examples":
        return self.select(np.sort(np.random.default_rng(seed).permutation(len(self.gold))[:count]))

    def for_tuning(self, seed: int) -> "Examples":
        """A subset with at least two folds."""
        subset = self.sample(TUNING_PAIRS, seed)
        if len(np.unique(subset.folds)) > 1:
            return subset
        return replace(subset, folds=np.arange(len(subset.gold)) % 2)

    def splits(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each fold, the rows outside it and the rows in it."""
        for fold in np.unique(self.folds):
            yield np.flatnonzero(self.folds != fold), np.flatnonzero(self.folds == fold)


@dataclass
class Learner(ABC):
    """A dataclass of settings. What it learns goes in attributes that end in an underscore."""

    learns: ClassVar[bool] = True

    @property
    def forks(self) -> bool:
        """Whether `predict` needs only Python and NumPy, so that a forked process may call it."""
        return False

    @abstractmethod
    def fit(self, examples: Examples, seed: int) -> Self: ...

    @abstractmethod
    def predict(self, features: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write what was learned into an existing, empty folder."""

    @abstractmethod
    def load(self, folder: Path) -> None: ...

    def attribute(
        self, row: np.ndarray, typical: np.ndarray, groups: np.ndarray
    ) -> tuple[float, np.ndarray]:
        """A base, and each group of columns' share of the rest of the prediction for `row`.

        A group's share is what is lost when its columns take their `typical` values, averaged over
        every order of ablating groups (its Shapley value). For a linear model, that is its terms.
        """
        count = groups.max() + 1
        present = np.arange(2**count)[:, None] >> np.arange(count) & 1
        scores = self.predict(np.where(present[:, groups], row, typical))
        shares = np.zeros(count)
        ways = np.array([math.comb(count - 1, size) for size in range(count)])
        for group in range(count):
            without = np.flatnonzero(present[:, group] == 0)
            weights = 1 / (count * ways[present[without].sum(axis=1)])
            shares[group] = weights @ (scores[without + 2**group] - scores[without])
        return float(scores[0]), shares

    def curves(self) -> Curves:
        """The learning curves of each booster inside this learner. A loaded one has none."""
        return with_folds(self.fit_curves(), getattr(self, "fold_curves_", []))

    def fit_curves(self) -> Curves:
        """The same, without what `out_of_fold` measured."""
        return {}

    def candidates(self, examples: Examples, seed: int) -> list[Self]:
        """Copies with every open setting filled in, among which tuning chooses."""
        return [self]

    def for_tuning(self) -> Self:
        """A cheaper copy that ranks the candidates as well."""
        return self

    def tuned(self, examples: Examples, seed: int) -> Self:
        """The candidate with the least out-of-fold error on a subset of the examples."""
        subset = examples.for_tuning(seed)
        candidates = self.candidates(subset, seed)
        if len(candidates) == 1:
            return candidates[0]
        return min(candidates, key=lambda each: each.for_tuning().error(subset, seed))

    def error(self, examples: Examples, seed: int) -> float:
        squares = (self.out_of_fold(examples, seed) - examples.gold) ** 2
        return float(np.average(squares, weights=examples.weights))

    def out_of_fold(self, examples: Examples, seed: int) -> np.ndarray:
        """Predict each fold with a fresh copy of this learner, fitted to the other folds."""
        predicted = np.empty(len(examples.gold))
        self.fold_curves_: list[tuple[int, Curves]] = []
        for others, fold in examples.splits():
            training = examples.select(others).watching(examples.select(fold))
            learner = replace(self)
            learner.fit(training, seed)
            if training.watched is not None:
                self.fold_curves_.append((len(training.watched.gold), learner.fit_curves()))
            predicted[fold] = learner.predict(examples.features[fold])
        return predicted


class ArrayLearner(Learner):
    """A learner that tunes its open settings, and keeps what it learns as named arrays."""

    @property
    def forks(self) -> bool:
        return True

    @abstractmethod
    def learn(self, examples: Examples, seed: int) -> dict[str, np.ndarray]: ...

    def fit(self, examples: Examples, seed: int) -> Self:
        self.arrays_ = self.tuned(examples, seed).learn(examples, seed)
        return self

    def save(self, folder: Path) -> None:
        save_arrays(self.arrays_, folder)

    def load(self, folder: Path) -> None:
        self.arrays_ = load_arrays(folder)


def save_arrays(arrays: Mapping[str, np.ndarray], folder: Path) -> None:
    # safetensors writes an array's memory as it lies, whatever its order.
    ordered = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    save_file(ordered, folder / "arrays.safetensors")


def load_arrays(folder: Path) -> dict[str, np.ndarray]:
    return load_file(folder / "arrays.safetensors")


_LEARNERS = components.Registry("learner", Learner, KINDS)


def build_learner(description: Mapping[str, Any]) -> Learner:
    """Any learner's description may also set `select` and `pls`, which put it behind them."""
    if description.get("kind") != "reduced":
        description = dict(description)
        reduction = {name: description.pop(name, None) for name in ("select", "pls")}
        if any(value is not None for value in reduction.values()):
            description = {"kind": "reduced", "learner": description, **reduction}
    return _LEARNERS.build(description)


def describe_learner(learner: Learner) -> dict[str, Any]:
    return _LEARNERS.describe(learner)
