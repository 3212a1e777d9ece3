"""A recipe: feature families and one learner."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from treesim.data.pairs import SYNTHETIC, Dataset, Pair, Source, gold_scores
from treesim.errors import ConfigError
from treesim.features.family import FAMILIES, Training
from treesim.learners.calibration import Calibration
from treesim.learners.learner import Examples, Learner, build_learner
from treesim.model.model import Model
from treesim.runtime import components
from treesim.tasks.models import Loaded
from treesim.text.parsing.parser import Parser
from treesim.training.recipes.augmentation import Edits
from treesim.training.recipes.pipelines import build_families, pipeline_for, pipeline_settings

_SWITCHES = ("rewrite", "by_sentence", "spread")
# These make a similarity symmetric, or mix its sources' scales.
_NOT_FOR_CHECKERS = ("calibrated", "by_sentence", "spread", "cap", "network_share", "guides")
# The share of the scale below a cap from which scores bend towards it. With `cap_only`, each
# pair that bends costs the rules' time.
CAP_BEND, SHORT_BEND = 0.15, 0.03


class Predicted(NamedTuple):
    """Pairs as the model read them, their features, and the learner's output before calibration."""

    pairs: Sequence[Pair]
    features: np.ndarray
    raw: np.ndarray


class Recipe(ABC):
    """`features` maps a name to a family's settings, or to None to leave it out.

    A family's kind is its name, unless its settings give a `kind` or a `_target_`. The methods are
    the steps of `fit_recipe` in which a scorer and a checker differ.
    """

    def __init__(
        self, model: Mapping[str, Any], learner: Mapping[str, Any], data: Dataset | None = None
    ) -> None:
        self.name, self.calibrated = model["name"], bool(model.get("calibrated"))
        self.edits = components.validate("recipe's edits", Edits, model.get("edits") or {})
        self.pipeline = pipeline_for(model, data)
        self.families = build_families(model, _families(model), self.pipeline)
        levelled = {"kind": "levelled", "learner": learner}
        self.learner = build_learner(levelled if model.get("level_subsets") else learner)
        self.network_share, self.cap = _share(model, "network_share"), _share(model, "cap")
        self.guides = _guides(model)
        self.cap_only = bool(model.get("cap_only") and self.cap and len(self.families) > 1)
        self.cap_from = self.cap - (SHORT_BEND if self.cap_only else CAP_BEND)
        self.rewrite, self.by_sentence, self.spread = (_switch(model, key) for key in _SWITCHES)

    @abstractmethod
    def prepared(self, training: Training, parser: Parser) -> Training:
        """With every pair read, and synthetic pairs after the other training pairs."""

    def unlearned(self, columns: Iterable[str]) -> list[str]:
        """Those of `columns` that neither the learner nor the interval reads."""
        return [it for it in columns if self.cap_only and it.startswith("conflicts.")]

    @abstractmethod
    def learner_for(self, columns: Sequence[str], mixed: bool = False) -> Learner:
        """With `mixed`, it takes verdicts and grades beside similarities."""

    @abstractmethod
    def calibration(self, data: Dataset, held_out: Predicted) -> Calibration: ...

    @abstractmethod
    def finish(
        self, model: Model, data: Dataset, train: np.ndarray, held_out: Predicted, test: Predicted
    ) -> tuple[Loaded, np.ndarray, np.ndarray]:
        """The scorer or checker, and its estimates for the held-out and the test pairs."""


def examples_of(
    data: Dataset, pairs: Sequence[Pair], features: np.ndarray, folds: np.ndarray
) -> Examples:
    examples = Examples(features, gold_scores(pairs), folds, sources_of(pairs))
    return with_sources(examples, list(map(data.source_of, pairs)))


def with_sources(examples: Examples, sources: Sequence[Source]) -> Examples:
    """With each pair's weight and kind of label, where these are not the usual ones."""
    weights, labels = (
        np.array([it.weight for it in sources]),
        np.array([it.labels for it in sources]),
    )
    return replace(
        examples,
        weights=weights if np.ptp(weights) else None,
        labels=None if (labels == "similarity").all() else labels,
    )


def sources_of(pairs: Sequence[Pair]) -> np.ndarray:
    return np.array(["" if p.subset == SYNTHETIC else p.source or p.subset for p in pairs])


def check_recipe(model: Mapping[str, Any], learner: Mapping[str, Any]) -> None:
    """Refuse unknown names without building a family, which may download its model."""
    if str(learner.get("kind")).startswith("logistic") and not model.get("checker"):
        raise ConfigError(
            f"The learner {learner['kind']} does not predict a similarity. Use it only in a "
            "checker's recipe."
        )
    components.validate("recipe's edits", Edits, model.get("edits") or {})
    build_learner(learner)
    _share(model, "network_share")
    _guides(model)
    pipeline_settings(model)
    for key in _SWITCHES:
        _switch(model, key)
    for key in filter(model.get, _NOT_FOR_CHECKERS) if _switch(model, "checker") else ():
        raise ConfigError(f"model.{key} would change nothing in a checker. Leave it out.")
    if _share(model, "cap") and "conflicts" not in model["features"]:
        raise ConfigError(
            "model.cap acts on what the conflicts family finds, and the recipe has none. "
            "Add +model.features.conflicts={}, or leave out model.cap."
        )
    _switch(model, "cap_only")
    for description in _families(model).values():
        FAMILIES.check(description)


def _share(model: Mapping[str, Any], key: str) -> float:
    share = model.get(key) or 0
    if type(share) not in (int, float) or not 0 <= share <= 1:
        raise ConfigError(f"model.{key} cannot be {share!r}. Set it from 0 to 1.")
    return float(share)


def _guides(model: Mapping[str, Any]) -> list[str]:
    """In the recipe's order. A guide that is left out of the features is left out here too."""
    names = model.get("guides") or []
    if isinstance(names, list) and all(name in list(model["features"] or ()) for name in names):
        return [name for name in _families(model) if name in names]
    raise ConfigError(
        f"model.guides cannot be {names!r}. Give a list of families from model.features."
    )


def _switch(model: Mapping[str, Any], key: str) -> bool:
    if type(value := model.get(key) or False) is not bool:
        raise ConfigError(f"model.{key} cannot be {value!r}. Set it to true or false.")
    return value


def _families(model: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    families = {}
    for name, settings in (model["features"] or {}).items():
        if isinstance(settings, Mapping):
            families[name] = {"kind": name, **settings}
        elif settings is not None:
            raise ConfigError(
                f"model.features.{name} must be a group of settings, or null to leave the family "
                "out."
            )
    if not families:
        raise ConfigError(
            f"The recipe {model['name']} has no features. Keep one in model.features."
        )
    return families
