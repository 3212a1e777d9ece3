import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from treesim.data.pairs import Pair
from treesim.resources.fingerprint import fingerprint


def test_digest_ignores_the_order_of_keys_and_nothing_else():
    assert fingerprint({"a": 1, "b": [2, 3]}) == fingerprint({"b": [2, 3], "a": 1})
    values = [[2, 3], [3, 2], ["2", 3], ["ab", "c"], ["a", "bc"], None, "None"]
    assert len({fingerprint(value) for value in values}) == len(values)


@given(st.lists(st.floats(-9, 9), min_size=2, max_size=8), st.integers(0, 1))
def test_an_array_counts_by_its_values_shape_and_type(values, place):
    array, changed = np.array(values), np.array(values)
    changed[place] += 1
    others = changed, array[None], array.astype(np.float32)
    assert fingerprint(np.repeat(array, 2)[::2]) == fingerprint(array)
    assert len({fingerprint(each) for each in (array, *others)}) == 4


def test_a_file_counts_by_its_contents_and_a_dataclass_by_its_fields(tmp_path):
    for name, text in zip("abc", "xxy", strict=True):
        (tmp_path / name).write_text(text)
    assert fingerprint(tmp_path / "a") == fingerprint(tmp_path / "b") != fingerprint(tmp_path / "c")
    assert fingerprint(Pair("a", "b")) == fingerprint(
        ["a", "b", None, "all", "", ["en", "en"], "", ""]
    )
