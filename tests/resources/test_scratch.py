import errno
import os
import tracemalloc

import numpy as np
import pytest

from treesim.errors import ResourceError
from treesim.resources import scratch
from treesim.resources.cache import cache_dir
from treesim.resources.fingerprint import fingerprint
from treesim.resources.scratch import scratch_zeros


@pytest.fixture(autouse=True)
def small_limit(monkeypatch):
    monkeypatch.setattr(scratch, "MOST_BYTES", 1_000_000)


def test_a_large_array_takes_no_memory_of_its_own_and_leaves_no_file(monkeypatch, tmp_path):
    monkeypatch.setenv("TREESIM_CACHE", str(tmp_path))
    expected = np.zeros((20_000, 1000), np.float16)
    expected[-1] = 3
    tracemalloc.start()
    table = scratch_zeros(expected.shape, np.float16)
    table[-1] = 3
    name = fingerprint(table)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < expected.nbytes / 20
    assert name == fingerprint(expected) != fingerprint(expected[::-1])
    assert not list(cache_dir().iterdir())


def test_a_full_disk_is_named(monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "posix_fallocate", full, raising=False)
    with pytest.raises(ResourceError, match=r"40 MB of disk.*No space.*TREESIM_CACHE"):
        scratch_zeros((20_000, 1000), np.float16)
