"""Any learner, held under a limit wherever one column is set."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import NonNegativeInt

from treesim.learners.curves import Curves
from treesim.learners.learner import Examples, Learner, build_learner, describe_learner


@dataclass
class Capped(Learner):
    """From `start` on, predictions bend towards `limit`, so that they keep their order."""

    learner: dict[str, Any]
    column: NonNegativeInt
    start: float
    limit: float

    def __post_init__(self) -> None:
        self.learner_ = build_learner(self.learner)
        self.learner = describe_learner(self.learner_)

    @classmethod
    def around(cls, fitted: Learner, column: int, start: float, limit: float) -> Self:
        capped = cls(describe_learner(fitted), column, start, limit)
        capped.learner_ = fitted
        return capped

    def fit(self, examples: Examples, seed: int) -> Self:
        self.learner_.fit(examples, seed)
        return self

    def fit_curves(self) -> Curves:
        return self.learner_.curves()

    def predict(self, features: np.ndarray) -> np.ndarray:
        return self.hold(self.learner_.predict(features), features)

    def hold(self, raw: np.ndarray, features: np.ndarray) -> np.ndarray:
        room = max(self.limit - self.start, 1e-9)
        held = self.start + room * np.tanh((raw - self.start) / room)
        return np.where((features[:, self.column] > 0.5) & (raw > self.start), held, raw)

    def save(self, folder: Path) -> None:
        self.learner_.save(folder)

    def load(self, folder: Path) -> None:
        self.learner_.load(folder)
