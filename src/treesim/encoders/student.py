"""Word vectors whose sum imitates a transformer's sentence vector, at a tiny part of its cost.

A small network maps each word's pretrained vector to the teacher's space. Its output is long for
the words that the teacher attends to, and short for the rest.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from treesim.encoders.grid import on_grid
from treesim.resources.pipeline import Pipeline
from treesim.text.vectors.lookup import pipeline_vectors
from treesim.text.vectors.table import UNKNOWN_RANGE, WordVectors
from treesim.text.vectors.wordpieces import wordpiece_vectors

_TOKEN = re.compile(r"\w+(?=n't)|n't|(?<=\w)'\w+|\w+(?:[.,]\d+)*|\S")
# Scales an unknown word's noise to the length of a real vector, so that it matches only itself.
UNKNOWN_SCALE = 0.6 / UNKNOWN_RANGE
# The grids of single precision, on which a layer's sums are exact up to 128.
VALUE_BITS, WEIGHT_BITS = 7, 10
# The words and the students that a process keeps.
REMEMBERED, STUDENTS = 30_000, 4
# Among the weights of a student that reads word pieces.
WORDPIECES = "wordpieces"


def split_words(text: str) -> list[str]:
    return _TOKEN.findall(text.replace("’", "'"))


def source_of(weights: Mapping[str, np.ndarray], pipeline: Pipeline) -> WordVectors:
    """The vectors that a student reads."""
    return wordpiece_vectors() if WORDPIECES in weights else pipeline_vectors(pipeline)


@dataclass(frozen=True)
class Words:
    """Texts as rows of a table of their distinct words' vectors."""

    rows: list[np.ndarray]
    table: np.ndarray
    spellings: Sequence[str] = ()

    @classmethod
    def of(cls, texts: Sequence[str], vectors: WordVectors) -> "Words":
        rows, spellings = _numbered(texts, vectors)
        return cls(rows, _inputs(spellings, vectors), spellings)


def _numbered(texts: Sequence[str], vectors: WordVectors) -> tuple[list[np.ndarray], list[str]]:
    known: dict[str, int] = {}

    @cache
    def row(word: str) -> int:
        # The teacher reads no case, and a headline's capitals say nothing.
        word = word if vectors.find(word.lower()) is None else word.lower()
        return known.setdefault(word, len(known))

    return [np.array(list(map(row, split_words(text))), np.int64) for text in texts], list(known)


def _inputs(words: Sequence[str], vectors: WordVectors) -> np.ndarray:
    table = vectors.embed(words)
    table[[vectors.row(word) is None for word in words]] *= UNKNOWN_SCALE
    return table


def student_vectors(
    weights: Mapping[str, np.ndarray], vectors: np.ndarray, exact: bool = True, single: bool = False
) -> np.ndarray:
    """The trained network in NumPy, so that scoring needs no torch.

    Unless `exact`, GELU takes its usual tanh form, which is quicker and spares importing SciPy.
    """

    def layer(name: str, inputs: np.ndarray) -> np.ndarray:
        outputs = inputs @ weights[f"{name}.weight"].T
        outputs += weights[f"{name}.bias"]
        return outputs

    def fixed(values: np.ndarray) -> np.ndarray:
        return on_grid(values, VALUE_BITS) if single else values

    hidden = layer("expand", vectors := fixed(vectors))
    if exact:
        from scipy.special import ndtr

        hidden *= ndtr(hidden)
    else:
        for start in range(0, len(hidden), 64):  # each part fits a core's cache
            rows = hidden[start : start + 64]
            rows *= 0.5 + 0.5 * np.tanh(rows * (0.7978845608 + 0.0356774081 * rows * rows))
    length = 0.5 + 0.5 * np.tanh(0.5 * layer("weigh", hidden := fixed(hidden)))
    outputs = layer("direct", vectors)
    outputs += layer("correct", hidden)
    outputs *= length
    return outputs


class Student:
    """A trained network, with the vectors that it has lately worked out."""

    def __init__(
        self, weights: Mapping[str, np.ndarray], source: WordVectors, single: bool
    ) -> None:
        self.source, self.single = source, single
        self.dtype = np.float32 if single else np.float64
        self.weights = {
            name: on_grid(values, WEIGHT_BITS) if single else values.astype(np.float64)
            for name, values in weights.items()
        }
        self._known: dict[str, np.ndarray] = {}

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        # Replaced and never emptied, since another thread may be reading it.
        known = self._known = self._known if len(self._known) < REMEMBERED else {}
        if new := [word for word in words if word not in known]:
            table = student_vectors(self.weights, _inputs(new, self.source), False, self.single)
            known.update(zip(new, table, strict=True))
        width = len(self.weights["direct.bias"])
        return np.array([known[word] for word in words], self.dtype).reshape(-1, width)

    def sums(self, texts: Sequence[str]) -> np.ndarray:
        rows, words = _numbered(texts, self.source)
        table = self.vectors(words)
        return np.array([table.take(each, axis=0).sum(axis=0) for each in rows])


_students: dict[tuple, Student] = {}


def load_student(weights: Mapping[str, np.ndarray], pipeline: Pipeline, single: bool) -> Student:
    """Families and copies of a model share one, so that a process works out a word once."""
    source = source_of(weights, pipeline)
    # Trained biases tell students apart, and are quicker to compare than all their weights.
    key = source.name, single, weights["direct.bias"].tobytes(), weights["expand.bias"].tobytes()
    if (student := _students.get(key)) is None:
        if len(_students) >= STUDENTS:
            _students.clear()
        student = _students[key] = Student(weights, source, single)
    return student
