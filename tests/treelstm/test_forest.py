import importlib.util
import logging
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from treesim.errors import ConfigError
from treesim.training.network.fitting import train_network
from treesim.treelstm import forest
from treesim.treelstm.batch import Batch
from treesim.treelstm.settings import Settings
from treesim.treelstm.trees import Tree, TreePairs, shared_forest

needs_dgl = pytest.mark.skipif(not importlib.util.find_spec("dgl"), reason="DGL is not installed")


@st.composite
def trees(draw):
    words = draw(st.lists(st.integers(0, 2), min_size=1, max_size=12))
    return Tree(words, [draw(st.integers(0, n - 1)) if n else -1 for n in range(len(words))])


@needs_dgl
@given(st.lists(st.tuples(trees(), trees()), min_size=1, max_size=6))
def test_dgl_and_heights_give_one_batch_with_children_before_parents(pairs):
    pairs = TreePairs(*zip(*pairs, strict=True), np.eye(3, dtype=np.float32))
    forests = (shared_forest(pairs, range(len(pairs)), it) for it in (forest.dgl_levels, None))
    by_dgl, by_height = (Batch.of(**each._asdict()) for each in forests)
    assert by_dgl.layout == by_height.layout
    assert torch.equal(by_dgl.buffer, by_height.buffer)
    levels = np.repeat(range(len(by_dgl.layout.level_sizes)), by_dgl.layout.level_sizes)
    assert (levels[by_dgl.children.numpy()] < levels[by_dgl.parents.numpy()]).all()


@needs_dgl
def test_dgl_orders_every_training_batch(random_pairs, trainers, monkeypatch):
    dgl, graphs = forest.import_dgl(), []
    order = dgl.topological_nodes_generator
    monkeypatch.setattr(dgl, "topological_nodes_generator", lambda g: graphs.append(g) or order(g))
    pairs, settings = random_pairs(30), Settings(memory=4, batch_size=10, max_epochs=2)
    train_network(pairs, pairs, settings, 0, 5, 0, trainers(), "net")
    assert len(graphs) == 2 * (3 + 1)


def test_without_dgl_heights_order_the_batches_and_the_log_says_so(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "dgl", None)
    monkeypatch.setattr(forest, "import_dgl", forest.import_dgl.__wrapped__)
    with caplog.at_level(logging.INFO, "treesim"):
        assert forest.training_order.__wrapped__() is None
    assert "NumPy puts each batch" in caplog.text
    with pytest.raises(ConfigError, match="engine=fused"):
        forest.import_dgl()
