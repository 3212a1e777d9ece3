"""Misspellings of a word that the other text has."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import OSA

from treesim.resources.pipeline import Pipeline
from treesim.text.cleaning.markup import mask_code
from treesim.text.edited import Splice
from treesim.text.lexicons.dictionary import DICTIONARIES, dictionary, is_everyday
from treesim.text.lexicons.nomenclature import TECHNICAL
from treesim.text.plain import RECENT, letter_runs
from treesim.text.rewriting.look_alikes import is_plain_slip
from treesim.text.vectors.lookup import cosine, pipeline_ranks, pipeline_vectors

_WORD = re.compile(r"(?<![\w./\\@'-])[^\W\d_]{3,30}(?![\w@/\\(]|[.']\w)")
_CONTRACTED = """can't won't don't doesn't didn't isn't aren't wasn't weren't hasn't haven't hadn't
    couldn't shouldn't wouldn't you're you've they're they've i'm i've that's what's
    there's""".split()  # noqa: SIM905
_UNMARKED = frozenset(each.replace("'", "") for each in _CONTRACTED)
_NO_APOSTROPHE = re.compile(
    r"\b(?:" + "|".join(each.replace("'", "(?=") + r"\b)" for each in _CONTRACTED) + ")",
    re.IGNORECASE,
)
_OPPOSED = re.compile(r"hyp(?:er|o)|m[ia]cro|int(?:er|ra)|[ie][mnx]")
_KEYS = "qwertyuiop asdfghjkl zxcvbnm"
_REACH = 25  # words on either side in the alphabet, so that a long text costs no square
_TRIED = 5  # of the nearest words
_LONG = 8  # letters, from which two slips are allowed
# The dictionaries lack new words and most names. A word this common in the vectors' corpus is real.
_COMMON, _COMMON_NAME = 60_000, 200_000
_SAME_SENSE = 0.5


def missing_apostrophes(text: str) -> Iterator[Splice]:
    if text.isascii() and _UNMARKED.isdisjoint(letter_runs(text)):
        return
    for match in _NO_APOSTROPHE.finditer(mask_code(text)):
        if not text[match.start() : match.end() + 1].isupper():  # IM
            yield Splice(match.start(), match.end(), match[0] + "'")


def typos(text: str, other: str, language: str, pipeline: Pipeline | None) -> Iterator[Splice]:
    """Only a word in no dictionary is a typo, so "desert" never stands for "dessert"."""
    if language not in DICTIONARIES:
        return
    ours, theirs = _words(text), _words(other)
    # The first letter is seldom wrong, and a prefix such as "un" is no slip.
    by_initial: dict[str, list[str]] = {}
    for word in sorted(theirs - ours):
        by_initial.setdefault(_bare(word[0]), []).append(word)
    meant = {}
    for word in ours - theirs:
        if candidates := by_initial.get(_bare(word[0])):
            middle, slips = bisect(candidates, word), 1 + (len(word) >= _LONG)
            near = [
                (edits, each)
                for each in candidates[max(middle - _REACH, 0) : middle + _REACH]
                if (edits := OSA.distance(_bare(word), _bare(each))) <= slips
            ]
            for _, each in sorted(near)[:_TRIED]:
                if _is_slip(word, each, language):
                    meant[word] = each
                    break
    if not meant:
        return
    cased = {word.lower(): word for word in _WORD.findall(other)}
    for match in _WORD.finditer(mask_code(text)):
        word = match[0]
        if (right := meant.get(word.lower())) and not _is_real(word, right, pipeline):
            mended = word[0] + cased.get(right, right)[1:] if word[0].isupper() else right
            yield Splice(*match.span(), mended)


@lru_cache(RECENT)
def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(mask_code(text).lower()))


def _is_slip(word: str, right: str, language: str) -> bool:
    # Any short string is near some word, and "printf" is more than a slip for "print".
    if len(right) <= len(word) <= 4 and sorted(_bare(word)) != sorted(_bare(right)):
        return False
    if word[:-1] == right and word[-1] not in f"es{right[-1]}":
        return False
    prefixes = [match[0] for each in (word, right) if (match := _OPPOSED.match(each))]
    if len(set(prefixes)) > 1:
        return False
    # The other dictionaries list few inflected forms.
    if language != "en" and _bare(word) != _bare(right):
        stem = min(len(word), len(right)) - 1
        if word[:stem] == right[:stem]:
            return False
    known = dictionary(language)
    unlisted = word not in known and right in known
    return unlisted and (language != "en" or _is_no_term(_bare(word), _bare(right)))


def _is_no_term(word: str, right: str) -> bool:
    """No dictionary has every term, so a slip in a rare word must look like one."""
    if is_everyday(right) or is_plain_slip(word, right):
        return True
    if OSA.distance(word, right) > 1:
        return False
    if len(word) < len(right):
        return True
    if TECHNICAL.search(word) and TECHNICAL.search(right):
        return False
    # Another consonant makes an osteoblast of an osteoclast, unless its key is the next one.
    changed = next((a + b for a, b in zip(word, right, strict=False) if a != b), "")
    slipped = changed in _KEYS or changed[::-1] in _KEYS or set(changed) <= set("aeiou")
    return slipped or len(word) > len(right)


def _is_real(word: str, right: str, pipeline: Pipeline | None) -> bool:
    if not word[1:].islower():
        return True
    if word.islower() and sorted(word) == sorted(right):
        return False
    if not pipeline:
        return len(word) < 5
    vectors, ranks = pipeline_vectors(pipeline), pipeline_ranks(pipeline)
    if (row := vectors.row(word)) is None:
        return False
    if word[0].isupper():
        return ranks[row] < _COMMON_NAME
    return ranks[row] < _COMMON and cosine(*vectors.embed([word, right])) < _SAME_SENSE


def _bare(word: str) -> str:
    """Without accents."""
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
