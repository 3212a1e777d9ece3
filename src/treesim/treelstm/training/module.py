"""The training and validation steps of a similarity network."""

import torch
from lightning import LightningModule
from torch import Tensor, distributed
from torchmetrics.functional import pearson_corrcoef

from treesim.treelstm.network import SimilarityNetwork
from treesim.treelstm.training.datamodule import Share


class SimilarityModule(LightningModule):
    """Logs `train_loss`, `val_loss` and `val_pearson` under `name/`, once an epoch.

    Every rank logs the same figures, which count each pair once.
    """

    def __init__(self, network: SimilarityNetwork, name: str) -> None:
        super().__init__()
        self.network, self.name = network, name
        # One column a pair. They stay on the device, so that no step waits for it.
        self._trained: list[Tensor] = []
        self._validated: list[Tensor] = []

    def configure_optimizers(self) -> torch.optim.Optimizer:
        settings = self.network.settings
        return torch.optim.Adagrad(
            self.network.parameters(),
            lr=settings.learning_rate,
            weight_decay=settings.l2,
            fused=self.device.type == "cpu" or None,
        )

    def training_step(self, share: Share) -> Tensor:
        if self.trainer.world_size > 1:
            self._drop_as_in_whole_batch(share)
        if (batch := share.batch) is None:
            # The other ranks wait for a gradient of every weight.
            return 0 * torch.stack([weights.sum() for weights in self.parameters()]).sum()
        loss = self.network.batch_loss(batch)
        self._trained.append(loss.detach().expand(1, len(batch.gold)))
        return loss if share.weight == 1 else loss * share.weight

    def validation_step(self, share: Share) -> None:
        if (batch := share.batch) is not None:
            log_probabilities = self.network(batch)
            loss = self.network.loss(log_probabilities, batch.gold)
            scores = self.network.expectation(log_probabilities.exp())
            self._validated.append(torch.stack([loss.expand(len(scores)), scores, batch.gold]))

    def on_train_epoch_end(self) -> None:
        self.log(f"{self.name}/train_loss", self._take_from_all_ranks(self._trained).mean())

    def on_validation_epoch_end(self) -> None:
        losses, scores, gold = self._take_from_all_ranks(self._validated)
        self.log(f"{self.name}/val_loss", losses.mean())
        self.log(f"{self.name}/val_pearson", pearson_corrcoef(scores, gold))

    def _drop_as_in_whole_batch(self, share: Share) -> None:
        """Every rank draws the whole batch's mask, as one process would, and applies its rows."""
        rows, words = share.word_rows()
        dropout = self.network.encoder.dropout
        mask = dropout.train()(torch.ones(words, self.network.input_size, device=self.device))
        dropout.eval()
        if share.batch is not None:
            share.batch.vectors.mul_(mask[rows])

    def _take_from_all_ranks(self, parts: list[Tensor]) -> Tensor:
        own = torch.cat(parts, dim=1).cpu() if parts else None
        parts.clear()
        every = [own] * self.trainer.world_size
        if len(every) > 1:
            distributed.all_gather_object(every, own)
        return torch.cat([each for each in every if each is not None], dim=1).double()
