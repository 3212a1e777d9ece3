"""Word vectors whose sum imitates a transformer's sentence vector, at a tiny part of its cost.

A small network maps each word's pretrained vector to the teacher's space. Its output is long for
the words that the teacher attends to, and short for the rest.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from treesim.text.vectors.table import UNKNOWN_RANGE, WordVectors

_TOKEN = re.compile(r"\w+(?=n't)|n't|(?<=\w)'\w+|\w+(?:[.,]\d+)*|\S")
# Scales an unknown word's noise to the length of a real vector, so that it matches only itself.
UNKNOWN_SCALE = 0.6 / UNKNOWN_RANGE


def split_words(text: str) -> list[str]:
    return _TOKEN.findall(text.replace("’", "'"))


@dataclass(frozen=True)
class Words:
    """Texts as rows of a table of their distinct words' vectors."""

    rows: list[np.ndarray]
    table: np.ndarray
    spellings: Sequence[str] = ()

    @classmethod
    def of(cls, texts: Sequence[str], vectors: WordVectors) -> "Words":
        known: dict[str, int] = {}

        def row(word: str) -> int:
            # The teacher reads no case, and a headline's capitals say nothing.
            word = word if vectors.find(word.lower()) is None else word.lower()
            return known.setdefault(word, len(known))

        rows = [
            np.array([row(word) for word in words], np.int64) for words in map(split_words, texts)
        ]
        table = vectors.embed(list(known))
        table[[vectors.row(word) is None for word in known]] *= UNKNOWN_SCALE
        return cls(rows, table, list(known))


def student_vectors(
    weights: Mapping[str, np.ndarray], vectors: np.ndarray, exact: bool = True
) -> np.ndarray:
    """The trained network in NumPy, so that scoring needs no torch.

    Unless `exact`, GELU takes its usual tanh form, which is quicker and spares importing SciPy.
    """

    def layer(name: str, inputs: np.ndarray) -> np.ndarray:
        outputs = inputs @ weights[f"{name}.weight"].T
        outputs += weights[f"{name}.bias"]
        return outputs

    hidden = layer("expand", vectors)
    if exact:
        from scipy.special import ndtr

        hidden *= ndtr(hidden)
    else:
        for rows in np.array_split(hidden, 1 + len(hidden) // 32):  # each fits a core's cache
            rows *= 0.5 + 0.5 * np.tanh(rows * (0.7978845608 + 0.0356774081 * rows * rows))
    length = 0.5 + 0.5 * np.tanh(0.5 * layer("weigh", hidden))
    outputs = layer("direct", vectors)
    outputs += layer("correct", hidden)
    outputs *= length
    return outputs


def sentence_vectors(
    weights: Mapping[str, np.ndarray], texts: Sequence[str], vectors: WordVectors, exact: bool
) -> np.ndarray:
    words = Words.of(texts, vectors)
    table = student_vectors(weights, words.table.astype(np.float64), exact)
    return np.array([table[rows].sum(axis=0) for rows in words.rows])
