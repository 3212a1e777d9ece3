import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from treesim.metrics.measures import mae, maer, mraer, pearson, rae, spearman

pytestmark = pytest.mark.filterwarnings("error")


def test_a_worked_example():
    # Errors are 1, 0 and 2. Gold lies 2, 0 and 2 from its mean. The floors are 1/2 and 2/3.
    predicted, gold = [1, 2, 2], [0, 2, 4]
    assert mae(predicted, gold) == 1
    assert rae(predicted, gold) == pytest.approx(3 / 4)
    assert maer(predicted, gold) == pytest.approx((1 / 0.5 + 2 / 4) / 3)
    assert maer(predicted, gold, epsilon="mean") == pytest.approx((1 / (2 / 3) + 2 / 4) / 3)
    assert mraer(predicted, gold) == pytest.approx((1 / 2 + 2 / 2) / 3)
    # With the error at the gold mean, the floor is all that divides it.
    assert mraer([0, 3, 4], gold) == pytest.approx(1 / (1 / 6) / 3)
    assert mraer([0, 3, 4], gold, epsilon="mean") == pytest.approx(1 / (2 / 3) / 3)


@pytest.mark.parametrize("seed", range(10))
def test_random_scores_with_ties(seed):
    generator = np.random.default_rng(seed)
    gold = generator.integers(0, 6, 40)
    predicted = (gold + generator.normal(0, 1 + seed, 40)).round(1)
    assert pearson(predicted, gold) == pytest.approx(stats.pearsonr(predicted, gold)[0])
    assert spearman(predicted, gold) == pytest.approx(stats.spearmanr(predicted, gold)[0])
    assert rae(np.full(40, gold.mean()), gold) == pytest.approx(1)
    assert 0 < maer(predicted, gold) <= 2 + 1e-12
    assert 0 < mraer(predicted, gold) <= 2 + 1e-12


@pytest.mark.parametrize("measure", [mae, rae, maer, mraer])
def test_perfect_predictions_have_no_error(measure):
    assert measure([0, 1, 2], [0, 1, 2]) == 0


@pytest.mark.parametrize("measure", [pearson, spearman])
@pytest.mark.parametrize(
    ("predicted", "gold"),
    [([1], [2]), ([0.1] * 3, [1, 2, 3]), ([1, 2, 3], [0.1] * 3), ([1, math.nan, 2], [1, 2, 3])],
)
def test_undefined_correlations_are_nan(measure, predicted, gold):
    assert math.isnan(measure(predicted, gold))


def test_errors_relative_to_constant_gold_are_nan():
    assert math.isnan(rae([1, 2, 3], [0.1] * 3))
    assert math.isnan(mraer([1, 2, 3], [0.1] * 3, epsilon="mean"))


@pytest.mark.parametrize("measure", [pearson, spearman, mae, rae, maer, mraer])
def test_empty_and_mismatched_input(measure):
    assert math.isnan(measure([], []))
    with pytest.raises(ValueError, match="one prediction per gold score"):
        measure([1], [1, 2])


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 5)), min_size=3, max_size=30))
def test_correlations_match_scipy_on_any_scores_with_ties(rows):
    scores, gold = np.array(rows, float).T
    assume(np.ptp(scores) and np.ptp(gold))
    assert pearson(scores, gold) == pytest.approx(stats.pearsonr(scores, gold)[0], abs=1e-9)
    assert spearman(scores, gold) == pytest.approx(stats.spearmanr(scores, gold)[0], abs=1e-9)
