"""Word vectors, looked up by word in a memory-mapped matrix or made from a word's spelling."""

import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from treesim.text.vectors.compact import Quantised

UNKNOWN_RANGE = 0.05
# Random vectors have the width of the large pipeline's, and about their length.
RANDOM_WIDTH, RANDOM_SPREAD = 300, 0.35


@dataclass(frozen=True)
class WordVectors:
    name: str
    matrix: np.ndarray | Quantised
    find: Callable[[str], int | None]
    guess: Callable[[str], np.ndarray] | None = None  # an unknown word's direction
    spell: Callable[[Sequence[str]], np.ndarray] | None = None  # in place of the matrix

    def row(self, word: str) -> int | None:
        """The row of the word as written, else of its lower case."""
        row = self.find(word)
        return self.find(word.lower()) if row is None else row

    def embed(self, words: Sequence[str]) -> np.ndarray:
        """A vector for every word. An unknown word gets small noise that its spelling seeds."""
        if self.spell and words:
            return np.asarray(self.spell(words), np.float32)
        rows = list(map(self.row, words))
        table = np.asarray(self.matrix[[row or 0 for row in rows]], np.float32)
        for index in (index for index, row in enumerate(rows) if row is None):
            guess = self.guess if words[index].isalpha() else None
            table[index] = _unknown(words[index].lower(), self.matrix.shape[1], guess)
        return table


@lru_cache(maxsize=2048)  # the network and the aligner ask for the same words
def _unknown(word: str, width: int, guess: Callable[[str], np.ndarray] | None) -> np.ndarray:
    noise = np.random.default_rng(_seed(word)).uniform(-UNKNOWN_RANGE, UNKNOWN_RANGE, (width,))
    if not guess:
        return noise
    # Half stays noise, or any two rare names would seem to mean the same.
    guessed = guess(word)
    return (noise + guessed * np.linalg.norm(noise) / np.linalg.norm(guessed)) / math.sqrt(2)


def spelled_vectors(name: str, spell: Callable[[Sequence[str]], np.ndarray]) -> WordVectors:
    """Every word is known, and all share the matrix's one row of zeros."""
    return WordVectors(name, np.zeros_like(spell(["a"])), lambda _: 0, spell=spell)


def random_vectors(words: Sequence[str]) -> np.ndarray:
    generators = (np.random.default_rng(_seed(word)) for word in words)
    return np.array(
        [each.normal(0, RANDOM_SPREAD, RANDOM_WIDTH) for each in generators], np.float32
    )


def _seed(word: str) -> int:
    return zlib.crc32(word.lower().encode())
