"""A linear probe: ridge regression from a network's thousands of states to one column."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve


@dataclass(frozen=True)
class Probing:
    """A row for each pair."""

    states: np.ndarray
    gold: np.ndarray
    sources: np.ndarray
    alpha: float

    def fit(self, rows: np.ndarray) -> tuple[np.ndarray, float]:
        """The weights and the intercept.

        They fit the differences within each source, since the states also tell sources apart.
        """
        states, gold, sources = self.states[rows], self.gold[rows], self.sources[rows]
        mean, spread, level = states.mean(axis=0), states.std(axis=0), gold.mean()
        spread[spread < 1e-12] = 1
        states /= spread
        for source in np.unique(sources):
            own = sources == source
            states[own] -= states[own].mean(axis=0)
            gold[own] -= gold[own].mean()
        penalised = states.T @ states + self.alpha * np.eye(len(mean))
        weights = solve(penalised, states.T @ gold, assume_a="pos") / spread
        return weights, float(level - weights @ mean)

    def out_of_fold(self, labelled: np.ndarray, folds: np.ndarray) -> np.ndarray:
        """Every row's value, from the `labelled` rows of the other folds, if they have any."""
        values = np.empty(len(folds))
        for fold in np.unique(folds):
            inside = folds == fold
            weights, intercept = self.fit(
                others if (others := labelled & ~inside).any() else ~inside
            )
            values[inside] = self.states[inside] @ weights + intercept
        return values
