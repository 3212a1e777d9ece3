"""Any learner, trained on verdicts and grades beside similarities.

A verdict says that a pair's similarity is above or below its source's threshold, and not what it
is. Each gets the similarity that it most likely stands for, as in a probit model.
"""

from dataclasses import dataclass, replace

import numpy as np

from treesim.learners.learner import Examples
from treesim.learners.linear import Ridge
from treesim.learners.relabelled import Relabelled

ROUNDS, ALPHA = 3, 300.0


@dataclass
class Latent(Relabelled):
    def relabel(self, examples: Examples) -> Examples:
        watched = examples.watched
        if watched is not None and watched.labels is not None:
            watched = watched.select(watched.labels == "similarity")
        relabelled = replace(examples, gold=latent_scores(examples), labels=None)
        return relabelled if watched is None else relabelled.watching(watched)


def latent_scores(examples: Examples) -> np.ndarray:
    """With no similarities to set the scale, the labels stay as they are."""
    labels, sources, scores = examples.labels, examples.sources, examples.gold.copy()
    if labels is None or sources is None:
        return scores
    known = labels == "similarity"
    if known.all() or not (sources[known] != "").any():  # synthetic pairs set no scale
        return scores
    learned_from = known
    for _ in range(ROUNDS):
        guide = Ridge(ALPHA).fit(replace(examples, gold=scores).select(learned_from), 0)
        expected = guide.predict(examples.features)
        noise = max(float((scores - expected)[known].std()), 1e-6)
        for source in np.unique(sources[~known]):
            rows = sources == source
            impute = given_verdicts if labels[rows][0] == "yes_no" else given_grades
            scores[rows] = impute(expected[rows], noise, examples.gold[rows])
        learned_from = np.ones(len(scores), bool)
    return scores


def given_verdicts(expected: np.ndarray, noise: float, verdicts: np.ndarray) -> np.ndarray:
    """The mean of each normal score, given its side of a threshold that fits the share of yes."""
    from scipy.optimize import brentq
    from scipy.special import log_ndtr, ndtr

    yes = verdicts > verdicts.min()
    if not yes.any():
        return expected
    threshold = brentq(
        lambda at: ndtr((expected - at) / noise).mean() - yes.mean(),
        expected.min() - 10 * noise,
        expected.max() + 10 * noise,
    )
    side = np.where(yes, 1, -1)
    margin = side * (expected - threshold) / noise
    mills = np.exp(-(margin**2) / 2 - log_ndtr(margin)) / np.sqrt(2 * np.pi)
    return expected + side * noise * mills


def given_grades(expected: np.ndarray, noise: float, grades: np.ndarray) -> np.ndarray:
    """The grades, with the mean and the spread that these pairs' similarities should have."""
    if not grades.std():
        return expected
    standard = (grades - grades.mean()) / grades.std()
    return expected.mean() + standard * np.hypot(expected.std(), noise)
