"""The words that a spelling dictionary lists."""

from collections.abc import Container
from functools import cache

DICTIONARIES = ("en", "de", "es", "fr", "it", "nl", "pt", "ru", "ar")


@cache
def dictionary(language: str) -> Container[str]:
    """In lower case."""
    from spellchecker import SpellChecker

    return SpellChecker(language=language).word_frequency.dictionary
