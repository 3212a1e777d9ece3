"""A job's config, checked and completed before any long work. No key goes unread."""

import re
from collections.abc import Collection, Iterator
from importlib.util import find_spec
from typing import Any

from omegaconf import DictConfig, OmegaConf, open_dict

from treesim.errors import ConfigError
from treesim.features.family import KINDS
from treesim.resources.model_folder import SHIPPED
from treesim.runtime.components import TARGET, refuse_unknown
from treesim.training.job import RELEASE, given_keys, in_sweep, job_name, listed, was_given
from treesim.training.recipes.recipe import check_recipe

_SHARED = ("data", "logger", "output_dir", "overwrite", "cache", "tags", "by")
_TRAINING = ("model", "learner", "seed", "trainer", "optimizer", "scheduler", "callbacks")
_GUARDS = ("resume", "check_language", "release")
_EVALUATION = ("checkpoint", "predictions", "score_column", "submission", "trust_code")
_RECIPE = ("name", "features", "engine", "level_subsets", "network_share", "calibrated", "edits")
_RECIPE_SCORES = ("checker", "points", "spread", "guides")
_RECIPE_TEXT = ("rewrite", "by_sentence", "cap", "cap_only", "pipeline", "vectors")
_RECIPE_DATA = ("pairs_per_subset", "per_track", "sample_fallback")
_LOGGERS = {
    "none": (),
    "csv": (),
    "tensorboard": (),
    "wandb": ("project", "entity", "group", "mode"),
}
# Dropped where they are null, so that a run which does without them equals an older one.
_OPTIONAL = (("data", "trees"), ("model", "pipeline"), ("model", "vectors"))
_NETWORK = "model.features.treelstm"
_RATES = {"lr": "learning_rate", "weight_decay": "l2"}


def check_evaluation(config: DictConfig) -> None:
    _check_shared(config, _EVALUATION)


def settle_training(config: DictConfig) -> None:
    """Changes `config`, so that the saved one says what was run."""
    _check_shared(config, (*_TRAINING, *_GUARDS, *["without"] * in_sweep()))
    _refuse_unread(config, "model", (*_RECIPE, *_RECIPE_TEXT, *_RECIPE_SCORES, *_RECIPE_DATA))
    if type(config.seed) is not int or not 0 <= config.seed < 2**32:
        raise ConfigError(
            f"seed={config.seed} is out of range. Give a whole number from 0 to 2^32 - 1."
        )
    for key in given_keys():
        if key.endswith(f".{TARGET}") and key.startswith(("learner.", "model.features.")):
            _drop_inherited(config, key.removesuffix(f".{TARGET}"))
    for group in "optimizer", "scheduler":
        if was_given(f"{group}.{TARGET}"):
            _drop_inherited(config, group, keep=[*_RATES, "interval"])
    for key in given_keys("+"):
        if re.fullmatch(r"model\.features\.\w+", key) and OmegaConf.select(config, key) is None:
            others = [each for each in config.model.features if each != key.split(".")[-1]]
            refuse_unknown("recipe", key.split(".")[-1:], [*others, *KINDS], "model.features.")
    # Settings for a network mean one that is trained here, in place of the shipped one.
    reshaped = was_given(f"{_NETWORK}.network") and not was_given(f"{_NETWORK}.checkpoint")
    if reshaped and OmegaConf.select(config, f"{_NETWORK}.checkpoint") in SHIPPED:
        OmegaConf.update(config, f"{_NETWORK}.checkpoint", None)
    OmegaConf.update(config, "release", RELEASE, force_add=True)
    settings: Any = OmegaConf.to_container(config, resolve=True)
    check_recipe(settings["model"], settings["learner"])
    _settle_networks(config)


def _check_shared(config: DictConfig, own: Collection[str]) -> None:
    _refuse_unread(config, "", (*own, *_SHARED))
    OmegaConf.update(config, "by", listed(config.get("by")), merge=False, force_add=True)
    for group, key in _OPTIONAL:
        if group in config and config[group].get(key, "") is None:
            with open_dict(config[group]):
                del config[group][key]
    refuse_unknown("logger", [config.logger.name], _LOGGERS)
    if config.logger.name == "tensorboard" and not any(
        map(find_spec, ["tensorboard", "tensorboardX"])
    ):
        raise ConfigError("logger=tensorboard needs its extra. Run: pip install '.[tensorboard]'")
    _refuse_unread(config, "logger", ("name", *_LOGGERS[config.logger.name]))


def _refuse_unread(config: DictConfig, group: str, valid: Collection[str]) -> None:
    """A key that another one interpolates is read too."""
    referred = re.findall(r"\$\{(?:[\w.]+:)?([\w.]+)", str(OmegaConf.to_container(config)))
    prefix = f"{group}." if group else ""
    read = {each.removeprefix(prefix).split(".")[0] for each in referred if each.startswith(prefix)}
    keys = [str(key) for key in (config[group] if group else config) if key not in read]
    try:
        refuse_unknown("config", keys, valid, prefix)
    except ConfigError as error:
        raise ConfigError(f"{error} Put labels of your own in tags.") from None


def _drop_inherited(config: DictConfig, path: str, keep: Collection[str] = ()) -> None:
    """A class named on the command line replaces the recipe's, whose settings it cannot take."""
    node = OmegaConf.select(config, path)
    with open_dict(node):
        for key in [key for key in node if key not in keep and not was_given(f"{path}.{key}")]:
            del node[key]


def _settle_networks(config: DictConfig) -> None:
    networks = list(_trained_networks(config))
    for group in "optimizer", "scheduler", "callbacks", "trainer.callbacks":
        # A sweep over recipes may hold some with a network and some without.
        varies = in_sweep() and re.search(r"\b(model|without|treelstm)=", job_name())
        if was_given(group) and not networks and not varies:
            raise ConfigError(
                f"{group} would change nothing, because the recipe {config.model.name} trains no "
                "network. Leave it out, or choose a recipe such as model=treelstm."
            )
    if "model.network_share" in given_keys("+") and not config.model.features.get("treelstm"):
        raise ConfigError("model.network_share needs the family treelstm. Leave it out.")
    for key, name in _RATES.items():
        chosen = config.optimizer.get(key)
        for path in networks if chosen is not None else ():
            own = OmegaConf.select(config, f"{path}.{name}")
            if own not in (None, chosen) and was_given(f"{path}.{name}"):
                raise ConfigError(
                    f"optimizer.{key}={chosen} and {path}.{name}={own} are two names for the same "
                    "setting. Give only one of them."
                )
            OmegaConf.update(config, f"{path}.{name}", chosen, force_add=True)
        used = {OmegaConf.select(config, f"{path}.{name}") for path in networks}
        if len(used) == 1:
            OmegaConf.update(config, f"optimizer.{key}", used.pop(), force_add=True)


def _trained_networks(config: DictConfig) -> Iterator[str]:
    for name, family in (config.model.features or {}).items():
        is_network = family is not None and family.get("kind", name) in ("treelstm", "directed")
        if is_network and TARGET not in family and not family.get("checkpoint"):
            yield f"model.features.{name}.network"
