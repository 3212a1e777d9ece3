"""How the probabilities of a reference's points become a verdict's, and a mark."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treesim.checking.verdict import CONTRADICTED, DIGITS, Point

_EDGE = 10**-DIGITS


@dataclass(frozen=True)
class Leniency:
    """In log-odds that a point is stated. `scripts/fit_leniency.py` learns them."""

    shift: float = 0.0  # added to those that the judge gives
    spare: float = 1.0  # the most that one point of a brief reference can make up for others
    least: float = -2.5  # below this, nothing makes up for a point
    # A probability of contradiction, beyond which a brief reference's point is left to a person.
    risk: float = 1.0

    def probability(self, judged: float) -> float:
        return _probability(odds(judged) + self.shift)

    def joined(self, judged: Sequence[float], whole: float) -> float:
        """That a person accepts the answer, who reads a brief reference as one thought."""
        own = np.array(list(map(odds, judged))) + self.shift
        mean = max(own.min(), own.clip(max=self.spare).mean())
        return _probability((mean + odds(whole)) / 2)


@dataclass(frozen=True)
class Credit:
    """A point earns nothing up to the log-odds `none`, and all its marks from `full`."""

    none: float = -2.0
    full: float = 1.0

    def mark(self, points: Sequence[Point]) -> float:
        shares = [
            np.interp(odds(it.probability), (self.none, self.full), (0, 1))
            * (it.state != CONTRADICTED)
            for it in points
        ]
        return round(float(np.average(shares, weights=[it.weight for it in points])), DIGITS)


def odds(probability: float) -> float:
    bounded = min(max(probability, _EDGE), 1 - _EDGE)
    return math.log(bounded / (1 - bounded))


def _probability(log_odds: float) -> float:
    return round(1 / (1 + math.exp(-log_odds)), DIGITS)
