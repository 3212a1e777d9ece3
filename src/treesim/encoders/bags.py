"""Comparing two sentences as bags of word vectors, where a longer vector is a weightier word."""

from collections.abc import Sequence

import numpy as np

from treesim.encoders import matching

# The lenient measures count a word as wholly matched from this cosine on.
NEAR_ENOUGH = 0.6

_COVERAGES = (
    *(
        f"{credit}_{weight}"
        for credit in ("strict", "lenient")
        for weight in ("length", "square", "rarity", "both")
    ),
    "missed",
    "worst_miss",
)
COLUMNS = (
    *("cosine", "even_cosine", "idf_cosine", "leftover_cosine", "extremes_cosine", "jaccard"),
    *(f"{name}_{end}" for end in ("least", "most") for name in _COVERAGES),
    *matching.COLUMNS,
)


def compare_bags(sides: Sequence[np.ndarray], rarities: Sequence[np.ndarray]) -> np.ndarray:
    """The values of COLUMNS, from each side's word vectors and their idf. All are symmetric."""
    matched = matching.Matching(*sides)
    pooled, coverages = [], []
    for n, side in enumerate(sides):
        best, lengths = np.maximum(matched.best[n], 0), matched.lengths[n]
        # The small constant keeps rounding error from setting the direction when all words match.
        weights = np.array([lengths, np.sqrt(lengths), rarities[n], (1.001 - best) * lengths])
        extremes = side.max(axis=0, initial=0), side.min(axis=0, initial=0)
        pooled.append(np.concatenate([weights @ matched.units[n], extremes]))
        coverages.append(_coverage(best, lengths, rarities[n]))
    # Rows: the four weighted sums, then the highest and the lowest values, which count as one.
    first, second = pooled
    dots = np.einsum("pri,pri->pr", [first, first, second], [second, first, second])
    dots[:, 4] += dots[:, 5]
    cosines = dots[0, :5] / np.maximum(np.sqrt(dots[1, :5] * dots[2, :5]), 1e-300)
    ends = np.minimum(*coverages), np.maximum(*coverages)
    return np.concatenate([cosines, [_fuzzy_jaccard(*sides)], *ends, matched.columns()])


def _coverage(best: np.ndarray, lengths: np.ndarray, rarities: np.ndarray) -> np.ndarray:
    """How well one side's words are matched, from each one's best cosine."""
    credits = np.array([best**3, np.minimum(best / NEAR_ENOUGH, 1)])
    weights = np.array([lengths, lengths**2, rarities, lengths * rarities])
    shares = credits @ weights.T / np.maximum(weights.sum(axis=1), 1e-300)
    missed = lengths * (1 - best)
    return np.array([*shares.flat, np.log1p(missed.sum()), missed.max(initial=0)])


def _fuzzy_jaccard(first: np.ndarray, second: np.ndarray) -> float:
    """Jaccard's index of the two sentences as fuzzy sets of both sentences' words."""
    (first, own), (second, other) = matching.distinct(first), matching.distinct(second)
    words = np.concatenate([first, second])
    memberships = np.zeros((2, len(words)))
    for rows, block in matching.products(words, words):
        memberships[0, rows] = block[:, : len(first)].max(axis=1, initial=0)
        memberships[1, rows] = block[:, len(first) :].max(axis=1, initial=0)
    sides = memberships[:, : len(first)][:, own], memberships[:, len(first) :][:, other]
    memberships = np.hstack(sides)
    return float(np.minimum(*memberships).sum() / (np.maximum(*memberships).sum() or 1))
