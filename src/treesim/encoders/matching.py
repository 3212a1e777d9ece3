"""Aligning two sentences' words by the cosines of their vectors."""

from collections.abc import Iterable, Iterator

import numpy as np

COLUMNS = (
    "least_covered",
    "most_covered",
    "least_covered_weighted",
    "most_covered_weighted",
    "worst_word",
    "milder_worst_word",
    "mutual",
)
# Cosines held at once. Two long texts would otherwise need gigabytes.
BLOCK = 4_000_000
# From this many words on, it pays to compare a repeated word only once.
LONG = 500


def lengths_of(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(lengths_of(vectors), 1e-9)[..., None]


def distinct(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray | slice]:
    """A long text's vectors without repeats, and the index that puts the repeats back."""
    if len(vectors) < LONG:
        return vectors, slice(None)
    firsts: dict[bytes, int] = {}
    rows = [firsts.setdefault(vector.tobytes(), row) for row, vector in enumerate(vectors)]
    kept, spread = np.unique(rows, return_inverse=True)
    return vectors[kept], spread


def products(first: np.ndarray, second: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """`first @ second.T`, some rows at a time."""
    step = max(BLOCK // max(len(second), 1), 1)
    if len(first) > step:  # twice as quick, where the square of the length starts to count
        first, second = first.astype(np.float32), second.astype(np.float32)
    for start in range(0, len(first), step):
        yield slice(start, start + step), first[start : start + step] @ second.T


def maxima(
    blocks: Iterable[tuple[slice, np.ndarray]], shape: tuple[int, int], least: float = -np.inf
) -> tuple[np.ndarray, np.ndarray]:
    """The highest value in each row, and in each column."""
    by_row, by_column = np.full(shape[0], least), np.full(shape[1], least)
    for rows, block in blocks:
        by_row[rows] = block.max(axis=1, initial=least)
        np.maximum(by_column, block.max(axis=0), out=by_column)
    return by_row, by_column


class Matching:
    """Each word's highest cosine with a word of the other side, and each word's length."""

    def __init__(self, first: np.ndarray, second: np.ndarray) -> None:
        self.shape = len(first), len(second)
        self.lengths = lengths_of(first), lengths_of(second)
        self.units = [
            side / np.maximum(lengths, 1e-9)[:, None]
            for side, lengths in zip((first, second), self.lengths, strict=True)
        ]
        self._kinds, self._spreads = zip(*map(distinct, self.units), strict=True)
        self._kind_counts = len(self._kinds[0]), len(self._kinds[1])
        self._kind_best = maxima(products(*self._kinds), self._kind_counts, -1.0)
        self.best = self._by_word(self._kind_best)

    def columns(self) -> list[float]:
        """The values of COLUMNS. A longer vector weighs more."""
        if not all(self.shape):
            return [0.0] * len(COLUMNS)
        best, weights = self.best, [lengths + 1e-9 for lengths in self.lengths]
        # How close each pair comes to being both words' best: a count of links would jump.
        exact = np.prod(self._kind_counts) <= BLOCK
        by_row, by_column = (each if exact else each.astype(np.float32) for each in self._kind_best)
        closeness = (
            (rows, np.exp(20 * (2 * cosines - by_row[rows, None] - by_column)) * cosines)
            for rows, cosines in products(*self._kinds)
        )
        mutual = self._by_word(maxima(closeness, self._kind_counts))
        return [
            *sorted(side.sum() / len(side) for side in best),
            *sorted(side @ by / by.sum() for side, by in zip(best, weights, strict=True)),
            *sorted(side.min() for side in best),
            sum(side.sum() for side in mutual) / sum(self.shape),
        ]

    def links(self, least: float) -> set[tuple[int, int]]:
        """The words that are each other's best match, with a cosine of at least `least`."""
        if not all(self.shape):
            return set()
        forward, backward = (
            np.concatenate([cosines.argmax(axis=1) for _, cosines in products(*sides)]).tolist()
            for sides in (self.units, self.units[::-1])
        )
        return {
            (i, j) for i, j in enumerate(forward) if backward[j] == i and self.best[0][i] >= least
        }

    def _by_word(self, sides: Iterable[np.ndarray]) -> list[np.ndarray]:
        return [side[spread] for side, spread in zip(sides, self._spreads, strict=True)]
