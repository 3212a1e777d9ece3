import json

import numpy as np
import pytest
from scipy import stats

from treesim.errors import ConfigError
from treesim.metrics.summary import summarise

STS2016_SIZES = [254, 249, 230, 244, 209]


def scores_with(correlations, sizes):
    """Predictions, gold and subset names with exactly these correlations in each subset."""
    generator = np.random.default_rng(0)
    predicted, gold, subsets = [], [], []
    for index, (correlation, size) in enumerate(zip(correlations, sizes, strict=True)):
        draws = generator.normal(size=(size, 2))
        signal, noise = np.linalg.qr(draws - draws.mean(axis=0))[0].T
        predicted.extend(correlation * signal + (1 - correlation**2) ** 0.5 * noise + index)
        gold.extend(signal)
        subsets.extend([f"subset {index}"] * size)
    return predicted, gold, subsets


@pytest.mark.parametrize(
    ("correlations", "total"),
    [  # the four systems in Table 1 of the WOLVESAAR paper
        ([0.48799, 0.71043, 0.80605, 0.84601, 0.61515], 0.69244),
        ([0.49415, 0.71439, 0.79655, 0.83758, 0.63509], 0.69453),
        ([0.49947, 0.72410, 0.79076, 0.84093, 0.62055], 0.69471),
        ([0.50628, 0.77824, 0.82501, 0.84861, 0.70424], 0.73050),
    ],
)
def test_the_weighted_mean_gives_the_published_totals(correlations, total):
    summary = summarise(*scores_with(correlations, STS2016_SIZES), "weighted")
    assert summary["pearson"] == pytest.approx(total, abs=1e-5)
    assert summary["n"] == 1186
    assert [row["n"] for row in summary["subsets"].values()] == STS2016_SIZES
    assert [row["pearson"] for row in summary["subsets"].values()] == pytest.approx(correlations)


def test_plain_and_pooled_aggregation():
    predicted, gold, subsets = scores_with([0.2, 0.8], [10, 90])
    assert summarise(predicted, gold, subsets, "mean")["pearson"] == pytest.approx(0.5)
    pooled = summarise(predicted, gold, subsets, "pooled")
    assert pooled["pearson"] == pytest.approx(stats.pearsonr(predicted, gold)[0])


def test_undefined_figures_are_valid_json():
    summary = summarise([1, 2, 3], [1, 4, 3], ["a", "b", "a"], "weighted")
    assert json.loads(json.dumps(summary, allow_nan=False)) == summary
    assert list(summary) == ["n", "pearson", "spearman", "mae", "rae", "maer", "mraer", "subsets"]
    assert summary["subsets"]["b"]["pearson"] is None
    assert summary["pearson"] is None
    assert summary["mae"] == pytest.approx(2 / 3)
    assert summarise([], [], [], "weighted")["mae"] is None


def test_an_unknown_aggregation_lists_the_known():
    with pytest.raises(ConfigError, match="pooled, weighted or mean"):
        summarise([1], [1], ["a"], "median")
