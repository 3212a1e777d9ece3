"""Comparing two sentences as bags of word vectors, where a longer vector is a weightier word."""

from collections.abc import Sequence

import numpy as np

from treesim.encoders.matching import COLUMNS, match_words, unit
from treesim.text.vectors import cosine

# The lenient measures count a word as wholly matched from this cosine on.
NEAR_ENOUGH = 0.6


def compare_bags(sides: Sequence[np.ndarray], rarities: Sequence[np.ndarray]) -> dict[str, float]:
    """Symmetric measures, from each side's word vectors and their idf."""
    units, lengths = (
        [unit(side) for side in sides],
        [np.linalg.norm(side, axis=1) for side in sides],
    )
    cosines = units[0] @ units[1].T
    best = cosines.max(axis=1, initial=0), cosines.max(axis=0, initial=0)
    by_side = [_coverage(*each) for each in zip(best, lengths, rarities, strict=True)]
    pooled = {
        "cosine": lambda n: sides[n].sum(axis=0),
        "even_cosine": lambda n: np.sqrt(lengths[n]) @ units[n],
        "idf_cosine": lambda n: rarities[n] @ units[n],
        "extremes_cosine": lambda n: np.append(
            *(end(sides[n], 0, initial=0) for end in (np.max, np.min))
        ),
        # The small constant keeps rounding error from setting the direction when all words match.
        "leftover_cosine": lambda n: (1.001 - best[n]) @ sides[n],
    }
    columns = {name: cosine(pool(0), pool(1)) for name, pool in pooled.items()}
    columns["jaccard"] = _fuzzy_jaccard(*sides)
    for name in by_side[0]:
        columns[f"{name}_least"], columns[f"{name}_most"] = sorted(side[name] for side in by_side)
    return columns | dict(zip(COLUMNS, match_words(*sides), strict=True))


def _coverage(best: np.ndarray, lengths: np.ndarray, rarities: np.ndarray) -> dict[str, float]:
    """How well one side's words are matched, from each one's best cosine."""
    credits = {"strict": best**3, "lenient": np.minimum(best / NEAR_ENOUGH, 1)}
    weights = {
        "length": lengths,
        "square": lengths**2,
        "rarity": rarities,
        "both": lengths * rarities,
    }
    missed = lengths * (1 - best)
    return {
        f"{kind}_{name}": credit @ weight / (weight.sum() or 1)
        for kind, credit in credits.items()
        for name, weight in weights.items()
    } | {"missed": np.log1p(missed.sum()), "worst_miss": missed.max(initial=0)}


def _fuzzy_jaccard(first: np.ndarray, second: np.ndarray) -> float:
    """Jaccard's index of the two sentences as fuzzy sets of both sentences' words."""
    words = np.concatenate([first, second])
    a, b = ((side @ words.T).max(axis=0, initial=0) for side in (first, second))
    return float(np.minimum(a, b).sum() / (np.maximum(a, b).sum() or 1))
