import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_recall_curve, precision_recall_fscore_support

from treesim.metrics.cutoffs import best_cutoff, precision_recall_f1


@pytest.mark.parametrize("seed", range(12))
def test_the_cutoff_reaches_the_best_f1_on_scikit_learns_curve(seed):
    random = np.random.default_rng(seed)
    matches = random.random(60) < 0.3
    # Rounding makes ties, which no cut-off can split.
    scores = (matches + random.normal(size=60)).round(seed % 4) * 10.0 ** (seed % 5 - 2)
    precision, recall, _ = precision_recall_curve(matches, scores)
    best = (2 * precision * recall / np.maximum(precision + recall, 1e-12)).max()

    chosen = scores >= best_cutoff(scores, matches)
    assert f1_score(matches, chosen) == pytest.approx(best)
    expected = precision_recall_fscore_support(matches, chosen, average="binary")[:3]
    assert precision_recall_f1(chosen, matches) == pytest.approx(expected)


def test_the_cutoff_is_a_short_number_in_the_gap():
    matches = np.array([False, False, True, True])
    assert best_cutoff(np.array([0.1, 2.913, 3.731, 4.9]), matches) == 3.3
    assert best_cutoff(np.array([0.1, 3.3121, 3.3139, 4.9]), matches) == 3.313


def test_equal_scores_are_all_chosen():
    assert best_cutoff(np.full(3, 0.4), np.array([True, False, True])) <= 0.4


def test_choosing_nothing_scores_zero():
    assert precision_recall_f1(np.zeros(2, bool), np.array([True, False])) == (0, 0, 0)
