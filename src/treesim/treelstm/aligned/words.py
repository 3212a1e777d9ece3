"""What the aligned network knows of a word by itself."""

import zlib
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from treesim.text.lexicons.words import is_content, is_punctuation
from treesim.text.vectors.lookup import pipeline_ranks, pipeline_vectors

# The mean vector of this many common words is taken from each word's.
COMMON_WORDS = 20_000
# A word of this rank has half of a rare word's weight.
HALF_WEIGHT_RANK = 200
TRIGRAM_SLOTS = 256
_NEGATIONS = frozenset({"no", "not", "n't", "n’t", "never", "nobody", "none", "nothing", "without"})
_QUESTIONS = frozenset({"how", "why", "when", "where", "who", "whom", "what", "which"})

Vectors = Callable[[Sequence[str]], tuple[np.ndarray, np.ndarray]]
"""From words to a vector for each, and its weight in a sentence."""


class WordTable(NamedTuple):
    vectors: np.ndarray  # of unit length
    weights: np.ndarray
    trigrams: np.ndarray  # hashed, and of unit length
    kinds: np.ndarray  # WORD_KINDS


def word_table(words: Sequence[str], vectors: Vectors) -> WordTable:
    known = pipeline_vectors()
    # A headline's capitals say nothing of a word's meaning.
    lowered = [word if known.find(word.lower()) is None else word.lower() for word in words]
    table, weights = vectors(lowered)
    trigrams = np.zeros((len(words), TRIGRAM_SLOTS))
    for row, word in enumerate(words):
        framed = f"<{word.lower()}>"
        for start in range(len(word)):
            trigrams[row, zlib.crc32(framed[start : start + 3].encode()) % TRIGRAM_SLOTS] = 1
    kinds = [
        (
            any(map(str.isdigit, word)),
            word.lower() in _NEGATIONS,
            word.lower() in _QUESTIONS,
            is_content(word),
            is_punctuation(word),
            word[:1].isupper(),
            known.row(word) is None,
        )
        for word in words
    ]
    arrays = unit(table), weights, unit(trigrams), kinds
    return WordTable(*(np.asarray(each, np.float32) for each in arrays))


def centred_vectors(words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The pipeline's vectors, less what all words share. An unknown word counts as rare."""
    known = pipeline_vectors()
    rows = np.array([-1 if (row := known.row(word)) is None else row for word in words])
    table = known.embed(words) - np.outer(rows >= 0, _mean_vector(known.name))
    ranks = np.where(rows >= 0, pipeline_ranks()[rows], len(known.matrix))
    return table, ranks / (ranks + HALF_WEIGHT_RANK)


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)


@cache
def _mean_vector(_pipeline: str) -> np.ndarray:
    return (
        pipeline_vectors().matrix[pipeline_ranks() <= COMMON_WORDS].mean(axis=0, dtype=np.float64)
    )
