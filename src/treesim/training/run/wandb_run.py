"""One wandb run for each job, when the user chose wandb."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig, OmegaConf

from treesim.data.predictions import read_run_predictions
from treesim.errors import ConfigError
from treesim.reports.errors.breakdown import breakdown, column_named, groups_of
from treesim.reports.errors.traits import TRAITS
from treesim.training.job import in_sweep, job_name
from treesim.training.run.predictions import OWN_COLUMNS, SCORES

if TYPE_CHECKING:
    from wandb import Run

log = logging.getLogger(__name__)


@contextmanager
def wandb_run(config: DictConfig, folder: Path) -> Iterator["Run"]:
    """The job's wandb run. It is closed even on failure, or the next job would join it."""
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    import wandb

    settings: Any = OmegaConf.to_container(config, resolve=True)
    group = config.logger.group
    if group is None and in_sweep():
        group = Path(HydraConfig.get().sweep.dir).name
    try:
        mode: Any = config.logger.mode or default_mode()
        run = wandb.init(
            project=config.logger.project,
            entity=config.logger.entity,
            group=None if group is None else str(group),
            name=job_name().replace("model.features.", "") or None,
            job_type=HydraConfig.get().job.config_name,
            tags=_tags(settings["tags"]),
            dir=folder,
            config=settings,
            mode=mode,
        )
    except (wandb.Error, ValueError) as error:
        wandb.teardown()
        raise ConfigError(f"wandb did not start ({error}). Try logger.mode=offline.") from error
    exit_code = 1
    try:
        # Lightning logs each network's figures in one row with that network's epoch.
        run.define_metric("*", step_metric="epoch", step_sync=False)
        yield run
        exit_code = 0
    finally:
        # Not `with run`, which prints a traceback for any fault.
        run.finish(exit_code)
        wandb.teardown()  # a sweep's worker exits without waiting for wandb's process


def log_to_wandb(run: "Run", folder: Path, metrics: Mapping[str, Any], by: Sequence[str]) -> None:
    """Log the summary, and what the run has written to its folder."""
    run.summary.update({"data": metrics["data"], "notes": metrics["notes"]})
    _log_boosting_curves(run, folder)
    _log_tables_and_plots(run, folder, metrics["test"], by)
    if (folder / "model").is_dir():
        run.log_artifact(folder / "model", name=f"model-{run.id}", type="model")


def _log_boosting_curves(run: "Run", folder: Path) -> None:
    for path in sorted(folder.glob("curves/xgboost*/metrics.csv")):
        name = path.parent.name
        curve = pd.read_csv(path).add_prefix(f"{name}/")
        for column in curve.columns:
            if column == f"{name}/round":
                run.define_metric(column, hidden=True)
            else:
                run.define_metric(column, step_metric=f"{name}/round", step_sync=False)
        for row in curve.to_dict("records"):
            run.log({str(key): value for key, value in row.items() if pd.notna(value)})


def _log_tables_and_plots(
    run: "Run", folder: Path, test: Mapping[str, Any], by: Sequence[str]
) -> None:
    import wandb

    plots = sorted(folder.glob("plots/*.png"))
    media: dict[str, Any] = {f"plots/{path.stem}": wandb.Image(str(path)) for path in plots}
    if (path := folder / "predictions.tsv").is_file():
        table = read_run_predictions(path)
        # The user's other columns may be private, so only those that were named are sent.
        named = [column_named(name, table) for name in by]
        table = table[[name for name in table if name in OWN_COLUMNS or name in named]].copy()
        for column in table.columns.intersection(["gold", *SCORES, *TRAITS]):
            table[column] = pd.to_numeric(table[column])
        if len(table) > (limit := wandb.Table.MAX_ARTIFACT_ROWS):
            log.warning("wandb takes only the first %d predictions. See %s.", limit, path)
        if len(table):
            media["predictions"] = wandb.Table(dataframe=table.head(limit))
            gold, scores = table["gold"].to_numpy(), table["predicted"].to_numpy()[None]
            errors = breakdown(groups_of(table, by), gold, scores, test)
            media["errors"] = wandb.Table(dataframe=errors)
    run.log(media)


def _tags(tags: object) -> list[str]:
    if isinstance(tags, dict):
        return [f"{key}={value}" for key, value in tags.items()]
    return [str(tag) for tag in (tags if isinstance(tags, list) else [tags]) if tag is not None]


def default_mode() -> str | None:
    """None leaves the choice to wandb's own settings, such as those of `wandb offline`."""
    import wandb

    chosen = os.environ.get("WANDB_MODE") or wandb.setup().settings.mode != "online"
    if chosen or wandb.login(prompt=False, verify=False):
        return None
    log.info("Nobody is logged in to wandb, so this run is offline. `wandb sync` uploads it later.")
    return "offline"
