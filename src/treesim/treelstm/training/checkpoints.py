"""A network's progress, saved after each epoch so that training can go on exactly from there."""

import csv
import io
import logging
import math
from pathlib import Path
from typing import Any

import torch
from lightning import LightningModule, Trainer
from lightning.pytorch.callbacks import Checkpoint
from lightning.pytorch.plugins import TorchCheckpointIO

from treesim.errors import ModelError
from treesim.runtime.atomic import atomic_file

log = logging.getLogger(__name__)

_MEASURES = ("train_loss", "val_loss", "val_pearson")


def curve_path(folder: Path, name: str) -> Path:
    return folder / "curves" / name / "metrics.csv"


class CheckpointFiles(TorchCheckpointIO):
    """Loads the bytes that rank 0 read, so that the other ranks need not see its disk."""

    def __init__(self, saved: bytes | None = None) -> None:
        super().__init__()
        self.saved = saved

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, *_: Any, **__: Any) -> None:
        with atomic_file(path) as draft, draft.open("wb") as file:
            torch.save(checkpoint, file)

    def load_checkpoint(self, path: Any, *_: Any, **__: Any) -> dict[str, Any]:
        try:
            return torch.load(io.BytesIO(self.saved or b""), map_location="cpu", weights_only=True)
        except Exception as error:  # Each kind of damage has an exception of its own.
            raise ModelError(
                f"The checkpoint {path} is damaged. Delete it to train that network again."
            ) from error


class Progress(Checkpoint):
    """Keeps the best epoch, stops early, and saves all that is needed to continue.

    Lightning's own callbacks keep the best and the last epoch in two files, and a kill between
    the two writes would leave them at odds. They also save no random state.
    """

    path: Path

    def __init__(self, name: str, measure: str, patience: int, seed: int) -> None:
        self.name, self.measure, self.patience, self.seed = name, measure, patience, seed
        self.best: dict[str, Any] | None = None
        self.best_merit, self.waited, self.stopping = -math.inf, 0, False
        self.curve: list[dict[str, float]] = []
        self.random: dict[str, torch.Tensor] = {}
        self._validation: dict[str, float] = {}

    def state_dict(self) -> dict[str, Any]:
        kept = "best", "best_merit", "waited", "stopping", "curve", "random"
        return {name: getattr(self, name) for name in kept}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        vars(self).update(state_dict)

    def on_fit_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        trainer.should_stop = self.stopping
        if self.curve and trainer.is_global_zero:
            log.info("%s: epochs up to %d are already trained", self.name, len(self.curve))
            self._write_curve(trainer)
            for logger in trainer.loggers:
                for row in self.curve:
                    figures = {key: value for key, value in row.items() if key != "step"}
                    logger.log_metrics(figures, int(row["step"]))

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        torch.manual_seed(self.seed)
        if "cpu" in self.random:
            torch.set_rng_state(self.random["cpu"])
        if "cuda" in self.random and pl_module.device.type == "cuda":
            torch.cuda.set_rng_state(self.random["cuda"], pl_module.device)

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if trainer.sanity_checking:
            return
        self._validation = self._figures(trainer, "val_loss", "val_pearson")
        figure = self._validation[f"{self.name}/{self.measure}"]
        merit = -figure if self.measure == "val_loss" else figure
        # An epoch whose predictions are constant has a NaN Pearson; it counts as no improvement.
        improved = merit > self.best_merit
        if improved or self.best is None:
            weights = {key: each.cpu().clone() for key, each in pl_module.state_dict().items()}
            self.best = {"epoch": trainer.current_epoch, "state_dict": weights}
        if improved:
            self.best_merit, self.waited = merit, 0
        else:
            self.waited += 1
            trainer.should_stop |= self.waited >= self.patience

    def on_train_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        row = {"epoch": trainer.current_epoch, "step": trainer.global_step - 1}
        self.curve.append(row | self._figures(trainer, "train_loss") | self._validation)
        self._validation, self.stopping = {}, trainer.should_stop
        self.random = {"cpu": torch.get_rng_state()}
        if pl_module.device.type == "cuda":
            self.random["cuda"] = torch.cuda.get_rng_state(pl_module.device)
        trainer.save_checkpoint(self.path, weights_only=False)  # with the optimiser's state
        if trainer.is_global_zero:
            self._write_curve(trainer)

    def _figures(self, trainer: Trainer, *measures: str) -> dict[str, float]:
        keys = (f"{self.name}/{measure}" for measure in measures)
        return {key: float(trainer.callback_metrics[key]) for key in keys}

    def _write_curve(self, trainer: Trainer) -> None:
        path = curve_path(Path(trainer.default_root_dir), self.name)
        with atomic_file(path) as draft, draft.open("w", newline="", encoding="utf-8") as file:
            columns = ["epoch", "step", *(f"{self.name}/{measure}" for measure in _MEASURES)]
            writer = csv.DictWriter(file, columns, lineterminator="\n")
            writer.writeheader()
            writer.writerows(self.curve)
