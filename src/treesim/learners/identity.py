"""No learner at all, for a recipe whose one column is already the score."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from treesim.errors import ConfigError
from treesim.learners.learner import Examples, Learner


@dataclass
class Identity(Learner):
    learns: ClassVar[bool] = False

    @property
    def forks(self) -> bool:
        return True

    def fit(self, examples: Examples, seed: int) -> Self:
        if (columns := examples.features.shape[1]) != 1:
            raise ConfigError(
                f"learner=identity needs a recipe with one column, and this one has {columns}. "
                "Choose another learner, such as learner=ridge."
            )
        return self

    def predict(self, features: np.ndarray) -> np.ndarray:
        return features[:, 0]

    def save(self, folder: Path) -> None:
        """There is nothing to write."""

    def load(self, folder: Path) -> None:
        """There is nothing to read."""
