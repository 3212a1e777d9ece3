"""Dividing training answers between a tuned model and the judges that learn from its columns."""

import zlib
from collections.abc import Iterable
from typing import Literal, TypeVar, get_args

from treesim.data.pairs import Answer, Pair
from treesim.errors import ConfigError

Part = Literal["all", "tuning", "held_out"]
_P = TypeVar("_P", bound=Pair)


def in_part(pairs: Iterable[_P], part: Part) -> list[_P]:
    """A quarter of the articles, questions and other references are held out of the tuning."""
    if part not in get_args(Part):
        raise ConfigError(f"Set data.part to one of {', '.join(get_args(Part))}.")
    return [it for it in pairs if part == "all" or _is_held_out(it) == (part == "held_out")]


def _is_held_out(pair: Pair) -> bool:
    group = pair.origin or Answer.of(pair).question or pair.second
    return zlib.crc32(group.encode()) >> 30 == 0
