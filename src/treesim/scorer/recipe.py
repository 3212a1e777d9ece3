"""A recipe, which is feature families and one learner, and how it is fitted to a data set."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from treesim.data.overlap import pair_hashes
from treesim.data.pairs import Pair, gold_scores, pair_table
from treesim.errors import ConfigError, DataError
from treesim.features.analysis import Analysis
from treesim.features.cache import CachedFamily
from treesim.features.family import FAMILIES, Family, Training, build_family
from treesim.learners.blended import Blended
from treesim.learners.calibration import Calibration
from treesim.learners.learner import Examples, Learner, build_learner, describe_learner
from treesim.resources.cache import cache_dir
from treesim.runtime import components
from treesim.scorer.augmentation import SYNTHETIC, Edits
from treesim.scorer.extraction import join_tables
from treesim.scorer.inputs import in_fixed_order
from treesim.scorer.scorer import Scorer, parser_for
from treesim.text.parsing.parser import Parser

log = logging.getLogger(__name__)

NETWORK_COLUMN = "treelstm.score"


@dataclass(frozen=True)
class Fitted:
    scorer: Scorer
    tables: dict[str, pd.DataFrame]  # the pairs and their features, by split
    # Scores and intervals. Without a validation split, those of the training pairs, out-of-fold.
    val: np.ndarray
    test: np.ndarray


class Recipe:
    """`features` maps a name to a family's settings, or to None to leave it out.

    A family's kind is its name, unless its settings give a `kind` or a `_target_`.
    """

    def __init__(self, model: Mapping[str, Any], learner: Mapping[str, Any]) -> None:
        self.name, self.calibrated = model["name"], bool(model.get("calibrated"))
        self.edits = components.validate("recipe's edits", Edits, model.get("edits") or {})
        self.families = {name: build_family(each) for name, each in _families(model).items()}
        levelled = {"kind": "levelled", "learner": learner}
        self.learner = build_learner(levelled if model.get("level_subsets") else learner)
        self.network_share = _network_share(model)

    def learner_for(self, columns: Sequence[str]) -> Learner:
        """The recipe's learner, blended with the Tree-LSTM's score if that is one of `columns`."""
        if not (self.network_share and self.learner.learns and NETWORK_COLUMN in columns):
            return self.learner
        column = columns.index(NETWORK_COLUMN)
        return Blended(describe_learner(self.learner), column, self.network_share)

    def fit(self, training: Training, cache: bool, stages: Path) -> Fitted:
        """Each fitted family is kept in the cache, or else in the run's own `stages`."""
        data, parser = training.data, parser_for(self.families, cache)
        training = self._prepared(training, parser)
        tables = self._tables(training, parser, stages)
        columns = _varying_columns(tables["train"])
        features = {split: table[columns].to_numpy(np.float64) for split, table in tables.items()}
        pairs = training.data.train
        sources = _sources(pairs)
        examples = Examples(features["train"], gold_scores(pairs), training.folds, sources)
        if data.val:
            unused_folds = np.zeros(len(data.val))
            examples = examples.watching(
                Examples(features["val"], gold_scores(data.val), unused_folds)
            )
        log.info("Fitting the learner to %d pairs and %d columns", *examples.features.shape)
        learner = self.learner_for(columns)
        learner.fit(examples, training.seed)

        # Synthetic pairs come last, and have no say in calibration or in the figures.
        held_out = data.val or data.train
        if data.val:
            raw = learner.predict(features["val"])
        else:
            raw = learner.out_of_fold(examples, training.seed)[: len(data.train)]
        seen = [pair_hashes(data.train), *(each.seen_pairs() for each in self.families.values())]
        scorer = Scorer(
            name=self.name,
            scale=data.scale,
            languages=(data.test or data.train)[0].languages,
            families=self.families,
            columns=dict(zip(columns, examples.features.mean(axis=0).tolist(), strict=True)),
            learner=learner,
            calibration=Calibration.fit(
                raw, gold_scores(held_out), data.scale, self.calibrated, _sources(held_out)
            ),
            calibrated=self.calibrated,
            training_hashes=np.unique(np.concatenate(seen)),
        )
        test = learner.predict(features["test"]) if data.test else np.empty(0)
        tables = {
            split: pd.concat([pair_table(getattr(training.data, split)), table], axis=1)
            for split, table in tables.items()
        }
        tables["train"].insert(0, "fold", training.folds)
        tables["train"].insert(1, "source", sources)
        return Fitted(scorer, tables, scorer.finish(raw, held_out), scorer.finish(test, data.test))

    def _prepared(self, training: Training, parser: Parser) -> Training:
        data = training.data
        synthetic, folds = self.edits.pairs(training, parser)
        splits = [*data.train, *synthetic], data.val, data.test
        train, val, test = map(in_fixed_order, splits) if self.calibrated else splits
        data = replace(data, train=train, val=val, test=test)
        return replace(training, data=data, folds=np.append(training.folds, folds))

    def _tables(self, training: Training, parser: Parser, stages: Path) -> dict[str, pd.DataFrame]:
        data = training.data
        splits = {"train": data.train, "val": data.val, "test": data.test}
        analyses = {split: Analysis(pairs, parser) for split, pairs in splits.items() if pairs}
        # With no learner, fitting the family is the whole experiment, so each run does it.
        store = cache_dir("features") if parser.cache and training.stacked else stages
        sources = {
            name: CachedFamily(name, family, training, store)
            for name, family in self.families.items()
        }
        tables: dict[str, dict[str, pd.DataFrame]] = {split: {} for split in analyses}
        for name, source in sources.items():
            for split, analysis in analyses.items():
                tables[split][name] = (
                    source.fit_transform(analysis)
                    if split == "train"
                    else source.transform(analysis)
                )
            _warn_if_seen(name, self.families[name], training)
        return {split: join_tables(parts) for split, parts in tables.items()}


