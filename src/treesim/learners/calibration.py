"""From a learner's raw output to a score on the human scale, with a 90% interval."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from treesim.data.pairs import Scale

COVERAGE = 0.9
MAX_KNOTS = 12
PAIRS_PER_KNOT = 100
# The curve keeps this share of the raw score, so that it never ties two different ones.
RAW_SHARE = 0.1


@dataclass(frozen=True)
class Calibration:
    """Piecewise-linear curves through knots at the raw scores `raw`."""

    raw: list[float]
    score: list[float]
    low: list[float]
    high: list[float]

    @classmethod
    def fit(
        cls,
        raw: np.ndarray,
        gold: np.ndarray,
        scale: Scale,
        curve: bool,
        sources: np.ndarray | None = None,
    ) -> "Calibration":
        """From held-out scores. Without `curve`, scores are only clipped to the scale."""
        count = min(max(3, len(raw) // PAIRS_PER_KNOT), MAX_KNOTS, len(raw))
        bands = np.array_split(np.argsort(raw, kind="stable"), count)
        centres = np.array([raw[band].mean() for band in bands])
        ends = np.array([scale.low, scale.high], np.float64)
        weights = even_weights(gold, scale) if curve else np.ones(len(gold))

        def quantiles(values: np.ndarray, shares: float | list[float]) -> np.ndarray:
            options: dict[str, Any] = {"q": shares, "method": "inverted_cdf"}
            return np.array([np.quantile(values[b], weights=weights[b], **options) for b in bands])

        if curve:
            # A tenth of the scale beyond each end leaves room to tell extreme pairs apart.
            reach = (scale.high - scale.low) / 10
            knots = np.array(
                [min(scale.low, raw.min()) - reach, *centres, max(scale.high, raw.max()) + reach]
            )
            # A line through the bands' medians. Following their bends validates worse.
            levels = quantiles(gold, 0.5)
            if np.ptp(centres) > 0:
                slope = max(np.polyfit(centres, levels, 1)[0], 0)
                levels = (levels.mean() + slope * (centres - centres.mean())).clip(*ends)
            straight = np.interp(centres, knots[[0, -1]], ends)
            scores = np.insert(ends, 1, (1 - RAW_SHARE) * levels + RAW_SHARE * straight)
        else:
            knots = scores = np.unique([*ends, *centres.clip(*ends)])
        residuals, tail = gold - np.interp(raw, knots, scores), (1 - COVERAGE) / 2
        below, above = quantiles(residuals, [tail, 1 - tail]).T
        margins = below.clip(max=0), above.clip(min=0)
        allowed = np.where(residuals < 0, *(np.interp(raw, centres, each) for each in margins))
        factor = widening(np.abs(residuals) / (np.abs(allowed) + 1e-9), sources)
        low, high = (scores + factor * np.interp(knots, centres, each) for each in margins)
        return cls(knots.tolist(), *(each.clip(*ends).tolist() for each in (scores, low, high)))

    def scores(self, raw: np.ndarray) -> np.ndarray:
        return np.interp(raw, self.raw, self.score)

    def raw_for(self, score: float) -> float:
        """The raw output that gets this score."""
        return float(np.interp(score, self.score, self.raw))

    def intervals(self, raw: np.ndarray) -> np.ndarray:
        return np.column_stack([np.interp(raw, self.raw, end) for end in (self.low, self.high)])


def even_weights(gold: np.ndarray, scale: Scale) -> np.ndarray:
    """Weights under which each of the six points of the scale is as common as any other.

    How common each is in the training pairs says how they were collected, and nothing of new ones.
    """
    points = np.round(5 * (gold - scale.low) / (scale.high - scale.low)).astype(int)
    return 1 / np.bincount(points)[points]


def widening(misses: np.ndarray, sources: np.ndarray | None, coverage: float = COVERAGE) -> float:
    """The factor that gives the intervals their coverage in the hardest source.

    Pooled residuals give it only on average, and new text may be as hard as any source was.
    `misses` are the residuals as shares of their margins.
    """
    if sources is None:
        return 1.0
    names, sizes = np.unique(sources, return_counts=True)
    large = names[sizes >= PAIRS_PER_KNOT]
    return float(max([1.0, *(np.quantile(misses[sources == name], coverage) for name in large)]))
