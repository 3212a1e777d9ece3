"""Every measure for each subset of a test set, and the benchmark's overall figures."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from treesim.errors import ConfigError
from treesim.metrics.measures import auc, mae, maer, mraer, pearson, rae, spearman

MEASURES: dict[str, Callable[[ArrayLike, ArrayLike], float]] = {
    "pearson": pearson,
    "spearman": spearman,
    "mae": mae,
    "rae": rae,
    "maer": maer,
    "mraer": mraer,
}
TITLES = {"pearson": "Pearson", "auc": "AUC", "combined": "combined figure"}
# What can be said of labels that are no points on the scale.
_BY_LABELS: dict[str, dict[str, Callable[[ArrayLike, ArrayLike], float]]] = {
    "similarity": MEASURES,
    "graded": {"pearson": pearson, "spearman": spearman},
    "yes_no": {"pearson": pearson, "spearman": spearman, "auc": auc},
}


def summarise(
    predicted: ArrayLike,
    gold: ArrayLike,
    subsets: Sequence[str],
    aggregation: str,
    labels: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """The count and measures overall, and under "subsets" for each subset, ready for JSON.

    Overall figures are taken over all pairs at once ("pooled"), or are the subsets' mean, plain
    ("mean") or by size ("weighted"). An undefined figure is None, as is a mean that includes one.

    `labels` gives the kind of each subset whose labels are no similarities. Where kinds are mixed,
    the overall figures are of the first subset's kind. "combined" is then the mean of two: their
    proper measure, and the mean of the other subsets' proper measures.
    """
    if aggregation not in ("pooled", "weighted", "mean"):
        raise ConfigError(f"Unknown aggregation {aggregation!r}. Use pooled, weighted or mean.")
    predicted, gold, names = np.asarray(predicted), np.asarray(gold), np.asarray(subsets)
    kinds = {name: (labels or {}).get(name, "similarity") for name in dict.fromkeys(subsets)}
    rows = {
        name: _measure(predicted[names == name], gold[names == name], kind)
        for name, kind in kinds.items()
    }
    kind = next(iter(kinds.values()), "similarity")
    main = {name: row for name, row in rows.items() if kinds[name] == kind}
    chosen = np.isin(names, list(main))
    overall = _measure(predicted[chosen], gold[chosen], kind)
    if aggregation != "pooled" and main:
        weights = [row["n"] if aggregation == "weighted" else 1 for row in main.values()]
        for name in _BY_LABELS[kind]:
            overall[name] = float(np.average([row[name] for row in main.values()], weights=weights))
    if others := [row[proper_measure(row)] for name, row in rows.items() if name not in main]:
        overall["combined"] = (overall[proper_measure(overall)] + float(np.mean(others))) / 2
    return _for_json(overall) | {"subsets": {name: _for_json(row) for name, row in rows.items()}}


def proper_measure(row: Mapping[str, Any]) -> str:
    """The name of the figure by which a row of `summarise` is judged."""
    return next((name for name in ("combined", "auc") if name in row), "pearson")


def _measure(predicted: np.ndarray, gold: np.ndarray, labels: str) -> dict[str, float]:
    figures = {name: measure(predicted, gold) for name, measure in _BY_LABELS[labels].items()}
    return {"n": len(gold)} | dict.fromkeys(MEASURES, math.nan) | figures


def _for_json(row: dict[str, float]) -> dict[str, Any]:
    return {name: value if math.isfinite(value) else None for name, value in row.items()}
