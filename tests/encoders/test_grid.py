import numpy as np

from treesim.encoders.grid import UNIT_BITS, on_grid
from treesim.encoders.matching import unit


def test_values_go_to_the_nearest_multiple():
    values = np.random.default_rng(0).normal(0, 9, 1000).astype(np.float32)
    np.testing.assert_array_equal(on_grid(values, 7), np.round(values * 128) / 128)


def test_products_of_unit_vectors_are_exact():
    vectors = on_grid(unit(np.random.default_rng(0).normal(size=(90, 384))), UNIT_BITS)
    assert vectors.dtype == np.float32
    np.testing.assert_array_equal(vectors @ vectors.T, vectors.astype(float) @ vectors.T)
