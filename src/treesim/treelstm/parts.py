"""A network's cell, head and loss, which are treesim's unless its settings name other classes."""

import inspect
from collections.abc import Mapping
from functools import partial
from typing import Any

from torch import nn

from treesim.errors import ConfigError
from treesim.runtime.components import TARGET, locate, refuse_unknown_arguments


def build_part(
    role: str, named: Mapping[str, Any] | None, stock: type, sizes: dict[str, Any], **offered: Any
) -> nn.Module:
    """The class gets the values of `sizes` in order, and those of `offered` that it asks for."""
    own = dict(named or {})
    found = locate(target := own.pop(TARGET)) if named else stock
    title = f"{role} {target if named else stock.__name__}"
    if not (isinstance(found, type) and issubclass(found, nn.Module)):
        raise ConfigError(f"The {title} must subclass torch.nn.Module, as {stock.__name__} does.")
    refuse_unknown_arguments(title, found, own)
    taken = inspect.signature(found).parameters
    own = {name: value for name, value in offered.items() if name in taken} | own
    try:
        return found(*sizes.values(), **{name: _built(it) for name, it in own.items()})
    except (TypeError, ValueError) as error:
        raise ConfigError(
            f"The {title} cannot be built ({error}). It gets ({', '.join(sizes)}), and then the "
            f"settings beside its {TARGET}."
        ) from error


def _built(setting: Any) -> Any:
    """A setting that names a class of its own becomes an instance, as Hydra would have it."""
    if isinstance(setting, list):
        return list(map(_built, setting))
    if not isinstance(setting, Mapping):
        return setting
    given = {name: _built(it) for name, it in setting.items()}
    if TARGET not in given:
        return given
    found, later = locate(given.pop(TARGET)), given.pop("_partial_", False)
    return partial(found, **given) if later else found(**given)


def changes(module: nn.Module) -> list[str]:
    """The classes and methods in `module` that are neither treesim's nor torch's."""
    found = []
    for each in module.modules():
        name = type(each).__name__
        if not _is_stock(type(each)):
            found.append(f"{type(each).__module__}.{name}")
            continue
        owners = [each, *(it for it in type(each).__mro__ if it.__module__.startswith("treesim."))]
        members = [member for owner in owners for member in vars(owner).items()]
        found += [f"a patched {name}.{key}" for key, it in members if not _is_stock(it)]
    return list(dict.fromkeys(found))


def _is_stock(member: object) -> bool:
    # A wrapper can borrow the `__module__` of what it wraps, but not its globals.
    home = getattr(member, "__globals__", {}).get("__name__") or getattr(member, "__module__", "")
    return not callable(member) or str(home).startswith(("treesim.", "torch."))
