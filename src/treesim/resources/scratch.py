"""Arrays that may be too large for memory."""

import os
from math import prod
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import DTypeLike

from treesim.errors import ResourceError
from treesim.resources.cache import cache_dir

# Above what a batch of a model with no transformer needs, so that such a model needs no disk.
MOST_BYTES = 128_000_000


def scratch_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """A large one is mapped from a file with no name, which not even a killed run leaves behind.

    The system holds as much of it in memory as it can spare.
    """
    if (size := prod(shape) * np.dtype(dtype).itemsize) <= MOST_BYTES:
        return np.zeros(shape, dtype)
    # The usual folder for temporary files may itself be in memory.
    folder = cache_dir() if os.access(cache_dir(), os.W_OK) else None
    try:
        with TemporaryFile(dir=folder) as file:
            if hasattr(os, "posix_fallocate"):  # else a full disk would kill the process later
                os.posix_fallocate(file.fileno(), 0, size)
            return np.asarray(np.memmap(file, dtype, "w+", shape=shape))
    except OSError as error:
        raise ResourceError(
            f"This job needs {size / 1e6:,.0f} MB of disk for a while ({error.strerror}). Free "
            "some space, or set TREESIM_CACHE to a folder on a larger disk."
        ) from error
