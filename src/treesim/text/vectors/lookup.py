"""Word vectors, looked up by word in a memory-mapped matrix."""

import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from treesim.errors import ResourceError
from treesim.resources.pipeline import pipeline_folder, pipeline_identity
from treesim.runtime.imports import without

UNKNOWN_RANGE = 0.05


@dataclass(frozen=True)
class WordVectors:
    name: str
    matrix: np.ndarray
    find: Callable[[str], int | None]

    def row(self, word: str) -> int | None:
        """The row of the word as written, else of its lower case."""
        row = self.find(word)
        return self.find(word.lower()) if row is None else row

    def embed(self, words: Sequence[str]) -> np.ndarray:
        """A vector for every word. An unknown word gets small noise that its spelling seeds."""
        table = np.empty((len(words), self.matrix.shape[1]), dtype=np.float32)
        for index, word in enumerate(words):
            if (row := self.row(word)) is not None:
                table[index] = self.matrix[row]
            else:
                noise = np.random.default_rng(zlib.crc32(word.lower().encode()))
                table[index] = noise.uniform(-UNKNOWN_RANGE, UNKNOWN_RANGE, table.shape[1])
        return table


def pipeline_vectors() -> WordVectors:
    """The spaCy pipeline's whole vocabulary, read without loading the pipeline."""
    return _read_vocabulary(pipeline_folder() / "vocab", pipeline_identity())


def pipeline_ranks() -> np.ndarray:
    """For each row of `pipeline_vectors`, the rank of its word by frequency, from 1."""
    return _read_ranks(pipeline_folder() / "vocab")


@cache
def _read_ranks(folder: Path) -> np.ndarray:
    # The rows are in no order, but the words are listed as GloVe's are, the commonest first.
    matrix, rows = read_vector_table(folder)
    ranks = np.full(len(matrix), len(rows))
    np.minimum.at(ranks, np.fromiter(rows.values(), np.int64), np.arange(1, len(rows) + 1))
    return ranks


@cache
def _read_vocabulary(folder: Path, name: str) -> WordVectors:
    with without("torch"):
        from spacy.strings import get_string_id

    matrix, rows = read_vector_table(folder)
    return WordVectors(name, matrix, lambda word: rows.get(get_string_id(word)))


@cache
def read_vector_table(folder: Path) -> tuple[np.ndarray, dict[int, int]]:
    """A pipeline's matrix of vectors, and the row for the hash of each word."""
    import srsly

    try:
        matrix = np.asarray(np.load(folder / "vectors", mmap_mode="r"))
        rows = srsly.read_msgpack(folder / "key2row")
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"The word vectors in {folder} do not load ({error}). Delete or reinstall the pipeline."
        ) from error
    if not matrix.size:
        raise ResourceError(f"{folder} holds no word vectors. Use the pipeline en_core_web_lg.")
    return matrix, rows


def cosine(first: np.ndarray, second: np.ndarray) -> float:
    """The cosine of two vectors, and 0 if either is zero."""
    norms = math.sqrt(float(first @ first) * float(second @ second))
    return float(first @ second) / norms if norms else 0.0
