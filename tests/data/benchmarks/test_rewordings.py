from collections import Counter

import pytest

from treesim.data.benchmarks.rewordings import restatement_pairs, written_pairs
from treesim.data.folds import make_folds


@pytest.mark.parametrize(
    ("name", "subjects"), [("rewordings", 3), ("more_rewordings", 4), ("short_rewordings", 10)]
)
def test_each_text_has_two_pairs_on_each_side_of_4_and_all_in_one_fold(name, subjects):
    pairs = written_pairs(name)
    assert set(Counter((pair.origin, pair.gold >= 4) for pair in pairs).values()) == {2}
    assert all(pair.first != pair.second and 0 <= pair.gold <= 5 for pair in pairs)
    homes = set(zip((pair.domain for pair in pairs), make_folds(pairs, 0), strict=True))
    assert (len(homes), len({fold for _, fold in homes})) == (subjects, 3)


@pytest.mark.real_data
def test_a_restatement_is_no_copy_and_no_mere_part():
    pairs = restatement_pairs()
    assert {pair.gold for pair in pairs} == {0, 5}
    assert all(it.first != it.second and len(it.second) > 0.8 * len(it.first) for it in pairs)
