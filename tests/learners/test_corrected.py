import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics.pairwise import rbf_kernel

from treesim.data.pairs import Scale
from treesim.errors import ConfigError
from treesim.learners import corrected
from treesim.learners.corrected import Correction
from treesim.learners.learner import Examples, build_learner
from treesim.learners.recalibration import graded_calibration, yes_no_calibration


def made_up(count):
    random = np.random.default_rng(0)
    features, prior = random.uniform(-1, 1, (count, 4)), random.normal(size=count)
    gold = 3 + 2 * prior + features[:, 0] ** 2 + random.normal(0, 0.1, count)
    return prior, Examples(features, gold, np.arange(count) % 5)


def test_the_correction_is_kernel_ridge_with_an_unpenalised_line(monkeypatch):
    monkeypatch.setattr(corrected, "ALPHAS", np.array([0.3]))
    prior, examples = made_up(60)
    features, gold = examples.features, examples.gold
    kernel = rbf_kernel((features - features.mean(0)) / features.std(0), gamma=corrected.GAMMA / 4)
    free = np.column_stack([np.ones(60), prior])

    def textbook(rows):
        inner = kernel[np.ix_(rows, rows)] + 0.3 * np.eye(len(rows))
        system = np.block([[inner, free[rows]], [free[rows].T, np.zeros((2, 2))]])
        return np.hstack([kernel[:, rows], free]) @ np.linalg.solve(system, [*gold[rows], 0, 0])

    correction, held_out = Correction.kernel(prior, examples, seed=0)
    assert correction.predict(prior, features) == pytest.approx(textbook(range(60)), abs=1e-4)
    for others, fold in examples.splits():
        assert held_out[fold] == pytest.approx(textbook(others)[fold], abs=1e-4)


def test_many_pairs_give_a_model_of_bounded_size(monkeypatch):
    monkeypatch.setattr(corrected, "MAX_POINTS", 40)
    prior, examples = made_up(400)
    correction, held_out = Correction.kernel(prior, examples, seed=0)
    assert len(correction.arrays["points"]) == 40
    assert np.std(held_out - examples.gold) < 0.15


def test_the_line_is_least_squares_but_never_falls():
    prior, examples = made_up(60)
    line = Correction.line(prior, examples)[0].arrays["line"]
    assert line[::-1] == pytest.approx(np.polyfit(prior, examples.gold, 1))
    assert Correction.line(-prior, examples)[0].arrays["line"][1] > 0


def test_a_recipe_cannot_train_it():
    learner = build_learner({"kind": "corrected", "learner": {"kind": "ridge"}})
    with pytest.raises(ConfigError, match="treesim fit"):
        learner.fit(made_up(10)[1], seed=0)


@pytest.mark.parametrize("count", [30, 300])
def test_intervals_hold_nine_new_labels_in_ten(count):
    random, shares = np.random.default_rng(0), []
    for _ in range(100):
        predicted = random.uniform(30, 70, count + 200)
        gold = (predicted + random.normal(0, predicted / 10)).clip(0, 100)
        calibration = graded_calibration(predicted[:count], gold[:count], Scale(0, 100))
        low, high = calibration.intervals(predicted[count:]).T
        shares.append(np.mean((low <= gold[count:]) & (gold[count:] <= high)))
    assert np.mean(shares) == pytest.approx(0.9, abs=0.02)
    ends = calibration.scores(np.array([-20, -10, 50, 110, 120]))
    assert 0 < ends[0] < ends[1] < ends[2] == pytest.approx(50)
    assert 99 < ends[3] < ends[4] < 100


def test_yes_no_scores_are_the_true_probabilities():
    random = np.random.default_rng(0)
    predicted = random.uniform(0, 1, 5000)
    truth = expit(9 * predicted - 5)
    calibration = yes_no_calibration(predicted, 1.0 * (random.random(5000) < truth))
    scores, (low, high) = calibration.scores(predicted), calibration.intervals(predicted).T
    assert scores == pytest.approx(truth, abs=0.03)
    assert (low[scores < 0.9] == 0).all()
    assert (high[scores > 0.1] == 1).all()
    assert (low[scores > 0.95] > 0.9).all()


def test_labels_that_separate_do_not_give_certainty():
    predicted = np.linspace(0, 1, 30)
    scores = yes_no_calibration(predicted, 1.0 * (predicted > 0.5)).scores(predicted)
    assert 0.001 < scores[0] < scores[14] < 0.5 < scores[15] < scores[-1] < 0.999
