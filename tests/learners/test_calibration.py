import numpy as np
import pytest

from treesim.data.pairs import Scale
from treesim.learners.calibration import Calibration
from treesim.learners.learner import Examples, build_learner


def draw(seed, count):
    """A raw score that is too timid, and labels that are noisier at the top."""
    random = np.random.default_rng(seed)
    truth = random.uniform(0.5, 4.5, count)
    return 1.5 + 0.4 * truth, (truth + random.normal(0, 0.05 + 0.1 * truth)).clip(0, 5), truth


@pytest.mark.parametrize("curve", [True, False])
def test_intervals_hold_nine_new_labels_in_ten(curve):
    calibration = Calibration.fit(*draw(0, 6000)[:2], Scale(0, 5), curve)
    raw, gold, _ = draw(1, 6000)
    low, high = calibration.intervals(raw).T
    assert ((low <= calibration.scores(raw)) & (calibration.scores(raw) <= high)).all()
    assert 0.87 < np.mean((low <= gold) & (gold <= high)) < (0.93 if curve else 1)


def test_intervals_widen_until_they_hold_in_the_hardest_source():
    raw, gold, truth = draw(0, 9000)
    hard = np.arange(9000) % 5 == 0
    gold = np.where(hard, truth + 2 * (gold - truth), gold).clip(0, 5)
    pooled, widened = (
        Calibration.fit(raw, gold, Scale(0, 5), True, sources).intervals(raw[hard]).T
        for sources in (None, hard)
    )
    assert np.mean((pooled[0] <= gold[hard]) & (gold[hard] <= pooled[1])) < 0.8
    assert 0.87 < np.mean((widened[0] <= gold[hard]) & (gold[hard] <= widened[1])) < 0.93


def test_the_curve_recovers_the_scale_and_ties_nothing():
    calibration = Calibration.fit(*draw(0, 6000)[:2], Scale(0, 5), curve=True)
    raw, _, truth = draw(1, 500)
    assert np.abs(calibration.scores(raw) - truth).mean() < 0.12
    assert (np.diff(calibration.scores(np.linspace(0, 5, 200))) > 0).all()


@pytest.mark.parametrize("count", [1, 5, 500])
def test_without_the_curve_scores_are_only_clipped(count):
    calibration = Calibration.fit(*draw(0, count)[:2], Scale(0, 5), curve=False)
    assert calibration.scores(np.array([-1, 0.3, 2.2, 9])) == pytest.approx([0, 0.3, 2.2, 5])


@pytest.mark.parametrize("kind", ["ridge", "xgboost", "svr"])
def test_attributions_add_up_and_follow_the_columns_that_matter(kind):
    features = np.random.default_rng(0).normal(size=(600, 4))
    examples = Examples(
        features, features[:, 0] + features[:, 1] - features[:, 2], np.arange(600) % 3
    )
    learner, row = build_learner({"kind": kind}).fit(examples, 0), np.array([0.5, 0.5, 0.5, 1])
    base, shares = learner.attribute(row, features.mean(axis=0), np.array([0, 0, 1, 2]))
    assert base + shares.sum() == pytest.approx(learner.predict(row[None])[0], abs=1e-5)
    assert shares == pytest.approx([1, -0.5, 0], abs=0.3)
