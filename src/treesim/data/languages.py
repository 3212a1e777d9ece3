"""Telling the two languages of a pair apart, for files that mix their order."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace

from treesim.data.pairs import Pair
from treesim.errors import ConfigError

log = logging.getLogger(__name__)

# Frequent words, letters and endings that the other languages here lack.
_CLUES = {
    "ar": r"[\u0600-\u06ff]",
    "en": r"\b(?:the|of|and|to|in|is|are|was|it|on|for|with|at|an|or|not|by|you|i|this|that)\b"
    r"|th|wh|sh|ing\b|ed\b|ly\b|tion",
    "es": r"\b(?:el|la|los|las|del|al|en|un|una|y|que|es|por|con|para|se|su|de)\b"
    r"|[áéíóúñ¿¡]|(?:ando|ado|ada|os)\b",
    "tr": r"\b(?:bir|ve|bu|ile|var|de|da)\b|[ğışçöü]|yor|(?:ler|lar)\b",
}


def checked_languages(codes: Sequence[str]) -> tuple[str, str]:
    if isinstance(codes, str) or len(codes) != 2 or not all(isinstance(c, str) for c in codes):
        raise ConfigError(f"{codes} is not a pair of languages. Give two codes, such as [es,en].")
    return codes[0].lower(), codes[1].lower()


def sides_in_order(pairs: Sequence[Pair]) -> list[Pair]:
    """The pairs, with their texts swapped wherever that fits their `languages` better."""
    if unknown := {code for pair in pairs for code in pair.languages} - _CLUES.keys():
        raise ConfigError(
            f"order_sides cannot identify the language {min(unknown)!r}, only "
            f"{', '.join(_CLUES)}. Put the sides in order, and set data.order_sides=false."
        )
    ordered = [
        replace(pair, first=pair.second, second=pair.first) if _is_reversed(pair) else pair
        for pair in pairs
    ]
    if swapped := sum(new is not old for new, old in zip(ordered, pairs, strict=True)):
        log.info(
            "Swapped the sides of %d of %d pairs to match their languages", swapped, len(pairs)
        )
    return ordered


def _is_reversed(pair: Pair) -> bool:
    def leaning(text: str) -> float:
        first, second = (len(re.findall(_CLUES[code], text.lower())) for code in pair.languages)
        return (first - second) / (first + second + 1)

    return leaning(pair.first) < leaning(pair.second)
