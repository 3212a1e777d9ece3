"""Learning curves in the cache, for the runs that read their Tree-LSTM column from there."""

import hashlib
import shutil
from collections.abc import Callable, Mapping
from dataclasses import asdict, astuple, replace
from pathlib import Path

from lightning import Callback, LightningModule, Trainer
from torch import Tensor

from treesim.features.family import Training
from treesim.features.treelstm import TreeLSTMScore
from treesim.resources.cache import cache_dir, digest
from treesim.runtime.atomic import atomic_file
from treesim.scorer.scorer import Scorer
from treesim.treelstm.settings import Settings
from treesim.treelstm.training.checkpoints import Progress, curve_path
from treesim.treelstm.training.module import SimilarityModule


def caching_curves(training: Training) -> Training:
    """`training`, whose trainers now leave each network's curve in the cache."""

    def keep(trainer: Trainer, module: SimilarityModule) -> None:
        (progress,) = (each for each in trainer.checkpoint_callbacks if isinstance(each, Progress))
        if progress.best:
            key = _key(training, module.network.settings, progress.best["state_dict"])
            source = curve_path(Path(trainer.default_root_dir), module.name)
            _copy(source, cache_dir("curves") / f"{key}-{module.name}.csv")

    def make_trainer(name: str, max_epochs: int, callbacks: list[Callback]) -> Trainer:
        return training.make_trainer(name, max_epochs, [*callbacks, _AfterFit(keep)])

    return replace(training, make_trainer=make_trainer)


def restore_curves(training: Training, scorer: Scorer, folder: Path) -> None:
    """Give the run's folder the curves of the networks that an earlier run trained for it."""
    for family in scorer.families.values():
        if isinstance(family, TreeLSTMScore) and not family.checkpoint:
            for network in family.networks_:
                key = _key(training, family.network, network.state_dict())
                for source in cache_dir("curves").glob(f"{key}-*.csv"):
                    _copy(source, curve_path(folder, source.stem.removeprefix(f"{key}-")))


class _AfterFit(Callback):
    def __init__(self, act: Callable[[Trainer, SimilarityModule], None]) -> None:
        self.act = act

    def on_fit_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        assert isinstance(pl_module, SimilarityModule)
        self.act(trainer, pl_module)


def _key(training: Training, settings: Settings, weights: Mapping[str, Tensor]) -> str:
    """The best epoch's weights stand for the training pairs and the seed, but not for the rest."""
    values = b"".join(each.float().numpy().tobytes() for each in weights.values())
    val = [astuple(pair) for pair in training.data.val]
    rest = [asdict(settings), val, dict(training.trainer_settings)]
    return digest([hashlib.sha256(values).hexdigest(), rest])


def _copy(source: Path, destination: Path) -> None:
    with atomic_file(destination) as draft:
        shutil.copyfile(source, draft)
