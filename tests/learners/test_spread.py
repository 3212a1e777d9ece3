import json
from dataclasses import asdict

import numpy as np
import pytest
from scipy.stats import norm

from treesim.data.pairs import STS_SCALE, Scale
from treesim.learners.learner import Examples
from treesim.learners.spread import Spread


def simulated(count, seed, harder=1.0):
    """The first feature sets the noise. The source b is `harder` times as noisy as a."""
    random = np.random.default_rng(seed)
    scores, features = random.uniform(0, 5, count), random.uniform(-1, 1, (count, 4))
    noise = 0.25 * np.exp(0.7 * features[:, 0]) * np.resize([1, harder], count)
    gold = (scores + noise * random.normal(size=count)).clip(0, 5)
    return scores, noise, Examples(features, gold, np.zeros(count), np.resize(["a", "b"], count))


def inside(intervals, gold):
    return (intervals[:, 0] <= gold) & (gold <= intervals[:, 1])


def test_the_width_follows_each_pairs_noise():
    scores, _, examples = simulated(20_000, 0)
    new_scores, noise, new = simulated(4000, 1)
    intervals = Spread.fit(scores, examples, STS_SCALE).intervals(
        new_scores, new.features, STS_SCALE
    )
    unclipped = np.abs(new_scores - 2.5) < 1
    ratios = (np.diff(intervals)[:, 0] / (2 * norm.ppf(0.95) * noise))[unclipped]
    assert 0.85 < np.quantile(ratios, 0.05) < np.quantile(ratios, 0.95) < 1.3
    for part in new.features[:, 0] < 0, new.features[:, 0] > 0:
        assert 0.87 < inside(intervals, new.gold)[part].mean() < 0.96


def test_the_hardest_source_is_covered():
    scores, _, examples = simulated(4000, 0, harder=2)
    new_scores, _, new = simulated(4000, 1, harder=2)
    intervals = Spread.fit(scores, examples, STS_SCALE).intervals(
        new_scores, new.features, STS_SCALE
    )
    assert inside(intervals, new.gold)[new.sources == "b"].mean() > 0.88


@pytest.mark.parametrize("count", [3, 30, 300])
def test_any_interval_holds_its_score_within_the_scale_and_survives_json(count):
    scores, _, examples = simulated(count, count)
    spread = Spread(**json.loads(json.dumps(asdict(Spread.fit(scores, examples, STS_SCALE)))))
    scores, wild = np.linspace(0, 5, 50), np.random.default_rng(0).normal(0, 1000, (50, 4))
    low, high = spread.intervals(scores, wild, STS_SCALE).T
    assert ((low >= 0) & (low <= scores) & (scores <= high) & (high <= 5) & (low < high)).all()


def test_another_scale_stretches_the_intervals():
    scores, _, examples = simulated(500, 0)
    percent = Examples(examples.features, 20 * examples.gold, examples.folds, examples.sources)
    wide, plain = (
        Spread.fit(own, each, scale).intervals(own, each.features, scale)
        for own, each, scale in (
            (20 * scores, percent, Scale(0, 100)),
            (scores, examples, STS_SCALE),
        )
    )
    np.testing.assert_allclose(wide / 20, plain, atol=0.02)
