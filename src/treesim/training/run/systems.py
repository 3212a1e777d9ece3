"""What an evaluation measures: a saved model, or another system's predictions."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from treesim.data.benchmarks.submissions import input_files
from treesim.data.pairs import Dataset, gold_scores
from treesim.data.predictions import without_intervals
from treesim.resources.pipeline import given_trees, pipeline_language
from treesim.training.datasets import in_language
from treesim.training.run import tracks
from treesim.training.run.predictions import predictions_table, trees_of_test
from treesim.training.run.results import measure, measure_test

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    predictions: pd.DataFrame
    metrics: dict[str, Any]
    submission: np.ndarray | None = None  # a score for each line of the task's input files


def run_model(
    checkpoint: str, data: Dataset, cache: bool, submit: bool, trust_code: bool
) -> Evaluation:
    scorers = tracks.load_models(checkpoint, data, cache, trust_code)
    model = next(iter(scorers.values())).model
    data, scale, warnings = in_language(data, pipeline_language(model.pipeline)), model.scale, []
    if data.trees and given_trees(model.pipeline) is None:
        warnings.append("The model did not learn from CoNLL-U trees, so data.trees was not used.")
        log.warning(warnings[-1])
    splits = {"test": data.test, "validation": data.val}
    seen = {role: tracks.count_seen(scorers, pairs) for role, pairs in splits.items()}
    for role, pairs in splits.items():
        if seen[role]:
            warnings.append(
                f"The model was trained on {seen[role]:,} of these {len(pairs):,} {role} pairs, "
                "which flatters its figures."
            )
            log.warning(warnings[-1])
    if scale != data.scale and not data.sources:
        warnings.append(
            f"Scores were mapped linearly from the model's scale, {scale.low:g} to "
            f"{scale.high:g}, to the data's, {data.scale.low:g} to {data.scale.high:g}."
        )
    val, test = (
        data.scale.convert(tracks.estimate(scorers, pairs), scale)
        for pairs in (data.val, data.test)
    )
    metrics = measure(scorers, data, val, test)
    metrics["notes"] += warnings
    metrics["overlap"]["kept"] = seen["test"]
    predictions = predictions_table(data, test, trees_of_test(scorers, data, cache))
    if not submit:
        return Evaluation(predictions, metrics)
    inputs = [pair for file in input_files(data) for pair in file.pairs]
    unscored = [pair for pair in inputs if pair.gold is None]
    if unscored:
        log.info("A submission also needs the %d pairs that have no gold score", len(unscored))
    scores, has_gold = np.empty(len(inputs)), np.array([pair.gold is not None for pair in inputs])
    scores[has_gold] = test[:, 0]
    scores[~has_gold] = data.scale.convert(tracks.estimate(scorers, unscored)[:, 0], scale)
    return Evaluation(predictions, metrics, scores)


def judge_predictions(path: Path, scores: np.ndarray, data: Dataset) -> Evaluation:
    metrics = measure_test(path.resolve().name, data, estimates := without_intervals(scores))
    low, high, width = scores.min(), scores.max(), data.scale.high - data.scale.low
    # A regressor may overshoot a little and still be on the scale.
    beyond = max(data.scale.low - low, high - data.scale.high) > width / 4
    if metrics["test"]["mae"] is not None and (beyond or high - low <= width / 4):
        metrics["notes"].append(
            f"These scores run from {low:.3g} to {high:.3g}, on data from {data.scale.low:g} to "
            f"{data.scale.high:g}. If theirs is another scale, only the correlations mean anything."
        )
    if np.array_equal(scores, gold_scores(data.test)):
        metrics["notes"].append("These are the gold scores. Check the file and score_column.")
    return Evaluation(predictions_table(data, estimates), metrics)
