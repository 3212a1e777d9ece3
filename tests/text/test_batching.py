import numpy as np
import pytest

from treesim.text.batching import bounded_batches


def test_by_hand():
    batches = bounded_batches([3, 3, 9, 1, 1, 1], 5, 6, int)
    assert list(batches) == [[3, 3], [9], [1, 1], [1]]


@pytest.mark.parametrize("seed", range(3))
def test_every_item_comes_once_and_within_bounds(seed):
    lengths = np.random.default_rng(seed).geometric(0.1, 200).tolist()
    batches = list(bounded_batches(lengths, 7, 30, int))
    assert [length for batch in batches for length in batch] == lengths
    assert all(len(batch) == 1 or (1 < len(batch) <= 7 and sum(batch) <= 30) for batch in batches)
