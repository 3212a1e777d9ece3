"""Timing a network's training. Contenders take turns, so that a slow spell hits them all."""

import logging
import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np
import torch
from lightning import Callback, Trainer
from torch.utils._python_dispatch import TorchDispatchMode
from treelstm_trees import HIGH, LOW

from treesim.training.network.fitting import train_network
from treesim.treelstm.cell import ChildSumCell
from treesim.treelstm.kinds import NetworkInputs
from treesim.treelstm.settings import Settings

Speeds = dict[str, list[float]]  # for each contender, by round
CPU = torch.device("cpu")
OWN_CELL = {"_target_": f"{__name__}.Cell"}


class Cell(ChildSumCell):
    """A user's class, which gets no accelerator."""


def in_turns(contenders: Mapping[str, Callable[[], Any]], rounds: int) -> Speeds:
    """After a round that compiles and warms up."""
    speeds: Speeds = {name: [] for name in contenders}
    for turn in range(1 + rounds):
        for name in list(contenders)[:: -1 if turn % 2 else 1]:
            speeds[name].append(contenders[name]())
    return {name: each[1:] for name, each in speeds.items()}


def rate(work: Callable[[Any], object], items: list[Any], device: torch.device = CPU) -> float:
    """Items a second."""
    start = _now(device)
    for item in items:
        work(item)
    return len(items) / (_now(device) - start)


def draw(pairs: NetworkInputs, batches: int, size: int) -> list[list[int]]:
    return np.random.default_rng(0).integers(len(pairs), size=(batches, size)).tolist()


def epoch_speed(pairs: NetworkInputs, settings: Settings, device: torch.device) -> float:
    """Training pairs a second through an epoch, its validation on a tenth and its checkpoint."""
    return epoch_speeds(pairs, replace(settings, max_epochs=1), device)[0]


def epoch_speeds(
    pairs: NetworkInputs, settings: Settings, device: torch.device, *optimisation: dict[str, str]
) -> list[float]:
    """The same, for each of the epochs."""
    logging.getLogger("lightning.pytorch").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", module="lightning")
    train, val = map(pairs.select, np.split(np.arange(len(pairs)), [len(pairs) * 9 // 10]))
    stopwatch = _Stopwatch(device)
    with TemporaryDirectory() as folder:
        make = partial(_trainer, folder, stopwatch)
        train_network(train, val, settings, LOW, HIGH, 0, make, "timed", *optimisation)
    return list(len(train) / np.diff(stopwatch.times))


class Operations(TorchDispatchMode):
    """Counts the operations that a GPU's host would launch. A view or an allocation is none."""

    count = 0

    def __torch_dispatch__(self, function: Any, _: Any, given: Any = (), named: Any = None) -> Any:
        self.count += not (function.is_view or "empty" in function.__name__)
        return function(*given, **named or {})


class _Stopwatch(Callback):
    def __init__(self, device: torch.device) -> None:
        self.device, self.times = device, []

    def on_train_epoch_start(self, *_: Any) -> None:
        self.times.append(_now(self.device))

    on_train_end = on_train_epoch_start


def _trainer(
    folder: str, stopwatch: _Stopwatch, _name: str, epochs: int, callbacks: list[Callback]
) -> Trainer:
    device = stopwatch.device
    return Trainer(
        default_root_dir=folder,
        max_epochs=epochs,
        callbacks=[*callbacks, stopwatch],
        accelerator=device.type,
        devices=[device.index or 0] if device.type == "cuda" else 1,
        logger=False,
        enable_progress_bar=False,
        enable_model_summary=False,
    )


def _now(device: torch.device) -> float:
    if device.type == "cuda":
        torch.cuda.synchronize(device)
    return perf_counter()
