"""The Lightning logger that the user chose. All of a run's networks share it."""

import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from omegaconf import DictConfig, OmegaConf

from treesim.training.run.folder_guard import LOGGER_FILES
from treesim.training.run.replacing import delete
from treesim.training.run.wandb_run import log_to_wandb, wandb_run

if TYPE_CHECKING:
    from lightning.pytorch.loggers import Logger

log = logging.getLogger(__name__)

_HEADLINE = ("val/combined", "val/auc", "val/pearson", "test/auc", "test/pearson", "test/mae")


@contextmanager
def tracked(config: DictConfig, folder: Path) -> Iterator["Logger | None"]:
    if config.logger.name == "none":
        yield None
        return
    from lightning.pytorch.loggers import CSVLogger, TensorBoardLogger, WandbLogger

    if config.logger.name == "wandb":
        with wandb_run(config, folder) as run:
            yield WandbLogger(experiment=run)
        return
    delete(folder / LOGGER_FILES)  # a resumed run logs its earlier epochs again
    kind = CSVLogger if config.logger.name == "csv" else TensorBoardLogger
    logger = kind(folder, name=LOGGER_FILES, version="")
    settings: Any = OmegaConf.to_container(config, resolve=True)
    logger.log_hyperparams(settings)
    try:
        yield logger
    finally:
        logger.finalize("finished")


def log_results(
    logger: "Logger | None",
    folder: Path,
    metrics: Mapping[str, Any],
    by: Sequence[str],
    logged: Collection[str] = (),
) -> None:
    """`logged` names the networks that Lightning has logged. Others came from a cache or stage."""
    figures: dict[str, Any] = {}
    for split in "val", "test":
        overall = dict(metrics[split] or {})
        for subset, row in {"": overall, **overall.pop("subsets", {})}.items():
            prefix = f"{split}/{subset}/" if subset else f"{split}/"
            figures |= {prefix + name: value for name, value in row.items()}
    headline = (f"{key} {figures[key]:.4f}" for key in _HEADLINE if figures.get(key) is not None)
    log.info("Results: %s", ", ".join(headline) or "none")
    if logger is None:
        return
    for path in sorted(folder.glob("curves/treelstm*/metrics.csv")):
        for row in pd.read_csv(path).to_dict("records") if path.parent.name not in logged else ():
            step = row.pop("step")
            logger.log_metrics({str(key): value for key, value in row.items()}, step)
    if type(logger).__name__ == "WandbLogger":
        run = logger.experiment  # type: ignore[attr-defined]
        run.summary.update(figures)
        log_to_wandb(run, folder, metrics, by)
    else:
        logger.log_metrics({k: v for k, v in figures.items() if isinstance(v, int | float)}, 0)
