"""Gradient-boosted trees."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

import numpy as np
import torch  # noqa: F401 (on macOS, XGBoost crashes unless torch loads OpenMP first)
import xgboost
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from treesim.learners.learner import Examples, Learner

Share = Annotated[float, Field(gt=0, le=1)]


@dataclass
class XGBoost(Learner):
    rounds: PositiveInt = 250
    learning_rate: PositiveFloat = 0.03
    max_depth: PositiveInt = 4
    min_child_weight: NonNegativeFloat = 20
    row_sample: Share = 0.8
    column_sample: Share = 0.3

    def fit(self, examples: Examples, seed: int) -> Self:
        parameters = {
            "eta": self.learning_rate,
            "max_depth": self.max_depth,
            "min_child_weight": self.min_child_weight,
            "subsample": self.row_sample,
            "colsample_bytree": self.column_sample,
            "seed": seed,
        }
        table = xgboost.DMatrix(examples.features, examples.gold)
        self.booster_ = xgboost.train(parameters, table, self.rounds)
        return self

    def predict(self, features: np.ndarray) -> np.ndarray:
        return self.booster_.inplace_predict(features).astype(np.float64)

    def save(self, folder: Path) -> None:
        self.booster_.save_model(folder / "trees.ubj")

    def load(self, folder: Path) -> None:
        self.booster_ = xgboost.Booster(model_file=folder / "trees.ubj")
