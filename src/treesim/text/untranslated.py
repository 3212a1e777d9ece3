"""Two texts that should be in different languages, and are not. Their meaning agrees fully."""

import re
from collections import Counter
from collections.abc import Sequence

from treesim.text.language import is_known, language_of

# The share of words, names aside, that a copy has in common with its source.
COPIED_SHARE = 0.8
# In a shorter text, the identifier is too often wrong.
LEAST_CHARACTERS = 35
# This share of a table's rows must show two languages before the others are doubted.
AGREEING_SHARE = 0.5
_WORD = re.compile(r"[^\W\d_]+")


def untranslated_flag(first: str, second: str, languages: tuple[str, str]) -> str | None:
    codes = [re.split("[-_]", code)[0] for code in languages]
    if codes[0] == codes[1]:
        return None
    expected = f"though they should be in {codes[0]} and {codes[1]}"
    if _is_copy(first, second):
        return f"One text copies the other, {expected}. It may be untranslated."
    texts = _without_names(first, second)
    if min(map(len, texts)) >= LEAST_CHARACTERS and all(map(is_known, codes)):
        found = {language_of(text, sorted(codes)) for text in texts}
        if len(found) == 1:
            return f"Both texts seem to be in {found.pop()}, {expected}. One may be untranslated."
    return None


def column_languages(rows: Sequence[Sequence[str]]) -> tuple[str, str] | None:
    """The two languages of a table's first two columns, if they plainly differ."""
    found = Counter(
        (language_of(row[0], None), language_of(row[1], None))
        for row in rows
        if not _is_copy(row[0], row[1]) and row[0].strip() and row[1].strip()
    )
    for (first, second), count in found.most_common(1):
        if first != second and count > max(AGREEING_SHARE * found.total(), 1):
            return first, second
    return None


def _is_copy(first: str, second: str) -> bool:
    words = [set(_WORD.findall(text.casefold())) for text in (first, second)]
    if words[0] == words[1]:
        return bool(words[0])
    own, other = (set(text.casefold().split()) for text in _without_names(first, second))
    return len(own & other) >= COPIED_SHARE * max(len(own), len(other), 1)


def _without_names(first: str, second: str) -> list[str]:
    """A translation keeps its names, so they say nothing of either text's language."""
    words = [_WORD.findall(text) for text in (first, second)]
    names = {word for word in set(words[0]).intersection(words[1]) if word[0].isupper()}
    return [" ".join(word for word in each if word not in names) for each in words]
