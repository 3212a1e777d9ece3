"""Three folds for out-of-fold predictions, each as unlike the other two as the data allows."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from treesim.data.overlap import pair_key
from treesim.data.pairs import Pair
from treesim.errors import DataError

FOLD_COUNT = 3


def make_folds(pairs: Sequence[Pair], seed: int, mixed: bool = False) -> np.ndarray:
    """The fold of each pair.

    With three or more domains, folds hold whole domains and do not depend on `seed`. Otherwise
    they are drawn at random, keeping copies and translations of a pair together. In `mixed` data,
    fewer domains are held whole too, if there are pairs without one to fill the other folds.
    """
    groups = _copy_groups(pairs)
    domains = {pair.domain for pair in pairs}
    if len(domains - {""}) >= FOLD_COUNT or (mixed and "" in domains and len(domains) > 1):
        groups = _domain_groups(pairs, groups)
    else:
        groups = np.random.default_rng(seed).permutation(len(pairs))[groups].tolist()

    sizes = Counter(groups)
    if len(sizes) < FOLD_COUNT:
        raise DataError(
            f"Validation in {FOLD_COUNT} folds needs at least {FOLD_COUNT} different training "
            f"pairs, and the data has {len(sizes)}. Add more pairs."
        )
    fold_of_group, fold_sizes = {}, [0] * FOLD_COUNT
    for group in sorted(sizes, key=lambda group: (-sizes[group], group)):
        fold_of_group[group] = smallest = fold_sizes.index(min(fold_sizes))
        fold_sizes[smallest] += sizes[group]
    return np.array([fold_of_group[group] for group in groups], dtype=np.int64)


def _copy_groups(pairs: Sequence[Pair]) -> list[int]:
    """One number for all the pairs that a chain of equal keys or origins connects."""
    first_with_key: dict[str, int] = {}
    first_with_origin: dict[str, int] = {}
    links = []
    for index, pair in enumerate(pairs):
        links.append((index, first_with_key.setdefault(pair_key(pair), index)))
        if pair.origin:
            links.append((index, first_with_origin.setdefault(pair.origin, index)))
    ends = np.array(links, dtype=np.int32).reshape(-1, 2).T
    graph = coo_array((np.ones(len(links)), tuple(ends)), shape=(len(pairs), len(pairs)))
    return connected_components(graph, directed=False)[1].tolist()


def _domain_groups(pairs: Sequence[Pair], copy_groups: list[int]) -> list[int]:
    """One number per domain. A pair without a domain stays with its copies, wherever they are."""
    domains = sorted({pair.domain for pair in pairs} - {""})
    number = {domain: len(pairs) + rank for rank, domain in enumerate(domains)}
    grouped = list(zip(pairs, copy_groups, strict=True))
    home = {group: number[pair.domain] for pair, group in grouped if pair.domain}
    return [
        number[pair.domain] if pair.domain else home.get(group, group) for pair, group in grouped
    ]
