"""Standardised columns, for the learners that measure distances or project."""

import numpy as np

# Perplexities and counts have tails so long that one value would outweigh every other column.
LIMIT = 4.0


def fit_scaling(features: np.ndarray) -> dict[str, np.ndarray]:
    spread = features.std(axis=0)
    return {"mean": features.mean(axis=0), "spread": np.where(spread > 1e-12, spread, 1.0)}


def standardise(features: np.ndarray, scaling: dict[str, np.ndarray]) -> np.ndarray:
    return np.clip((features - scaling["mean"]) / scaling["spread"], -LIMIT, LIMIT)
