import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from treesim.metrics.measures import auc, pearson
from treesim.metrics.significance import bootstrap, interval
from treesim.metrics.summary import proper_measure, summarise


@given(st.lists(st.tuples(st.integers(0, 4), st.booleans()), max_size=30))
def test_the_area_matches_scikit_learn_with_ties(rows):
    scores, yes = np.array([*rows, (1, True), (2, False)]).T
    expected = roc_auc_score(yes, scores)
    assert auc(scores, 5 * yes) == pytest.approx(expected)
    figures = bootstrap(scores, 5 * yes, [], "pooled", resamples=0, measure="auc")
    assert figures.observed == pytest.approx([expected])


def test_one_class_has_no_area():
    assert np.isnan(auc([1, 2], [5, 5]))
    assert interval(bootstrap([1, 2], [5, 5], [], "pooled", 20, "auc")) is None


def test_each_resample_of_the_area_is_that_of_its_rows():
    random = np.random.default_rng(1)
    yes = random.random(60) < 0.4
    scores = (yes + random.normal(size=(2, 60))).round(1)
    draws = np.random.default_rng(0).integers(60, size=(20, 60))
    expected = [[roc_auc_score(yes[rows], run[rows]) for run in scores] for rows in draws]
    np.testing.assert_allclose(bootstrap(scores, yes, [], "pooled", 20, "auc").resampled, expected)


def test_each_kind_of_label_gets_its_own_measure():
    scores, gold = [1, 2, 4, 1, 3, 2, 4, 1, 2, 3], [1, 3, 4, 0, 0, 5, 5, 9, 7, 8]
    subsets = [*"sss", *"vvvv", *"ggg"]
    figures = summarise(scores, gold, subsets, "pooled", {"v": "yes_no", "g": "graded"})
    own = pearson([1, 2, 4], [1, 3, 4])
    assert (figures["n"], figures["mae"]) == (3, pytest.approx(1 / 3))
    assert figures["combined"] == pytest.approx((own + (0.75 - 0.5) / 2) / 2)
    rows = [figures, *figures["subsets"].values()]
    assert list(map(proper_measure, rows)) == ["combined", "pearson", "auc", "pearson"]
    assert [row["mae"] is None for row in rows] == [False, False, True, True]
