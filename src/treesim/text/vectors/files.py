"""Outside vector files, converted once to a memory-mapped form that their SHA-256 names."""

import json
import logging
import sys
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from treesim.errors import ModelError, ResourceError
from treesim.resources.cache import build_once, cache_dir
from treesim.resources.fingerprint import remembered_sha256
from treesim.runtime.atomic import atomic_folder
from treesim.runtime.progress import track
from treesim.text.vectors.formats import read_vectors
from treesim.text.vectors.table import WordVectors

log = logging.getLogger(__name__)


def file_vectors(path: str | Path) -> WordVectors:
    folder = cache_dir("vectors") / vector_file_hash(path)
    build_once(folder, lambda: _convert(Path(path).expanduser(), folder))
    return _open(folder)


def pinned_vectors(sha256: str, paths: Sequence[str]) -> WordVectors:
    """The vectors of the file with this hash: from the cache, else from one of `paths`."""
    if (folder := cache_dir("vectors") / sha256).is_dir():
        return _open(folder)
    present = [path for path in paths if Path(path).expanduser().is_file()]
    for path in present:
        if vector_file_hash(path) == sha256:
            return file_vectors(path)
    cause = f"{present[0]} has other contents" if present else "it is not there"
    raise ModelError(
        f"The model was trained with the vector file {paths[0]} (SHA-256 {sha256}), but {cause}. "
        "Put that file back, or run `python -m treesim.text.vector_files FILE` on a copy of it."
    )


def vector_file_hash(path: str | Path) -> str:
    try:
        return remembered_sha256(Path(path).expanduser())
    except OSError as error:
        raise ResourceError(
            f"Cannot read the vector file {path}: {error.strerror}. "
            "Name a GloVe, COMPOSES or word2vec file."
        ) from error


def _convert(file: Path, folder: Path) -> None:
    log.info("Converting %s into %s, which happens once", file, folder)
    words: dict[str, None] = {}
    repeats = width = 0
    with atomic_folder(folder) as draft:
        with (draft / "vectors.f32").open("wb") as matrix:
            for word, vector in track(read_vectors(file), f"Converting {file.name}"):
                if word in words:
                    repeats += 1
                    continue
                words[word], width = None, len(vector)
                matrix.write(vector.astype("<f4").tobytes())
        index = {"name": file.name, "width": width, "words": list(words)}
        (draft / "index.json").write_text(json.dumps(index))
    if repeats:
        log.warning("%d entries of %s repeat a word. Each keeps its first vector.", repeats, file)


@lru_cache(maxsize=8)
def _open(folder: Path) -> WordVectors:
    try:
        index = json.loads((folder / "index.json").read_text())
        shape = len(index["words"]), index["width"]
        matrix = np.asarray(np.memmap(folder / "vectors.f32", "<f4", "r", shape=shape))
    except (OSError, ValueError, KeyError) as error:
        raise ResourceError(
            f"The converted vectors in {folder} are damaged ({error}). Delete that folder."
        ) from error
    rows = {word: row for row, word in enumerate(index["words"])}
    return WordVectors(index["name"], matrix, rows.get)


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        for argument in sys.argv[1:]:
            log.info("%s: %d words, %d dimensions", argument, *file_vectors(argument).matrix.shape)
    except ResourceError as fault:
        raise SystemExit(f"error: {fault}") from None
