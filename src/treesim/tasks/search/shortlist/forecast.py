"""A pair's score foretold from cheap clues, by a line that is fitted to the job's own pairs.

So the limits fit any model and any file, and need no tuning when either changes.
"""

from collections import deque
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

import numpy as np

# The line is fitted to the latest pairs, once there are enough, and enough matches among them.
LATEST, LEAST_PAIRS, LEAST_MATCHES = 20_000, 2000, 30
# A pair is possible, fair or likely if one in so many beats its forecast by as much as it must.
ODDS = 500, 50, 10
MISSED = 0.005  # the most of the matches so far that may count as impossible
_HIGH = 0.95  # the weight of a score above the line, since those are the ones to foresee


class Line(NamedTuple):
    """The weights of the clues, and the least forecast for each of `ODDS`."""

    weights: list[float]
    possible: float
    fair: float
    likely: float

    def forecast(self, clues: Sequence[float]) -> float:
        return sum(map(mul, self.weights, clues))


class Forecast:
    def __init__(self, threshold: float) -> None:
        self.threshold = threshold
        self._pairs: deque[list[float]] = deque(maxlen=LATEST)

    def learn(self, clues: Sequence[float], score: float) -> None:
        self._pairs.append([*clues, score])

    def line(self) -> Line | None:
        """It is rounded, so that the last digits of scores and of the arithmetic do not count."""
        if len(self._pairs) < LEAST_PAIRS:
            return None
        pairs = np.array(self._pairs)
        clues, scores = pairs[:, :-1], pairs[:, -1]
        if (matches := scores >= self.threshold).sum() < LEAST_MATCHES:
            return None
        roots = np.ones(len(scores))
        for _ in range(6):  # asymmetric least squares
            weights = np.linalg.lstsq(clues * roots[:, None], scores * roots, rcond=1e-4)[0]
            roots = np.sqrt(np.where(scores > clues @ weights, _HIGH, 1 - _HIGH))
        forecasts = clues @ (weights := weights.round(3))
        limits = self.threshold - np.quantile(scores - forecasts, 1 - 1 / np.array(ODDS))
        limits[0] = min(limits[0], np.quantile(forecasts[matches], MISSED))
        return Line(weights.tolist(), *(np.floor(100 * limits) / 100).tolist())
