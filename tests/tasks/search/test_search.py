"""Ranking and grouping, against exhaustive scoring."""

from itertools import combinations

import numpy as np
import pytest

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.scorer.scorer import Scorer
from treesim.tasks.journal import NO_JOURNAL
from treesim.tasks.search import shortlist as search
from treesim.tasks.search.dedupe import follow_leaders, shortlist

BY_GOLD = sorted(load_benchmark("sample").test, key=lambda pair: pair.gold)
PAIRS = [*BY_GOLD[:3], *BY_GOLD[60:65], *BY_GOLD[-10:]]
TEXTS = list(dict.fromkeys(text for pair in PAIRS for text in (pair.first, pair.second)))
TEXTS += [f"Well, {text}" for text in TEXTS[:4]]


@pytest.fixture(scope="module")
def exhaustive(fast):
    pairs = list(combinations(range(len(TEXTS)), 2))
    scores = np.full((len(TEXTS),) * 2, 5.0)
    for (i, j), value in zip(
        pairs, fast.score([(TEXTS[i], TEXTS[j]) for i, j in pairs]), strict=True
    ):
        scores[i, j] = scores[j, i] = value
    return scores


@pytest.mark.parametrize("seed", range(3))
def test_the_search_in_blocks_equals_a_full_sort(seed, monkeypatch):
    monkeypatch.setattr(search, "BLOCK", 200)
    queries, items = np.split(np.random.default_rng(seed).normal(size=(90, 8)), [31])
    cosines = queries @ items.T
    expected = {(i, j) for i, row in enumerate(cosines) for j in row.argsort()[-4:] if row[j] >= 3}
    assert set(search.nearest(queries, items, 4, 3)) == expected


def test_the_shortlist_is_short_and_keeps_the_close_pairs(fast, exhaustive):
    kept = set(shortlist(TEXTS, fast, 4, 20, NO_JOURNAL))
    close = set(zip(*np.nonzero(np.triu(exhaustive >= 4, 1)), strict=True))
    assert len(close) >= 3
    assert close <= kept
    assert len(kept) < len(TEXTS)


def test_rank_finds_the_exhaustive_best_from_a_few_candidates(fast, exhaustive, monkeypatch):
    scored, score = [], Scorer.score
    monkeypatch.setattr(
        Scorer, "score", lambda self, pairs: score(self, scored.extend(pairs) or pairs)
    )
    results = treesim.rank(TEXTS[::2], TEXTS[1::2], model=fast, top=1, floor=3, candidates=3)
    assert len(scored) == 3 * len(results)
    assert 3 < sum(map(bool, results)) < len(results)
    for matches, row in zip(results, exhaustive[::2, 1::2], strict=True):
        expected = [(row.argmax(), pytest.approx(row.max()))] if row.max() >= 3 else []
        assert [(match.index, match.score) for match in matches] == expected


def test_rank_lists_copies_in_order_and_skips_empty_texts(fast):
    collection = ["Taxes rose.", "", "A dog runs.", "A dog is running.", "A  dog runs."]
    found, nothing = treesim.rank(["A dog runs.", " "], collection, model=fast, top=3)
    assert [match.index for match in found] == [2, 4, 3]
    assert found[1].text == "A  dog runs."
    assert nothing == []
    assert treesim.rank(["A dog runs."], [], model=fast) == [[]]


def test_every_member_reaches_the_threshold_with_its_representative(fast, exhaustive):
    groups = treesim.dedupe([*TEXTS, "", f" {TEXTS[0]}"], model=fast)
    assert sorted(row for group in groups for row in group.members) == [
        *range(len(TEXTS)),
        len(TEXTS) + 1,
    ]
    assert (groups[0].members[-1], groups[0].scores[-1]) == (len(TEXTS) + 1, 5)
    for group in groups[1:]:
        assert group.scores == pytest.approx(exhaustive[group.representative, group.members])
        assert min(group.scores) >= 4
    leaders = [group.representative for group in groups]
    assert len(leaders) < len(TEXTS)
    assert max(exhaustive[pair] for pair in combinations(leaders, 2)) < 4


@pytest.mark.parametrize("seed", range(5))
def test_following_leaders_equals_the_plain_loop(seed):
    points = np.random.default_rng(seed).uniform(0, 12, 40)
    leaders, expected = [], []
    for text, point in enumerate(points):
        near = [(5 - abs(point - points[other]), other) for other in leaders]
        value, leader = max(near, default=(0, 0))
        expected.append(leader if value >= 4 else text)
        leaders += [] if value >= 4 else [text]
    found = follow_leaders(
        40,
        list(combinations(range(40), 2)),
        lambda pairs: [5 - abs(points[i] - points[j]) for i, j in pairs],
        4,
    )
    assert [leader for leader, _ in found] == expected


def test_a_group_larger_than_the_shortlist_stays_whole():
    neighbours_only = [(text, text + 1) for text in range(29)]
    found = follow_leaders(30, neighbours_only, lambda pairs: [4.5] * len(pairs), 4)
    assert {leader for leader, _ in found} == {0}


def test_a_model_with_no_vectors_borrows_them(treelstm_run):
    groups = treesim.dedupe(["A dog runs.", "Taxes rose.", "A dog runs."], model=treelstm_run)
    assert groups[0].members == (0, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"texts": "one string"}, "list of strings"),
        ({"texts": ["a", None]}, "Item 1"),
        ({"texts": ["a"], "threshold": 80}, "from 0 to 5"),
        ({"texts": ["a"], "candidates": 0}, "whole number"),
        ({"texts": ["a" * 100_001]}, "limit is 100,000"),
    ],
)
def test_bad_arguments_name_their_remedy(fast, arguments, message):
    with pytest.raises(treesim.TreesimError, match=message):
        treesim.dedupe(model=fast, **arguments)
