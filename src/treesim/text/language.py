"""The language of a text, for models that are not told."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from treesim.text.values.lexicon import LANGUAGES


def language_of(text: str, among: Sequence[str] | None = LANGUAGES) -> str:
    """A text in none of these is given the nearest. None stands for all that are known."""
    return _identifier(among and tuple(among)).classify(text[:500].lower())[0]


def is_known(code: str) -> bool:
    return code in _identifier(None).nb_classes


@cache
def _identifier(among: tuple[str, ...] | None) -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    if among:
        identifier.set_languages(among)
    return identifier
