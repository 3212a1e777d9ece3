"""The contents of `metrics.json`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from treesim.data.benchmarks.jobs import JOBS
from treesim.data.pairs import Dataset, Pair, gold_scores
from treesim.metrics.significance import bootstrap, interval
from treesim.metrics.summary import proper_measure, summarise
from treesim.tasks.models import Loaded
from treesim.training.datasets import data_notes
from treesim.training.recipes.pipelines import pipeline_notes


def measure(
    scorers: Mapping[str, Loaded], data: Dataset, val: np.ndarray, test: np.ndarray
) -> dict[str, Any]:
    """`val` and `test` hold scores and their intervals. `val` may be of the training pairs."""

    model = next(iter(scorers.values())).model
    resources = {name: family.resources() for name, family in model.families.items()}
    notes = [f"{name}: {note}" for name, each in model.families.items() for note in each.notes()]
    notes += pipeline_notes(model.families)
    if model.version:
        notes.append(f"The model is {model.title}.")
    return measure_test(model.name, data, test) | {
        "model_version": model.version,
        "resources": resources,
        "notes": data_notes(data) + notes,
        "overlap": {"removed": data.overlap_removed, "kept": data.overlap_kept},
        "val": _figures(data, data.val or data.train, val),
    }


def measure_test(name: str, data: Dataset, scores: np.ndarray) -> dict[str, Any]:
    """The same from test scores alone, as for a system whose training pairs are not known."""
    return {
        "model": name,
        "model_version": None,
        "resources": {},
        "data": data.name,
        "aggregation": data.aggregation,
        "notes": data_notes(data),
        "overlap": {"removed": 0, "kept": None},
        "val": None,
        "test": _test_figures(data, scores),
    }


def _figures(data: Dataset, pairs: Sequence[Pair], scores: np.ndarray) -> dict[str, Any] | None:
    if not len(scores):
        return None
    gold, subsets = gold_scores(pairs), [pair.subset for pair in pairs]
    labels = {name: source.labels for name, source in data.sources.items()}
    figures = summarise(scores[:, 0], gold, subsets, data.aggregation, labels)
    on_scale = np.array([data.source_of(pair).labels == "similarity" for pair in pairs])
    if np.isnan(scores[:, 1]).all() or not on_scale.any():
        return figures | {"inside_interval": None, "interval_width": None}
    gold, (_, low, high) = gold[on_scale], scores[on_scale].T
    inside, width = np.mean((low <= gold) & (gold <= high)), np.mean(high - low)
    return figures | {"inside_interval": float(inside), "interval_width": float(width)}


def _test_figures(data: Dataset, scores: np.ndarray) -> dict[str, Any] | None:
    """A job's figure comes with its bootstrap interval, since it is often of a small sample."""
    figures = _figures(data, data.test, scores)
    if figures is None or data.name not in JOBS:
        return figures
    labels = gold_scores(data.test), [pair.subset for pair in data.test], data.aggregation
    ends = interval(bootstrap(scores[:, 0], *labels, measure=proper_measure(figures)))
    return figures | dict(
        zip(("bootstrap_low", "bootstrap_high"), ends or (None, None), strict=True)
    )
