"""Training a similarity network, with early stopping and a return to its best epoch."""

import logging
import shutil
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from lightning import Callback, Trainer
from lightning.pytorch.callbacks import EarlyStopping
from torch import distributed

from treesim.errors import ConfigError, DataError
from treesim.resources.fingerprint import fingerprint
from treesim.runtime.atomic import atomic_file
from treesim.training.network.checkpoints import (
    AtomicCheckpointIO,
    MovableCheckpoint,
    read_checkpoint,
)
from treesim.training.network.datamodule import TreePairsDataModule
from treesim.training.network.export import checked_probe, network_code, patches
from treesim.training.network.graphs import GraphedLoss, can_record
from treesim.training.network.module import SimilarityModule
from treesim.training.network.optimisers import ADAGRAD
from treesim.treelstm.encoder import can_compile
from treesim.treelstm.kinds import NetworkInputs
from treesim.treelstm.network import ScaleNetwork
from treesim.treelstm.settings import Settings

logger = logging.getLogger(__name__)

TrainerFactory = Callable[[str, int, list[Callback]], Trainer]
"""Called as `make_trainer(name, max_epochs, callbacks)`."""


def train_network(
    train: NetworkInputs,
    val: NetworkInputs,
    settings: Settings,
    low: float,
    high: float,
    seed: int,
    make_trainer: TrainerFactory,
    name: str,
    optimizer: Mapping[str, Any] | None = None,
    scheduler: Mapping[str, Any] | None = None,
    start: Mapping[str, np.ndarray] | None = None,
) -> SimilarityModule:
    """The module with the weights of its best epoch, on the CPU and in eval mode.

    `start` holds the weights to begin with, in place of random ones.
    It continues from the last epoch that the same call finished in the trainer's folder.
    If the trainer has other ranks, each of them must call `assist`.
    """
    monitor = "val_pearson" if val.gold is None or len(set(val.gold)) > 1 else "val_loss"
    torch.manual_seed(seed)
    optimisation = dict(optimizer or ADAGRAD), dict(scheduler) if scheduler else None
    shape = train.vectors.shape[1], asdict(settings), (low, high)
    module = SimilarityModule(name, *shape, *optimisation, monitor, seed)
    if start:
        module.network.load_state_dict({key: torch.tensor(start[key]) for key in start})
    _check_labels(train, "training", module.network)
    _check_labels(val, "validation", module.network)
    checked_probe(module.network, train)  # a faulty class fails now, and not after training
    if monitor == "val_loss":
        logger.warning(
            "The validation labels are all equal, so Pearson is undefined. "
            "The Tree-LSTM's best epoch is chosen by validation loss instead."
        )
    stopping, *checkpoints = _callbacks(module)
    trainer = make_trainer(name, settings.max_epochs, [stopping, *checkpoints])
    run = Path(trainer.default_root_dir)
    # Tracks can give their networks one name, so the contents count too.
    inputs = fingerprint(
        [module.hparams, network_code(settings), train.contents(), val.contents(), start]
    )
    folder = run / ".resume" / f"{name}-{inputs}"
    for each in checkpoints:
        each.dirpath = str(folder)
    last, best = folder / "last.ckpt", folder / "best.ckpt"
    saved = last.read_bytes() if last.is_file() and read_checkpoint(last) else None
    if trainer.world_size > 1:
        if patched := patches(settings):
            raise ConfigError(
                f"The other processes would train without {', '.join(patched)}. Name a subclass "
                "with _target_ instead, or train in one process."
            )
        distributed.broadcast_object_list([dict(module.hparams), train, val, saved])
    _fit(trainer, module, train, val, saved)

    if not best.is_file():
        raise ConfigError(
            "The Tree-LSTM's trainer stopped before it validated an epoch. "
            "Let it run at least one epoch with validation on."
        )
    module.cpu().float().load_state_dict(read_checkpoint(best)["state_dict"])
    if not all(weights.isfinite().all() for weights in module.parameters()):
        shutil.rmtree(folder)  # Nothing in it is worth continuing from.
        raise ConfigError("The Tree-LSTM's training diverged. Lower its learning_rate.")
    with atomic_file(run / "checkpoints" / f"{name}.ckpt") as draft:
        shutil.copyfile(best, draft)
    return module.eval()


