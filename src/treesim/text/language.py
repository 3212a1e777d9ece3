"""The language of a text, for models that are not told."""

from functools import cache
from typing import Any

from treesim.text.values.lexicon import LANGUAGES


def language_of(text: str) -> str:
    """One of `LANGUAGES`: a text in any other is given the nearest."""
    return _identifier().classify(text[:500].lower())[0]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(LANGUAGES)
    return identifier
