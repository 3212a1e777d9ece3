"""From the `data` config to a data set."""

import inspect
import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from omegaconf import DictConfig, OmegaConf, open_dict

from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.benchmarks.checking import load_answers
from treesim.data.benchmarks.jobs import JOBS, load_job
from treesim.data.benchmarks.mixture import mixed
from treesim.data.benchmarks.sts2017 import load_sts2017
from treesim.data.files import load_files
from treesim.data.pairs import Dataset, Pair
from treesim.errors import ConfigError, ResourceUnavailableError
from treesim.resources.pipeline import ANY_LANGUAGE
from treesim.runtime.components import refuse_unknown
from treesim.training.job import CONFIG_FOLDER, in_sweep, listed, was_given
from treesim.training.points import load_points
from treesim.training.teaching import load_taught

log = logging.getLogger(__name__)

_CONFIGURABLE: dict[str, Callable[..., Dataset]] = {"file": load_files, "sts2017": load_sts2017}
_CONFIGURABLE |= {"taught": load_taught, "answers": load_answers, "points": load_points}
_CONFIGURABLE |= {name: partial(load_job, name) for name in JOBS}
_FOR_RECIPES = ("word_similarity", "corpus")  # which they read by interpolation
_MIXING = ("sources", "leave_out", "pairs_per_domain")


def load_data(config: DictConfig) -> Dataset:
    settings: Any = OmegaConf.to_container(config, resolve=True)
    name = settings.pop("name")
    load = _CONFIGURABLE.get(name)
    own = list(inspect.signature(load).parameters) if load else []
    refuse_unknown(f"data set {name}", settings, [*own, "trees", *_FOR_RECIPES, *_MIXING], "data.")
    arguments = {key: value for key, value in settings.items() if key in own}
    data = load(**arguments) if load else load_benchmark(name)
    mixing = {key: settings[key] for key in _MIXING if settings.get(key) is not None}
    data = mixed(data, **mixing) if mixing else data
    return replace(data, trees=listed(settings.get("trees")))


def in_language(data: Dataset, language: str) -> Dataset:
    """A user's file is taken to be in the pipeline's language, unless data.languages says."""
    if data.name != "file" or language in ("en", ANY_LANGUAGE) or was_given("data.languages"):
        return data

    def relabelled(pair: Pair) -> Pair:
        unstated = pair.languages == ("en", "en")
        return replace(pair, languages=(language, language)) if unstated else pair

    train, val, test = (list(map(relabelled, it)) for it in (data.train, data.val, data.test))
    return replace(data, train=train, val=val, test=test)


def load_or_fall_back(config: DictConfig) -> tuple[Dataset, str | None]:
    """The data set, and the name of the benchmark that the sample replaces, if it does.

    A fall-back changes `config.data`, so that the recipe and the saved config follow it.
    """
    try:
        return load_data(config.data), None
    except ResourceUnavailableError as error:
        if was_given("data") or in_sweep() or not config.model.get("sample_fallback"):
            raise
        wanted = config.data.name
        log.warning("%s\n%s", fallback_note(wanted), error)
        with open_dict(config):
            config.data = OmegaConf.load(CONFIG_FOLDER / "data" / "sample.yaml")
        return load_data(config.data), wanted


def limit_training(data: Dataset, per_subset: int | None, seed: int) -> Dataset:
    """`data` with a random `per_subset` training pairs at most from each subset."""
    if per_subset is None:
        return data
    if type(per_subset) is not int or per_subset < 1:
        raise ConfigError("Set model.pairs_per_subset to a whole number, 1 or more, or to null.")
    by_subset: dict[str, list[int]] = {}
    for row in np.random.default_rng(seed).permutation(len(data.train)).tolist():
        by_subset.setdefault(data.train[row].subset, []).append(row)
    rows = sorted(row for each in by_subset.values() for row in each[:per_subset])
    log.info("Keeping %d of %d training pairs (pairs_per_subset)", len(rows), len(data.train))
    return replace(data, train=[data.train[row] for row in rows])


def fallback_note(wanted: str) -> str:
    return f"USING THE BUILT-IN SAMPLE, because {wanted} could not be fetched."


def data_notes(data: Dataset) -> list[str]:
    """What a reader of the results should know about the data."""
    notes = []
    if data.name == "sample":
        notes.append(
            "The sample is small and model-labelled: these figures do not measure quality."
        )
    if data.overlap_removed:
        notes.append(f"{data.overlap_removed:,} training pairs were held-out pairs, and removed.")
    if data.overlap_kept:
        notes.append(
            f"{data.overlap_kept:,} training pairs are also test pairs, and stay in: "
            "this is the published split."
        )
    return notes
