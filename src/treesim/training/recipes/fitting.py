"""Fitting a recipe to a data set, whether it is a scorer's or a checker's."""

import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from treesim.data.overlap import pair_hashes
from treesim.data.pairs import SYNTHETIC, Dataset, gold_scores, pair_table
from treesim.errors import ConfigError, DataError
from treesim.features.analysis import Analysis
from treesim.features.conflicts import DECISIVE_COLUMN
from treesim.features.family import Family, Training
from treesim.learners.latent import latent_scores
from treesim.learners.learner import Examples, Learner, describe_learner
from treesim.model.extraction import parser_for
from treesim.model.model import Model
from treesim.resources.cache import cache_dir
from treesim.tasks.models import Loaded
from treesim.text.parsing.parser import Parser
from treesim.training.recipes.cache import CachedFamily
from treesim.training.recipes.checker import CheckerRecipe
from treesim.training.recipes.recipe import Predicted, Recipe, examples_of, sources_of
from treesim.training.recipes.scorer import ScorerRecipe

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fitted:
    scorer: Loaded
    tables: dict[str, pd.DataFrame]  # the pairs and their features, by split
    # Scores and intervals. Without a validation split, those of the training pairs, out-of-fold.
    val: np.ndarray
    test: np.ndarray


def build_recipe(model: Mapping[str, Any], learner: Mapping[str, Any], data: Dataset) -> Recipe:
    return (CheckerRecipe if model.get("checker") else ScorerRecipe)(model, learner, data)


def fit_recipe(recipe: Recipe, training: Training, cache: bool, stages: Path) -> Fitted:
    """Each fitted family is kept in the cache, or else in the run's own `stages`."""
    given, parser = training.data, parser_for(recipe.families, cache)
    training = recipe.prepared(training, parser)
    data, tables = training.data, _tables(recipe, training, parser, stages)
    learned, columns = _columns(recipe, tables["train"])
    features = {split: table[columns].to_numpy(np.float64) for split, table in tables.items()}
    shown = {split: rows[:, : len(learned)] for split, rows in features.items()}
    examples = examples_of(data, data.train, shown["train"], training.folds)
    if data.val:
        unused_folds = np.zeros(len(data.val))
        examples = examples.watching(Examples(shown["val"], gold_scores(data.val), unused_folds))
    log.info("Fitting the learner to %d pairs and %d columns", *examples.features.shape)
    learner = recipe.learner_for(learned, examples.labels is not None)
    _warn_if_unweighted(learner, examples)
    learner.fit(examples, training.seed)

    if data.val:
        held_out = Predicted(data.val, features["val"], learner.predict(shown["val"]))
    else:  # synthetic pairs come last, and have no say in calibration or in the figures
        real, raw = slice(len(given.train)), learner.out_of_fold(examples, training.seed)
        held_out = Predicted(data.train[real], features["train"][real], raw[real])
    test = Predicted((), np.empty((0, len(columns))), np.empty(0))
    if data.test:
        test = Predicted(data.test, features["test"], learner.predict(shown["test"]))
    seen = [pair_hashes(given.train), *(each.seen_pairs() for each in recipe.families.values())]
    model = Model(
        name=recipe.name,
        scale=data.scale,
        languages=(given.test or given.train)[0].languages,
        families=recipe.families,
        columns=dict(zip(columns, features["train"].mean(axis=0).tolist(), strict=True)),
        learner=learner,
        calibration=recipe.calibration(data, held_out),
        training_hashes=np.unique(np.concatenate(seen)),
    )
    scorer, *estimates = recipe.finish(model, data, features["train"], held_out, test)
    tables = {
        split: pd.concat([pair_table(getattr(data, split)), table], axis=1)
        for split, table in tables.items()
    }
    tables["train"].insert(0, "fold", training.folds)
    tables["train"].insert(1, "source", sources_of(data.train))
    return Fitted(scorer, tables, *estimates)


