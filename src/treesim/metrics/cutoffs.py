"""Turning scores into yes or no: where to cut, and how well the cut does."""

import math

import numpy as np


def best_cutoff(scores: np.ndarray, matches: np.ndarray) -> float:
    """The score from which to say yes, for the highest F1. Of equals, the strictest.

    It is a short decimal near the middle of the gap between the last yes and the first no.
    """
    levels, level_of = np.unique(-scores, return_inverse=True)
    found = np.bincount(level_of, weights=matches).cumsum()
    chosen = np.bincount(level_of).cumsum()
    best = int((found / (chosen + matches.sum())).argmax())
    last_yes = -float(levels[best])
    span = float(np.ptp(scores)) or 1.0
    first_no = -float(levels[best + 1]) if best + 1 < len(levels) else last_yes - span / 100
    for digits in range(1 - math.floor(math.log10(span)), 17):
        if first_no < (cutoff := round((first_no + last_yes) / 2, digits)) <= last_yes:
            return cutoff
    return last_yes


def precision_recall_f1(chosen: np.ndarray, matches: np.ndarray) -> tuple[float, float, float]:
    """Each is 0 where it would divide by 0."""
    found, said, true = int((chosen & matches).sum()), int(chosen.sum()), int(matches.sum())
    return found / max(said, 1), found / max(true, 1), 2 * found / max(said + true, 1)
