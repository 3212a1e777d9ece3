"""The contents of `metrics.json`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from treesim.data.pairs import Dataset, Pair, gold_scores
from treesim.experiments.datasets import data_notes
from treesim.metrics.summary import summarise

if TYPE_CHECKING:
    from treesim.scorer.scorer import Scorer


def measure(
    scorers: Mapping[str, "Scorer"], data: Dataset, val: np.ndarray, test: np.ndarray
) -> dict[str, Any]:
    """`val` and `test` hold scores and their intervals. `val` may be of the training pairs."""

    def figures(pairs: Sequence[Pair], scores: np.ndarray) -> dict[str, Any] | None:
        if not len(scores):
            return None
        subsets = [pair.subset for pair in pairs]
        gold, (predicted, low, high) = gold_scores(pairs), scores.T
        inside = float(np.mean((low <= gold) & (gold <= high)))
        return summarise(predicted, gold, subsets, data.aggregation) | {"inside_interval": inside}

    scorer = next(iter(scorers.values()))
    resources = {name: family.resources() for name, family in scorer.families.items()}
    notes = [f"{name}: {note}" for name, each in scorer.families.items() for note in each.notes()]
    return {
        "model": scorer.name,
        "resources": resources,
        "data": data.name,
        "aggregation": data.aggregation,
        "notes": data_notes(data) + notes,
        "overlap": {"removed": data.overlap_removed, "kept": data.overlap_kept},
        "val": figures(data.val or data.train, val),
        "test": figures(data.test, test),
    }


def measure_predictions(name: str, data: Dataset, scores: np.ndarray) -> dict[str, Any]:
    """The same for another system's test scores, whose training pairs are not known."""
    subsets = [pair.subset for pair in data.test]
    test = summarise(scores, gold_scores(data.test), subsets, data.aggregation)
    return {
        "model": name,
        "resources": {},
        "data": data.name,
        "aggregation": data.aggregation,
        "notes": data_notes(data),
        "overlap": {"removed": 0, "kept": None},
        "val": None,
        "test": test | {"inside_interval": None},
    }
