"""Costly values kept for each pair, so that data sets share them and a stopped run loses little."""

from collections.abc import Callable, Sequence

import numpy as np

from treesim.resources.cache import cache_dir
from treesim.resources.database import open_database
from treesim.resources.fingerprint import fingerprint
from treesim.runtime.progress import track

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
    path = ":memory:" if key is None else cache_dir("rows") / f"{fingerprint(key)}.sqlite"
    names = {texts: fingerprint(texts) for texts in pairs}
    with open_database(path, "rows (name PRIMARY KEY, row)") as database:

        def stored(texts: Texts) -> tuple[bytes] | None:
            return database.execute(
                "SELECT row FROM rows WHERE name = ?", [names[texts]]
            ).fetchone()

        missing = [texts for texts in names if not stored(texts)]
        # Similar lengths in a chunk leave less padding in its batches.
        missing.sort(key=lambda texts: (sum(map(len, texts)), sorted(texts)))
        for start in track(range(0, len(missing), CHUNK), description):
            chunk = missing[start : start + CHUNK]
            rows = zip(map(names.get, chunk), map(bytes, compute(chunk).astype("<f8")), strict=True)
            with database:
                database.executemany("INSERT OR REPLACE INTO rows VALUES (?, ?)", rows)
        return np.array([np.frombuffer((stored(texts) or (b"",))[0], "<f8") for texts in pairs])
