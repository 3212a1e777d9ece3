import numpy as np
import pytest
from sklearn.linear_model import BayesianRidge, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from treesim.errors import ConfigError
from treesim.learners.learner import Examples, build_learner, describe_learner

RIDGE, TREES = {"kind": "ridge", "alpha": 3}, {"kind": "xgboost", "rounds": 150}
STOPPED = {"kind": "xgboost", "rounds": 5000, "patience": 20, "log_target": True}
AVERAGE = {"kind": "average", "members": {"ridge": RIDGE, "trees": TREES}}


@pytest.fixture(scope="module")
def examples():
    random = np.random.default_rng(0)
    features = random.normal(size=(300, 5)) * [1, 10, 100, 1, 1]
    gold = 3 + 0.6 * features[:, 0] + 0.03 * features[:, 1] + random.normal(0, 0.1, 300)
    return Examples(features, gold, np.arange(300) % 3)


def fitted(description, examples):
    return build_learner(description).fit(examples, seed=0)


def test_ridge_matches_scikit_learn(examples):
    reference = make_pipeline(StandardScaler(), Ridge(3)).fit(examples.features, examples.gold)
    np.testing.assert_allclose(
        fitted(RIDGE, examples).predict(examples.features), reference.predict(examples.features)
    )


def test_bayesian_ridge_matches_scikit_learn(examples):
    reference = make_pipeline(StandardScaler(), BayesianRidge()).fit(
        examples.features, examples.gold
    )
    predicted = fitted({"kind": "bayesian_ridge"}, examples).predict(examples.features)
    np.testing.assert_allclose(predicted, reference.predict(examples.features))


def test_boosting_stops_early_and_undoes_its_logarithm(examples):
    learner = fitted(STOPPED, examples)
    assert learner.booster_.num_boosted_rounds() < 5000
    assert learner.predict(examples.features).mean() == pytest.approx(examples.gold.mean(), abs=0.1)


def test_levelling_keeps_a_sources_style_from_standing_for_its_generosity():
    random = np.random.default_rng(0)
    generous = np.arange(6000) % 2
    features = np.column_stack([random.normal(size=6000), generous + random.normal(0, 0.5, 6000)])
    sources = np.array(["strict", "generous"])[generous]
    examples = Examples(features, features[:, 0] + generous, np.arange(6000) % 3, sources)
    plain, levelled = (
        np.diff(fitted(each, examples).predict(np.array([[0.0, 0], [0, 1], [1, 1]])))
        for each in (RIDGE, {"kind": "levelled", "learner": RIDGE})
    )
    assert plain == pytest.approx([0.5, 1], abs=0.05)
    assert levelled == pytest.approx([0, 1], abs=0.05)


def test_the_average_is_its_members_mean(examples):
    ridge, trees, mean = (
        fitted(each, examples).predict(examples.features) for each in (RIDGE, TREES, AVERAGE)
    )
    np.testing.assert_allclose(mean, (ridge + trees) / 2)


@pytest.mark.parametrize(
    "description", [{"kind": "ridge"}, {"kind": "bayesian_ridge"}, TREES, STOPPED, AVERAGE]
)
def test_a_learner_learns_and_reloads(description, examples, tmp_path):
    learner = fitted(description, examples)
    learner.save(tmp_path)
    reloaded = build_learner(describe_learner(learner))
    reloaded.load(tmp_path)
    predicted = reloaded.predict(examples.features)
    np.testing.assert_array_equal(predicted, learner.predict(examples.features))
    assert np.corrcoef(predicted, examples.gold)[0, 1] > 0.9


def test_a_folds_labels_do_not_reach_its_own_predictions(examples):
    changed = Examples(examples.features, examples.gold + (examples.folds == 0), examples.folds)
    before, after = (build_learner(AVERAGE).out_of_fold(each, 0) for each in (examples, changed))
    np.testing.assert_array_equal(before[examples.folds == 0], after[examples.folds == 0])
    assert not np.allclose(before[examples.folds == 1], after[examples.folds == 1])


@pytest.mark.parametrize(
    ("description", "message"),
    [
        ({"kind": "forest"}, "Choose from: identity, ridge"),
        ({"kind": "ridge", "alfa": 1}, "Its settings are: alpha"),
        ({"kind": "xgboost", "rounds": -1}, "rounds=-1"),
    ],
)
def test_bad_settings_are_named(description, message):
    with pytest.raises(ConfigError, match=message):
        build_learner(description)
