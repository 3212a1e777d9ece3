"""Ridge regression on standardised columns."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import PositiveFloat
from safetensors.numpy import load_file, save_file

from treesim.learners.learner import Examples, Learner

ALPHAS = tuple(10.0**power for power in np.arange(-1, 4.5, 0.5))


@dataclass
class Ridge(Learner):
    alpha: PositiveFloat | None = None  # None: the penalty with the least out-of-fold error

    def fit(self, examples: Examples, seed: int) -> Self:
        from sklearn.linear_model import Ridge as Solver
        from sklearn.preprocessing import StandardScaler

        def error(alpha: float) -> float:
            return float(np.mean((Ridge(alpha).out_of_fold(examples, seed) - examples.gold) ** 2))

        scaler = StandardScaler().fit(examples.features)
        solver = Solver(self.alpha or min(ALPHAS, key=error))
        solver.fit(scaler.transform(examples.features), examples.gold)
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
