"""Sentences as one array of word numbers, and their n-grams as 64-bit keys."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Corpus:
    words: np.ndarray  # int32
    starts: np.ndarray  # sentence n is words[starts[n] : starts[n + 1]]

    @classmethod
    def encode(cls, sentences: Iterable[Sequence[str]], vocabulary: dict[str, int]) -> "Corpus":
        """Number the words by `vocabulary`, adding those that it lacks."""
        words, starts = array("i"), array("q", [0])
        for sentence in sentences:
            words.extend([vocabulary.setdefault(word, len(vocabulary)) for word in sentence])
            starts.append(len(words))
        return cls(np.array(words, np.int32), np.array(starts, np.int64))

    @classmethod
    def join(cls, parts: Sequence["Corpus"]) -> "Corpus":
        lengths = np.concatenate([[0], *(part.lengths for part in parts)])
        return cls(np.concatenate([part.words for part in parts]), lengths.cumsum())

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    @cached_property
    def owners(self) -> np.ndarray:
        """The sentence of each token."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def select(self, sentences: np.ndarray) -> "Corpus":
        lengths = self.lengths[sentences]
        starts = np.append(0, lengths.cumsum())
        shifts = np.repeat(self.starts[sentences] - starts[:-1], lengths)
        return Corpus(self.words[np.arange(starts[-1]) + shifts], starts)

    def backwards(self) -> "Corpus":
        """Each sentence with its words in reverse."""
        mirrors = (self.starts[:-1] + self.starts[1:] - 1)[self.owners]
        return Corpus(self.words[mirrors - np.arange(len(self.words))], self.starts)

    def with_words(self, words: np.ndarray) -> "Corpus":
        return Corpus(words.astype(np.int32), self.starts)

    def sums(self, by_token: np.ndarray) -> np.ndarray:
        return np.bincount(self.owners, by_token, len(self)).astype(np.float64)

    def means(self, by_token: np.ndarray) -> np.ndarray:
        return ratio(self.sums(by_token), self.lengths)

    def least(self, by_token: np.ndarray) -> np.ndarray:
        """Each sentence's smallest value, and 0 for an empty sentence."""
        least, filled = np.zeros(len(self)), self.lengths > 0
        least[filled] = np.minimum.reduceat(by_token, self.starts[:-1][filled])
        return least

    def grams(self, offsets: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """The first token and key of each gram, where offsets (0, 1) mean bigrams."""
        reach = np.arange(len(self.words)) + offsets[-1]
        firsts = np.flatnonzero(reach < self.starts[1:][self.owners])
        keys = np.zeros(len(firsts), np.uint64)
        for offset in offsets:
            keys = extend_keys(keys, self.words[firsts + offset])
        return firsts, keys


def extend_keys(keys: np.ndarray, words: np.ndarray) -> np.ndarray:
    """The keys of grams that are one word longer. Negative numbers, for markers, are words too."""
    mixed = (keys + (words.astype(np.int64) + 8).astype(np.uint64)) * _MULTIPLIER
    return mixed ^ (mixed >> np.uint64(29))


def locate(known: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Each key's position in the sorted array `known`, or -1."""
    if not len(known):
        return np.full(len(keys), -1)
    positions = np.searchsorted(known, keys).clip(max=len(known) - 1)
    return np.where(known[positions] == keys, positions, -1)


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """top / bottom, and 0 where bottom is 0."""
    return np.where(bottom != 0, top / np.where(bottom != 0, bottom, 1), 0.0)
