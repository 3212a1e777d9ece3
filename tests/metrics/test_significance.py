import numpy as np
import pytest
from scipy import stats

from treesim.metrics.significance import bootstrap, holm, interval, paired_test
from treesim.metrics.summary import summarise

SIZES = {"a": 50, "b": 90, "c": 160}
SUBSETS = [name for name, size in SIZES.items() for _ in range(size)]
PAIRS = len(SUBSETS)


def simulate(random, seeds=1, seed_spread=0.0, handicap=0.0):
    """Two systems on different scales, which find the same pairs hard."""
    gold = random.uniform(0, 5, PAIRS)
    shared = gold + 0.7 * random.standard_t(6, PAIRS)
    runs = []
    for noise, scale in (0.4 + handicap, 0.01), (0.4, 20):
        own = shared + random.normal(0, 0.4, PAIRS)
        for level in noise * np.exp(random.normal(0, seed_spread, seeds)):
            runs.append(7 + scale * (own + random.normal(0, level, PAIRS)))
    figures = bootstrap(runs, gold, SUBSETS, "weighted", resamples=200)
    return paired_test(figures[range(seeds)], figures[range(seeds, 2 * seeds)])


@pytest.mark.parametrize(("seeds", "seed_spread"), [(1, 0.0), (5, 0.4)])
@pytest.mark.slow
def test_equal_systems_are_told_apart_one_time_in_twenty(seeds, seed_spread):
    random = np.random.default_rng(seeds)
    results = [simulate(random, seeds, seed_spread) for _ in range(600)]
    assert 0.025 < np.mean([each.p < 0.05 for each in results]) < 0.075
    assert all((each.p < 0.05) == (each.low * each.high > 0) for each in results)


def test_seeds_that_differ_by_luck_alone_err_on_the_safe_side():
    random = np.random.default_rng(3)
    assert 0 < np.mean([simulate(random, seeds=3).p < 0.05 for _ in range(200)]) < 0.06


def test_a_worse_system_is_found():
    random = np.random.default_rng(0)
    results = [simulate(random, handicap=0.5) for _ in range(100)]
    assert np.mean([each.p < 0.05 and each.value < 0 for each in results]) > 0.85


@pytest.mark.parametrize("aggregation", ["pooled", "weighted", "mean"])
def test_figures_and_intervals_agree_with_scipy(aggregation):
    random = np.random.default_rng(0)
    gold = random.uniform(0, 5, PAIRS)
    predicted = gold + random.normal(0, np.repeat([2.0, 1.0, 0.5], list(SIZES.values())))
    names = np.array(SUBSETS)
    samples = [np.flatnonzero(names == name) for name in SIZES]
    samples = [np.arange(PAIRS)] if aggregation == "pooled" else samples
    weights = list(SIZES.values()) if aggregation == "weighted" else None

    def figure(*domains, axis):
        rows = [each.astype(int) for each in domains]
        each = [stats.pearsonr(predicted[row], gold[row], axis=axis).statistic for row in rows]
        return np.average(each, axis=0, weights=weights)

    expected = stats.bootstrap(samples, figure, method="percentile", rng=1).confidence_interval
    figures = bootstrap(predicted, gold, SUBSETS, aggregation)
    official = summarise(predicted, gold, SUBSETS, aggregation)["pearson"]
    assert figures.observed == pytest.approx([official])
    assert interval(figures) == pytest.approx(expected, abs=0.03 * (expected.high - expected.low))


def test_a_rescaled_copy_is_no_different_and_constant_scores_have_no_figure():
    gold, noise = np.random.default_rng(0).normal(size=(2, PAIRS))
    runs = [gold + noise, 1e6 + 0.37 * (gold + noise), np.full(PAIRS, 0.1)]
    figures = bootstrap(runs, gold, SUBSETS, "mean", resamples=200)
    assert paired_test(figures[[0]], figures[[1]]).p == 1
    assert paired_test(figures[[0]], figures[[2]]) is None
    assert interval(figures[[2]]) is None


def test_holm_by_hand():
    assert holm([0.04, 0.01, 0.6, 0.03]) == pytest.approx([0.09, 0.04, 0.6, 0.09])
    assert holm([0.7, 0.6]) == [1, 1]
