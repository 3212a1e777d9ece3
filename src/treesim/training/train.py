"""A training run: fit a recipe, measure it, and save both."""

import logging
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf

from treesim.data.pairs import Dataset
from treesim.errors import DataError
from treesim.metrics.summary import proper_measure
from treesim.reports.tables import print_results
from treesim.resources.pipeline import pipeline_language
from treesim.runtime.console import clean_exit, show_messages
from treesim.runtime.ranks import accept_launch
from treesim.training.datasets import fallback_note, in_language, limit_training, load_or_fall_back
from treesim.training.job import in_sweep, job_folder, was_given
from treesim.training.launch import launch
from treesim.training.recipes.pipelines import check_pipeline, pipeline_for
from treesim.training.run import outputs
from treesim.training.run.folder_guard import TRAIN_LOG, locked, refuse_if_several
from treesim.training.run.log_file import kept_messages
from treesim.training.run.predictions import check_breakdown, predictions_table, trees_of_test
from treesim.training.run.results import measure
from treesim.training.run.resuming import Attempt
from treesim.training.run.tracking import log_results, tracked
from treesim.training.run.upgrades import keep_saved_settings
from treesim.training.settings import settle_training

log = logging.getLogger(__name__)


def main() -> None:
    if (ranks := accept_launch()).size == 1:
        launch(train, "train")
        return
    from treesim.training.lightning.workers import take_part

    with clean_exit():
        take_part(ranks, lambda: launch(train, "train"))


def train(config: DictConfig) -> float | None:
    """Returns the validation figure, by which sweeps rank their jobs."""
    show_messages()
    with kept_messages() as writing_log:
        folder = job_folder(config)
        settle_training(config)
        keep_saved_settings(config, folder)
        _checked_settings(config)
        data, replaced = load_or_fall_back(config)
        data = limit_training(data, config.model.get("pairs_per_subset"), config.seed)
        if not data.train:
            raise DataError("There are no training pairs. Set data.train=FILE.")
        data = in_language(data, pipeline_language(pipeline_for(config.model, data)))
        check_breakdown(config.by, data)
        attempt = Attempt(folder, config, data)
        with locked(folder):
            refuse_if_several(folder)
            if metrics := attempt.finished_metrics():
                outcome = "This run had already finished. The model and its results are in"
            else:
                metrics = _fit_and_save(attempt, data, replaced, writing_log(folder / TRAIN_LOG))
                outcome = "Saved the model and its results in"
    print_results(metrics)
    log.info("%s %s", outcome, folder)
    return metrics["val"][proper_measure(metrics["val"])]


def _checked_settings(config: DictConfig) -> dict[str, Any]:
    # These bring in torch, which --help and a mistyped key should not wait for.
    from treesim.training.lightning.checks import check_lightning
    from treesim.training.lightning.trainers import checked_trainer

    settings: Any = OmegaConf.to_container(config, resolve=True)
    settings["trainer"] = checked_trainer(settings["trainer"])
    check_lightning(settings)
    return settings


def _fit_and_save(
    attempt: Attempt, data: Dataset, replaced: str | None, log_file: AbstractContextManager[None]
) -> dict[str, Any]:
    from treesim.training.languages import require_language
    from treesim.training.lightning.trainers import lightning_settings, trainer_factory
    from treesim.training.lightning.workers import with_workers
    from treesim.training.recipes.fitting import build_recipe
    from treesim.training.run.diagnostics import write_importance
    from treesim.training.run.fitting import fit_models
    from treesim.training.run.tracks import save_models

    config, folder = attempt.config, attempt.folder
    settings = _checked_settings(config)  # again, as the data may have fallen back to the sample
    # A faulty value stops here, before the folder changes or wandb starts a run.
    recipe = build_recipe(settings["model"], settings["learner"], data)
    if settings.get("check_language", True):
        require_language(data, recipe.families)
    check_pipeline(data, recipe.families)
    advice = _how_to_continue(config, folder)
    if not (in_sweep() or was_given("output_dir")):
        # A killed process cannot say this afterwards.
        log.info("This run can be interrupted. %s", advice)
    with attempt.running(advice) as stages, log_file, tracked(config, folder) as logger:
        lightning = lightning_settings(settings)
        with with_workers(lightning, trainer_factory(lightning, folder, logger)) as make_trainer:
            trained = set()

            def noting(name: str, *arguments: Any) -> Any:
                trained.add(name)
                return make_trainer(name, *arguments)

            fitted = fit_models(settings, data, noting, stages)
            save_models(fitted.scorers, folder / "model")  # before the ranks part, which may fail
        metrics = measure(fitted.scorers, data, fitted.val, fitted.test)
        metrics |= {"fallback_from": replaced, "inputs": attempt.identity.inputs}
        if replaced:
            metrics["notes"].insert(0, fallback_note(replaced))

        outputs.write_features(folder, fitted.tables)
        write_importance(folder, fitted.scorers, fitted.tables, config.seed)
        trees = trees_of_test(fitted.scorers, data, config.cache)
        outputs.write_results(folder, config, predictions_table(data, fitted.test, trees), metrics)
        log_results(logger, folder, metrics, config.by, trained)
    return metrics


def _how_to_continue(config: DictConfig, folder: Path) -> str:
    if in_sweep():
        changes = [f"with resume=true output_dir={folder.parent}"]
    else:
        changes = [] if was_given("output_dir") else [f"with output_dir={folder}"]
    if config.overwrite:
        changes.append("without overwrite=true")
    return f"To continue it, repeat the command {' and '.join(changes)}".strip() + "."
