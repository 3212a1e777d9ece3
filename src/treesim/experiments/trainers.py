"""Lightning Trainers for a run, with its device, loggers and checkpoint folder."""

import logging
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from lightning import Callback, LightningModule, Trainer
from lightning.pytorch.loggers import CSVLogger, Logger, WandbLogger
from lightning.pytorch.utilities.exceptions import MisconfigurationException

from treesim.errors import ConfigError
from treesim.treelstm.training import TrainerFactory

if TYPE_CHECKING:
    from wandb import Run

log = logging.getLogger(__name__)


def check_trainer(settings: Mapping[str, Any]) -> None:
    """Fail before any long work if these settings cannot run here."""
    if settings.get("accelerator") in ("gpu", "cuda") and not torch.cuda.is_available():
        raise ConfigError(
            "trainer=gpu needs a CUDA device, and torch finds none. "
            "Use trainer=cpu, or install a CUDA build of torch and its driver."
        )
    if _trainer(settings, logger=False).world_size > 1:
        raise ConfigError("Training runs on one device. Set trainer.devices=1.")


def trainer_factory(settings: Mapping[str, Any], folder: Path, run: "Run | None") -> TrainerFactory:
    def make_trainer(name: str, max_epochs: int, callbacks: list[Callback]) -> Trainer:
        # What an earlier run in this folder left for the same network.
        (folder / "checkpoints" / f"{name}.ckpt").unlink(missing_ok=True)
        (folder / "curves" / name / "metrics.csv").unlink(missing_ok=True)
        loggers: list[Logger] = [CSVLogger(folder / "curves", name, version="")]
        if run is not None:
            loggers.append(WandbLogger(experiment=run))
        return _trainer(
            settings,
            default_root_dir=folder,
            max_epochs=max_epochs,
            logger=loggers,
            callbacks=[*callbacks, _EpochReport(name)],
        )

    return make_trainer


def _trainer(settings: Mapping[str, Any], **arguments: Any) -> Trainer:
    logging.getLogger("lightning.pytorch").setLevel(logging.WARNING)
    # Lightning's use of a torch class, and its advice on step logs, which we do not write.
    warnings.filterwarnings("ignore", ".*(LeafSpec|smaller than the logging interval)")
    quiet: dict[str, Any] = {
        "enable_progress_bar": False,
        "enable_model_summary": False,
        "num_sanity_val_steps": 0,
    }
    try:
        return Trainer(**(quiet | arguments | dict(settings)))
    except (TypeError, ValueError, MisconfigurationException) as error:
        raise ConfigError(f"Lightning refuses the trainer settings: {error}") from error


class _EpochReport(Callback):
    def __init__(self, name: str) -> None:
        self.name = name

    def on_train_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        loss, pearson = (
            float(trainer.callback_metrics.get(f"{self.name}/{key}", "nan"))
            for key in ("val_loss", "val_pearson")
        )
        epoch = f"epoch {trainer.current_epoch + 1}/{trainer.max_epochs}"
        log.info("%s %s: validation loss %.4f, Pearson %.4f", self.name, epoch, loss, pearson)