def assist(make_trainer: TrainerFactory) -> None:
    """Take part in the training that rank 0 has begun, without seeing its disk."""
    received: list[Any] = [None] * 4
    distributed.broadcast_object_list(received)
    module = SimilarityModule(**received[0])
    trainer = make_trainer(module.name, module.network.settings.max_epochs, _callbacks(module))
    _fit(trainer, module, *received[1:])


def _callbacks(module: SimilarityModule) -> list[Any]:
    monitor, patience = module.hparams["monitor"], module.network.settings.patience
    watch: dict[str, Any] = {
        "monitor": f"{module.name}/{monitor}",
        "mode": "min" if "loss" in monitor else "max",
    }
    # The best is written before the last, so a kill between the two only repeats an epoch.
    return [
        EarlyStopping(patience=patience, check_finite=False, strict=False, **watch),
        MovableCheckpoint(filename="best", enable_version_counter=False, **watch),
        MovableCheckpoint(
            filename="last", enable_version_counter=False, save_on_train_epoch_end=True
        ),
    ]


def _fit(
    trainer: Trainer,
    module: SimilarityModule,
    train: NetworkInputs,
    val: NetworkInputs,
    saved: bytes | None,
) -> None:
    network = module.network
    one_gpu = trainer.strategy.root_device.type == "cuda" and trainer.world_size == 1
    graphed = one_gpu and trainer.precision == "32-true" and can_record(network)
    module.graphed = GraphedLoss(network) if graphed else None
    if one_gpu and not graphed:
        logger.info(
            "The Tree-LSTM trains without CUDA graphs, which need trainer.precision=32-true and "
            "treesim's own classes, with no hooks"
        )
    data = TreePairsDataModule(train, val, network.settings, module.hparams["seed"], graphed)
    trainer.strategy.checkpoint_io = AtomicCheckpointIO()
    with warnings.catch_warnings(), _useful_threads(trainer, network), TemporaryDirectory() as own:
        # The metrics gather their ranks, a NaN Pearson counts as no gain, and batches are cheap.
        harmless = "sync_dist=True|variance of predictions|many workers|exists and is not empty"
        warnings.filterwarnings("ignore", f"(?s).*({harmless}|called before the ``update)")
        (path := Path(own) / "last.ckpt").write_bytes(saved or b"")
        try:
            trainer.fit(module, data, ckpt_path=path if saved else None, weights_only=True)
        except SystemExit as stop:
            # Lightning turns Ctrl-C into a silent exit.
            if isinstance(stop.__context__, KeyboardInterrupt):
                raise stop.__context__ from None
            raise
        finally:
            module.graphed = None  # A later network's forked workers must not be left to free it.


@contextmanager
def _useful_threads(trainer: Trainer, network: ScaleNetwork) -> Iterator[None]:
    """Beside the compiled engine, torch has too little to do to repay waiting for its threads."""
    threads = torch.get_num_threads()
    as_built = trainer.strategy.root_device.type == "cpu" and trainer.precision == "32-true"
    fused = network.settings.engine == "fused" and not network.settings.cell
    if as_built and fused and can_compile(network.points):
        torch.set_num_threads(1)
    try:
        # Handing each backward pass to a GPU's own thread takes longer than a replayed step's.
        with torch.autograd.set_multithreading_enabled(trainer.world_size > 1):
            yield
    finally:
        torch.set_num_threads(threads)


def _check_labels(pairs: NetworkInputs, role: str, network: ScaleNetwork) -> None:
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
