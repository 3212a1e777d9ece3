"""Words of two texts that are spelt nearly alike, and may be one word or two terms."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq, Prefix
from Stemmer import Stemmer

from treesim.text.lexicons.dictionary import dictionary, is_everyday
from treesim.text.lexicons.nomenclature import TECHNICAL, are_other_terms
from treesim.text.lexicons.words import STOP_WORDS
from treesim.text.plain import RECENT
from treesim.text.vectors.lookup import pipeline_ranks, pipeline_vectors

_WORD, _VOWEL = re.compile(r"[\w@/\\]+"), re.compile("[aeiou]")
_COMPARED = re.compile(r"(?<![\w@/\\])[a-z]{4,30}(?![\w@/\\])")
_ALIKE = 0.6  # the share of letters that two words must have in common
_LONG = 7  # letters, from which two words that differ in two are alike
_FAMILIAR = 30_000  # the rank by frequency up to which vectors know what a word means
_MOST = 5  # pairs that are told
# Spellings of one sound, between which writers and countries choose.
_SOUNDS = [
    (re.compile(pattern), written)
    for pattern, written in [
        ("ph", "f"),
        ("[ao]e(?=\\w\\w)", "e"),
        ("(?<=[crt])h(?=[lrmoy])", ""),
        ("c(?=[eiy])|z", "s"),
        ("c|q", "k"),
        ("(?<=\\w\\w)y(?!ne)", "i"),
        ("our", "or"),
        ("re(?=s?$)", "er"),
        (r"(\w)\1", r"\1"),
    ]
]
_OF_A_PLACE = {"ns", "ian", "ians", "an", "ans", "ese"}
_LATIN_PLURALS = [{"a", "um"}, {"a", "on"}, {"i", "us"}, {"is", "es"}]


def look_alikes(first: str, second: str) -> list[str]:
    """A doubt about each two English words that vectors and models may take for each other."""
    words = _compared(first), _compared(second)
    ours, theirs = list(words[0] - words[1]), list(words[1] - words[0])
    scorer = OSA.normalized_similarity
    alike = [
        (word, other)
        for word in (ours if theirs else ())
        for other, _, _ in process.extract(
            word, theirs, scorer=scorer, score_cutoff=_ALIKE, limit=None
        )
    ]
    if not alike:
        return []
    places, found = (_places(first), _places(second)), []
    for lower in alike:
        (word, *here), (other, *there) = (
            own.get(it, (it,)) for own, it in zip(places, lower, strict=True)
        )
        if _are_confusable(word, other, same_place=here == there):
            found.append(sorted((word, other)))
    shown = sorted(found)[:_MOST]
    return [f'"{a}" and "{b}" look alike, and may be different things.' for a, b in shown]


def are_other_labels(word: str, other: str) -> bool:
    """Whether two words in one place are letters, or unlisted and no spellings of one word."""
    if len(word) == len(other) == 1:
        return (word + other).isalpha() and word.lower() != other.lower()
    if not (_is_unlisted(word) and _is_unlisted(other)):
        return False
    shortened = LCSseq.similarity(word, other) == min(len(word), len(other))
    if shortened or is_plain_slip(word, other) or _are_forms(word, other):
        return False
    if (edits := OSA.distance(word, other)) == 1:
        return word[:-1] == other[:-1]  # elsewhere, one letter is likelier a slip
    return edits > 2 or not any(it in dictionary("en") for it in _between(word, other))


def _between(word: str, other: str) -> Iterator[str]:
    """The words of which each of the two may be a slip."""
    for at, gone, letter in product(range(len(word) + 1), (0, 1), ["", *set(other)]):
        if OSA.distance(between := word[:at] + letter + word[at + gone :], other) == 1:
            yield between


def _is_unlisted(word: str) -> bool:
    if not (word.islower() and _COMPARED.fullmatch(word)):
        return False
    row = pipeline_vectors("small").row(word)
    familiar = row is not None and pipeline_ranks("small")[row] < _FAMILIAR
    return not familiar and word not in dictionary("en")


def is_plain_slip(word: str, right: str) -> bool:
    """Whether the two sound the same, or two letters have changed places."""
    swapped = sorted(word) == sorted(right) and OSA.distance(word, right) == 1
    return swapped or sound_alike(word, right)


def sound_alike(word: str, other: str) -> bool:
    return _sound(word) == _sound(other)


@lru_cache(RECENT)
def _compared(text: str) -> frozenset[str]:
    return frozenset(_COMPARED.findall(text.lower()))


def _places(text: str) -> dict[str, tuple[str, ...]]:
    """By its lower case, each word as typed, and the words before and after it."""
    words = _WORD.findall(text)
    lower = list(map(str.lower, words))
    places = zip(words, ["", *lower], [*lower[1:], ""], strict=False)
    return dict(zip(lower, places, strict=True))


@lru_cache(RECENT)
def _are_confusable(typed: str, other_typed: str, same_place: bool) -> bool:
    word, other = typed.lower(), other_typed.lower()
    letters, edits = min(len(word), len(other)), OSA.distance(word, other)
    close = edits <= 1 + (letters >= _LONG)
    if not (close or same_place) or word in STOP_WORDS or other in STOP_WORDS:
        return False
    if are_other_terms(word, other):
        return True
    if _are_forms(word, other) or sound_alike(word, other):
        return False
    if same_place and edits <= 2 and typed.istitle() and other_typed.istitle():
        return True
    if not (is_everyday(word) or is_everyday(other)):
        real = word in dictionary("en") and other in dictionary("en")
        return (close or letters >= _LONG) and (real or not is_plain_slip(word, other))
    # A model knows short everyday words apart, and "forgot" is a form of "forget".
    consonants = _VOWEL.sub("a", word) != _VOWEL.sub("a", other)
    return same_place and close and letters >= 6 and consonants


def _are_forms(word: str, other: str) -> bool:
    shared = Prefix.similarity(word, other)
    endings = {word[shared:], other[shared:]}
    if endings == {"", "e"}:  # "larvae" is a plural, and "silicone" is not
        return word[shared - 1] == "a"
    if endings in ({"", "i"}, {"", "n"}) or (min(map(len, endings)) <= 1 and endings & _OF_A_PLACE):
        return True
    if "s" not in endings and all(map(TECHNICAL.search, (word, other))):
        return False
    stems = Stemmer("english").stemWords([word, other])
    return stems[0] == stems[1] or endings in _LATIN_PLURALS


@lru_cache(RECENT)
def _sound(word: str) -> str:
    for pattern, written in _SOUNDS:
        word = pattern.sub(written, word)
    return word
