"""Batches of tree pairs for Lightning, each divided among the ranks."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import torch
from lightning import LightningDataModule, Trainer
from torch.utils.data import DataLoader

from treesim.treelstm.batch import Batch, make_batch
from treesim.treelstm.network import SCORING_BATCH_SIZE
from treesim.treelstm.trees import TreePairs


class Share:
    """One rank's pairs of a batch. No pair goes to two ranks, so a share can be empty."""

    def __init__(self, pairs: TreePairs, whole: Sequence[int], rank: int, ranks: int) -> None:
        self.pairs, self.whole, self.own = pairs, whole, whole[rank::ranks]
        self.batch: Batch | None = make_batch(pairs, self.own) if self.own else None
        # The ranks' gradients are averaged, and this makes that the mean over all pairs.
        self.weight = len(self.own) * ranks / len(whole)

    def word_rows(self) -> tuple[np.ndarray, int]:
        """Where this share's word vectors lie among the whole batch's, and how many those are."""
        every = self._words(self.whole)
        return np.searchsorted(every, self._words(self.own)), len(every)

    def _words(self, indices: Sequence[int]) -> np.ndarray:
        sides = self.pairs.first, self.pairs.second
        words = [side[index].words for side in sides for index in indices]
        return np.unique(np.concatenate(words)) if words else np.empty(0, np.int64)


class _Shares:
    """Not a DataLoader, to which Lightning would add a sampler that pads with repeated pairs."""

    def __init__(
        self, pairs: TreePairs, order: Callable[[], list[list[int]]], trainer: Trainer | None
    ) -> None:
        self.pairs, self.order = pairs, order
        self.place = (trainer.global_rank, trainer.world_size) if trainer else (0, 1)

    def __len__(self) -> int:
        return len(self.order())

    def __iter__(self) -> Iterator[Share]:
        # Lightning asks for an iterator before it has restored the epoch, so the order waits.
        for whole in self.order():
            yield Share(self.pairs, whole, *self.place)


class TreePairsDataModule(LightningDataModule):
    """Shuffles the training pairs anew each epoch, in an order that `seed` and the epoch fix."""

    def __init__(self, train: TreePairs, val: TreePairs, batch_size: int, seed: int) -> None:
        super().__init__()
        self.train, self.val = train, val
        indices: Any = range(len(train))  # A data set in all but its declared type.
        generator = torch.Generator().manual_seed(seed)
        self._shuffler = DataLoader(indices, batch_size, True, collate_fn=list, generator=generator)
        self._epoch = -1
        self._order: list[list[int]] = []

    def train_dataloader(self) -> _Shares:
        return _Shares(self.train, self._training_order, self.trainer)

    def val_dataloader(self) -> _Shares:
        size = SCORING_BATCH_SIZE * (self.trainer.world_size if self.trainer else 1)
        rows = list(range(len(self.val)))
        order = [rows[start : start + size] for start in rows[::size]]
        return _Shares(self.val, lambda: order, self.trainer)

    def transfer_batch_to_device(
        self, share: Share, device: torch.device, dataloader_idx: int
    ) -> Share:
        if share.batch is not None:
            share.batch = share.batch.send(device)
        return share

    def _training_order(self) -> list[list[int]]:
        # A resumed run draws the earlier epochs' orders again, which brings it to the same state.
        while self._epoch < (self.trainer.current_epoch if self.trainer else 0):
            self._order = list(islice(self._shuffler, len(self._shuffler)))
            self._epoch += 1
        return self._order
