"""Building a named part of a recipe, a feature family or a learner, from plain settings."""

import dataclasses
import importlib
from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError

from treesim.errors import ConfigError


def build(role: str, kinds: Mapping[str, str], description: Mapping[str, Any]) -> Any:
    """Make the dataclass that `description["kind"]` names, from the other keys.

    `kinds` maps a kind to "module:Class", so that only the parts in use are imported.
    """
    settings = dict(description)
    kind = settings.pop("kind", None)
    if kind not in kinds:
        raise ConfigError(f"There is no {role} {kind!r}. Choose from: {', '.join(kinds)}.")
    module, name = kinds[kind].split(":")
    return validate(f"{role} {kind!r}", getattr(importlib.import_module(module), name), settings)


def validate(title: str, component: Any, settings: Mapping[str, Any]) -> Any:
    """Make the dataclass `component`, once each setting is found to have its field's type."""
    valid = [field.name for field in dataclasses.fields(component)]
    if unknown := sorted(settings.keys() - set(valid)):
        raise ConfigError(
            f"The {title} has no setting {unknown[0]!r}. "
            f"Its settings are: {', '.join(valid) or 'none'}."
        )
    try:
        return TypeAdapter(component).validate_python(settings)
    except ValidationError as error:
        fault = error.errors()[0]
        setting = ".".join(map(str, fault["loc"]))
        raise ConfigError(
            f"The {title} cannot take {setting}={fault['input']!r}. {fault['msg']}."
        ) from error


def describe(kinds: Mapping[str, str], component: Any) -> dict[str, Any]:
    """The inverse of `build`, with every default filled in."""
    path = f"{type(component).__module__}:{type(component).__name__}"
    kind = next(kind for kind in kinds if kinds[kind] == path)
    return {"kind": kind, **TypeAdapter(type(component)).dump_python(component, mode="json")}
