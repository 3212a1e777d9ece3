"""ParFDA: shuffle a pool of any size into parts on disk, and select from them in parallel."""

import json
import math
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from joblib import Parallel, cpu_count, delayed

from treesim.errors import DataError
from treesim.rtm import fda
from treesim.rtm.corpus import Corpus
from treesim.rtm.tokens import tokenise
from treesim.runtime.progress import track

Line = tuple[str, ...]  # one text for each language of the pool

# The largest part bounds a process's memory.
PART_LINES = 250_000
# Below this, starting processes takes longer than selecting.
PARALLEL_LINES = 50_000
MAX_PROCESSES = 8


@dataclass(frozen=True)
class Selector:
    """Takes `budget` lines, or `share` of the pool if that is fewer."""

    budget: int
    share: float
    decay: fda.Decay | None  # None selects at random
    prefix: int | None = None
    parts: int = 2
    seed: int = 0

    def select(
        self, pool: Iterable[Line], languages: Sequence[str], task: Iterable[Sequence[str]]
    ) -> list[Line]:
        """The lines that best cover the tokenised sentences of `task`, best first."""
        vocabulary: dict[str, int] = {}
        features = fda.task_features(
            Corpus.encode(task, vocabulary), self.decay.order if self.decay else 0
        )
        with tempfile.TemporaryDirectory() as scratch:
            spool = Path(scratch) / "pool.jsonl"
            offsets = _write_spool(pool, spool)
            if not len(offsets):
                raise DataError("The corpus has no usable line. Give one with more sentences.")
            wanted = max(1, min(self.budget, round(self.share * len(offsets))))
            offsets = np.random.default_rng(self.seed).permutation(offsets)
            if self.decay is None:
                return _read_lines(spool, offsets[:wanted])
            count = min(max(self.parts, math.ceil(len(offsets) / PART_LINES)), len(offsets))
            jobs = [
                delayed(self._select_part)(
                    spool, np.sort(part), languages, vocabulary, features, math.ceil(wanted / count)
                )
                for part in np.array_split(offsets, count)
            ]
            processes = min(count, cpu_count(), MAX_PROCESSES)
            parallel = Parallel(
                processes if len(offsets) >= PARALLEL_LINES else 1, return_as="generator"
            )
            results = list(track(parallel(jobs), "Selecting interpretants", count))
            chosen, scores = map(np.concatenate, zip(*results, strict=True))
            return _read_lines(spool, chosen[np.argsort(-scores, kind="stable")[:wanted]])

    def _select_part(
        self,
        spool: Path,
        offsets: np.ndarray,
        languages: Sequence[str],
        vocabulary: dict[str, int],
        features: list[np.ndarray],
        budget: int,
    ) -> tuple[np.ndarray, np.ndarray]:
        assert self.decay is not None
        lines, vocabulary = _read_lines(spool, offsets), dict(vocabulary)
        sides = [
            Corpus.encode((tokenise(line[side], code, self.prefix) for line in lines), vocabulary)
            for side, code in enumerate(languages)
        ]
        chosen, scores = fda.select(sides, features, budget, self.decay)
        return offsets[chosen], scores


def _write_spool(pool: Iterable[Line], path: Path) -> np.ndarray:
    """Write the pool to `path`, and return where each line starts."""
    with path.open("wb") as file:
        lines = track(pool, "Reading the corpus")
        sizes = np.fromiter((file.write(f"{json.dumps(line)}\n".encode()) for line in lines), int)
    return sizes.cumsum() - sizes


def _read_lines(path: Path, offsets: np.ndarray) -> list[Line]:
    lines = []
    with path.open("rb") as file:
        for offset in offsets.tolist():
            file.seek(offset)
            lines.append(tuple(json.loads(file.readline())))
    return lines
