"""Linear regression on standardised columns: ridge and Bayesian ridge."""

from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import PositiveFloat
from safetensors.numpy import load_file, save_file

from treesim.learners.learner import Examples, Learner

ALPHAS = tuple(10.0**power for power in np.arange(-1, 4.5, 0.5))


class Linear(Learner):
    @abstractmethod
    def solver(self, examples: Examples, seed: int) -> Any:
        """An unfitted linear model of scikit-learn's."""

    def fit(self, examples: Examples, seed: int) -> Self:
        from sklearn.preprocessing import StandardScaler

        scaler = StandardScaler().fit(examples.features)
        solver = self.solver(examples, seed).fit(scaler.transform(examples.features), examples.gold)
        weights = solver.coef_ / scaler.scale_
        self.terms_ = {
            "weights": weights,
            "intercept": np.array([solver.intercept_ - weights @ scaler.mean_]),
            "low": examples.features.min(axis=0),
            "high": examples.features.max(axis=0),
        }
        return self

    def predict(self, features: np.ndarray) -> np.ndarray:
        # A count far beyond any seen in training would otherwise decide the score alone.
        features = np.clip(features, self.terms_["low"], self.terms_["high"])
        return features @ self.terms_["weights"] + self.terms_["intercept"]

    def save(self, folder: Path) -> None:
        save_file(self.terms_, folder / "linear.safetensors")

    def load(self, folder: Path) -> None:
        self.terms_ = load_file(folder / "linear.safetensors")


@dataclass
class Ridge(Linear):
    alpha: PositiveFloat | None = None  # None: the penalty with the least out-of-fold error

    def solver(self, examples: Examples, seed: int) -> Any:
        from sklearn import linear_model

        def error(alpha: float) -> float:
            return float(np.mean((Ridge(alpha).out_of_fold(examples, seed) - examples.gold) ** 2))

        return linear_model.Ridge(self.alpha or min(ALPHAS, key=error))


@dataclass
class BayesianRidge(Linear):
    def solver(self, examples: Examples, seed: int) -> Any:
        from sklearn import linear_model

        return linear_model.BayesianRidge()
