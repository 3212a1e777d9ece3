"""The contents of `metrics.json`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from treesim.data.pairs import Dataset, Pair, gold_scores
from treesim.experiments.datasets import data_notes
from treesim.metrics.summary import summarise


def measure(model: str, data: Dataset, val: np.ndarray, test: np.ndarray) -> dict[str, Any]:
    """`val` scores the validation split, or else the training pairs, out-of-fold."""

    def figures(pairs: Sequence[Pair], scores: np.ndarray) -> dict[str, Any] | None:
        if not len(scores):
            return None
        subsets = [pair.subset for pair in pairs]
        return summarise(scores, gold_scores(pairs), subsets, data.aggregation)

    return {
        "model": model,
        "data": data.name,
        "aggregation": data.aggregation,
        "notes": data_notes(data),
        "overlap": {"removed": data.overlap_removed, "kept": data.overlap_kept},
        "val": figures(data.val or data.train, val),
        "test": figures(data.test, test),
    }
