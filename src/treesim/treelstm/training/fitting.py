"""Training a similarity network, with early stopping and a return to its best epoch."""

import hashlib
import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from lightning import Callback, Trainer
from torch import distributed

from treesim.errors import ConfigError, DataError
from treesim.treelstm.network import SimilarityNetwork, can_compile
from treesim.treelstm.settings import Settings
from treesim.treelstm.training.checkpoints import CheckpointFiles, Progress
from treesim.treelstm.training.datamodule import TreePairsDataModule
from treesim.treelstm.training.module import SimilarityModule
from treesim.treelstm.trees import TreePairs

logger = logging.getLogger(__name__)

TrainerFactory = Callable[[str, int, list[Callback]], Trainer]
"""Called as `make_trainer(name, max_epochs, callbacks)`."""


@dataclass(frozen=True)
class _Task:
    """All that a rank needs to take part in training a network."""

    name: str
    network: SimilarityNetwork
    train: TreePairs
    val: TreePairs
    seed: int
    measure: str  # by which the best epoch is chosen
    saved: bytes | None = None  # the last checkpoint of an earlier attempt

    def progress(self) -> Progress:
        return Progress(self.name, self.measure, self.network.settings.patience, self.seed + 1)

    def checkpoint_name(self) -> str:
        """Tracks and families can give their networks one name, so the contents count too."""
        network = self.network
        key = hashlib.sha256(str([network.settings, network.low, network.high, self.seed]).encode())
        for pairs in self.train, self.val:
            trees = np.concatenate([tree.fingerprints for tree in (*pairs.first, *pairs.second)])
            for array in trees, pairs.vectors, pairs.gold:
                key.update(np.asarray(array).tobytes())
        return f"{self.name}-{key.hexdigest()[:16]}.ckpt"


def train_network(
    train: TreePairs,
    val: TreePairs,
    settings: Settings,
    low: float,
    high: float,
    seed: int,
    make_trainer: TrainerFactory,
    name: str,
) -> SimilarityNetwork:
    """The network of the epoch with the best validation Pearson, on the CPU and in eval mode.

    It continues from the last epoch that the same call finished in the trainer's folder.
    If the trainer has other ranks, each of them must call `assist`.
    """
    torch.manual_seed(seed)
    network = SimilarityNetwork(train.vectors.shape[1], settings, low, high)
    _checked_labels(train, "training", network)
    labels_vary = np.ptp(_checked_labels(val, "validation", network)) > 0
    if not labels_vary:
        logger.warning(
            "The validation labels are all equal, so Pearson is undefined. "
            "The Tree-LSTM's best epoch is chosen by validation loss instead."
        )
    task = _Task(name, network, train, val, seed, "val_pearson" if labels_vary else "val_loss")
    progress = task.progress()
    trainer = make_trainer(name, settings.max_epochs, [progress])
    folder = Path(trainer.default_root_dir)
    progress.path = folder / ".resume" / task.checkpoint_name()
    if progress.path.is_file():
        task = replace(task, saved=progress.path.read_bytes())
        # A fault is reported here, once, before the other ranks meet it.
        CheckpointFiles(task.saved).load_checkpoint(progress.path)
    if trainer.world_size > 1:
        distributed.broadcast_object_list([task])
    module = _fit(trainer, task, progress.path)

    if progress.best is None:
        raise ConfigError(
            "The Tree-LSTM's trainer stopped before it validated an epoch. "
            "Let it run at least one epoch with validation on."
        )
    module.cpu().float().load_state_dict(progress.best["state_dict"])
    if not all(weights.isfinite().all() for weights in network.parameters()):
        progress.path.unlink()  # Nothing in it is worth continuing from.
        raise ConfigError("The Tree-LSTM's training diverged. Lower its learning_rate.")
    CheckpointFiles().save_checkpoint(progress.best, folder / "checkpoints" / f"{name}.ckpt")
    return network.eval()


def assist(make_trainer: TrainerFactory) -> None:
    """Take part in the training that rank 0 has begun. Nothing is read or written here."""
    received: list[Any] = [None]
    distributed.broadcast_object_list(received)
    task: _Task = received[0]
    progress = task.progress()
    progress.path = Path(task.name)
    trainer = make_trainer(task.name, task.network.settings.max_epochs, [progress])
    _fit(trainer, task, progress.path)


def _fit(trainer: Trainer, task: _Task, path: Path) -> SimilarityModule:
    module = SimilarityModule(task.network, task.name)
    data = TreePairsDataModule(task.train, task.val, task.network.settings.batch_size, task.seed)
    trainer.strategy.checkpoint_io = CheckpointFiles(task.saved)
    with warnings.catch_warnings(), _useful_threads(trainer, task.network):
        # The module gathers its figures itself, and Progress deals with an undefined Pearson.
        warnings.filterwarnings("ignore", ".*(sync_dist=True|variance of predictions or target)")
        try:
            trainer.fit(module, datamodule=data, ckpt_path=path if task.saved else None)
        except SystemExit as stop:
            # Lightning turns Ctrl-C into a silent exit.
            if isinstance(stop.__context__, KeyboardInterrupt):
                raise stop.__context__ from None
            raise
    return module


@contextmanager
def _useful_threads(trainer: Trainer, network: SimilarityNetwork) -> Iterator[None]:
    """Beside the compiled engine, torch has too little to do to repay waiting for its threads."""
    threads = torch.get_num_threads()
    as_built = trainer.strategy.root_device.type == "cpu" and trainer.precision == "32-true"
    if as_built and network.settings.engine == "fused" and can_compile(network.classify.weight):
        torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _checked_labels(pairs: TreePairs, role: str, network: SimilarityNetwork) -> np.ndarray:
    if pairs.gold is None or not len(pairs):
        raise DataError(f"The Tree-LSTM has no labelled {role} pairs. Give it at least one.")
    if pairs.vectors.shape[1] != network.input_size:
        raise DataError(
            f"The {role} pairs have word vectors of size {pairs.vectors.shape[1]}, not "
            f"{network.input_size}. Use the same vectors for training and validation."
        )
    off_scale = pairs.gold[~((pairs.gold >= network.low) & (pairs.gold <= network.high))]
    if len(off_scale):
        raise DataError(
            f"The {role} label {off_scale[0]} is off the scale {network.low} to {network.high}. "
            "Correct the label or widen the scale."
        )
    return pairs.gold
