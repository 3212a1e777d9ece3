"""From a torch network to the one that scores, which must compute what was trained."""

import logging
import os
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import numpy as np
import torch

from treesim.errors import ConfigError
from treesim.runtime.components import locate
from treesim.treelstm.kinds import KINDS, NetworkInputs, build_network
from treesim.treelstm.network import ScaleNetwork
from treesim.treelstm.parts import changes
from treesim.treelstm.settings import Settings
from treesim.treelstm.torch_scoring import TorchScorer, same_scores
from treesim.treelstm.trained import TrainedNetwork

log = logging.getLogger(__name__)

# Pairs on which NumPy must agree with torch, and pairs in a probe.
CHECKED_PAIRS, PROBED_PAIRS = 256, 4
# Tolerances for rounding: in double precision, and in single, where it grows with the weights.
DOUBLE, UNTRAINED, TRAINED = 1e-6, 1e-5, 5e-4


def checked_copy(network: ScaleNetwork, pairs: NetworkInputs) -> TrainedNetwork:
    """It scores in NumPy if its classes are treesim's, and NumPy gives their scores for `pairs`."""
    pairs = pairs.select(np.arange(len(pairs))[:CHECKED_PAIRS])
    in_numpy = TrainedNetwork.of(network)
    in_torch = replace(in_numpy, probe=checked_probe(network, pairs, TRAINED))
    loss_only = changes(network.loss)  # which has no part in a score
    if changed := [each for each in changes(network) if each not in loss_only]:
        reason = f"it uses {', '.join(changed)}"
    elif not _agrees(in_numpy, pairs, in_torch.predict(pairs)):
        reason = "the NumPy copy of the network does not give its scores"
    else:
        return in_numpy
    log.info("The Tree-LSTM scores in torch, because %s", reason)
    return in_torch


def _agrees(in_numpy: TrainedNetwork, pairs: NetworkInputs, expected: np.ndarray) -> bool:
    try:
        found = in_numpy.predict(pairs)
    except (KeyError, ValueError, IndexError):  # an edit has renamed or reshaped a layer
        return False
    return same_scores(found, expected, in_numpy.shape, DOUBLE)


def checked_probe(
    network: ScaleNetwork, pairs: NetworkInputs, tolerance: float = UNTRAINED
) -> dict[str, np.ndarray]:
    """Fails unless the saved weights, a pair at a time, give the scores that validation sees."""
    rows, copy = range(len(pairs))[:PROBED_PAIRS], TrainedNetwork.of(network)
    batch, mode = network.make_batch(pairs, rows), network.training
    with torch.random.fork_rng(devices=[]):
        together = TorchScorer(network.eval()).batch_scores(batch)
        scorer = TorchScorer.of(copy.shape, copy.weights, batch)
        alone = np.concatenate([scorer.scores(pairs, [row]) for row in rows])
    network.train(mode)
    title = f"The Tree-LSTM with {', '.join(changes(network)) or 'its edited classes'}"
    if not np.isfinite(alone).all():
        raise ConfigError(
            f"{title} gives scores that are not finite. Check what it computes for a leaf, which "
            "has no children."
        )
    if not same_scores(alone, together, copy.shape, tolerance):
        raise ConfigError(
            f"{title} does not repeat its scores when its weights are loaded again and each pair "
            "is scored alone. Keep different nodes and pairs apart, hold every tensor in a "
            "parameter or buffer, and draw random numbers only if self.training is true."
        )
    return scorer.probe(batch)


def patches(settings: Settings) -> list[str]:
    """What this process has replaced in treesim's own classes."""
    with torch.random.fork_rng(devices=[]):
        return changes(build_network(1, replace(settings, cell=None, head=None, loss=None), 0, 1))


def network_code(settings: Settings) -> list[object]:
    """For a cache's key. A patch has no file to stand for it, so it gets a key of its own."""
    names = KINDS[settings.kind].network, *settings.own_classes.values()
    given = settings.own_settings.values()
    files = [Path(each) for each in given if isinstance(each, str) and os.path.isfile(each)]  # noqa: PTH113
    return [*map(locate, names), *files, uuid4().hex if patches(settings) else None]
