"""Building a named part of a recipe, such as a feature family or a learner, from plain settings."""

import dataclasses
import inspect
import pkgutil
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_type_hints

from treesim.errors import ConfigError

TARGET = "_target_"
# The top-level modules from which the user has named a class.
OWN_MODULES: set[str] = set()


@dataclasses.dataclass(frozen=True)
class Registry:
    """The subclasses of `base`: ours by their `kind`, and anyone's by a `_target_`.

    `kinds` maps a kind to "module:Class", so that only the parts in use are imported.
    """

    role: str
    base: type
    kinds: Mapping[str, str]

    def build(self, description: Mapping[str, Any]) -> Any:
        return validate(*self.check(description))

    def check(self, description: Mapping[str, Any]) -> tuple[str, type, dict[str, Any]]:
        """A title for messages, the class, and its settings, whose names it is found to have."""
        settings = dict(description)
        kind, target = settings.pop("kind", None), settings.pop(TARGET, None)
        if target is None and kind not in self.kinds:
            raise ConfigError(
                f"There is no {self.role} {kind!r}.{nearest(str(kind), self.kinds)} Choose from: "
                f"{', '.join(self.kinds)}. Or name your own class with {TARGET}."
            )
        found = locate(self.kinds[kind] if target is None else target)
        title = f"{self.role} {target or kind!r}"
        is_subclass = isinstance(found, type) and issubclass(found, self.base)
        if not (is_subclass and dataclasses.is_dataclass(found)):
            raise ConfigError(
                f"The {title} must be a @dataclass that subclasses treesim.{self.base.__name__}."
            )
        assert isinstance(found, type)
        if missing := sorted(getattr(found, "__abstractmethods__", ())):
            raise ConfigError(f"The {title} is incomplete. Give it {', '.join(missing)}.")
        _check_names(title, found, settings)
        return title, found, settings

    def describe(self, component: Any) -> dict[str, Any]:
        """The inverse of `build`, with every default filled in."""
        from pydantic import TypeAdapter

        module, name = type(component).__module__, type(component).__qualname__
        kind = next((kind for kind in self.kinds if self.kinds[kind] == f"{module}:{name}"), None)
        settings = TypeAdapter(type(component)).dump_python(component, mode="json")
        return ({"kind": kind} if kind else {TARGET: f"{module}.{name}"}) | settings


def validate(title: str, component: Any, settings: Mapping[str, Any]) -> Any:
    """Make the dataclass `component`, once each setting is found to have its field's type."""
    # A network needs this module to train, on machines that may lack pydantic.
    from pydantic import PydanticUserError, TypeAdapter, ValidationError

    _check_names(title, component, settings)
    try:
        return TypeAdapter(component).validate_python(settings)
    except PydanticUserError as error:
        raise ConfigError(
            f"The {title} has a field that cannot be a setting. Give fields plain types, and keep "
            "other objects in attributes that end in an underscore."
        ) from error
    except ValidationError as error:
        fault = error.errors()[0]
        setting = ".".join(map(str, fault["loc"]))
        if fault["type"] == "missing":
            raise ConfigError(f"The {title} needs the setting {setting}. Add it.") from error
        raise ConfigError(
            f"The {title} cannot take {setting}={fault['input']!r}. {fault['msg']}."
        ) from error


def locate(target: object) -> Any:
    """What a dotted name stands for. Its module may lie in the working folder."""
    if (here := str(Path.cwd())) not in sys.path and not str(target).startswith("treesim."):
        sys.path.append(here)
    if (top := re.split("[.:]", str(target))[0]) not in ("treesim", "torch", "lightning"):
        OWN_MODULES.add(top)
    try:
        return pkgutil.resolve_name(str(target))
    except ConfigError:  # one of our own modules lacks a package, and has said which
        raise
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise ConfigError(
            f"Cannot import {target} ({error}). Write module.Class, and keep the module's file in "
            "the working folder or on PYTHONPATH."
        ) from error


def targets(settings: object) -> list[str]:
    """The classes that `settings` name, at any depth. Nothing is imported."""
    if isinstance(settings, Mapping):
        own = [] if settings.get(TARGET) is None else [str(settings[TARGET])]
        return list(dict.fromkeys(own + targets(list(settings.values()))))
    items = settings if isinstance(settings, list | tuple) else ()
    return list(dict.fromkeys(target for item in items for target in targets(item)))


def leaves(settings: object, path: str = "") -> Iterator[tuple[str, Any]]:
    """Every plain value in `settings`, with its dotted key."""
    if isinstance(settings, Mapping | list | tuple):
        for key, value in (
            settings.items() if isinstance(settings, Mapping) else enumerate(settings)
        ):
            yield from leaves(value, f"{path}.{key}" if path else str(key))
    else:
        yield path, settings


def refuse_unknown(
    title: str, given: Iterable[str], valid: Collection[str], path: str = ""
) -> None:
    for name in map(str, given):
        if name not in valid:
            raise ConfigError(
                f"The {title} has no setting {path + name!r}.{nearest(name, valid, path)} "
                f"Its settings are: {', '.join(valid) or 'none'}."
            )


def refuse_unknown_arguments(title: str, function: Any, given: Iterable[str]) -> None:
    taken = inspect.signature(function).parameters
    if not any(each.kind is each.VAR_KEYWORD for each in taken.values()):
        refuse_unknown(title, given, list(taken))


def nearest(name: str, valid: Iterable[str], path: str = "") -> str:
    close = get_close_matches(name, list(valid), n=1, cutoff=0)
    return f" The nearest is {path + close[0]!r}." if close else ""


def _check_names(title: str, component: Any, settings: Mapping[str, Any], path: str = "") -> None:
    refuse_unknown(title, settings, [each.name for each in dataclasses.fields(component)], path)
    for name, value in settings.items():
        if isinstance(value, Mapping):
            inner = get_type_hints(component)[name]
            if dataclasses.is_dataclass(inner):
                _check_names(title, inner, value, f"{path}{name}.")
