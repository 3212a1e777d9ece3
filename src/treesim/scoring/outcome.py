"""What one pass of a model found for one pair, over all of the pair's parts."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from treesim.data.pairs import Scale
from treesim.features.family import Findings
from treesim.scoring.long_texts import Parts, blame
from treesim.scoring.placing import place
from treesim.scoring.reasons import reasons_for
from treesim.text.reading import ReadPair

# Of the scale. A part with the top score still has its reasons, after the others.
_LEAST_GAP = 1e-6
_WHOLE = np.ones(1)


class Cautions(NamedTuple):
    flags: tuple[str, ...]  # reasons to trust the score less
    doubts: tuple[str, ...]  # those that are about a guess which lacks evidence


@dataclass
class Outcome:
    pair: ReadPair
    parts: Parts
    scale: Scale
    # A row for each differing part.
    features: np.ndarray
    estimates: np.ndarray
    decisive: np.ndarray
    findings: list[Findings]  # and for each shared part, if reasons are wanted

    def __post_init__(self) -> None:
        self.weights, self.lift = _WHOLE, 0.0
        self.estimate = self.unlifted = self.estimates[0]
        if self.parts.several:
            self.weights, self.lift = self.parts.weights(self.shares, self.decisive)
            self.unlifted = self.weights @ self.estimates
            self.estimate = self.unlifted + self.lift * (self.scale.high - self.unlifted)

    @cached_property
    def shares(self) -> np.ndarray:
        return (self.estimates[:, 0] - self.scale.low) / (self.scale.high - self.scale.low)

    def found(self) -> Findings:
        """In the caller's own text. Effects and costs are in points of the whole pair's score."""
        span, lacking = self.scale.high - self.scale.low, self.scale.high - self.estimate[0]
        gaps = (1 - self.shares).clip(_LEAST_GAP)
        stakes = blame(gaps)
        # What a point of each part's own score is worth in the pair's.
        rates = stakes * max(lacking / span, _LEAST_GAP) / gaps
        parts = list(zip([*self.parts.differing, *self.parts.shared], self.findings, strict=True))
        for number, (part, found) in enumerate(parts):
            reasons, points, rate = [], 0.0, 0.0
            if number < len(gaps):
                reasons = reasons_for(part, found, self.shares[number])
                points, rate = float(lacking * stakes[number]), float(rates[number])
            own = [replace(each, effect=each.effect * points) for each in reasons]
            phrases = [replace(each, cost=round(each.cost * rate, 6)) for each in found.phrases]
            parts[number] = part, replace(found, differences=own, phrases=phrases)
        return place(self.pair, parts)
