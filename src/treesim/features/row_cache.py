"""Costly values kept for each pair, so that data sets share them and a stopped run loses little."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing

import numpy as np

from treesim.errors import ResourceError
from treesim.progress import track
from treesim.resources.cache import cache_dir, digest

Texts = tuple[str, str]
CHUNK = 512
# Raise this when stored values change. They take too long to make anew at every change of code.
ROWS_VERSION = 1


def pair_rows(
    pairs: Sequence[Texts],
    compute: Callable[[list[Texts]], np.ndarray],
    description: str,
    key: object | None,
) -> np.ndarray:
    """`compute` of each distinct pair. `key` names all else that shapes it; None skips the disk."""
    path = ":memory:" if key is None else cache_dir("rows") / f"{digest(key)}.sqlite"
    names = {texts: digest(texts) for texts in pairs}
    try:
        with closing(sqlite3.connect(path, timeout=120)) as database:

            def stored(texts: Texts) -> tuple[bytes] | None:
                return database.execute(
                    "SELECT row FROM rows WHERE name = ?", [names[texts]]
                ).fetchone()

            database.execute("CREATE TABLE IF NOT EXISTS rows (name PRIMARY KEY, row)")
            missing = [texts for texts in names if not stored(texts)]
            # Similar lengths in a chunk leave less padding in its batches.
            missing.sort(key=lambda texts: (sum(map(len, texts)), sorted(texts)))
            for start in track(range(0, len(missing), CHUNK), description):
                chunk = missing[start : start + CHUNK]
                rows = zip(
                    map(names.get, chunk), map(bytes, compute(chunk).astype("<f8")), strict=True
                )
                with database:
                    database.executemany("INSERT OR REPLACE INTO rows VALUES (?, ?)", rows)
            return np.array([np.frombuffer((stored(texts) or (b"",))[0], "<f8") for texts in pairs])
    except sqlite3.Error as error:
        raise ResourceError(
            f"The cache {path} cannot be used ({error}). "
            "Delete it, or set TREESIM_CACHE to another folder."
        ) from error
