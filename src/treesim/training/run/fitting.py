"""Fitting a run's recipe: once, or once for each track of the benchmark."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from treesim.data.folds import make_folds
from treesim.data.pairs import Dataset
from treesim.errors import ConfigError
from treesim.features.family import Training, use_device
from treesim.runtime.components import targets
from treesim.tasks.models import Loaded
from treesim.training.lightning.trainers import lightning_settings, transformer_device
from treesim.training.network.ensembles import Ensembles
from treesim.training.network.fitting import TrainerFactory
from treesim.training.recipes.fitting import build_recipe, fit_recipe
from treesim.training.run import tracks
from treesim.training.run.diagnostics import write_curves
from treesim.training.run.stages import load_fitted, save_fitted

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FittedRun:
    scorers: dict[str, Loaded]  # by track
    tables: dict[str, pd.DataFrame]  # pairs and their features, by split
    val: np.ndarray  # scores and their intervals
    test: np.ndarray


def fit_models(
    settings: Mapping[str, Any], data: Dataset, make_trainer: TrainerFactory, stages: Path
) -> FittedRun:
    """Finished work is kept in `stages`, and what is already there is not done again."""
    model, seed = settings["model"], settings["seed"]
    per_track = model.get("per_track") and data.name == "sts2017"
    if per_track and data.sources:
        raise ConfigError(
            "model.per_track cannot be used with data.sources, whose pairs belong to no track. "
            "Leave out one of the two."
        )
    names = dict.fromkeys(pair.subset for pair in data.train) if per_track else [tracks.ALL]
    lightning, device = lightning_settings(settings), transformer_device(settings["trainer"])
    scorers: dict[str, Loaded] = {}
    parts: dict[str, list[pd.DataFrame]] = {}
    val, test = np.empty((len(data.val or data.train), 3)), np.empty((len(data.test), 3))
    for track in names:
        own = tracks.narrow(data, track)
        recipe = build_recipe(model, settings["learner"], data)
        use_device(recipe.families.values(), device)
        source = f"{data.name}, track {track}" if track else data.name
        folds, stacked = make_folds(own.train, seed, bool(own.sources)), recipe.learner.learns
        training = Training(
            own, folds, seed, Ensembles(make_trainer), lightning, stacked, data.test
        )
        stage = stages / f"fitted-{len(scorers)}"
        if stage.is_dir():
            log.info("%s on %s is already fitted", recipe.name, source)
            fitted = load_fitted(stage, bool(targets([model, settings["learner"]])), data.trees)
        else:
            log.info("Training %s on %s (%d pairs)", recipe.name, source, len(own.train))
            fitted = fit_recipe(recipe, training, settings["cache"], stages)
            write_curves(stages.parent, track, fitted.scorer.model)
            save_fitted(fitted, stage)
        scorers[track] = fitted.scorer
        val[tracks.rows_of(track, data.val or data.train)] = fitted.val
        test[tracks.rows_of(track, data.test)] = fitted.test
        for split, table in fitted.tables.items():
            parts.setdefault(split, []).append(table)
    tables = {split: pd.concat(each, ignore_index=True) for split, each in parts.items()}
    return FittedRun(scorers, tables, val, test)
