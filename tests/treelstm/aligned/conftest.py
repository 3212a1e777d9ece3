from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch

from treesim.text.parsing.sentence import Sentence
from treesim.text.vectors.table import WordVectors
from treesim.treelstm.aligned import words
from treesim.treelstm.aligned.inputs import ParsedPair, aligned_pairs
from treesim.treelstm.aligned.network import AlignedNetwork
from treesim.treelstm.aligned.pairs import MARKS
from treesim.treelstm.settings import Settings

WORDS = ["the", "dog", "cat", "hound", "chased", "ran", "not", "7", "big", "Paris", "why"]
RELATIONS = ["nsubj", "dobj", "det", "amod", "neg", "prep"]


@pytest.fixture
def nodes(monkeypatch):
    """From readings to the network's inputs, with small vectors that need no download."""
    matrix = np.random.default_rng(0).normal(size=(len(WORDS), 6)).astype(np.float32)
    matrix[WORDS.index("hound")] = matrix[WORDS.index("dog")] + 0.1
    known = WordVectors("toy", matrix, {word: row for row, word in enumerate(WORDS)}.get)
    monkeypatch.setattr(words, "pipeline_vectors", lambda _pipeline: known)

    def vectors(given, _pipeline):
        return known.embed(given), np.array([0.2 + 0.1 * len(word) for word in given])

    table = partial(words.word_table, vectors=vectors)

    def make(readings, gold=None, **settings):
        settings = Settings(aligned=True, relations=True, **settings)
        return replace(aligned_pairs(readings, table, settings), gold=gold)

    return make


@pytest.fixture
def sentence():
    """By default, every word hangs from the first."""

    def make(text, heads=None, relations=None):
        tokens = tuple(text.split())
        size = len(tokens)
        heads = heads or [-1, *[0] * size][:size]
        tree = tuple(heads), tuple(relations or ["dep"] * size)
        return Sentence(tokens, tokens, ("NN",) * size, *tree, (True,) * size)

    return make


@pytest.fixture
def random_readings(sentence):
    def make(count, seed=0, largest=9):
        rng = np.random.default_rng(seed)

        def side():
            size = rng.integers(1, largest + 1)
            place, heads = rng.permutation(size), np.full(size, -1)
            heads[place[1:]] = place[rng.integers(np.arange(1, size))]
            text = " ".join(rng.choice([*WORDS, "zzyzx"], size))
            return sentence(text, heads.tolist(), rng.choice(RELATIONS, size).tolist())

        def reading(first, second):
            links = [(rng.integers(len(first)), rng.integers(len(second))) for _ in range(2)]
            return ParsedPair(first, second, links, [(1, len(second) - 1, rng.choice(MARKS))])

        return [reading(side(), side()) for _ in range(count)]

    return make


@pytest.fixture
def new_network():
    """Its weights are large, so that every input moves the score."""

    def make(**settings):
        torch.manual_seed(0)
        sizes = {"memory": 5, "hidden": 7, "projection": 3, "relations": True, "aligned": True}
        network = AlignedNetwork(6, Settings(**sizes | settings), 0, 5).eval()
        for name, weights in network.named_parameters():
            weights.data.normal_(0, 0.05 if name == "alignment" else 0.3)
        return network

    return make
