"""An evaluation run: measure saved models, or others' predictions, on a data set's test pairs."""

import copy
import logging
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from omegaconf import DictConfig

from treesim.data.benchmarks.submissions import TASKS, input_files, write_submission
from treesim.data.pairs import Dataset
from treesim.data.predictions import read_predictions
from treesim.errors import ConfigError, DataError
from treesim.reports.leaderboard.report import write_report
from treesim.reports.leaderboard.runs import run_folders
from treesim.reports.tables import print_results
from treesim.resources import model_folder
from treesim.runtime.console import show_messages
from treesim.training.datasets import load_data
from treesim.training.job import in_sweep, job_folder, listed
from treesim.training.launch import launch
from treesim.training.run import folder_guard, outputs
from treesim.training.run.log_file import LogWriter, kept_messages
from treesim.training.run.predictions import check_breakdown
from treesim.training.run.systems import Evaluation, judge_predictions, run_model
from treesim.training.run.tracking import log_results, tracked
from treesim.training.settings import check_evaluation

log = logging.getLogger(__name__)

# The config that names this system alone, and how to measure it.
System = tuple[DictConfig, Callable[[], Evaluation]]


def main() -> None:
    launch(evaluate, "evaluate")


def evaluate(config: DictConfig) -> None:
    show_messages()
    check_evaluation(config)
    with kept_messages() as writing_log:
        _evaluate(config, writing_log)


def _evaluate(config: DictConfig, writing_log: LogWriter) -> None:
    checkpoints, files = listed(config.checkpoint), listed(config.predictions)
    _check(config, checkpoints, files)
    # The overlap that matters here is with the model's own training pairs.
    data = replace(load_data(config.data), overlap_removed=0, overlap_kept=0)
    if not data.test:
        raise DataError("There are no test pairs. Set data.test=FILE.")
    check_breakdown(config.by, data)
    systems: list[System] = []
    for checkpoint in checkpoints:
        work = partial(
            run_model, checkpoint, data, config.cache, config.submission, config.trust_code
        )
        systems.append((_alone(config, checkpoint, None), work))
    column = None if config.score_column is None else str(config.score_column)
    for file in files:  # read now, so that a faulty file does not wait for a model
        scores = read_predictions(path := Path(file).expanduser(), data, column)
        systems.append((_alone(config, None, file), partial(judge_predictions, path, scores, data)))
    if len(systems) == 1:
        _evaluate_one(systems[0], data, job_folder(config), writing_log)
    else:
        _compare(systems, data, job_folder(config), writing_log)


def _check(config: DictConfig, checkpoints: list[str], files: list[str]) -> None:
    if not checkpoints and not files:
        raise ConfigError(
            "No model was named. Add checkpoint=DIR/model, from a training run, or "
            "predictions=FILE, from another system."
        )
    if len(checkpoints) + len(files) > 1 and in_sweep():
        raise ConfigError(
            "Each job of a sweep can measure only one system. Write checkpoint=A,B without "
            "brackets, or leave out -m."
        )
    if not isinstance(config.submission, bool):
        raise ConfigError("Set submission to true or false. The files go into output_dir.")
    if config.submission and not (checkpoints and config.data.name in TASKS):
        raise ConfigError(f"submission=true needs a checkpoint, and data={' or '.join(TASKS)}.")
    if config.score_column is not None and not files:
        raise ConfigError("score_column needs predictions=FILE. For labels, set data.columns.")
    for checkpoint in checkpoints:  # a mistyped path should not wait for a download
        if not model_folder.find_tracks(checkpoint):
            model_folder.find_model(checkpoint)


def _alone(config: DictConfig, checkpoint: str | None, predictions: str | None) -> DictConfig:
    own = copy.deepcopy(config)
    own.checkpoint, own.predictions = checkpoint, predictions
    return own


def _refuse_if_in_the_way(config: DictConfig, folder: Path) -> None:
    folder_guard.refuse_if_several(folder)
    folder_guard.refuse_if_trained(folder)
    if not config.overwrite:
        folder_guard.refuse_if_taken(folder)
        if config.submission and (submission := folder / "submission").exists():
            raise ConfigError(f"{submission} exists. Set another output_dir, or overwrite=true.")


def _evaluate_one(system: System, data: Dataset, folder: Path, writing_log: LogWriter) -> None:
    config, work = system
    submission = folder / "submission"
    with folder_guard.locked(folder), ExitStack() as later:
        _refuse_if_in_the_way(config, folder)
        later.enter_context(writing_log(folder / folder_guard.EVALUATE_LOG))
        logger = later.enter_context(tracked(config, folder))
        outcome = work()
        if outcome.submission is not None:
            write_submission(submission, input_files(data), outcome.submission)
            log.info("Wrote SemEval's output files in %s", submission)
        elif submission.exists():
            log.warning("%s is left from an earlier run.", submission)
        outputs.write_results(folder, config, outcome.predictions, outcome.metrics)
        log_results(logger, folder, outcome.metrics, config.by)
    print_results(outcome.metrics)
    log.info("Saved the results in %s", folder)


def _compare(systems: list[System], data: Dataset, folder: Path, writing_log: LogWriter) -> None:
    """Each system gets a numbered folder, and is tested against the first."""
    folders = [folder / str(number) for number in range(len(systems))]
    with folder_guard.locked(folder):
        folder_guard.refuse_if_sweep(folder)
        if others := [other for other in run_folders(folder) if other not in folders]:
            raise ConfigError(
                f"{others[0]} holds a run that is not part of this comparison. Set another "
                "output_dir."
            )
        for (config, _), own in zip(systems, folders, strict=True):
            _refuse_if_in_the_way(config, own)
        # All are measured before any is written, so that a faulty one leaves no half comparison.
        measured: list[System] = [(config, cache(work)) for config, work in systems]
        for _, work in measured:
            work()
        for system, own in zip(measured, folders, strict=True):
            _evaluate_one(system, data, own, writing_log)
        write_report(folder, baseline="job=0")
