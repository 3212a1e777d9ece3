"""Ranking and grouping, against exhaustive scoring."""

from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import pytest

import treesim
from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.scoring.scorer import Scorer
from treesim.tasks.search import leaders
from treesim.tasks.search.rounds import Rounds

CASES = Path(__file__).with_name("files")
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


@pytest.fixture
def scored(monkeypatch):
    """Every pair that a model is given."""
    pairs, score = [], Scorer.estimate_and_flag
    monkeypatch.setattr(
        Scorer, "estimate_and_flag", lambda self, it: score(self, pairs.extend(it) or it)
    )
    return pairs


def lines(name):
    return (CASES / name).read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("model", ["fast", "best"])
def test_vectors_are_of_unit_length_whatever_their_batch(model):
    scorer, texts = treesim.load(model), ["A dog runs.", "", "A puppy is running.", "Taxes rose."]
    vectors = scorer.encode(texts)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(scorer.encode(texts[2:3])[0], vectors[2], atol=1e-4)
    assert vectors[0] @ vectors[2] > vectors[0] @ vectors[3] + 0.3
    assert scorer.encode([]).shape == (0, vectors.shape[1])
    lone = scorer.encode(texts[0])
    assert lone.shape == vectors[0].shape
    np.testing.assert_allclose(lone, vectors[0], atol=1e-4)
    with pytest.raises(treesim.TreesimError, match="list of strings"):
        scorer.encode(5)


def test_every_match_from_the_floor_on_is_found_beyond_the_first_shortlist(fast):
    collection = [*TEXTS, *lines("dedupe-44-rows.txt")]
    scores = fast.score([(collection[-1], text) for text in collection])
    (found,) = treesim.rank(collection[-1:], collection, model=fast, top=None, floor=4)
    assert len(found) > 30
    assert {match.index for match in found} == set(np.flatnonzero(scores >= 4))
    with pytest.raises(treesim.TreesimError, match="give a floor"):
        treesim.rank(["a"], ["b"], model=fast, top=None)


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("The printer shows error QZ-7741", "qz7741 came up again over lunch with my aunt"),
        ("Please call the customer Kowalska", "Kowalski left a voicemail"),
        ("The printer shows no reimbursment", "Reimbursements are paid monthly"),
    ],
)
def test_codes_names_and_misspelt_words_reach_the_shortlist(fast, scored, query, wanted):
    openings = "The printer shows error", "Please call the customer", "The printer shows no"
    crowd = [f"{opening} {word}" for opening in openings for word in lines("crowd.txt")]
    collection = [*crowd, wanted]
    cosines = fast.encode(collection) @ fast.encode([query])[0]
    assert (cosines > cosines[-1]).sum() >= 20
    treesim.rank([query], collection, model=fast, top=1)
    assert (query, wanted) in scored


def test_a_copy_is_found_first_among_texts_with_its_vector(fast):
    crowd = [" ".join(words) for words in permutations(["red", "dogs", "chase", "old", "cats"])]
    ((match,),) = treesim.rank([crowd[-1]], crowd, model=fast, top=1, candidates=1)
    assert (match.index, match.score) == (119, 5)
    ((match,),) = treesim.rank(["eight dogs"], ["8 dogs", "eight dogs"], model=fast, top=1)
    assert match.index == 1


def test_rank_finds_the_exhaustive_best_from_a_few_candidates(fast, exhaustive, scored):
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
    firsts = [group.representative for group in groups]
    assert len(firsts) < len(TEXTS)
    close = {(a, b) for a, b in combinations(firsts, 2) if exhaustive[a, b] >= 4}
    assert close == {(it.near_match.index, it.representative) for it in groups if it.near_match}


def on_a_line(points, monkeypatch):
    """Each point's leader, where a score is 5 less the distance. Also the count of pairs scored."""
    monkeypatch.setattr(leaders, "FIRST_BATCH", 7)
    texts, counts = [chr(0x4E00 + at) for at in range(len(points))], []

    def encode(batch):
        angles = points[[ord(text) - 0x4E00 for text in batch]] / 20
        return np.column_stack([np.cos(angles), np.sin(angles)])

    def score(pairs):
        counts.append(len(pairs))
        return [5 - abs(points[i] - points[j]) for i, j in pairs]

    links = leaders.Leaders(texts, encode, score, Rounds(4, 20, 0.9, 0.9, 0)).follow()
    return [it.leader if it and it.score >= 4 else at for at, it in enumerate(links)], sum(counts)


@pytest.mark.parametrize("seed", range(8))
def test_following_leaders_equals_the_plain_loop(seed, monkeypatch):
    points = np.random.default_rng(seed).uniform(0, 30, 200)
    points = np.sort(points) if seed % 2 else points  # one long chain of small steps
    found, expected = [], []
    for text, point in enumerate(points):
        value, leader = max([(5 - abs(point - points[it]), it) for it in found], default=(0, 0))
        expected.append(leader if value >= 4 else text)
        found += [] if value >= 4 else [text]
    assert on_a_line(points, monkeypatch)[0] == expected


def test_a_group_of_thousands_stays_whole_at_about_a_pair_a_text(monkeypatch):
    found, pairs = on_a_line(np.random.default_rng(0).uniform(0, 1, 3000), monkeypatch)
    assert set(found) == {0}
    assert pairs < 3100


@pytest.mark.parametrize("model", ["fast", "best"])
def test_one_question_is_one_group_and_near_misses_stay_apart(model):
    assert len(treesim.dedupe(lines("dedupe-44-rows.txt"), model=model)) == 1
    assert len(treesim.dedupe(lines("distinct-questions.txt"), model=model)) == 16


def test_a_repeat_is_found_among_hundreds_that_differ_only_in_a_number(fast):
    tickets = [f"Order {70_001 + 13 * at} has not arrived." for at in range(300)]
    groups = treesim.dedupe([*tickets, "My order 71301 has not arrived yet."], model=fast)
    assert [group.members for group in groups if len(group.members) > 1] == [(100, 300)]


def test_a_model_with_no_vectors_borrows_them(treelstm_run):
    groups = treesim.dedupe(["A dog runs.", "Taxes rose.", "A dog runs."], model=treelstm_run)
    assert groups[0].members == (0, 2)
    with pytest.raises(treesim.TreesimError, match="no vector for a single text"):
        treesim.load(treelstm_run).encode(["A dog runs."])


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


def test_only_a_near_miss_earns_a_last_round():
    rounds, close = Rounds(4, 8, 0.7, 0.5, 3.5), [(0.9 - it / 32, it) for it in range(9)]
    spelt, plain = rounds.by_closeness(close, [20]), rounds.by_closeness(close, [])
    assert rounds.wanted(spelt, {}) == [0]
    assert rounds.wanted(spelt, {0: 4}) == []
    assert rounds.wanted(spelt, {0: 1}) == [1, 2, 3, 20]
    for best, wanted in (3.4, []), (3.6, [4, 5, 6]), (4.1, []):
        assert rounds.wanted(plain, {0: 1, 1: best, 2: 1, 3: 1}) == wanted
