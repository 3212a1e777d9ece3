import importlib.util

import numpy as np
import pytest
import torch
from lightning import Trainer

from treesim.errors import ConfigError
from treesim.treelstm.network import SimilarityNetwork
from treesim.treelstm.settings import ENGINES, Settings
from treesim.treelstm.trees import Tree, TreePairs


@pytest.fixture(params=ENGINES)
def engine(request):
    if request.param == "dgl" and not importlib.util.find_spec("dgl"):
        pytest.skip("DGL is not installed")
    return request.param


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def device(request, engine, random_pairs):
    if request.param == "cpu":
        return torch.device("cpu")
    if not torch.cuda.is_available():
        pytest.skip("no CUDA device")
    cuda = torch.device("cuda", 0)
    network = SimilarityNetwork(6, Settings(engine=engine), 0, 5).to(cuda)
    try:
        network(network.make_batch(random_pairs(1), [0]).to(cuda))
    except ConfigError as error:
        pytest.skip(str(error))
    return cuda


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
    def factory(*extra, accelerator="cpu", folder=tmp_path, **options):
        return lambda name, max_epochs, callbacks: Trainer(
            default_root_dir=folder,
            max_epochs=max_epochs,
            callbacks=[*callbacks, *extra],
            accelerator=accelerator,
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
    """Each pair's score through torch, on the network's device."""

    @torch.inference_mode()
    def scores(network, pairs):
        batch = network.make_batch(pairs, range(len(pairs))).to(network.points.device)
        return network.expectation(network.eval()(batch).exp()).cpu().numpy()

    return scores
