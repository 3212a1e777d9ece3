from collections import Counter

import numpy as np
import pytest
from omegaconf import OmegaConf

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.benchmarks.jobs import JOBS
from treesim.data.benchmarks.mixture import mixed
from treesim.data.folds import make_folds
from treesim.data.overlap import pair_hashes
from treesim.data.pairs import Dataset, Pair, Scale, Source
from treesim.errors import TreesimError
from treesim.training.datasets import load_data
from treesim.training.job import CONFIG_FOLDER

BASE = Dataset(
    "base",
    Scale(1, 7),
    [Pair(f"{name} {n}", "other", 3, name, name) for name in ("news", "chat") for n in range(4)],
    test=[Pair("Held out", "pair", 2)],
)


@pytest.fixture
def verdicts(tmp_path):
    rows = [f"text {n},answer {n},{int(n < 3)}" for n in range(10)]
    rows += ["PAIR,held out!,1", "other,news 0,0"]
    (path := tmp_path / "verdicts.csv").write_text("\n".join(["text_a,text_b,label", *rows]))
    return {"file": str(path), "labels": "yes_no"}


def test_a_file_joins_on_the_scale_without_held_out_or_repeated_pairs(verdicts):
    data = mixed(BASE, {"mine": verdicts | {"weight": 2}, "paws": None})
    added = data.train[len(BASE.train) :]
    assert Counter(pair.gold for pair in added) == {7: 3, 1: 7}
    assert (data.source_of(added[0]), data.source_of(data.train[0])) == (
        Source("yes_no", 2),
        Source(),
    )
    assert (data.overlap_removed, data.test) == (1, BASE.test)


def test_a_sample_is_balanced_and_part_of_any_larger_one(verdicts):
    small, large = (mixed(BASE, {"mine": verdicts | {"pairs": n}}).train[8:] for n in (2, 6))
    assert Counter(pair.gold for pair in large) == {7: 3, 1: 3}
    assert set(small) < set(large)


def test_domains_are_left_out_and_limited():
    data = mixed(BASE, leave_out=["chat"], pairs_per_domain=3)
    assert Counter(pair.domain for pair in data.train) == {"news": 3}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"sources": {"pawz": {}}}, "no source 'pawz'. Choose from"),
        ({"sources": {"paws": 0.5}}, "data.sources.paws.weight"),
        ({"sources": ["paws"]}, "data.sources.paws.weight"),
        ({"sources": {"paws": {"weight": 0}}}, "weight=0"),
        ({"sources": {"paws": {"wieght": 1}}}, "nearest is 'weight'"),
        ({"sources": {"news": {}}}, "Rename the source"),
        ({"leave_out": ["nws"]}, "Choose from news, chat"),
        ({"leave_out": "news"}, r"Write \[news\]"),
        ({"pairs_per_domain": 0}, "whole number"),
    ],
)
def test_faulty_settings_name_their_remedy(settings, message):
    with pytest.raises(TreesimError, match=message):
        mixed(BASE, **settings)


@pytest.mark.real_data
@pytest.mark.parametrize("names", [["mixture"], ["mixture", "mixture_best"]])
def test_the_shipped_mixtures_hold_no_restricted_data_and_no_test_pair(names):
    settings = OmegaConf.merge(*(OmegaConf.load(CONFIG_FOLDER / f"data/{it}.yaml") for it in names))
    settings.pop("defaults", None)
    data = load_data(settings)
    tests = [pair for job in JOBS.values() for pair in job.test()]
    restricted = [pair for pair in load_benchmark("sts2016").train if "MSR" in pair.domain]
    banned = [*data.test, *tests, *restricted, *JOBS["quora"].train()]
    assert not np.isin(pair_hashes(data.train), pair_hashes(banned)).any()
    homes = set(zip((pair.domain for pair in data.train), make_folds(data.train, 0), strict=True))
    assert len(homes) == len({domain for domain, _ in homes})
    assert treesim.load("best").model.has_seen(banned).sum() == 0
    assert treesim.load("fast").model.has_seen(banned).sum() == 0