def _tables(
    recipe: Recipe, training: Training, parser: Parser, stages: Path
) -> dict[str, pd.DataFrame]:
    data = training.data
    splits = {"train": data.train, "val": data.val, "test": data.test}
    analyses = {split: Analysis(pairs, parser) for split, pairs in splits.items() if pairs}
    # With no learner, fitting the family is the whole experiment, so each run does it.
    store = cache_dir("features") if parser.cache and training.stacked else stages
    tables: dict[str, dict[str, pd.DataFrame]] = {split: {} for split in analyses}

    def fit(name: str, given: Training) -> None:
        source = CachedFamily(name, recipe.families[name], given, store)
        for split, analysis in analyses.items():
            tables[split][name] = (
                source.fit_transform(analysis) if split == "train" else source.transform(analysis)
            )
        _warn_if_seen(name, recipe.families[name], given)

    for name in recipe.guides:
        fit(name, training)
    if recipe.guides:
        training = _as_similarities(training, _joined(tables["train"]))
        analyses["train"].pairs = training.data.train  # its parses and states are kept
    for name in recipe.families:
        if name not in recipe.guides:
            fit(name, training)
    return {
        split: _joined({name: parts[name] for name in recipe.families})
        for split, parts in tables.items()
    }


def _joined(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The families' tables side by side, with columns named `family.column`."""
    return pd.concat([table.add_prefix(f"{name}.") for name, table in tables.items()], axis=1)


def _as_similarities(training: Training, guide: pd.DataFrame) -> Training:
    """Verdicts and grades become the similarities that they stand for, given these columns."""
    data = training.data
    examples = examples_of(data, data.train, guide.to_numpy(np.float64), training.folds)
    scores = latent_scores(examples).clip(data.scale.low, data.scale.high).tolist()
    train = [replace(pair, gold=score) for pair, score in zip(data.train, scores, strict=True)]
    sources = {name: replace(each, labels="similarity") for name, each in data.sources.items()}
    return replace(training, data=replace(data, train=train, sources=sources))


def _warn_if_unweighted(learner: Learner, examples: Examples) -> None:
    if examples.weights is not None and '"knn"' in json.dumps(describe_learner(learner)):
        log.warning(
            "The learner knn cannot use the sources' weights, so every pair counts equally."
        )


def _warn_if_seen(name: str, family: Family, training: Training) -> None:
    data, seen = training.data, family.seen_pairs()
    if not len(seen):
        return
    real = [pair for pair in data.train if pair.subset != SYNTHETIC]
    for role, pairs, effect in (
        ("training", real, "the learner will trust it too much"),
        ("validation", data.val, "the validation figures are too high"),
        ("test", data.test, "the test figures are too high"),
    ):
        if count := int(np.isin(pair_hashes(pairs), seen).sum()):
            log.warning(
                "The %s column comes from a model trained on %d of these %d %s pairs, so %s.",
                *(name, count, len(pairs), role, effect),
            )


def _columns(recipe: Recipe, table: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The learner's columns, and the model's, which add those that only the cap and `fit` read."""
    unlearned = sorted(recipe.unlearned(table.columns), key=lambda it: it != DECISIVE_COLUMN)
    if recipe.cap_only and DECISIVE_COLUMN not in unlearned:
        raise ConfigError("model.cap_only needs the column conflicts.decisive. Leave it out.")
    learned = _varying_columns(table.drop(columns=unlearned))
    if recipe.cap and DECISIVE_COLUMN in table and DECISIVE_COLUMN not in learned + unlearned:
        learned.append(DECISIVE_COLUMN)
    return learned, learned + unlearned


def _varying_columns(table: pd.DataFrame) -> list[str]:
    columns = list(table.columns[table.max() > table.min()])
    if not columns:
        raise DataError("Every feature is the same for all training pairs. Add more varied pairs.")
    if dropped := len(table.columns) - len(columns):
        log.info("Leaving out %d columns that are constant over the training pairs", dropped)
    return columns
