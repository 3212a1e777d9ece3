"""An evaluation run: measure a saved model on a data set's test pairs."""

import logging
from dataclasses import replace

from omegaconf import DictConfig

from treesim.errors import ConfigError, DataError
from treesim.experiments import run_folder
from treesim.experiments.datasets import load_data
from treesim.experiments.launch import job_folder, launch
from treesim.experiments.results import measure
from treesim.experiments.tracking import log_results, tracked
from treesim.reports.console import show_messages
from treesim.reports.tables import print_results
from treesim.resources import model_folder
from treesim.scorer import tracks

log = logging.getLogger(__name__)


def main() -> None:
    launch(evaluate, "evaluate")


def evaluate(config: DictConfig) -> None:
    show_messages()
    if config.checkpoint is None:
        raise ConfigError("No model was named. Add checkpoint=DIR/model, from a training run.")
    if not model_folder.find_tracks(checkpoint := str(config.checkpoint)):
        model_folder.find_model(checkpoint)  # a mistyped path should not wait for a download
    # The overlap that matters here is with the model's own training pairs.
    data = replace(load_data(config.data), overlap_removed=0, overlap_kept=0)
    if not data.test:
        raise DataError("There are no test pairs. Set data.test=FILE.")
    scorers = tracks.load_models(checkpoint, data, config.cache)
    scale = next(iter(scorers.values())).scale
    warnings = []
    splits = {"test": data.test, "validation": data.val}
    seen = {role: tracks.count_seen(scorers, pairs) for role, pairs in splits.items()}
    for role, pairs in splits.items():
        if seen[role]:
            warnings.append(
                f"The model was trained on {seen[role]:,} of these {len(pairs):,} {role} pairs, "
                "which flatters its figures."
            )
            log.warning(warnings[-1])
    if scale != data.scale:
        warnings.append(
            f"Scores were mapped linearly from the model's scale, {scale.low:g} to "
            f"{scale.high:g}, to the data's, {data.scale.low:g} to {data.scale.high:g}."
        )
    folder = job_folder(config)
    with run_folder.claim(folder, config.overwrite), tracked(config, folder) as run:
        val, test = (
            data.scale.convert(tracks.estimate(scorers, pairs), scale)
            for pairs in (data.val, data.test)
        )
        metrics = measure(scorers, data, val, test)
        metrics["notes"] += warnings
        metrics["overlap"]["kept"] = seen["test"]
        run_folder.write_results(folder, config, data.test, test, metrics)
        log_results(run, metrics)
    print_results(metrics)
    log.info("Saved the results in %s", folder)