def check_recipe(model: Mapping[str, Any], learner: Mapping[str, Any]) -> None:
    """Refuse unknown names without building a family, which may download its model."""
    components.validate("recipe's edits", Edits, model.get("edits") or {})
    build_learner(learner)
    _network_share(model)
    for description in _families(model).values():
        FAMILIES.check(description)


def _network_share(model: Mapping[str, Any]) -> float:
    share = model.get("network_share") or 0
    if type(share) not in (int, float) or not 0 <= share <= 1:
        raise ConfigError(f"model.network_share cannot be {share!r}. Set it from 0 to 1.")
    return float(share)


def _families(model: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    families = {}
    for name, settings in (model["features"] or {}).items():
        if isinstance(settings, Mapping):
            families[name] = {"kind": name, **settings}
        elif settings is not None:
            raise ConfigError(f"model.features.{name} holds settings. Use null to leave it out.")
    if not families:
        raise ConfigError(
            f"The recipe {model['name']} has no features. Keep one in model.features."
        )
    return families


def _sources(pairs: Sequence[Pair]) -> np.ndarray:
    return np.array(["" if p.subset == SYNTHETIC else p.source or p.subset for p in pairs])


def _warn_if_seen(name: str, family: Family, training: Training) -> None:
    data, seen = training.data, family.seen_pairs()
    if not len(seen):
        return
    for role, pairs, effect in (
        ("training", data.train, "the learner will trust it too much"),
        ("validation", data.val, "the validation figures are too high"),
        ("test", data.test, "the test figures are too high"),
    ):
        if count := int(np.isin(pair_hashes(pairs), seen).sum()):
            log.warning(
                "The %s column comes from a model trained on %d of these %d %s pairs, so %s.",
                *(name, count, len(pairs), role, effect),
            )


def _varying_columns(table: pd.DataFrame) -> list[str]:
    columns = list(table.columns[table.max() > table.min()])
    if not columns:
        raise DataError("Every feature is the same for all training pairs. Add more varied pairs.")
    if dropped := len(table.columns) - len(columns):
        log.info("Leaving out %d columns that are constant over the training pairs", dropped)
    return columns
