"""Support vector regression with a Gaussian kernel."""

import logging
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from treesim.learners.kernel import gaussian_sums
from treesim.learners.learner import ArrayLearner, Examples
from treesim.learners.linear import Ridge
from treesim.learners.scaling import fit_scaling, standardise

log = logging.getLogger(__name__)


@dataclass
class SVR(ArrayLearner):
    # None: tuned on a grid.
    gamma: PositiveFloat | None = None
    c: PositiveFloat | None = None
    epsilon: NonNegativeFloat | None = None
    max_pairs: PositiveInt = 8000  # the kernel takes memory by the square of this

    def candidates(self, examples: Examples, seed: int) -> list[Self]:
        if None not in (self.gamma, self.c, self.epsilon):
            return [self]
        gamma, c, epsilon = starting_point(examples, seed)
        return [
            replace(self, gamma=each_gamma, c=each_c, epsilon=each_epsilon)
            for each_gamma in ([self.gamma] if self.gamma else [gamma / 30, gamma / 6, gamma])
            for each_c in ([self.c] if self.c else [c / 30, c / 6, c])
            for each_epsilon in ([epsilon, 3 * epsilon] if self.epsilon is None else [self.epsilon])
        ]

    def learn(self, examples: Examples, seed: int) -> dict[str, np.ndarray]:
        from sklearn import svm
        from sklearn.metrics.pairwise import rbf_kernel

        if len(examples.gold) > self.max_pairs:
            log.info("SVR trains on %d of %d pairs (max_pairs)", self.max_pairs, len(examples.gold))
            examples = examples.sample(self.max_pairs, seed)
        scaling = fit_scaling(examples.features)
        points = standardise(examples.features, scaling)
        # One matrix product is many times quicker than LIBSVM's own kernel.
        solver = svm.SVR(kernel="precomputed", C=self.c, epsilon=self.epsilon, tol=1e-2)
        solver.fit(rbf_kernel(points, gamma=self.gamma), examples.gold, examples.weights)
        # With no support vector, one of weight 0 keeps the shapes whole.
        support = solver.support_ if len(solver.support_) else [0]
        return scaling | {
            "points": points[support].astype(np.float32),
            "weights": solver.dual_coef_[0] if len(solver.support_) else np.zeros(1),
            "intercept": solver.intercept_,
            "gamma": np.array([self.gamma]),
        }

    def predict(self, features: np.ndarray) -> np.ndarray:
        arrays = self.arrays_
        rows = standardise(features, arrays)
        sums = gaussian_sums(rows, arrays["points"], arrays["weights"], arrays["gamma"][0])
        return sums + arrays["intercept"]


def starting_point(examples: Examples, seed: int) -> tuple[float, float, float]:
    """γ from the number of columns, C from the labels' range, and ε from ridge's error."""
    gold, count = examples.gold, len(examples.gold)
    error = Ridge(100.0).fit(examples, seed).predict(examples.features) - gold
    epsilon = 3 * np.sqrt(np.mean(error**2) * np.log(count) / count)
    c = max(abs(gold.mean()) + 3 * gold.std(), 1e-3)
    return 1 / examples.features.shape[1], float(c), float(epsilon)
