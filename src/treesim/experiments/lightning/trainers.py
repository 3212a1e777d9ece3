"""Lightning Trainers for a run, with its device, loggers and checkpoint folder."""

import logging
import signal
import threading
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from lightning import Callback, LightningModule, Trainer
from lightning.pytorch.loggers import WandbLogger
from lightning.pytorch.plugins.environments import LightningEnvironment
from lightning.pytorch.utilities.exceptions import MisconfigurationException

from treesim.errors import ConfigError
from treesim.runtime.ranks import Ranks, launched
from treesim.treelstm.training.fitting import TrainerFactory

if TYPE_CHECKING:
    from wandb import Run

log = logging.getLogger(__name__)


def checked_trainer(settings: Mapping[str, Any]) -> dict[str, Any]:
    """`settings` with the devices worked out. Fails before any long work if they cannot run."""
    if settings.get("accelerator") in ("gpu", "cuda") and not torch.cuda.is_available():
        raise ConfigError(
            "trainer=gpu needs a CUDA device, and torch finds none. "
            "Use trainer=cpu, or install a CUDA build of torch and its driver."
        )
    if settings.get("strategy") == "ddp":
        settings = _with_devices(settings)
    elif launched().size > 1:
        raise ConfigError(f"This job has {launched().size} processes. Add trainer=ddp.")
    trainer = build_trainer(settings, logger=False)
    if trainer.num_devices * trainer.num_nodes != first_place(settings).size:
        raise ConfigError("Training on several devices needs trainer=ddp. Use that, or one device.")
    return dict(settings)


def _with_devices(settings: Mapping[str, Any]) -> dict[str, Any]:
    place, chosen = launched(), dict(settings)
    if chosen["accelerator"] == "auto":
        chosen["accelerator"] = "gpu" if torch.cuda.is_available() else "cpu"
    if chosen["devices"] in ("auto", -1):
        usual = 2 if chosen["accelerator"] == "cpu" else torch.cuda.device_count()
        chosen["devices"] = place.local_size if place.size > 1 else usual
    if not (type(chosen["devices"]) in (int, list) and chosen["devices"]):
        raise ConfigError("Set trainer.devices to auto, a number from 1, or a list of GPUs.")
    nodes = place.size // place.local_size
    if chosen.setdefault("num_nodes", nodes) != nodes:
        raise ConfigError("Leave out trainer.num_nodes, and give torchrun --nnodes instead.")
    wanted = first_place(chosen)
    if place.size > 1 and wanted.size != place.size:
        raise ConfigError(
            f"The trainer's settings ask for {wanted.size} processes, and the job has "
            f"{place.size}. Leave trainer.devices at auto, and start as many on every node."
        )
    if wanted.size == 1:
        del chosen["strategy"]
    return chosen


def first_place(settings: Mapping[str, Any]) -> Ranks:
    """Rank 0's place among the processes that checked `settings` train in."""
    if settings.get("strategy") != "ddp":
        return Ranks()
    devices = settings["devices"]
    count = len(devices) if isinstance(devices, list) else devices
    return Ranks(size=count * settings["num_nodes"], local_size=count)


def trainer_factory(settings: Mapping[str, Any], folder: Path, run: "Run | None") -> TrainerFactory:
    def make_trainer(name: str, max_epochs: int, callbacks: list[Callback]) -> Trainer:
        return build_trainer(
            settings,
            default_root_dir=folder,
            max_epochs=max_epochs,
            logger=False if run is None else WandbLogger(experiment=run),
            callbacks=[*callbacks, _EpochReport(name)],
        )

    return make_trainer


def build_trainer(
    settings: Mapping[str, Any], place: Ranks | None = None, **arguments: Any
) -> Trainer:
    logging.getLogger("lightning.pytorch").setLevel(logging.WARNING)
    # Lightning's use of a torch class, and its advice on step logs and srun, which we do not need.
    warnings.filterwarnings("ignore", ".*(LeafSpec|smaller than the logging interval|`srun`)")
    usual: dict[str, Any] = {
        "enable_progress_bar": False,
        "enable_model_summary": False,
        "num_sanity_val_steps": 0,
        "callbacks": [*arguments.pop("callbacks", ()), _UsualSigterm()],
        "plugins": _Started(place or first_place(settings)),
    }
    try:
        return Trainer(**(usual | arguments | dict(settings)))
    except (TypeError, ValueError, MisconfigurationException) as error:
        raise ConfigError(f"Lightning refuses the trainer settings: {error}") from error


class _Started(LightningEnvironment):
    """Tells Lightning that the ranks are running and have met, so that it does not ask Slurm."""

    def __init__(self, place: Ranks) -> None:
        super().__init__()
        self.place = place

    @property
    def creates_processes_externally(self) -> bool:
        return True

    def world_size(self) -> int:
        return self.place.size

    def global_rank(self) -> int:
        return self.place.rank

    def local_rank(self) -> int:
        return self.place.local_rank

    def node_rank(self) -> int:
        return self.place.rank // self.place.local_size

    def teardown(self) -> None:
        """The ranks stay together for the next network."""


class _UsualSigterm(Callback):
    """Lightning's handler exits with status 0, and its broadcast can leave the ranks waiting."""

    def __init__(self) -> None:
        self.handler = signal.getsignal(signal.SIGTERM)

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if self.handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, self.handler)


class _EpochReport(Callback):
    def __init__(self, name: str) -> None:
        self.name = name

    def on_train_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        loss, pearson = (
            float(trainer.callback_metrics.get(f"{self.name}/{key}", "nan"))
            for key in ("val_loss", "val_pearson")
        )
        epoch = f"epoch {trainer.current_epoch + 1}/{trainer.max_epochs}"
        log.info("%s %s: validation loss %.4f, Pearson %.4f", self.name, epoch, loss, pearson)
