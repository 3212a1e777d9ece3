"""DataLoaders of tree pairs, whose batches DGL orders."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import partial
from itertools import islice
from multiprocessing import get_all_start_methods
from typing import Any

import numpy as np
import torch
from lightning import LightningDataModule
from torch.utils.data import DataLoader, DistributedSampler

from treesim.runtime.parallel import cores
from treesim.treelstm.batch import Batch, Tables
from treesim.treelstm.forest import training_order
from treesim.treelstm.kinds import NetworkInputs
from treesim.treelstm.network import Pairs, make_batch
from treesim.treelstm.padding import PaddedPairs
from treesim.treelstm.settings import Settings

VALIDATION_BATCH_SIZE, ON_A_GPU = 128, 512
# Processes that make training batches ahead, by device. A CPU has no idle time to fill.
WORKERS = {"cuda": min(4, cores())}
# Batches that are made in one go. Between two steps, the code for one has left the CPU's caches.
AHEAD = 16
# Arrays of the pairs from which a batch only copies rows. They are kept on a GPU that has room.
TABLES = ("vectors", "features", "evidence")

Share = tuple[Batch | None, float]  # a rank's part of a batch, and its weight


@dataclass(eq=False)
class TreePairsDataModule(LightningDataModule):
    """Every rank draws the same batches, and keeps its share of each, which may be empty.

    Lightning's sampler would instead pad the ranks with repeated pairs, which changes gradients
    and validation figures. See `test_two_processes_train_as_one_and_continue_after_one_dies`.
    """

    train: NetworkInputs
    val: NetworkInputs
    settings: Settings
    seed: int
    padded: bool = False

    def __post_init__(self) -> None:
        super().__init__()
        self.make_batch = partial(make_batch, self.settings, order=training_order())
        self.tables: dict[bool, Tables] = {}  # for training, and for validation

    def train_dataloader(self) -> DataLoader:
        return self._loader(self.train, self.settings.batch_size, shuffle=True)

    def val_dataloader(self) -> DataLoader:
        size = ON_A_GPU if self._device.type == "cuda" else VALIDATION_BATCH_SIZE
        return self._loader(self.val, size, shuffle=False)

    def teardown(self, stage: str) -> None:
        self.tables.clear()

    def transfer_batch_to_device(self, batch: Share, device: torch.device, _: int) -> Share:
        assert self.trainer is not None
        return batch[0] and batch[0].to(device, self.tables.get(self.trainer.training)), batch[1]

    @property
    def _device(self) -> torch.device:
        assert self.trainer is not None
        return self.trainer.strategy.root_device

    def _loader(self, pairs: NetworkInputs, size: int, shuffle: bool) -> DataLoader:
        trainer = self.trainer
        assert trainer is not None
        device, source = self._device, pairs
        if _has_room(device, pairs):
            source, self.tables[shuffle] = _with_tables_on(device, pairs)
        drawn = PaddedPairs.of(source, self.settings) if shuffle and self.padded else source
        share = partial(_share, self.make_batch, drawn, trainer.global_rank, trainer.world_size)
        workers = WORKERS.get(device.type, 0) if shuffle else 0
        rows: torch.utils.data.Dataset = range(len(pairs))  # type: ignore[assignment]
        # The seed and the epoch fix this sampler's order, so a resumed run repeats it.
        sampler: DistributedSampler = DistributedSampler(rows, 1, 0, shuffle, self.seed << 16)
        return _AheadLoader(
            rows,
            size,
            sampler=sampler,
            collate_fn=share,
            generator=torch.Generator(),
            num_workers=workers,
            persistent_workers=bool(workers),
            # The system's usual one. In a parallel sweep's job, joblib has set one that fails here.
            multiprocessing_context=get_all_start_methods()[0] if workers else None,
        )


class _AheadLoader(DataLoader):
    def __iter__(self) -> Iterator[Any]:  # type: ignore[override]
        batches = super().__iter__()
        while made := list(islice(batches, 1 if self.num_workers else AHEAD)):
            yield from made


def _tables(pairs: NetworkInputs) -> dict[str, np.ndarray]:
    return {name: it for name, it in vars(pairs).items() if name in TABLES}


def _has_room(device: torch.device, pairs: NetworkInputs) -> bool:
    size = sum(each.nbytes for each in _tables(pairs).values())
    return device.type == "cuda" and size < torch.cuda.mem_get_info(device)[0] / 4


def _with_tables_on(device: torch.device, pairs: NetworkInputs) -> tuple[NetworkInputs, Tables]:
    """Pairs whose batches hold row numbers in place of rows, and the tables of those rows."""
    tables, numbered = _tables(pairs), copy(pairs)
    vars(numbered).update({name: np.arange(len(it)) for name, it in tables.items()})
    return numbered, {name: torch.tensor(it, device=device) for name, it in tables.items()}


def _share(
    make: Callable[..., Batch], pairs: Pairs, rank: int, ranks: int, whole: list[int]
) -> Share:
    """The ranks' gradients are averaged, and the weight makes that the mean over pairs."""
    own = whole[rank::ranks]
    return make(pairs, own) if own else None, len(own) * ranks / len(whole)
