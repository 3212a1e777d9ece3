"""Word vectors whose sum imitates a transformer's sentence vector, at a tiny part of its cost.

A small network maps each word's pretrained vector to the teacher's space. Its output is long for
the words that the teacher attends to, and short for the rest.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtr

from treesim.text.vectors.lookup import UNKNOWN_RANGE, WordVectors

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


def student_vectors(weights: Mapping[str, np.ndarray], vectors: np.ndarray) -> np.ndarray:
    """The trained network in NumPy, so that scoring needs no torch."""

    def layer(name: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    hidden = layer("expand", vectors)
    hidden *= ndtr(hidden)  # GELU
    return (layer("direct", vectors) + layer("correct", hidden)) * expit(layer("weigh", hidden))
