"""Keeping text in other languages out of a recipe that parses one."""

import random
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from treesim.data.pairs import Dataset
from treesim.errors import DataError
from treesim.features.analysis import WITH_TREES
from treesim.features.family import Family, pipeline_of
from treesim.model.extraction import uses_parser
from treesim.resources.pipeline import given_trees, pipeline_language
from treesim.text.language import is_known, language_of
from treesim.text.lexicons.dictionary import dictionary

# The share of a column's texts that may be foreign, and how many of them are looked at.
TOLERATED, SAMPLE = 0.2, 400
# Names and codes are mistaken for all sorts of languages, but seldom for the same one. So a text
# counts only if it has this many words that are not capitalised, or its language is this common.
_SENTENCE_WORDS, _COMMON_SHARE, _COMMON_COUNT = 5, 0.05, 3
_WITH_A_PARSER = (
    "Set model.pipeline and data.languages for that language, use model=multilingual, or remove "
    "those pairs"
)


def require_language(data: Dataset, families: Mapping[str, Family]) -> None:
    own = pipeline_language(pipeline := pipeline_of(families))
    parses = given_trees(pipeline) is None
    verb, remedy = ("parses", _WITH_A_PARSER) if parses else ("is for", WITH_TREES)
    name = "English" if own == "en" else repr(own)
    for column, texts in _columns(data, own).items() if own == "en" or is_known(own) else ():
        sample = random.Random(0).sample(texts, min(len(texts), SAMPLE))
        foreign = foreign_texts(sample) if own == "en" else _english_texts(sample)
        if len(foreign) > TOLERATED * len(sample) and uses_parser(families):
            ((language, _),) = Counter(code for _, code in foreign).most_common(1)
            example = next(text for text, code in foreign if code == language)
            raise DataError(
                f"This recipe {verb} {name}, and about {len(foreign) / len(sample):.0%} of "
                f"{column} are in another language, such as {language!r}: {example[:80]!r}. "
                f"{remedy}. If the text is {name} after all, add +check_language=false."
            )


def foreign_texts(texts: Sequence[str]) -> list[tuple[str, str]]:
    """The texts that are not English, each with its language."""
    guesses = [(text, language_of(text, None)) for text in texts if _has_unknown_words(text)]
    counts = Counter(code for _, code in guesses)
    common = max(_COMMON_SHARE * len(texts), _COMMON_COUNT)
    return [
        (text, code)
        for text, code in guesses
        if code != "en" and (counts[code] >= common or len(_uncapitalised(text)) >= _SENTENCE_WORDS)
    ]


def _english_texts(texts: Sequence[str]) -> list[tuple[str, str]]:
    """Short texts in related languages are mistaken for each other, but seldom for English."""
    plain = (text for text in texts if _words(text) and not _has_unknown_words(text))
    return [(text, "en") for text in plain if language_of(text, None) == "en"]


def _columns(data: Dataset, language: str) -> dict[str, list[str]]:
    """Each side of each split and added source, where it is taken to be in `language`."""
    columns: dict[str, list[str]] = {}
    for split, pairs in ("training", data.train), ("validation", data.val), ("test", data.test):
        for pair in pairs:
            added = pair.subset in data.sources
            place = f"the source {pair.subset}" if added else f"the {split} pairs"
            for side, text, code in zip(
                ("first", "second"), pair.typed, pair.languages, strict=True
            ):
                if code == language:
                    columns.setdefault(f"the {side} texts of {place}", []).append(text)
    return columns


def _has_unknown_words(text: str) -> bool:
    """Whether an English dictionary lacks over a third of them, names aside if there are others."""
    words = _uncapitalised(text) or _words(text)
    return 3 * sum(word.lower() not in dictionary("en") for word in words) > len(words)


def _uncapitalised(text: str) -> list[str]:
    return [word for word in _words(text) if not word[0].isupper()]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text)
