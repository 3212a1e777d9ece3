"""Boosters' errors by round, gathered through the learners that hold them."""

from collections.abc import Mapping, Sequence

import numpy as np

# By the names of the members that lead to a booster, then by measure, such as "val_rmse".
Curves = dict[tuple[str, ...], dict[str, np.ndarray]]


def of_members(members: Mapping[str, Curves]) -> Curves:
    return {(name, *path): curve for name, own in members.items() for path, curve in own.items()}


def with_folds(curves: Curves, folds: Sequence[tuple[int, Curves]]) -> Curves:
    """`curves`, with a missing validation error pooled from each fold's size and curves.

    That error ends at the last round that every fold reached.
    """
    merged = {path: dict(curve) for path, curve in curves.items()}
    for path, curve in merged.items():
        if not folds or any(path not in own for _size, own in folds):
            continue
        for measure in folds[0][1][path]:
            parts = [own[path].get(measure, np.empty(0)) for _size, own in folds]
            if measure.startswith("val_") and measure not in curve:
                squares = [part[: min(map(len, parts))] ** 2 for part in parts]
                sizes = [size for size, _own in folds]
                curve[measure] = np.sqrt(np.average(squares, axis=0, weights=sizes))
    return merged
