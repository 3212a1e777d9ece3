"""How alike two words are, for the aligner: 1 for one word, 0.9 for a paraphrase, else 0."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np
from nltk.stem.snowball import EnglishStemmer

from treesim.text.sentence import Sentence
from treesim.text.vectors import WordVectors
from treesim.text.words import STOP_WORDS, is_punctuation

SAME = 1.0
PARAPHRASE = 0.9

Link = tuple[int, int]

_STEMMER = EnglishStemmer()


class Paraphrases(Protocol):
    def matches(self, first: Sequence[str], second: Sequence[str]) -> Iterable[Link]:
        """The positions of the lower-case words that paraphrase each other."""


class ListedParaphrases:
    """Paraphrases from a list such as PPDB."""

    def __init__(self, paraphrases: Mapping[str, set[str]]) -> None:
        self.paraphrases = paraphrases

    def matches(self, first: Sequence[str], second: Sequence[str]) -> Iterable[Link]:
        for i, word in enumerate(first):
            if listed := self.paraphrases.get(word):
                yield from ((i, j) for j, other in enumerate(second) if other in listed)


class NearbyVectors:
    """Words are paraphrases when the cosine of their vectors reaches `threshold`."""

    def __init__(self, vectors: WordVectors, threshold: float = 0.65) -> None:
        self.vectors = vectors
        self.threshold = threshold

    def matches(self, first: Sequence[str], second: Sequence[str]) -> Iterable[Link]:
        rows, columns = np.nonzero(self._units(first) @ self._units(second).T >= self.threshold)
        return zip(rows.tolist(), columns.tolist(), strict=True)

    def _units(self, words: Sequence[str]) -> np.ndarray:
        table = self.vectors.embed(words)
        return table / np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-9)


def similar_words(first: Sentence, second: Sentence, paraphrases: Paraphrases) -> dict[Link, float]:
    """The similarity of every pair of tokens that has any: the better of forms and lemmas."""
    similar: dict[Link, float] = {}
    for words in (first.words, second.words), (first.lemmas, second.lemmas):
        left, right = ([word.lower() for word in side] for side in words)
        for i, j in paraphrases.matches(left, right):
            numbers = first.tags[i] == second.tags[j] == "CD"
            if _may_paraphrase(left[i], right[j], numbers):
                similar.setdefault((i, j), PARAPHRASE)
        positions = defaultdict(list)
        for j, word in enumerate(right):
            positions[_root(word)].append(j)
        for i, word in enumerate(left):
            similar.update(((i, j), SAME) for j in positions.get(_root(word), ()))
    return similar


@lru_cache(maxsize=200_000)
def _root(word: str) -> str:
    """The stem without dots, hyphens and commas, so that "U.S." is "US"."""
    return _STEMMER.stem(re.sub(r"[-.,]", "", word) or word)


def _may_paraphrase(first: str, second: str, both_numbers: bool) -> bool:
    if first.isdigit() == second.isdigit() and (first.isdigit() or both_numbers):
        return False
    if is_punctuation(first) or is_punctuation(second):
        return False
    return (first in STOP_WORDS) == (second in STOP_WORDS)
