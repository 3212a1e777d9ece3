"""A training run: fit a recipe, measure it, and save both."""

import logging
from typing import Any

from omegaconf import DictConfig, OmegaConf

from treesim.errors import ConfigError, DataError
from treesim.experiments import run_folder
from treesim.experiments.datasets import fallback_note, limit_training, load_or_fall_back
from treesim.experiments.launch import job_folder, launch
from treesim.experiments.results import measure
from treesim.experiments.tracking import log_results, tracked
from treesim.reports.console import show_messages
from treesim.reports.tables import print_results

log = logging.getLogger(__name__)


def main() -> None:
    launch(train, "train")


def train(config: DictConfig) -> float | None:
    """Returns the validation Pearson, by which sweeps rank their jobs."""
    # These bring in torch, which --help and a mistyped setting should not wait for.
    from treesim.experiments.fitting import fit_models
    from treesim.experiments.trainers import check_trainer, trainer_factory
    from treesim.scorer.tracks import save_models

    show_messages()
    if type(config.seed) is not int or not 0 <= config.seed < 2**32:
        raise ConfigError(f"seed={config.seed} is no seed. Give a whole number from 0 to 2^32-1.")
    data, replaced = load_or_fall_back(config)
    data = limit_training(data, config.model.get("pairs_per_subset"), config.seed)
    if not data.train:
        raise DataError("There are no training pairs. Set data.train=FILE.")
    settings: Any = OmegaConf.to_container(config, resolve=True)
    check_trainer(settings["trainer"])
    folder = job_folder(config)
    with run_folder.claim(folder, config.overwrite), tracked(config, folder) as run:
        fitted = fit_models(settings, data, trainer_factory(settings["trainer"], folder, run))
        metrics = measure(fitted.scorers, data, fitted.val, fitted.test)
        metrics["fallback_from"] = replaced
        if replaced:
            metrics["notes"].insert(0, fallback_note(replaced))

        # It marks a finished run, and must not vouch for a half-replaced one.
        (folder / "metrics.json").unlink(missing_ok=True)
        save_models(fitted.scorers, folder / "model")
        run_folder.write_features(folder, fitted.tables)
        run_folder.write_results(folder, config, data.test, fitted.test, metrics)
        log_results(run, metrics)
    print_results(metrics)
    log.info("Saved the model and its results in %s", folder)
    return metrics["val"]["pearson"]
