from itertools import permutations

import numpy as np
import pytest

from treesim.treelstm.aligned import costs
from treesim.treelstm.aligned.costs import leading_values, shapley_values, with_costs
from treesim.treelstm.aligned.inputs import ParsedPair
from treesim.treelstm.aligned.pairs import PARTS
from treesim.treelstm.aligned.phrases import match_phrases
from treesim.treelstm.aligned.scoring import soft_alignment


@pytest.mark.parametrize("players", [1, 2, 5])
def test_shapley_values_are_the_mean_gain_over_every_order(players):
    table = np.random.default_rng(players).normal(size=2**players)
    gains = [
        [
            table[before + 2**player] - table[before]
            for player in range(players)
            for before in [sum(2**other for other in order[: order.index(player)])]
        ]
        for order in permutations(range(players))
    ]
    found = shapley_values(lambda sets: table[sets @ 2 ** np.arange(players)], players, 2)
    np.testing.assert_allclose(found, np.mean(gains, axis=0))


def test_drawn_orders_share_a_joint_gain_equally():
    alone = np.arange(12.0)
    found = shapley_values(lambda sets: sets @ alone + 6 * (sets[:, 0] & sets[:, 5]), 12, 4)
    np.testing.assert_allclose(found, alone + 3 * np.isin(range(12), [0, 5]))


def test_leaders_share_a_joint_gain_equally_and_the_rest_keep_their_own():
    alone = np.arange(30.0) / 100
    found = leading_values(lambda sets: sets @ alone + 6 * sets[:, [0, 1, 9]].all(axis=1), 30)
    np.testing.assert_allclose(found, alone + 2 * np.isin(range(30), [0, 1, 9]))


@pytest.fixture
def matched(nodes, sentence):
    sides = sentence("chased the dog the cat"), sentence("chased the hound why")
    pair = nodes([ParsedPair(*sides)])
    phrases = [range(1), range(1, 3), range(3, 5)], [range(1), range(1, 3), range(3, 4)]
    matches = match_phrases(pair, soft_alignment({}, pair.evidence), *phrases)
    return (
        matches,
        np.array([False, True, True, True]),
        pair,
        nodes([ParsedPair(side, side) for side in sides]),
    )


def test_each_phrase_has_at_most_one_partner(matched):
    found = [(each.first, each.second) for each in matched[0]]
    assert found == [((0,), (0,)), ((1, 2), (1, 2)), ((3, 4), ()), ((), (3,))]
    assert matched[0][0].similarity > 0.95 > matched[0][1].similarity > 0.7


def coverage(pairs):
    """A stand-in for a network, to which each node adds by itself."""
    return np.add.reduceat(pairs.features[:, PARTS.index("covered")].astype(float), pairs.starts)


@pytest.mark.parametrize("passages", [24, 2])
def test_a_phrase_costs_what_its_nodes_lose(matched, passages, monkeypatch):
    monkeypatch.setattr(costs, "PASSAGES", passages)
    _, _, pair, _ = matched
    lost = pair.features[:, PARTS.index("share")] - pair.features[:, PARTS.index("covered")]
    expected = np.array([lost[nodes].sum() for nodes in ([0, 5], [1, 2, 6, 7], [3, 4], [8])])
    found = with_costs(*matched, coverage)
    assert [each.cost for each in found] == pytest.approx(expected, abs=1e-5)
    assert [each.share for each in found] == pytest.approx(expected / expected.sum(), abs=1e-4)
