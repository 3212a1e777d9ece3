"""DataLoaders of tree pairs, whose batches DGL orders."""

from dataclasses import dataclass

import torch
from lightning import LightningDataModule
from torch.utils.data import DataLoader, DistributedSampler

from treesim.treelstm.batch import Batch
from treesim.treelstm.forest import training_order
from treesim.treelstm.kinds import NetworkInputs
from treesim.treelstm.network import ScaleNetwork

VALIDATION_BATCH_SIZE = 128


@dataclass(eq=False)
class TreePairsDataModule(LightningDataModule):
    """Every rank draws the same batches, and keeps its share of each, which may be empty.

    Lightning's sampler would instead pad the ranks with repeated pairs, which changes gradients
    and validation figures. See `test_two_processes_train_as_one_and_continue_after_one_dies`.
    """

    train: NetworkInputs
    val: NetworkInputs
    network: ScaleNetwork
    seed: int

    def __post_init__(self) -> None:
        super().__init__()
        self.order = training_order()

    def train_dataloader(self) -> DataLoader:
        return self._loader(self.train, self.network.settings.batch_size, shuffle=True)

    def val_dataloader(self) -> DataLoader:
        return self._loader(self.val, VALIDATION_BATCH_SIZE, shuffle=False)

    def _loader(self, pairs: NetworkInputs, size: int, shuffle: bool) -> DataLoader:
        assert self.trainer is not None
        rank, ranks, order = self.trainer.global_rank, self.trainer.world_size, self.order

        def share(whole: list[int]) -> tuple[Batch | None, float]:
            """The ranks' gradients are averaged, and the weight makes that the mean over pairs."""
            own = whole[rank::ranks]
            batch = self.network.make_batch(pairs, own, order) if own else None
            return batch, len(own) * ranks / len(whole)

        rows: torch.utils.data.Dataset = range(len(pairs))  # type: ignore[assignment]
        # The seed and the epoch fix this sampler's order, so a resumed run repeats it.
        sampler: DistributedSampler = DistributedSampler(rows, 1, 0, shuffle, self.seed << 16)
        return DataLoader(
            rows, size, sampler=sampler, collate_fn=share, generator=torch.Generator()
        )
