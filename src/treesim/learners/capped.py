"""Any learner, held under a limit wherever one column is set."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import NonNegativeInt

from treesim.learners.learner import Learner, describe_learner
from treesim.learners.wrapper import Wrapper


@dataclass
class Capped(Wrapper):
    """From `start` on, predictions bend towards `limit`, so that they keep their order."""

    column: NonNegativeInt
    start: float
    limit: float
    private: bool = False  # the learner is shown only the columns before `column`

    @classmethod
    def around(
        cls, fitted: Learner, column: int, start: float, limit: float, private: bool = False
    ) -> Self:
        capped = cls(describe_learner(fitted), column, start, limit, private)
        capped.learner_ = fitted
        return capped

    def predict(self, features: np.ndarray) -> np.ndarray:
        return self.hold(self.uncapped(features), features)

    def shown(self, columns: np.ndarray) -> np.ndarray:
        return columns[..., : self.column] if self.private else columns

    def uncapped(self, features: np.ndarray) -> np.ndarray:
        return self.learner_.predict(self.shown(features))

    def hold(self, raw: np.ndarray, features: np.ndarray) -> np.ndarray:
        room = max(self.limit - self.start, 1e-9)
        held = self.start + room * np.tanh((raw - self.start) / room)
        return np.where((features[:, self.column] > 0.5) & (raw > self.start), held, raw)
