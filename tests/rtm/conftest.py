import numpy as np
import pytest

from treesim.rtm.corpus import Corpus


@pytest.fixture
def sentences():
    """Seeded sentences of word numbers, with Zipf's frequencies."""

    def make(count, seed=0, words=12, shortest=1, longest=8):
        random, odds = np.random.default_rng(seed), 1 / np.arange(1, words + 1)
        lengths = random.integers(shortest, longest + 1, count)
        return [random.choice(words, length, p=odds / odds.sum()).tolist() for length in lengths]

    return make


@pytest.fixture
def corpus():
    """Sentences of word numbers as a Corpus, with those numbers."""
    return lambda sentences: Corpus.encode(sentences, {number: number for number in range(1000)})
