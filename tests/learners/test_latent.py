from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm, truncnorm

from treesim.learners.latent import given_grades, given_verdicts, latent_scores
from treesim.learners.learner import Examples, build_learner

RIDGE = {"kind": "ridge", "alpha": 1}


def test_a_verdict_stands_for_the_mean_of_its_side_of_the_threshold():
    threshold = norm.ppf(0.75)
    scores = given_verdicts(np.full(4, 2.0), 0.5, np.array([0, 0, 0, 5]))
    sides = truncnorm.mean(-np.inf, threshold), truncnorm.mean(threshold, np.inf)
    assert scores[2:] == pytest.approx(2 + 0.5 * np.array(sides))


def test_grades_keep_their_order_and_lose_their_own_scale():
    expected, grades = np.array([1.0, 2, 3]), np.array([30.0, 10, 50])
    scores = given_grades(expected, 0.5, grades)
    assert scores == pytest.approx(given_grades(expected, 0.5, grades / 7 - 3))
    assert (scores.mean(), scores.argsort().tolist()) == (pytest.approx(2), [1, 0, 2])


@pytest.fixture
def examples():
    """Only the pairs with verdicts vary in the second column. Their threshold is at 3.5."""
    random = np.random.default_rng(0)
    features, judged = random.normal(size=(6000, 2)), np.arange(6000) >= 3000
    features[~judged, 1] = 0
    truth = 2.5 + features @ [1, 0.5] + random.normal(0, 0.5, 6000)
    gold = np.where(judged, 5.0 * (truth > 3.5), truth)
    sources, labels = np.where(judged, "a", "b"), np.where(judged, "yes_no", "similarity")
    return Examples(features, gold, np.arange(6000) % 3, sources, labels=labels)


def test_verdicts_teach_a_column_without_moving_the_scale(examples):
    probes = np.array([[0.0, 0], [1, 0], [0, 1]])
    middle, *others = (
        build_learner({"kind": "latent", "learner": RIDGE}).fit(examples, 0).predict(probes)
    )
    assert (middle, others[0] - middle) == pytest.approx((2.5, 1), abs=0.07)
    assert 0.2 < others[1] - middle < 0.5  # a few rounds leave it short of the true 0.5
    assert build_learner(RIDGE).fit(examples, 0).predict(probes)[0] < 2


def test_verdicts_alone_are_learned_as_they_are(examples):
    alone = examples.select(examples.labels == "yes_no")
    np.testing.assert_array_equal(latent_scores(alone), alone.gold)


def test_synthetic_pairs_set_no_scale_for_verdicts(examples):
    made_up = examples.labels == "similarity"
    sources, gold = np.where(made_up, "", "a"), np.where(made_up, 2.0, examples.gold)
    np.testing.assert_array_equal(
        latent_scores(replace(examples, gold=gold, sources=sources)), gold
    )


@pytest.mark.parametrize(
    "learner",
    [
        RIDGE,
        {"kind": "bayesian_ridge"},
        {"kind": "svr", "gamma": 0.1, "c": 1, "epsilon": 0.1},
        {"kind": "xgboost", "min_child_weight": 1},
        {"kind": "levelled", "learner": RIDGE},
    ],
    ids=lambda each: each["kind"],
)
def test_the_heavier_of_two_sources_that_disagree_wins(learner):
    features = np.random.default_rng(0).normal(size=(200, 1))
    first = np.arange(200) < 100
    examples = Examples(features, np.where(first, 1, -1) * features[:, 0], np.arange(200) % 3)
    for heavy, sign in (first, 1), (~first, -1):
        fitted = build_learner(learner).fit(replace(examples, weights=np.where(heavy, 1, 0.05)), 0)
        assert sign * np.diff(fitted.predict(np.array([[-1.0], [1]]))) > 1
