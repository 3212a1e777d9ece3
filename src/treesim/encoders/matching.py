"""Aligning two sentences' words by the cosines of their vectors."""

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


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def match_words(first: np.ndarray, second: np.ndarray) -> list[float]:
    """The values of COLUMNS, from each word's best match. A longer vector weighs more."""
    if not len(first) or not len(second):
        return [0.0] * len(COLUMNS)
    cosines = unit(first) @ unit(second).T
    best = cosines.max(axis=1), cosines.max(axis=0)
    weights = [np.linalg.norm(side, axis=1) + 1e-9 for side in (first, second)]
    # How close each pair comes to being both words' best: a count of links would jump.
    mutual = np.exp(20 * (2 * cosines - best[0][:, None] - best[1])) * cosines
    return [
        *sorted(side.mean() for side in best),
        *sorted(np.average(side, weights=by) for side, by in zip(best, weights, strict=True)),
        *sorted(side.min() for side in best),
        (mutual.max(axis=1).sum() + mutual.max(axis=0).sum()) / sum(cosines.shape),
    ]


def mutual_links(first: np.ndarray, second: np.ndarray, least: float) -> set[tuple[int, int]]:
    """The words that are each other's best match, with a cosine of at least `least`."""
    if not len(first) or not len(second):
        return set()
    cosines = unit(first) @ unit(second).T
    backward = cosines.argmax(axis=0)
    forward = enumerate(cosines.argmax(axis=1).tolist())
    return {(i, j) for i, j in forward if backward[j] == i and cosines[i, j] >= least}
