"""The training and validation steps of a similarity network."""

import torch
from lightning import LightningModule
from torch import Tensor
from torchmetrics import MeanMetric, PearsonCorrCoef

from treesim.treelstm.batch import Batch
from treesim.treelstm.network import SimilarityNetwork


class SimilarityModule(LightningModule):
    """Logs `train_loss`, `val_loss` and `val_pearson` under `name/`, once an epoch."""

    def __init__(self, network: SimilarityNetwork, name: str) -> None:
        super().__init__()
        self.network, self.name = network, name
        # Looking for NaN would make every step wait for the device.
        self.train_loss = MeanMetric(nan_strategy="disable")
        self.val_loss = MeanMetric(nan_strategy="disable")
        self.val_pearson = PearsonCorrCoef()

    def configure_optimizers(self) -> torch.optim.Optimizer:
        settings = self.network.settings
        return torch.optim.Adagrad(
            self.network.parameters(),
            lr=settings.learning_rate,
            weight_decay=settings.l2,
            fused=self.device.type == "cpu" or None,
        )

    def training_step(self, batch: Batch) -> Tensor:
        loss = self.network.loss(self.network(batch), batch.gold)
        self.train_loss.update(loss.detach().expand(len(batch.gold)))
        return loss

    def validation_step(self, batch: Batch) -> None:
        log_probabilities = self.network(batch)
        loss = self.network.loss(log_probabilities, batch.gold)
        self.val_loss.update(loss.expand(len(batch.gold)))
        self.val_pearson.update(self.network.expectation(log_probabilities.exp()), batch.gold)

    def on_train_epoch_end(self) -> None:
        self._log_and_reset("train_loss")

    def on_validation_epoch_end(self) -> None:
        self._log_and_reset("val_loss")
        self._log_and_reset("val_pearson")

    def _log_and_reset(self, measure: str) -> None:
        metric = getattr(self, measure)
        self.log(f"{self.name}/{measure}", metric.compute(), prog_bar=True)
        metric.reset()
