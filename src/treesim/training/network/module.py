"""The training and validation steps of a similarity network."""

import logging
from typing import Any

import torch
from lightning import LightningModule
from torch import Tensor
from torchmetrics import MeanMetric, PearsonCorrCoef

from treesim.errors import ModelError
from treesim.runtime.components import TARGET
from treesim.training.network.datamodule import Share
from treesim.training.network.graphs import GraphedLoss
from treesim.training.network.optimisers import make_optimizer, make_scheduler
from treesim.treelstm.kinds import build_network
from treesim.treelstm.settings import Settings
from treesim.treelstm.trained import with_current_names

log = logging.getLogger(__name__)

MEASURES = ("train_loss", "val_loss", "val_pearson")


class SimilarityModule(LightningModule):
    """Logs `MEASURES` under `name/` once an epoch. Callbacks can also monitor their bare names.

    `monitor` is the one that chooses the best epoch. `curve` has a row for each finished epoch.
    """

    def __init__(
        self,
        name: str,
        input_size: int,
        settings: dict[str, Any],
        scale: tuple[float, float],
        optimizer: dict[str, Any],
        scheduler: dict[str, Any] | None,
        monitor: str,
        seed: int,
        trust_code: bool = True,
    ) -> None:
        super().__init__()
        self.save_hyperparameters(logger=False, ignore="trust_code")
        self.name, self.curve = name, list[dict[str, float]]()
        shape = Settings(**settings)
        if shape.own_classes and trust_code is not True:
            raise ModelError(
                "The checkpoint runs code from outside treesim: "
                f"{', '.join(shape.own_classes.values())}. If you trust it, add trust_code=True."
            )
        self.network = build_network(input_size, shape, *scale)
        self.graphed: GraphedLoss | None = None
        # Looking for NaN would make every step wait for the device.
        self.train_loss, self.val_loss = (MeanMetric(nan_strategy="disable") for _ in range(2))
        self.val_pearson = PearsonCorrCoef()
        self._losses: list[Tensor] = []  # updating a metric takes a dozen operations

    @classmethod
    def load_from_checkpoint(cls, *given: Any, trust_code: bool = False, **options: Any) -> Any:
        """Building a network imports the classes that the checkpoint names, so that needs trust."""
        return super().load_from_checkpoint(*given, trust_code=trust_code, **options)

    def __setattr__(self, name: str, value: Any) -> None:
        # Lightning sets this fifty times a step, and torch would search each value for weights.
        (object if name == "_current_fx_name" else LightningModule).__setattr__(self, name, value)

    def configure_optimizers(self) -> Any:
        given, settings, trainer = self.hparams, self.network.settings, self.trainer
        # Lightning cannot clip a fused optimiser's gradients under mixed precision.
        fused = "mixed" not in trainer.precision
        if self.device.type != "cpu":  # torch 2.11 fuses Adagrad only on a CPU
            fused &= given["optimizer"][TARGET].endswith(("Adam", "AdamW", "SGD"))
        rates = settings.learning_rate, settings.l2
        optimizer = make_optimizer(given["optimizer"], self.parameters(), *rates, fused)
        if not given["scheduler"]:
            return optimizer
        length = trainer.max_epochs or 1, int(trainer.estimated_stepping_batches)
        scheduler = make_scheduler(given["scheduler"], optimizer, *length, given["monitor"])
        return {"optimizer": optimizer, "lr_scheduler": scheduler}

    def on_fit_start(self) -> None:
        if self.curve:
            log.info("%s: epochs up to %d are already trained", self.name, len(self.curve))
        for logger in self.loggers:
            for row in self.curve:
                logger.log_metrics({k: v for k, v in row.items() if k != "step"}, int(row["step"]))

    def on_train_epoch_start(self) -> None:
        # A resumed run then draws the same dropout, with no random state to save.
        torch.manual_seed(hash((self.hparams["seed"], self.current_epoch, self.global_rank)))
        # An edit of the cell may show only once the weights have grown, so each epoch checks.
        self.network.encoder.accelerate()
        if self.graphed:
            self.graphed.start_epoch()

    def training_step(self, share: Share) -> Tensor:
        batch, weight = share
        if batch is None:
            return self._nothing()
        loss = (self.graphed or self.network.batch_loss)(batch)
        self._losses.append(loss.detach().expand(batch.layout.numbers["gold"]))
        return loss if self.trainer.world_size == 1 else loss * weight + self._nothing()

    def _nothing(self) -> Tensor:
        """The other ranks wait for a gradient of every weight, even one that a cell leaves out."""
        return 0 * torch.stack([weights.sum() for weights in self.parameters()]).sum()

    def validation_step(self, share: Share) -> None:
        if (batch := share[0]) is not None:
            log_probabilities = self.network(batch)
            loss = self.network.loss(log_probabilities, batch.gold)
            self.val_loss.update(loss.expand(len(batch.gold)))
            self.val_pearson.update(self.network.expectation(log_probabilities.exp()), batch.gold)

    def on_validation_epoch_end(self) -> None:
        self._log("val_loss")
        self._log("val_pearson")

    def on_train_epoch_end(self) -> None:
        if self._losses:
            self.train_loss.update(torch.cat(self._losses))
            self._losses.clear()
        self._log("train_loss")
        logged = self.trainer.callback_metrics
        figures = {f"{self.name}/{each}": float(logged.get(each, "nan")) for each in MEASURES}
        self.curve.append({"epoch": self.current_epoch, "step": self.global_step - 1} | figures)
        epoch = f"{self.name} epoch {self.current_epoch + 1}/{self.trainer.max_epochs}"
        log.info(
            "%s: training loss %.4f, validation loss %.4f, Pearson %.4f", epoch, *figures.values()
        )

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint.update(curve=self.curve, should_stop=self.trainer.should_stop)

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.curve = checkpoint["curve"]
        checkpoint["state_dict"] = with_current_names(checkpoint["state_dict"], "network.")
        if self._trainer:  # EarlyStopping does not restore its verdict.
            self.trainer.should_stop = checkpoint["should_stop"]

    def _log(self, measure: str) -> None:
        metric = getattr(self, measure)
        value = metric.compute()
        metric.reset()
        self.log(f"{self.name}/{measure}", value)
        self.log(measure, value, logger=False)
