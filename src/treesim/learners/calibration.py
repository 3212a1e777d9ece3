"""From a learner's raw output to a score on the human scale, with a 90% interval."""

from dataclasses import dataclass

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
    def fit(cls, raw: np.ndarray, gold: np.ndarray, scale: Scale, curve: bool) -> "Calibration":
        """From held-out scores. Without `curve`, scores are only clipped to the scale."""
        from sklearn.isotonic import isotonic_regression

        count = min(MAX_KNOTS, max(1, len(raw) // PAIRS_PER_KNOT))
        bands = np.array_split(np.argsort(raw, kind="stable"), count)
        centres = np.array([raw[band].mean() for band in bands])
        ends = np.array([scale.low, scale.high])
        if curve:
            # A tenth of the scale beyond each end leaves room to tell extreme pairs apart.
            reach = (scale.high - scale.low) / 10
            knots = np.array(
                [min(scale.low, raw.min()) - reach, *centres, max(scale.high, raw.max()) + reach]
            )
            levels = isotonic_regression([np.median(gold[band]) for band in bands])
            straight = np.interp(centres, knots[[0, -1]], ends)
            scores = np.insert(ends, 1, (1 - RAW_SHARE) * levels + RAW_SHARE * straight)
        else:
            knots = scores = np.unique([*ends, *centres.clip(*ends)])
        residuals, tail = gold - np.interp(raw, knots, scores), (1 - COVERAGE) / 2
        below, above = np.array(
            [np.quantile(residuals[band], [tail, 1 - tail]) for band in bands]
        ).T
        low = scores + np.interp(knots, centres, below.clip(max=0))
        high = scores + np.interp(knots, centres, above.clip(min=0))
        return cls(knots.tolist(), *(each.clip(*ends).tolist() for each in (scores, low, high)))

    def scores(self, raw: np.ndarray) -> np.ndarray:
        return np.interp(raw, self.raw, self.score)

    def intervals(self, raw: np.ndarray) -> np.ndarray:
        return np.column_stack([np.interp(raw, self.raw, end) for end in (self.low, self.high)])
