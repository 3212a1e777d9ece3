"""The networks of a Tree-LSTM family: pretrained or not, for each fold, and for each seed."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.overlap import pair_hashes, remove_overlap
from treesim.data.pairs import Pair
from treesim.errors import ConfigError
from treesim.features.analysis import Analysis
from treesim.features.family import Training
from treesim.features.treelstm import TreeLSTMScore
from treesim.text.parsing.parser import Parser
from treesim.training.network.export import checked_copy, network_code
from treesim.training.network.fitting import TrainerFactory, train_network
from treesim.treelstm.kinds import NetworkInputs
from treesim.treelstm.trained import TrainedNetwork

log = logging.getLogger(__name__)

# Without a validation split, this share of a network's training pairs chooses its best epoch.
STOPPING_SHARE = 0.1

# Training pairs, validation pairs, and the run that gives their scale and seed.
Lesson = tuple[NetworkInputs, NetworkInputs, Training]


@dataclass(frozen=True)
class Ensembles:
    make_trainer: TrainerFactory

    def code(self, family: TreeLSTMScore) -> list[object]:
        return [type(self), *network_code(family.network)]

    def fit(self, family: TreeLSTMScore, analysis: Analysis, training: Training) -> np.ndarray:
        data, parser, start = training.data, analysis.parser, None
        name = "treelstm" if training.family == "treelstm" else f"treelstm_{training.family}"
        if family.pretrain:
            # No pair of the run may come back through this door, or a fold would see its own.
            banned = [*data.train, *data.val, *data.test]
            lesson = _benchmark(family, family.pretrain, banned, parser, training)
            start = self._train(family, lesson, f"{name}_pretrain", None)
        if family.data:
            lesson = _benchmark(family, family.data, data.test, parser, training)
            family.networks_ = self._ensemble(family, lesson, name, start)
            return family.predict(family.maker_.inputs(analysis))
        train, val = map(family.maker_.labelled, (analysis, Analysis(data.val, parser)))
        kept = _kept(family, data.train) & data.on_scale(data.train)
        if len(val) and not training.stacked:
            lesson = train.select(np.flatnonzero(kept)), val, training
            family.networks_ = self._ensemble(family, lesson, name, start)
            return family.predict(train)
        family.networks_, scores = [], np.empty(len(train))
        for fold in np.unique(training.folds):
            inside = np.flatnonzero(training.folds == fold)
            lesson = train.select(np.flatnonzero(kept & (training.folds != fold))), val, training
            networks = self._ensemble(family, lesson, f"{name}_fold{fold}", start)
            scores[inside] = family.scores(networks, train.select(inside))
            family.networks_ += networks
        return scores

    def _ensemble(
        self, family: TreeLSTMScore, lesson: Lesson, name: str, start: TrainedNetwork | None
    ) -> list[TrainedNetwork]:
        networks, (train, val, training) = [self._train(family, lesson, name, start)], lesson
        for member in range(1, family.ensemble):
            seed = int(np.random.SeedSequence([training.seed, member]).generate_state(1)[0])
            lesson = train, val, replace(training, seed=seed)
            networks.append(self._train(family, lesson, f"{name}_member{member}", start))
        return networks

    def _train(
        self, family: TreeLSTMScore, lesson: Lesson, name: str, start: TrainedNetwork | None
    ) -> TrainedNetwork:
        train, val, training = lesson
        if not len(val):
            order = np.random.default_rng(training.seed).permutation(len(train))
            held_out = max(1, round(STOPPING_SHARE * len(train)))
            train, val = train.select(order[held_out:]), train.select(order[:held_out])
        low, high = training.data.scale.low, training.data.scale.high
        optimizer, scheduler = map(training.trainer_settings.get, ("optimizer", "scheduler"))
        run = training.seed, self.make_trainer, name
        weights = start.weights if start else None
        module = train_network(
            train, val, family.network, low, high, *run, optimizer, scheduler, weights
        )
        family.curves_[name] = module.curve
        return checked_copy(module.network, val)


def _benchmark(
    family: TreeLSTMScore, name: str, banned: Sequence[Pair], parser: Parser, training: Training
) -> Lesson:
    source = load_benchmark(name)
    splits = [remove_overlap(each, banned) for each in (source.train, source.val)]
    if not splits[0]:
        raise ConfigError(
            f"This run's own data already includes every pair of {name}. Name other data."
        )
    train, val = (family.maker_.labelled(Analysis(each, parser)) for each in splits)
    family.seen_ = np.concatenate([family.seen_, *map(pair_hashes, splits)])
    rows = np.flatnonzero(_kept(family, splits[0]))
    return train.select(rows), val, replace(training, data=source)


def _kept(family: TreeLSTMScore, pairs: Sequence[Pair]) -> np.ndarray:
    kept = np.array([pair.domain not in family.leave_out for pair in pairs], bool)
    if not kept.all():
        log.info(
            "The Tree-LSTM learns from %d of %d pairs (leave_out: %s)",
            *(kept.sum(), len(pairs), ", ".join(family.leave_out)),
        )
    return kept
