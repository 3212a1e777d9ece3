"""How alike two words are, for the aligner: 1 for one word, 0.9 for a paraphrase, else 0."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Literal, Protocol, get_args

import numpy as np

from treesim.alignment.view import View
from treesim.errors import ConfigError
from treesim.resources.pipeline import Pipeline
from treesim.text.lexicons.ppdb import load_ppdb
from treesim.text.lexicons.stems import opening_of, root
from treesim.text.lexicons.words import is_content
from treesim.text.vectors.lookup import pipeline_vectors
from treesim.text.vectors.table import WordVectors

SAME = 1.0
PARAPHRASE = 0.9
# A repeated word is tried against this many of its match's occurrences on either side of its own
# rank, which keeps repetitive text from costing the square of its length.
REACH = 12

Link = tuple[int, int]
Source = Literal["ppdb", "vectors"]


class Paraphrases(Protocol):
    def matches(self, first: Sequence[str], second: Sequence[str]) -> Iterable[tuple[str, str]]:
        """The pairs, one from each list of distinct lower-case words, that are paraphrases."""


class ListedParaphrases:
    """Paraphrases from a list such as PPDB."""

    def __init__(self, paraphrases: Mapping[str, set[str]]) -> None:
        self.paraphrases = paraphrases

    def matches(self, first: Sequence[str], second: Sequence[str]) -> Iterable[tuple[str, str]]:
        others = set(second)
        for word in first:
            if listed := self.paraphrases.get(word):
                for other in listed & others:
                    yield word, other


class NearbyVectors:
    """Words are paraphrases when the cosine of their vectors reaches `threshold`."""

    def __init__(self, vectors: WordVectors, threshold: float = 0.82) -> None:
        self.vectors = vectors
        self.threshold = threshold
        self._units: dict[str, np.ndarray] = {}

    def matches(self, first: Sequence[str], second: Sequence[str]) -> Iterable[tuple[str, str]]:
        if not (first and second):
            return []
        self.prepare([*first, *second])
        ours, theirs = (np.array([self._units[it] for it in words]) for words in (first, second))
        rows, columns = (ours @ theirs.T >= self.threshold).nonzero()
        return [(first[i], second[j]) for i, j in zip(rows.tolist(), columns.tolist(), strict=True)]

    def prepare(self, words: Iterable[str]) -> None:
        """Many words are looked up far sooner together."""
        if new := list(set(words).difference(self._units)):
            table = self.vectors.embed(new)
            table /= np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-9)
            self._units.update(zip(new, table, strict=True))


def load_paraphrases(source: str, pipeline: Pipeline = "large") -> Paraphrases:
    if source not in get_args(Source):
        raise ConfigError(f"There is no word similarity {source!r}. Use 'ppdb' or 'vectors'.")
    if source == "vectors":
        return NearbyVectors(pipeline_vectors(pipeline))
    return ListedParaphrases(load_ppdb())


class WordSimilarity:
    """The similarity of any word of `first` to any of `second`: the better of forms and lemmas.

    It is worked out once for each kind of word, so repeats cost nothing.
    """

    def __init__(self, first: View, second: View, paraphrases: Paraphrases) -> None:
        self._kinds = _kinds(first), _kinds(second)
        self._table: dict[_Kind, dict[_Kind, float]] = {kind: {} for kind in self._kinds[0]}
        self._rows = [self._table[kind] for kind in self._kinds[0]]
        left, right = (_by_spelling(kinds) for kinds in self._kinds)
        for word, other in paraphrases.matches(
            *([*filter(is_content, it)] for it in (left, right))
        ):
            if word != other and not (word[:1].isdigit() and other[:1].isdigit()):
                self._record(left[word], right[other], PARAPHRASE)
        by_root: dict[str, list[_Kind]] = defaultdict(list)
        # Stemming is slow, and leaves a word's opening as it is.
        openings = set(map(opening_of, left)) & set(map(opening_of, right))
        for word, kinds in right.items():
            if opening_of(word) in openings:
                by_root[root(word)] += kinds
        for word, kinds in left.items():
            if opening_of(word) in openings and (same := by_root.get(root(word))):
                self._record(kinds, same, SAME)

    def __call__(self, i: int, j: int) -> float:
        return self._rows[i].get(self._kinds[1][j], 0.0)

    def having_match(self, first: Iterable[int], second: Iterable[int]) -> set[int]:
        """The words of `first` that have any similarity to one of `second`."""
        kinds = {self._kinds[1][j] for j in second}
        return {i for i in first if not kinds.isdisjoint(self._rows[i])}

    def pairs(self, first: Iterable[int], second: Iterable[int]) -> Iterator[Link]:
        """The pairs of these words that have any similarity."""
        left, right = defaultdict(list), defaultdict(list)
        for i in first:
            if self._rows[i]:
                left[self._kinds[0][i]].append(i)
        for j in second if left else ():
            right[self._kinds[1][j]].append(j)
        for kind, positions in left.items():
            for other in self._table[kind]:
                if other in right:
                    yield from within_reach(positions, right[other])

    def _record(self, kinds: "list[_Kind]", others: "list[_Kind]", value: float) -> None:
        for kind in kinds:
            for other in others:
                if value == SAME or not (kind[2] and other[2]):
                    self._table[kind][other] = value


def within_reach(first: Sequence[int], second: Sequence[int]) -> Iterator[Link]:
    """Every pair of the two lists' positions, or if both are long, those of similar rank."""
    if len(first) <= REACH or len(second) <= REACH:
        return product(first, second)
    return (
        (i, j)
        for rank, i in enumerate(first)
        for j in second[max(rank - REACH, 0) : rank + REACH + 1]
    )


_Kind = tuple[str, str, bool]  # form, lemma, and whether it is a number word


def _kinds(view: View) -> list[_Kind]:
    return [
        (form, lemma, tag == "CD" and form.isalpha())
        for form, lemma, tag in zip(view.forms, view.lemmas, view.tags, strict=True)
    ]


def _by_spelling(kinds: list[_Kind]) -> dict[str, list[_Kind]]:
    found: dict[str, list[_Kind]] = {}
    for kind in dict.fromkeys(kinds):
        found.setdefault(kind[0], []).append(kind)
        if kind[1] != kind[0]:
            found.setdefault(kind[1], []).append(kind)
    return found
