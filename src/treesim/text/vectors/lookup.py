"""Word vectors, looked up by word in a memory-mapped matrix."""

import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from treesim.errors import ResourceError
from treesim.resources.pipeline import SMALL_FOLDER, Pipeline, pipeline_folder, pipeline_identity
from treesim.runtime.imports import without
from treesim.text.vectors.compact import Quantised, read_compact_vectors

UNKNOWN_RANGE = 0.05


@dataclass(frozen=True)
class WordVectors:
    name: str
    matrix: np.ndarray | Quantised
    find: Callable[[str], int | None]
    guess: Callable[[str], np.ndarray] | None = None  # an unknown word's direction

    def row(self, word: str) -> int | None:
        """The row of the word as written, else of its lower case."""
        row = self.find(word)
        return self.find(word.lower()) if row is None else row

    def embed(self, words: Sequence[str]) -> np.ndarray:
        """A vector for every word. An unknown word gets small noise that its spelling seeds."""
        rows = list(map(self.row, words))
        table = np.asarray(self.matrix[[row or 0 for row in rows]], np.float32)
        for index in (index for index, row in enumerate(rows) if row is None):
            table[index] = self._unknown(words[index])
        return table

    def _unknown(self, word: str) -> np.ndarray:
        generator = np.random.default_rng(zlib.crc32(word.lower().encode()))
        noise: np.ndarray = generator.uniform(
            -UNKNOWN_RANGE, UNKNOWN_RANGE, (self.matrix.shape[1],)
        )
        if not (self.guess and word.isalpha()):
            return noise
        # Half stays noise, or any two rare names would seem to mean the same.
        guess = self.guess(word)
        return (noise + guess * np.linalg.norm(noise) / np.linalg.norm(guess)) / math.sqrt(2)


def pipeline_vectors(pipeline: Pipeline = "large") -> WordVectors:
    """The pipeline's whole vocabulary, read without loading its parser."""
    if pipeline == "large":
        return _read_vocabulary(pipeline_folder() / "vocab", pipeline_identity())
    compact = read_compact_vectors(SMALL_FOLDER)
    return WordVectors(pipeline_identity(pipeline), compact.matrix, compact.rows.get, compact.guess)


def pipeline_ranks(pipeline: Pipeline = "large") -> np.ndarray:
    """For each row of `pipeline_vectors`, the rank of its word by frequency, from 1."""
    if pipeline == "small":
        return read_compact_vectors(SMALL_FOLDER).ranks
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
