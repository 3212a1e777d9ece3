"""How well predictions agree with gold scores. A measure that is undefined is NaN."""

import math
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import rankdata

# The floor under the denominators of MAER and MRAER is half a mean absolute error. Their
# definition's formula takes that of the predictions; its prose, that of always guessing the mean.
Epsilon = Literal["predictions", "mean"]


def pearson(predicted: ArrayLike, gold: ArrayLike) -> float:
    predicted, gold = _vectors(predicted, gold)
    if _is_constant(predicted) or _is_constant(gold):
        return math.nan
    return float(np.corrcoef(predicted, gold)[0, 1])


def spearman(predicted: ArrayLike, gold: ArrayLike) -> float:
    predicted, gold = _vectors(predicted, gold)
    return pearson(rankdata(predicted), rankdata(gold))


def auc(predicted: ArrayLike, gold: ArrayLike) -> float:
    """Area under ROC: how often a yes, which is the higher label, outscores a no."""
    predicted, gold = _vectors(predicted, gold)
    if _is_constant(gold):
        return math.nan
    yes = gold == gold.max()
    return float((rankdata(predicted)[yes].mean() - (yes.sum() + 1) / 2) / (~yes).sum())


def mae(predicted: ArrayLike, gold: ArrayLike) -> float:
    """Mean absolute error."""
    predicted, gold = _vectors(predicted, gold)
    return _mean(np.abs(predicted - gold))


def rae(predicted: ArrayLike, gold: ArrayLike) -> float:
    """Absolute error relative to that of always guessing the gold mean."""
    predicted, gold = _vectors(predicted, gold)
    if _is_constant(gold):
        return math.nan
    return mae(predicted, gold) / _mean(_deviations(gold))


def maer(predicted: ArrayLike, gold: ArrayLike, epsilon: Epsilon = "predictions") -> float:
    """Mean of each error relative to the size of its gold score."""
    predicted, gold = _vectors(predicted, gold)
    return _mean_relative_error(predicted, gold, np.abs(gold), epsilon)


def mraer(predicted: ArrayLike, gold: ArrayLike, epsilon: Epsilon = "predictions") -> float:
    """Mean of each error relative to its gold score's distance from the gold mean."""
    predicted, gold = _vectors(predicted, gold)
    return _mean_relative_error(predicted, gold, _deviations(gold), epsilon)


def _mean_relative_error(
    predicted: np.ndarray, gold: np.ndarray, references: np.ndarray, epsilon: Epsilon
) -> float:
    errors = np.abs(predicted - gold)
    if _mean(errors) == 0:
        return 0.0
    floor = _mean({"predictions": errors, "mean": _deviations(gold)}[epsilon]) / 2
    denominators = np.maximum(references, floor)
    return _mean(errors / denominators) if denominators.all() else math.nan


def _vectors(predicted: ArrayLike, gold: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    predicted, gold = np.asarray(predicted, dtype=np.float64), np.asarray(gold, dtype=np.float64)
    if predicted.ndim != 1 or predicted.shape != gold.shape:
        raise ValueError(
            f"Expected one prediction per gold score, not shapes {predicted.shape}, {gold.shape}."
        )
    return predicted, gold


def _is_constant(values: np.ndarray) -> bool:
    return bool((values == values[:1]).all())


def _deviations(gold: np.ndarray) -> np.ndarray:
    # The mean of equal numbers can be off by a rounding error, which must not become a divisor.
    return np.zeros_like(gold) if _is_constant(gold) else np.abs(gold - gold.mean())


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if values.size else math.nan
