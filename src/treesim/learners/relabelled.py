"""Any learner, trained on labels that are adjusted first."""

from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from treesim.learners.curves import Curves
from treesim.learners.learner import Examples, Learner, build_learner, describe_learner


@dataclass
class Relabelled(Learner):
    learner: dict[str, Any]

    def __post_init__(self) -> None:
        self.learner_ = build_learner(self.learner)
        self.learner = describe_learner(self.learner_)

    @abstractmethod
    def relabel(self, examples: Examples) -> Examples: ...

    def fit(self, examples: Examples, seed: int) -> Self:
        self.learner_.fit(self.relabel(examples), seed)
        return self

    def fit_curves(self) -> Curves:
        return self.learner_.curves()

    def predict(self, features: np.ndarray) -> np.ndarray:
        return self.learner_.predict(features)

    def attribute(
        self, row: np.ndarray, typical: np.ndarray, groups: np.ndarray
    ) -> tuple[float, np.ndarray]:
        return self.learner_.attribute(row, typical, groups)

    def save(self, folder: Path) -> None:
        self.learner_.save(folder)

    def load(self, folder: Path) -> None:
        self.learner_.load(folder)
