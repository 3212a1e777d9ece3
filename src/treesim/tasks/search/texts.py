"""Checks on the texts and settings of a search, and the copies among those texts."""

import logging
from collections.abc import Iterable
from numbers import Integral, Real

from treesim.errors import ConfigError, DataError
from treesim.scorer.inputs import FOR_NO_TEXT, as_list, check_decoded
from treesim.scorer.scorer import Scorer
from treesim.text.foreign import doubt_about
from treesim.text.parsing.parser import check_lengths
from treesim.text.parsing.sentence import normalise

log = logging.getLogger(__name__)

# The parses that a search keeps in memory, at about 2 KB each.
REMEMBERED = 200_000


def checked_texts(texts: Iterable[str], role: str) -> list[str]:
    listed = as_list(texts, role, "strings", 1)
    for number, text in enumerate(listed):
        place = f"Item {number} of the {role}"
        if not isinstance(text, str):
            raise DataError(f"{place} is {text!r:.80}, not a string. {FOR_NO_TEXT}")
        check_decoded(text, place)
    check_lengths(listed)
    return listed


def distinct_texts(texts: Iterable[str]) -> dict[str, list[int]]:
    """The positions of each text that is not empty, in order of first appearance."""
    positions: dict[str, list[int]] = {}
    for position, text in enumerate(map(normalise, texts)):
        if text:
            positions.setdefault(text, []).append(position)
    return positions


def checked_count(name: str, given: int | None, default: int) -> int:
    value = default if given is None else given
    if not isinstance(value, Integral) or value < 1:
        raise ConfigError(f"{name} is {value!r}. Give a whole number from 1.")
    return int(value)


def checked_score(name: str, given: float | None, default: float, scorer: Scorer) -> float:
    value = default if given is None else given
    low, high = scorer.scale.low, scorer.scale.high
    if not isinstance(value, Real) or not low <= value <= high:
        raise ConfigError(
            f"The {name} is {value!r}, and the model {scorer.name} scores from {low:g} to "
            f"{high:g}. Give a number in that range."
        )
    return float(value)


def warn_if_foreign(texts: Iterable[str], scorer: Scorer) -> None:
    vectors = scorer.english_vectors()
    if vectors and (doubted := [text for text in texts if doubt_about(text, vectors)]):
        log.warning(
            "%s reads only English, and %d of these texts may not be, such as %.60r. "
            "`--model multilingual` reads other languages.",
            *(scorer.name, len(doubted), doubted[0]),
        )
