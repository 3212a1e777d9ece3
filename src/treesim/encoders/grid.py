"""Single precision whose products do not depend on the batch.

A matrix product adds its terms in an order that depends on its size. If all its numbers are
multiples of a power of two, and the sums need no more than 24 bits, no order rounds at all.
"""

import numpy as np

# For vectors of unit length, whose products need twice as many bits.
UNIT_BITS = 11


def on_grid(values: np.ndarray, bits: int) -> np.ndarray:
    """The nearest multiples of 2 ** -bits, for values under 2 ** (22 - bits)."""
    shift = np.float32(3 * 2 ** (22 - bits))
    rounded = np.add(values, shift, dtype=np.float32)
    rounded -= shift
    return rounded
