"""Batches of tree pairs for Lightning."""

from functools import partial
from typing import Any

import torch
from lightning import LightningDataModule
from torch.utils.data import DataLoader

from treesim.treelstm.batch import Batch, make_batch
from treesim.treelstm.network import SCORING_BATCH_SIZE
from treesim.treelstm.trees import TreePairs


class TreePairsDataModule(LightningDataModule):
    """Shuffles the training pairs anew each epoch, in an order that `seed` fixes."""

    def __init__(self, train: TreePairs, val: TreePairs, batch_size: int, seed: int) -> None:
        super().__init__()
        self.train, self.val, self.batch_size, self.seed = train, val, batch_size, seed

    def train_dataloader(self) -> DataLoader[Batch]:
        return self._loader(self.train, self.batch_size, shuffle=True)

    def val_dataloader(self) -> DataLoader[Batch]:
        return self._loader(self.val, SCORING_BATCH_SIZE, shuffle=False)

    def transfer_batch_to_device(
        self, batch: Batch, device: torch.device, dataloader_idx: int
    ) -> Batch:
        return batch.send(device)

    def _loader(self, pairs: TreePairs, batch_size: int, shuffle: bool) -> DataLoader[Batch]:
        indices: Any = range(len(pairs))  # A data set in all but its declared type.
        return DataLoader(
            indices,
            batch_size,
            shuffle,
            collate_fn=partial(make_batch, pairs),
            generator=torch.Generator().manual_seed(self.seed),
        )
