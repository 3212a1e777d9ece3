"""Checks on the texts and settings of a search, and the copies among those texts."""

import logging
from collections.abc import Iterable, Sequence
from numbers import Integral, Real

from treesim.data.pairs import Scale
from treesim.errors import ConfigError
from treesim.scoring.scorer import Scorer
from treesim.text.foreign import doubt_about
from treesim.text.mail.message import message_of
from treesim.text.parsing.sentence import normalise

log = logging.getLogger(__name__)

# The parses that a search keeps in memory, at about 0.6 KB each.
REMEMBERED = 200_000
# From this share of the scale on, two texts say the same: 4 of 5.
SAME_MEANING = 0.8


def compared(text: str, whole: bool) -> str:
    """The part of a text that decides a match."""
    return text if whole else message_of(text)


def messages(given: Sequence[str], whole: bool) -> list[str]:
    found = [compared(text, whole) for text in given]
    if cut := sum(map(str.__ne__, given, found)):
        log.info(
            "Texts that are compared without a greeting, signature, notice or quoted reply: %d. "
            "--whole-text compares those too.",
            cut,
        )
    return found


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


def same_meaning(scale: Scale) -> float:
    return scale.low + SAME_MEANING * (scale.high - scale.low)


def warn_if_foreign(texts: Iterable[str], scorer: Scorer) -> None:
    vectors = scorer.model.english_vectors()
    if vectors and (doubted := [text for text in texts if doubt_about(text, vectors)]):
        log.warning(
            "%s reads only English, and %d of these texts may not be, such as %.60r. "
            "`--model multilingual` reads other languages.",
            *(scorer.name, len(doubted), doubted[0]),
        )
