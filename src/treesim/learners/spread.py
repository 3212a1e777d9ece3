"""A 90% interval that depends on the pair: quantile regression of each side's margin.

The margin's logarithm is a curve over the score, plus a linear term in the features.
"""

from dataclasses import dataclass

import numpy as np

from treesim.data.pairs import Scale
from treesim.learners.calibration import COVERAGE, even_weights, widening
from treesim.learners.learner import Examples
from treesim.learners.scaling import fit_scaling, standardise

KNOTS, TAIL = 6, (1 - COVERAGE) / 2
# With fewer held-out pairs, too few lie in each tail, and the intervals come out too narrow.
LEAST_PAIRS = 600
# Ridge penalties. The curve's only keeps it finite where no pair lies.
FEATURE_ALPHA, CURVE_ALPHA = 20.0, 0.1


@dataclass(frozen=True)
class Spread:
    scaling: dict[str, list[float]]
    weights: list[list[float]]  # below and above the score: of the knots, and then of the features

    @classmethod
    def fit(cls, scores: np.ndarray, held_out: Examples, scale: Scale) -> "Spread":
        """`scores` are those of `held_out`, from a learner that did not see it."""
        scaling = {name: each.tolist() for name, each in fit_scaling(held_out.features).items()}
        design = _design(scores, held_out.features, scaling, scale)
        errors, counts = (held_out.gold - scores) / _unit(scale), even_weights(held_out.gold, scale)
        sides = []
        for beyond in -errors, errors:
            weights = _quantile(design, beyond, counts)
            # Each side is widened by itself, since new raters may be harsh or generous.
            misses = beyond / np.exp(design @ weights)
            weights[:KNOTS] += np.log(widening(misses, held_out.sources, 1 - TAIL))
            sides.append(weights.tolist())
        return cls(scaling, sides)

    def intervals(self, scores: np.ndarray, features: np.ndarray, scale: Scale) -> np.ndarray:
        design = _design(scores, features, self.scaling, scale)
        margins = _unit(scale) * np.exp(design @ np.transpose(self.weights))
        return (scores[:, None] + margins * [-1, 1]).clip(scale.low, scale.high)


def _unit(scale: Scale) -> float:
    return (scale.high - scale.low) / (KNOTS - 1)


def _design(
    scores: np.ndarray, features: np.ndarray, scaling: dict[str, list[float]], scale: Scale
) -> np.ndarray:
    steps = (scores.clip(scale.low, scale.high) - scale.low) / _unit(scale)
    nearness = np.maximum(1 - abs(steps[:, None] - np.arange(KNOTS)), 0)
    arrays = {name: np.array(each) for name, each in scaling.items()}
    fitted_to = features[:, : len(arrays["mean"])]  # columns that serve only the cap are last
    return np.column_stack([nearness, standardise(fitted_to, arrays)])


def _quantile(design: np.ndarray, errors: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The weights under which the share TAIL of `errors` lies above exp(design @ weights)."""
    from scipy.optimize import minimize

    shares = counts / counts.sum()
    penalties = np.repeat([CURVE_ALPHA, FEATURE_ALPHA], [KNOTS, design.shape[1] - KNOTS])
    penalties /= len(errors)

    def pinball(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins = np.exp(design @ weights)
        slopes = shares * ((errors > margins) - TAIL)
        loss = slopes @ (errors - margins) + penalties @ weights**2
        return loss, 2 * penalties * weights - design.T @ (slopes * margins)

    return minimize(pinball, np.zeros(design.shape[1]), jac=True, method="BFGS").x
