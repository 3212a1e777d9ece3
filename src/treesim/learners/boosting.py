"""Gradient-boosted trees."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch  # noqa: F401 (on macOS, XGBoost crashes unless torch loads OpenMP first)
import xgboost
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from treesim.errors import ConfigError
from treesim.learners.learner import Examples, Learner, Share

# The split that WOLVESAAR stopped on.
HOLDOUT, HOLDOUT_SEED = 0.2, 10


@dataclass
class XGBoost(Learner):
    rounds: PositiveInt = 250
    learning_rate: PositiveFloat = 0.03
    max_depth: PositiveInt = 4
    min_child_weight: NonNegativeFloat = 20
    row_sample: Share = 0.8
    column_sample: Share = 0.3
    log_target: bool = False  # fit log(1 + gold)
    patience: PositiveInt | None = None  # stop after this many rounds with no gain on a holdout

    def fit(self, examples: Examples, seed: int) -> Self:
        parameters = {
            "eta": self.learning_rate,
            "max_depth": self.max_depth,
            "min_child_weight": self.min_child_weight,
            "subsample": self.row_sample,
            "colsample_bytree": self.column_sample,
            "seed": seed,
        }
        if self.log_target and examples.gold.min() <= -1:
            raise ConfigError("log_target needs labels above -1. Set learner.log_target=false.")
        target = np.log1p(examples.gold) if self.log_target else examples.gold
        table = xgboost.DMatrix(examples.features, target)
        if self.patience is None:
            self.booster_ = xgboost.train(parameters, table, self.rounds)
            return self
        from sklearn.model_selection import train_test_split

        rows = train_test_split(
            np.arange(len(target)), test_size=HOLDOUT, random_state=HOLDOUT_SEED
        )
        train, holdout = map(table.slice, rows)
        self.booster_ = xgboost.train(
            parameters,
            train,
            self.rounds,
            evals=[(holdout, "holdout")],
            callbacks=[xgboost.callback.EarlyStopping(rounds=self.patience, save_best=True)],
            verbose_eval=False,
        )
        return self

    def predict(self, features: np.ndarray) -> np.ndarray:
        predicted = self.booster_.inplace_predict(features).astype(np.float64)
        return np.expm1(predicted) if self.log_target else predicted

    def attribute(
        self, row: np.ndarray, typical: np.ndarray, groups: np.ndarray
    ) -> tuple[float, np.ndarray]:
        if self.log_target:  # SHAP values add up only on the logarithm's scale
            return super().attribute(row, typical, groups)
        (values,) = self.booster_.predict(xgboost.DMatrix(row[None]), pred_contribs=True)
        return float(values[-1]), np.bincount(groups, values[:-1])

    def save(self, folder: Path) -> None:
        self.booster_.save_model(folder / "trees.ubj")

    def load(self, folder: Path) -> None:
        self.booster_ = xgboost.Booster(model_file=folder / "trees.ubj")
