"""The mean label of the nearest training pairs."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from pydantic import PositiveInt

from treesim.learners.learner import ArrayLearner, Examples
from treesim.learners.scaling import fit_scaling, standardise


@dataclass
class Neighbours(ArrayLearner):
    k: PositiveInt | None = None  # None: tuned

    def candidates(self, examples: Examples, seed: int) -> list[Self]:
        return [self] if self.k else [replace(self, k=k) for k in (5, 10, 20, 40, 80)]

    @property
    def forks(self) -> bool:
        return False  # scikit-learn's distances may start threads

    def learn(self, examples: Examples, seed: int) -> dict[str, np.ndarray]:
        scaling = fit_scaling(examples.features)
        points = standardise(examples.features, scaling)
        return scaling | {"points": points, "gold": examples.gold, "k": np.array([self.k])}

    def predict(self, features: np.ndarray) -> np.ndarray:
        from sklearn.metrics import pairwise_distances_chunked

        arrays = self.arrays_
        count = min(arrays["k"][0], len(arrays["gold"]))

        def mean_label(distances: np.ndarray, start: int) -> np.ndarray:
            # Every pair that ties for the last place counts, so the order of pairs does not.
            reach = np.partition(distances, count - 1, axis=1)[:, count - 1, None]
            near = distances <= reach + 1e-6
            return near @ arrays["gold"] / near.sum(axis=1)

        parts = pairwise_distances_chunked(
            standardise(features, arrays),
            arrays["points"],
            reduce_func=mean_label,
            working_memory=128,
        )
        return np.concatenate(list(parts))
