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
from treesim.features.conflicts import DECISIVE_COLUMN
from treesim.features.family import FAMILIES, Family, Training, build_family
from treesim.learners.blended import Blended
from treesim.learners.calibration import Calibration
from treesim.learners.capped import Capped
from treesim.learners.learner import Examples, Learner, build_learner, describe_learner
from treesim.resources.cache import cache_dir
from treesim.runtime import components
from treesim.runtime.progress import track
from treesim.scorer.augmentation import SYNTHETIC, Edits
from treesim.scorer.extraction import join_tables, uses_parser
from treesim.scorer.inputs import in_fixed_order
from treesim.scorer.reading import read_pair
from treesim.scorer.scorer import Scorer, parser_for
from treesim.text.parsing.parser import Parser

log = logging.getLogger(__name__)

NETWORK_COLUMN = "treelstm.score"
# The share of the scale below a cap from which scores bend towards it.
CAP_BEND = 0.15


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
        self.network_share = _share(model, "network_share")
        self.rewrite, self.by_sentence, self.cap = _reading_and_cap(model)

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
        capped = self.cap and DECISIVE_COLUMN in tables["train"]
        if capped and DECISIVE_COLUMN not in columns:
            columns.append(DECISIVE_COLUMN)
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
        gold, sources_held_out = gold_scores(held_out), _sources(held_out)
        calibration = Calibration.fit(raw, gold, data.scale, self.calibrated, sources_held_out)
        if capped:
            ends = (
                data.scale.low + it * (data.scale.high - data.scale.low)
                for it in (self.cap - CAP_BEND, self.cap)
            )
            learner = Capped.around(
                learner, columns.index(DECISIVE_COLUMN), *map(calibration.raw_for, ends)
            )
            raw = learner.hold(raw, features["val" if data.val else "train"][: len(raw)])
        seen = [pair_hashes(data.train), *(each.seen_pairs() for each in self.families.values())]
        scorer = Scorer(
            name=self.name,
            scale=data.scale,
            languages=(data.test or data.train)[0].languages,
            families=self.families,
            columns=dict(zip(columns, examples.features.mean(axis=0).tolist(), strict=True)),
            learner=learner,
            calibration=calibration,
            calibrated=self.calibrated,
            training_hashes=np.unique(np.concatenate(seen)),
            rewrite=self.rewrite,
            by_sentence=self.by_sentence,
        )
        test = learner.predict(features["test"]) if data.test else np.empty(0)
        tables = {
            split: pd.concat([pair_table(getattr(training.data, split)), table], axis=1)
            for split, table in tables.items()
        }
        tables["train"].insert(0, "fold", training.folds)
        tables["train"].insert(1, "source", sources)
        val = _as_scored(scorer, raw, data.val) if data.val else scorer.finish(raw, data.train)
        return Fitted(scorer, tables, val, _as_scored(scorer, test, data.test))

    def _prepared(self, training: Training, parser: Parser) -> Training:
        data = training.data
        synthetic, folds = self.edits.pairs(training, parser)
        english = self.rewrite and uses_parser(self.families)
        splits: list[Sequence[Pair]] = [
            [read_pair(pair, self.rewrite, english) for pair in track(pairs, "Reading")]
            for pairs in ([*data.train, *synthetic], data.val, data.test)
        ]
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


def _as_scored(scorer: Scorer, raw: np.ndarray, pairs: Sequence[Pair]) -> np.ndarray:
    """Training reads each text whole, so a long pair is scored again, as a user's would be."""
    read = list(map(scorer.read, pairs))
    estimates = scorer.finish(raw, read)
    if long := [row for row, pair in enumerate(read) if scorer.parts(pair).differing != [pair]]:
        estimates[long] = scorer.estimate([read[row] for row in long])
    return estimates


def check_recipe(model: Mapping[str, Any], learner: Mapping[str, Any]) -> None:
    """Refuse unknown names without building a family, which may download its model."""
    components.validate("recipe's edits", Edits, model.get("edits") or {})
    build_learner(learner)
    _share(model, "network_share")
    if _reading_and_cap(model)[2] and "conflicts" not in model["features"]:
        raise ConfigError(
            "model.cap acts on what the conflicts family finds, and the recipe has none. "
            "Add +model.features.conflicts={}, or leave out model.cap."
        )
    for description in _families(model).values():
        FAMILIES.check(description)


def _share(model: Mapping[str, Any], key: str) -> float:
    share = model.get(key) or 0
    if type(share) not in (int, float) or not 0 <= share <= 1:
        raise ConfigError(f"model.{key} cannot be {share!r}. Set it from 0 to 1.")
    return float(share)


def _reading_and_cap(model: Mapping[str, Any]) -> tuple[bool, bool, float]:
    for key in "rewrite", "by_sentence":
        if type(model.get(key) or False) is not bool:
            raise ConfigError(f"model.{key} cannot be {model[key]!r}. Set it to true or false.")
    return bool(model.get("rewrite")), bool(model.get("by_sentence")), _share(model, "cap")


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
