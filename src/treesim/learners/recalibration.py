"""Calibrations for an adapted model, from a few hundred out-of-fold predictions.

Unlike the shipped models', they keep how common each label is: a user's pairs resemble the next.
"""

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from treesim.data.pairs import Scale
from treesim.learners.calibration import COVERAGE, MAX_KNOTS, Calibration

PAIRS_PER_BAND = 60
# Predictions beyond the scale are squeezed into this share of it, where clipping would tie them.
SHOULDER = 0.01
LOGITS = np.linspace(-12, 12, 121)
# In logits for one standard deviation of the predictions. It keeps the order of pairs.
LEAST_SLOPE = 0.01


def graded_calibration(predicted: np.ndarray, gold: np.ndarray, scale: Scale) -> Calibration:
    """Scores kept within the scale, and intervals from the errors near each score."""
    low, high, span = scale.low, scale.high, scale.high - scale.low
    inner = [low + SHOULDER * span, high - SHOULDER * span]
    curve = [low - span, *inner, high + span], [low, *inner, high]
    errors, tail = gold - np.interp(predicted, *curve), (1 - COVERAGE) / 2

    count = min(max(1, len(gold) // PAIRS_PER_BAND), MAX_KNOTS)
    bands = np.array_split(np.argsort(predicted, kind="stable"), count)
    centres = [predicted[band].mean() for band in bands]
    # With these ranks, a new error falls outside as often as promised, however small the band.
    margins = np.array([np.quantile(errors[b], [tail, 1 - tail], method="weibull") for b in bands])

    knots = np.unique([*curve[0], *centres, *np.linspace(inner[0], inner[1], 21)])
    scores = np.interp(knots, *curve)
    below = scores + np.interp(knots, centres, margins[:, 0].clip(max=0))
    above = scores + np.interp(knots, centres, margins[:, 1].clip(min=0))
    return Calibration(
        knots.tolist(), *(each.clip(low, high).tolist() for each in (scores, below, above))
    )


def yes_no_calibration(
    predicted: np.ndarray, gold: np.ndarray, weights: np.ndarray | None = None
) -> Calibration:
    """The probability of yes, by Platt's method.

    An interval is to hold the label, so it is 0 to 1 unless one answer is likely enough alone.
    """
    centre, spread = predicted.mean(), predicted.std() or 1.0
    # Platt's targets stop short of 0 and 1, so labels that separate give no infinite slope.
    yes, no = gold.sum(), (1 - gold).sum()
    targets = np.where(gold == 1, (yes + 1) / (yes + 2), 1 / (no + 2))
    # Large weights drown the penalty, whose own setting differs between scikit-learn's versions.
    weights = 1e6 * (np.ones(len(gold)) if weights is None else weights)
    solver = LogisticRegression(tol=1e-8).fit(
        np.tile((predicted - centre) / spread, 2)[:, None],
        np.repeat([1, 0], len(gold)),
        sample_weight=(np.array([targets, 1 - targets]) * weights).ravel(),
    )
    slope, intercept = solver.coef_[0, 0], solver.intercept_[0]
    if slope < LEAST_SLOPE:
        slope, intercept = LEAST_SLOPE, logit(targets.mean())
    knots, scores = centre + spread * (LOGITS - intercept) / slope, expit(LOGITS)
    # A step of the grid further, because the ends are interpolated between knots.
    sure = logit(COVERAGE) + LOGITS[1] - LOGITS[0]
    low, high = np.where(sure < LOGITS, scores, 0.0), np.where(-sure > LOGITS, scores, 1.0)
    return Calibration(knots.tolist(), scores.tolist(), low.tolist(), high.tolist())


def gives_probabilities(calibration: Calibration | None) -> bool:
    """Whether `yes_no_calibration` made it."""
    scores = calibration.score if calibration else []
    return len(scores) == len(LOGITS) and np.allclose(scores, expit(LOGITS))
