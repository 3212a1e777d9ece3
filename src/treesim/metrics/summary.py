"""Every measure for each subset of a test set, and the benchmark's overall figures."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from treesim.errors import ConfigError
from treesim.metrics.measures import mae, maer, mraer, pearson, rae, spearman

MEASURES: dict[str, Callable[[ArrayLike, ArrayLike], float]] = {
    "pearson": pearson,
    "spearman": spearman,
    "mae": mae,
    "rae": rae,
    "maer": maer,
    "mraer": mraer,
}


def summarise(
    predicted: ArrayLike, gold: ArrayLike, subsets: Sequence[str], aggregation: str
) -> dict[str, Any]:
    """The count and measures overall, and under "subsets" for each subset, ready for JSON.

    Overall figures are taken over all pairs at once ("pooled"), or are the subsets' mean, plain
    ("mean") or by size ("weighted"). An undefined figure is None, as is a mean that includes one.
    """
    if aggregation not in ("pooled", "weighted", "mean"):
        raise ConfigError(f"Unknown aggregation {aggregation!r}. Use pooled, weighted or mean.")
    predicted, gold, names = np.asarray(predicted), np.asarray(gold), np.asarray(subsets)
    rows = {
        name: _measure(predicted[names == name], gold[names == name])
        for name in dict.fromkeys(subsets)
    }
    overall = _measure(predicted, gold)
    if aggregation != "pooled" and rows:
        weights = [row["n"] if aggregation == "weighted" else 1 for row in rows.values()]
        for name in MEASURES:
            overall[name] = float(np.average([row[name] for row in rows.values()], weights=weights))
    return _for_json(overall) | {"subsets": {name: _for_json(row) for name, row in rows.items()}}


def _measure(predicted: np.ndarray, gold: np.ndarray) -> dict[str, float]:
    return {"n": len(gold)} | {name: measure(predicted, gold) for name, measure in MEASURES.items()}


def _for_json(row: dict[str, float]) -> dict[str, Any]:
    return {name: value if math.isfinite(value) else None for name, value in row.items()}
