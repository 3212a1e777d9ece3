"""A pipeline's word vectors, and how common their words are."""

import json
import math
from functools import cache
from pathlib import Path

import numpy as np

from treesim.errors import ResourceError
from treesim.resources.pipeline import (
    RANDOM_VECTORS,
    SMALL_FOLDER,
    OwnPipeline,
    Pipeline,
    pipeline_folder,
    pipeline_identity,
    vectors_source,
)
from treesim.runtime.imports import without
from treesim.text.vectors.compact import read_compact_vectors
from treesim.text.vectors.files import pinned_vectors
from treesim.text.vectors.table import WordVectors, random_vectors, spelled_vectors

# The rank of every word, where the vectors do not tell common words from rare ones.
_MIDDLING_RANK = 5000


def pipeline_vectors(pipeline: Pipeline = "large") -> WordVectors:
    """The pipeline's whole vocabulary, read without loading its parser."""
    if isinstance(source := vectors_source(pipeline), OwnPipeline):
        return _own_vectors(source)
    if source == "large":
        return _read_vocabulary(pipeline_folder() / "vocab", pipeline_identity())
    compact = read_compact_vectors(SMALL_FOLDER)
    return WordVectors(pipeline_identity(source), compact.matrix, compact.rows.get, compact.guess)


def pipeline_ranks(pipeline: Pipeline = "large") -> np.ndarray:
    """For each row of `pipeline_vectors`, the rank of its word by frequency, from 1."""
    if isinstance(source := vectors_source(pipeline), OwnPipeline):
        return _own_ranks(source)
    if source == "small":
        return read_compact_vectors(SMALL_FOLDER).ranks
    return _read_ranks(pipeline_folder() / "vocab", pipeline_identity())


@cache
def _own_vectors(pipeline: OwnPipeline) -> WordVectors:
    if pipeline.vectors == RANDOM_VECTORS:
        return spelled_vectors(RANDOM_VECTORS, random_vectors)
    if pipeline.vectors:
        return pinned_vectors(pipeline.vectors_sha256, [pipeline.vectors])
    from spacy.strings import StringStore
    from spacy.vectors import Vectors

    folder = Path(pipeline.folder) / "vocab"
    settings = folder / "vectors.cfg"
    if settings.is_file() and json.loads(settings.read_bytes()).get("mode") == "floret":
        floret = Vectors(strings=StringStore()).from_disk(folder, exclude=["strings"])
        return spelled_vectors(pipeline.identity, floret.get_batch)
    return _read_vocabulary(folder, pipeline.identity)


@cache
def _own_ranks(pipeline: OwnPipeline) -> np.ndarray:
    if (vectors := _own_vectors(pipeline)).spell:
        return np.array([_MIDDLING_RANK])
    if pipeline.vectors:  # such files list the commonest words first
        return np.arange(1, len(vectors.matrix) + 1)
    return _read_ranks(Path(pipeline.folder) / "vocab", pipeline.identity)


@cache
def _read_ranks(folder: Path, name: str) -> np.ndarray:
    # The rows are in no order, but the words are listed as GloVe's are, the commonest first.
    matrix, rows = read_vector_table(folder, name)
    ranks = np.full(len(matrix), len(rows))
    np.minimum.at(ranks, np.fromiter(rows.values(), np.int64), np.arange(1, len(rows) + 1))
    return ranks


@cache
def _read_vocabulary(folder: Path, name: str) -> WordVectors:
    with without("torch"):
        from spacy.strings import get_string_id

    matrix, rows = read_vector_table(folder, name)
    return WordVectors(name, matrix, lambda word: rows.get(get_string_id(word)))


@cache
def read_vector_table(folder: Path, _name: str = "") -> tuple[np.ndarray, dict[int, int]]:
    """A pipeline's matrix of vectors, and the row for the hash of each word.

    `_name` tells apart the pipelines that one folder has held.
    """
    import srsly

    try:
        matrix = np.asarray(np.load(folder / "vectors", mmap_mode="r"))
        rows = srsly.read_msgpack(folder / "key2row")
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"The word vectors in {folder} do not load ({error}). Delete or reinstall the pipeline."
        ) from error
    if not matrix.size:
        raise ResourceError(
            f"The pipeline in {folder.parent} has no word vectors. Use one that has, as spaCy's md "
            f"and lg ones do, or set model.vectors to a vector file or to {RANDOM_VECTORS}."
        )
    return matrix, rows


def cosine(first: np.ndarray, second: np.ndarray) -> float:
    """The cosine of two vectors, and 0 if either is zero."""
    norms = math.sqrt(float(first @ first) * float(second @ second))
    return float(first @ second) / norms if norms else 0.0
