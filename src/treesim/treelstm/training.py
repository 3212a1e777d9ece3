"""Training a similarity network, with early stopping and a return to its best epoch."""

import logging
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from lightning import Callback, Trainer
from lightning.pytorch.callbacks import EarlyStopping, ModelCheckpoint

from treesim.errors import ConfigError, DataError
from treesim.treelstm.datamodule import TreePairsDataModule
from treesim.treelstm.module import SimilarityModule
from treesim.treelstm.network import SimilarityNetwork
from treesim.treelstm.settings import Settings
from treesim.treelstm.trees import TreePairs

logger = logging.getLogger(__name__)

TrainerFactory = Callable[[str, int, list[Callback]], Trainer]
"""Called as `make_trainer(name, max_epochs, callbacks)`."""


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
    """The network of the epoch with the best validation Pearson, on the CPU and in eval mode."""
    torch.manual_seed(seed)
    network = SimilarityNetwork(train.vectors.shape[1], settings, low, high)
    _checked_labels(train, "training", network)
    if np.ptp(_checked_labels(val, "validation", network)) > 0:
        monitor, mode = f"{name}/val_pearson", "max"
    else:
        logger.warning(
            "The validation labels are all equal, so Pearson is undefined. "
            "The Tree-LSTM's best epoch is chosen by validation loss instead."
        )
        monitor, mode = f"{name}/val_loss", "min"

    # An epoch whose predictions are constant has a NaN Pearson; it counts as no improvement.
    stopping = EarlyStopping(monitor, patience=settings.patience, mode=mode, check_finite=False)
    best = ModelCheckpoint(
        filename=name.replace("/", "-"), monitor=monitor, mode=mode, save_weights_only=True
    )
    trainer = make_trainer(name, settings.max_epochs, [stopping, best])
    best.dirpath = str(Path(trainer.default_root_dir) / "checkpoints")
    module = SimilarityModule(network, name)
    with warnings.catch_warnings():
        # Making the trainer may have drawn random numbers; dropout must not depend on that.
        torch.manual_seed(seed + 1)
        # Batching is cheaper than a worker process, and networks share the checkpoint folder.
        warnings.filterwarnings("ignore", ".*does not have many workers")
        warnings.filterwarnings("ignore", "Checkpoint directory .* is not empty")
        trainer.fit(module, datamodule=TreePairsDataModule(train, val, settings.batch_size, seed))

    if not best.best_model_path:
        raise ConfigError(
            "The Tree-LSTM's trainer stopped before it saved a validated epoch. "
            "Let it run at least one epoch with validation and checkpoints on."
        )
    checkpoint = torch.load(best.best_model_path, map_location="cpu", weights_only=True)
    module.cpu().float().load_state_dict(checkpoint["state_dict"])
    if not all(weights.isfinite().all() for weights in network.parameters()):
        raise ConfigError("The Tree-LSTM's training diverged. Lower its learning_rate.")
    return network.eval()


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
