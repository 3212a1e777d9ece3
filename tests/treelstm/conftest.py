import importlib.util

import numpy as np
import pytest
import torch
from lightning import Trainer

from treesim.treelstm.settings import ENGINES
from treesim.treelstm.trees import Tree, TreePairs


@pytest.fixture(params=ENGINES)
def engine(request):
    if request.param == "dgl" and not importlib.util.find_spec("dgl"):
        pytest.skip("DGL is not installed")
    return request.param


@pytest.fixture
def random_pairs():
    """Few words, so that subtrees repeat. The label says whether the roots' words match."""

    def make(count, seed=0, largest=9):
        rng = np.random.default_rng(seed)

        def tree():
            size = rng.integers(1, largest + 1)
            place = rng.permutation(size)
            heads = np.full(size, -1)
            heads[place[1:]] = place[rng.integers(np.arange(1, size))]
            return Tree(rng.integers(3, size=size), heads)

        first, second = ([tree() for _ in range(count)] for _ in range(2))
        a, b = (np.array([t.words[t.heads.argmin()] for t in side]) for side in (first, second))
        vectors = np.random.default_rng(0).normal(size=(3, 6)).astype(np.float32)
        return TreePairs(first, second, vectors, 5.0 * (a == b))

    return make


@pytest.fixture
def trainers(tmp_path):
    def factory(*extra, folder=tmp_path, **options):
        return lambda name, max_epochs, callbacks: Trainer(
            default_root_dir=folder,
            max_epochs=max_epochs,
            callbacks=[*callbacks, *extra],
            accelerator="cpu",
            devices=1,
            num_sanity_val_steps=0,
            logger=False,
            enable_progress_bar=False,
            enable_model_summary=False,
            **options,
        )

    return factory


@pytest.fixture
def predict():
    """Each pair's score through torch."""

    @torch.inference_mode()
    def scores(network, pairs):
        batch = network.make_batch(pairs, range(len(pairs)))
        return network.expectation(network.eval()(batch).exp()).numpy()

    return scores
