"""A recipe, which is feature families and one learner, and how it is fitted to a data set."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from treesim.data.overlap import pair_hashes
from treesim.data.pairs import gold_scores
from treesim.errors import ConfigError, DataError
from treesim.features.analysis import Analysis
from treesim.features.cache import CachedFamily
from treesim.features.family import Family, Training, build_family
from treesim.learners.learner import Examples, build_learner
from treesim.scorer.scorer import Scorer, join_tables, parser_for

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fitted:
    scorer: Scorer
    tables: dict[str, pd.DataFrame]  # by split, for the splits that have pairs
    val_scores: np.ndarray  # of the validation split, or else out-of-fold of the training pairs


class Recipe:
    """`features` maps a name to a family's settings, or to None to leave it out.

    A family's kind is its name, unless its settings give a `kind`.
    """

    def __init__(
        self,
        name: str,
        features: Mapping[str, Mapping[str, Any] | None],
        learner: Mapping[str, Any],
    ) -> None:
        self.name = name
        self.families = {
            name: build_family({"kind": name, **settings})
            for name, settings in features.items()
            if settings is not None
        }
        if not self.families:
            raise ConfigError(f"The recipe {name} has no features. Keep one in model.features.")
        self.learner = build_learner(learner)

    def fit(self, training: Training, cache: bool) -> Fitted:
        data = training.data
        tables = self._tables(training, cache)
        columns = _varying_columns(tables["train"])
        features = tables["train"][columns].to_numpy(np.float64)
        examples = Examples(features, gold_scores(data.train), training.folds)
        log.info("Fitting the learner to %d pairs and %d columns", *features.shape)
        self.learner.fit(examples, training.seed)
        seen = [pair_hashes(data.train), *(each.seen_pairs() for each in self.families.values())]
        hashes = np.unique(np.concatenate(seen))
        languages = (data.test or data.train)[0].languages
        scorer = Scorer(
            self.name, data.scale, self.families, columns, self.learner, hashes, languages
        )
        if data.val:
            return Fitted(scorer, tables, scorer.score_table(tables["val"]))
        scores = self.learner.out_of_fold(examples, training.seed)
        return Fitted(scorer, tables, np.clip(scores, data.scale.low, data.scale.high))

    def _tables(self, training: Training, cache: bool) -> dict[str, pd.DataFrame]:
        data = training.data
        parser = parser_for(self.families, cache)
        splits = {"train": data.train, "val": data.val, "test": data.test}
        analyses = {split: Analysis(pairs, parser) for split, pairs in splits.items() if pairs}
        tables: dict[str, dict[str, pd.DataFrame]] = {split: {} for split in analyses}
        for name, family in self.families.items():
            # With no learner, fitting the family is the whole experiment, so it always runs.
            source = CachedFamily(name, family, training) if cache and training.stacked else family
            for split, analysis in analyses.items():
                tables[split][name] = (
                    source.fit_transform(analysis, training)
                    if split == "train"
                    else source.transform(analysis)
                )
            _warn_if_seen(name, family, training)
        return {split: join_tables(parts) for split, parts in tables.items()}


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
