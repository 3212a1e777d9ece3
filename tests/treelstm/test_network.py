import subprocess
import sys

import numpy as np
import pytest
import torch

from treesim.errors import ConfigError, DataError
from treesim.treelstm.network import SimilarityNetwork
from treesim.treelstm.settings import Settings
from treesim.treelstm.trees import Tree, TreePairs


@pytest.mark.parametrize(("low", "high", "classes"), [(1, 5, 5), (0, 5, 5), (-1, 1, 2), (0, 4, 9)])
def test_the_targets_expectation_is_the_label(low, high, classes):
    network = SimilarityNetwork(6, Settings(classes=classes), low, high)
    gold = torch.linspace(low, high, 101)
    torch.testing.assert_close(network.loss.target(gold).sum(1), torch.ones(101))
    torch.testing.assert_close(network.expectation(network.loss.target(gold)), gold)


def test_loss_of_a_uniform_guess():
    network = SimilarityNetwork(6, Settings(), 1, 5)
    loss = network.loss(torch.full((2, 5), 0.2).log(), torch.tensor([3.25, 5.0]))
    assert loss.item() == pytest.approx((0.75 * np.log(3.75) + 0.25 * np.log(1.25) + np.log(5)) / 2)


def test_scores_do_not_depend_on_the_batch(engine, random_pairs, predict):
    network = SimilarityNetwork(6, Settings(engine=engine, memory=8), 0, 5)
    pairs, some = random_pairs(140), [139, 0, 128, 127, 5]
    alone = [predict(network, pairs.select([index]))[0] for index in some]
    np.testing.assert_allclose(predict(network, pairs)[some], alone, atol=1e-5)


@pytest.mark.slow
def test_scoring_imports_neither_lightning_nor_dgl():
    code = (
        "import sys, numpy; from treesim.treelstm import network as n, trained, trees;"
        "tree = [trees.Tree([0, 0], [-1, 0])];"
        "pairs = trees.TreePairs(tree, tree, numpy.ones((1, 2)));"
        "trained.TrainedNetwork.of(n.SimilarityNetwork(2, n.Settings(), 0, 5)).predict(pairs);"
        "print({'lightning', 'dgl'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("words", "heads", "cause"),
    [
        ([], [], "at least one"),
        ([0, 0], [-1, -1], "2 roots"),
        ([0, 0], [-1, 2], "below 2"),
        ([0, 0, 0], [-1, 2, 1], "cycle"),
        ([-1], [-1], "from 0"),
        ([3], [-1], "row 3"),
    ],
)
def test_malformed_trees_are_refused(words, heads, cause):
    with pytest.raises(DataError, match=cause):
        TreePairs([Tree(words, heads)], [Tree([0], [-1])], np.eye(3))


@pytest.mark.parametrize(
    ("name", "value"),
    [("engine", "x"), ("dropout", 1), ("memory", 1.5), ("learning_rate", 0), ("l2", np.nan)],
)
def test_bad_settings_are_named(name, value):
    with pytest.raises(ConfigError, match=name):
        Settings(**{name: value})
