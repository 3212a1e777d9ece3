"""Ridge regression with a Gaussian kernel, which is centred on a sample of the training pairs."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from pydantic import PositiveFloat, PositiveInt

from treesim.learners.kernel import gaussian_sums, nystroem
from treesim.learners.learner import ArrayLearner, Examples
from treesim.learners.linear import ALPHAS
from treesim.learners.scaling import fit_scaling, standardise


@dataclass
class KernelRidge(ArrayLearner):
    """The kernel is scaled so that, as `gamma` nears 0, this is `Ridge` with the same `alpha`."""

    alpha: PositiveFloat | None = None  # None: tuned
    gamma: PositiveFloat = 0.02
    points: PositiveInt = 500

    def candidates(self, examples: Examples, seed: int) -> list[Self]:
        return [self] if self.alpha else [replace(self, alpha=alpha) for alpha in ALPHAS]

    def learn(self, examples: Examples, seed: int) -> dict[str, np.ndarray]:
        from sklearn.linear_model import Ridge

        scaling = fit_scaling(examples.features)
        points = standardise(examples.sample(self.points, seed).features, scaling)
        mapped, whitening = nystroem(standardise(examples.features, scaling), points, self.gamma)
        solver = Ridge(2 * self.gamma * (self.alpha or 0))
        solver.fit(mapped, examples.gold, examples.weights)
        return scaling | {
            "points": points,
            "weights": whitening @ solver.coef_,
            "intercept": np.array([solver.intercept_]),
        }

    def predict(self, features: np.ndarray) -> np.ndarray:
        arrays = self.arrays_
        rows = standardise(features, arrays)
        sums = gaussian_sums(rows, arrays["points"], arrays["weights"], self.gamma)
        return sums + arrays["intercept"]
