import numpy as np
import pytest

from treesim.data.folds import make_folds
from treesim.data.pairs import Pair
from treesim.errors import DataError


def pairs_in(**sizes):
    return [Pair(name, str(n), domain=name) for name, size in sizes.items() for n in range(size)]


def test_whole_domains_are_balanced_whatever_the_seed_or_order():
    pairs = pairs_in(a=10, b=7, c=6, d=4, e=3)
    folds = make_folds(pairs, seed=0)
    assert folds.tolist() == [0] * 10 + [1] * 7 + [2] * 6 + [2] * 4 + [1] * 3
    assert make_folds(pairs[::-1], seed=1).tolist() == folds[::-1].tolist()


def test_a_pair_without_a_domain_follows_its_copy():
    pairs = pairs_in(a=9, b=3, c=2)
    folds = make_folds([*pairs, Pair("0", "A!"), Pair("new", "pair")], seed=0)
    assert folds[-2] == folds[0] != folds[-1]


def test_with_too_few_domains_the_seed_decides():
    pairs = pairs_in(a=20, b=10)
    assert make_folds(pairs, 0).tolist() == make_folds(pairs, 0).tolist()
    assert make_folds(pairs, 0).tolist() != make_folds(pairs, 1).tolist()
    assert np.bincount(make_folds(pairs, 0)).tolist() == [10, 10, 10]


@pytest.mark.parametrize("seed", range(5))
def test_chains_of_copies_and_translations_stay_together(seed):
    pairs = []
    for n in range(30):
        pairs += [
            Pair(f"TWO {n}!", "one"),
            Pair("uno", f"dos {n}", origin=str(n)),
            Pair("one", f"two {n}", origin=str(n)),
        ]
    folds = make_folds(pairs, seed).reshape(30, 3)
    assert (folds == folds[:, :1]).all()
    assert np.bincount(folds[:, 0]).tolist() == [10, 10, 10]


@pytest.mark.parametrize("pairs", [[], [Pair("a", "b"), Pair("b", "a"), Pair("c", "d")]])
def test_too_few_pairs(pairs):
    with pytest.raises(DataError, match="at least 3 different training pairs"):
        make_folds(pairs, 0)
