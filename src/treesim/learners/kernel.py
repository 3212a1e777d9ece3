"""Predicting with a Gaussian kernel, without the second that scikit-learn takes to import."""

import numpy as np

# Rows at once, so that their kernel values stay in the processor's cache.
_BLOCK = 64


def gaussian_sums(
    rows: np.ndarray, points: np.ndarray, weights: np.ndarray, gamma: float
) -> np.ndarray:
    """For each row, the sum over points of weight * exp(-gamma * squared distance)."""
    points = points.astype(np.float64)
    doubled, lengths = 2 * gamma * points.T, gamma * np.square(points).sum(axis=1)
    sums = np.empty(len(rows))
    for start in range(0, len(rows), _BLOCK):
        block = rows[start : start + _BLOCK]
        exponents = block @ doubled
        exponents -= lengths
        exponents -= gamma * np.square(block).sum(axis=1, keepdims=True)
        sums[start : start + _BLOCK] = np.exp(exponents, out=exponents) @ weights
    return sums
