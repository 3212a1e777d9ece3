import numpy as np
import pytest

from treesim.features.row_cache import pair_rows


@pytest.mark.parametrize(("key", "computed"), [("a key", 3), (None, 4)])
def test_each_distinct_pair_is_computed_once(no_data, tmp_path, key, computed):
    seen = []

    def lengths(pairs):
        seen.extend(pairs)
        return np.array([[len(first), len(second)] for first, second in pairs])

    first = pair_rows([("ccc", "a"), ("a", "bb"), ("ccc", "a")], lengths, "", key)
    second = pair_rows([("a", "bb"), ("bb", "a")], lengths, "", key)
    assert (first.tolist(), second.tolist()) == ([[3, 1], [1, 2], [3, 1]], [[1, 2], [2, 1]])
    assert len(seen) == computed
    assert bool(list(tmp_path.rglob("*.sqlite"))) == bool(key)
