from collections import Counter

import numpy as np
import pytest

from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.benchmarks.corpora import sick_pairs, stsb_pairs, year_pairs
from treesim.data.folds import make_folds
from treesim.data.overlap import pair_hashes
from treesim.data.pairs import gold_scores
from treesim.errors import ConfigError, ResourceUnavailableError


def count_shared(pairs, others):
    return np.isin(pair_hashes(pairs), pair_hashes(others)).sum()


def test_an_unknown_name_lists_the_known():
    with pytest.raises(ConfigError, match="sample, sick, stsb"):
        load_benchmark("sts1999")


def test_only_the_sample_loads_without_data_files(tmp_path, monkeypatch):
    monkeypatch.setenv("TREESIM_MIRROR", str(tmp_path / "empty"))
    monkeypatch.setenv("TREESIM_CACHE", str(tmp_path / "cache"))
    sample = load_benchmark("sample")
    assert min(len(sample.train), len(sample.val), len(sample.test)) > 0
    with pytest.raises(ResourceUnavailableError, match="TREESIM_MIRROR"):
        load_benchmark("sick")


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("name", "sizes", "removed", "kept", "low", "aggregation"),
    [
        ("sick", (4500, 500, 4927), 0, 93, 1, "pooled"),
        ("stsb", (5749, 1500, 1379), 17, 0, 0, "pooled"),
        ("sts2015", (10592, 0, 3000), 8, 0, 0, "weighted"),
        ("sts2016", (13592, 0, 1186), 6, 0, 0, "weighted"),
    ],
)
def test_published_sizes_and_overlap(name, sizes, removed, kept, low, aggregation):
    data = load_benchmark(name)
    assert (len(data.train) + removed, len(data.val), len(data.test)) == sizes
    assert (data.overlap_removed, data.overlap_kept) == (removed, kept)
    assert count_shared(data.train, data.test) == kept
    assert data.aggregation == aggregation
    pairs = [*data.train, *data.val, *data.test]
    gold = gold_scores(pairs)
    assert (gold.min(), gold.max()) == (data.scale.low, data.scale.high) == (low, 5)
    assert all(pair.first and pair.second for pair in pairs)


@pytest.mark.real_data
def test_overlap_between_benchmarks():
    earlier = [pair for year in range(2012, 2016) for pair in year_pairs(year)]
    assert count_shared(stsb_pairs("test"), earlier) == 970
    assert count_shared(earlier, sick_pairs("test")) == 87
    assert count_shared(stsb_pairs("train"), year_pairs(2016)) == 202


@pytest.mark.real_data
def test_stsb_genres_have_their_published_sizes():
    train = Counter(pair.subset for pair in stsb_pairs("train"))
    test = Counter(pair.subset for pair in stsb_pairs("test"))
    assert train == {"news": 3299, "captions": 2000, "forums": 450}
    assert test == {"news": 500, "captions": 625, "forums": 254}


@pytest.mark.real_data
def test_sts2016_subsets_domains_and_folds():
    data = load_benchmark("sts2016")
    assert Counter(pair.subset for pair in data.test) == {
        "answer-answer": 254,
        "headlines": 249,
        "plagiarism": 230,
        "postediting": 244,
        "question-question": 209,
    }
    glosses = {pair.subset for pair in data.train if pair.domain == "OnWN"}
    assert glosses == {"2012/OnWN", "2013/OnWN", "2014/OnWN"}
    folds = make_folds(data.train, seed=0)
    assert np.bincount(folds).tolist() == [4487, 4575, 4524]
    placed = {(pair.domain, fold) for pair, fold in zip(data.train, folds, strict=True)}
    assert len(placed) == len({pair.domain for pair in data.train}) == 14
