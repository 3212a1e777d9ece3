from dataclasses import replace

import pytest
from omegaconf import OmegaConf

from treesim.data.benchmarks import unlabelled
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.benchmarks.corpora import year_pairs
from treesim.data.benchmarks.judged import judged_pairs
from treesim.data.overlap import pair_key
from treesim.data.pairs import Pair
from treesim.errors import ConfigError
from treesim.scoring.scorer import Scorer
from treesim.training import teaching
from treesim.training.datasets import load_data
from treesim.training.job import CONFIG_FOLDER

pytestmark = pytest.mark.real_data


@pytest.fixture
def offered(monkeypatch):
    pairs = [replace(it, subset="students") for it in load_benchmark("sample").test[:30]]
    monkeypatch.setattr(teaching, "unlabelled_pairs", lambda: pairs)
    monkeypatch.setattr(teaching, "SHARES", {"students": 30})
    monkeypatch.setattr(teaching, "RESCALED", {})
    return pairs


def test_labels_are_the_teachers_and_a_second_run_makes_only_new_ones(fast, offered, monkeypatch):
    scored, score = [], Scorer.score
    monkeypatch.setattr(Scorer, "score", lambda it, pairs: scored.extend(pairs) or score(it, pairs))
    teaching.load_taught("fast", pairs=10)
    assert len(scored) == 10
    data = teaching.load_taught("fast")
    assert len(scored) == 30
    taught = [pair for pair in data.train if pair.subset == "students"]
    assert set(map(pair_key, taught)) == set(map(pair_key, offered))
    assert [pair.gold for pair in taught] == pytest.approx(score(fast, taught), abs=1e-9)
    # `fast` is calibrated on these, so its network must not learn from them.
    calibrating = load_data(OmegaConf.load(CONFIG_FOLDER / "data" / "mixture_fast.yaml")).train
    assert data.val == calibrating
    assert set(map(pair_key, data.val)).isdisjoint(map(pair_key, data.train))


def test_a_verdict_gets_the_teachers_mean_score_for_it():
    known = [Pair("a", "b", verdict) for verdict in (5.0, 0.0, 5.0)]
    scored = [Pair("a", "b", score) for score in (4.0, 1.5, 5.0)]
    others = [Pair("c", "d", 0.0), Pair("e", "f", 5.0)]
    assert [it.gold for it in teaching._by_verdict(others, known, scored)] == [1.5, 4.5]


def test_a_count_of_pairs_must_be_whole():
    with pytest.raises(ConfigError, match="whole number"):
        teaching.load_taught(pairs=0.5)


@pytest.mark.slow
def test_no_test_sentence_and_no_restricted_source_is_taught(monkeypatch):
    near_pairs = unlabelled.near_pairs
    monkeypatch.setattr(unlabelled, "near_pairs", lambda it, _, reach: near_pairs(it, 50, reach))
    pairs = [*unlabelled.unlabelled_pairs(), *judged_pairs()]
    texts = {text for pair in pairs for text in (pair.first, pair.second)}
    assert texts.isdisjoint(text for it in year_pairs(2016) for text in (it.first, it.second))
    restricted = {pair_key(it) for it in year_pairs(2012) if it.domain.startswith("MSR")}
    assert len(restricted) > 2000
    assert restricted.isdisjoint(map(pair_key, pairs))


def test_the_shipped_fast_has_seen_no_restricted_pair(fast):
    restricted = [it for it in year_pairs(2012) if it.domain.startswith("MSR")]
    assert not fast.model.has_seen(restricted).any()
