"""A batch's trees as one DGL graph, and the order in which its nodes can be computed."""

import logging
import os
import sys
from collections.abc import Callable
from functools import cache
from itertools import accumulate, pairwise
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from treesim.errors import ConfigError, DataError

log = logging.getLogger(__name__)

_HEADS = (
    "Give integers: each parent's row, counting from 0, and -1 at each root. From CoNLL-U's HEAD, "
    "subtract 1."
)

Order = Callable[[np.ndarray, np.ndarray, int], np.ndarray]
"""From each edge's child and parent, and the number of nodes, to each node's level."""


class Levels(NamedTuple):
    """A forest with its nodes sorted so that each level is one slice, and its edges by parent."""

    nodes: np.ndarray  # by place: the node's earlier number
    places: np.ndarray  # by earlier number
    children: np.ndarray  # by edge
    parents: np.ndarray
    sizes: list[int]  # by level
    edges: list[int]


def sort_by_level(children: np.ndarray, parents: np.ndarray, levels: np.ndarray) -> Levels:
    """Nodes without a parent all wait for the last level, which sends nothing on."""
    levels = np.where(np.bincount(children, minlength=len(levels)), levels, levels.max())
    nodes = levels.argsort(kind="stable")
    places = nodes.argsort()
    by_parent = places[parents].argsort(kind="stable")
    counts = (np.bincount(each, minlength=1).tolist() for each in (levels, levels[parents]))
    return Levels(nodes, places, places[children[by_parent]], places[parents[by_parent]], *counts)


def spans(sizes: list[int]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


def height_levels(children: np.ndarray, parents: np.ndarray, nodes: int) -> np.ndarray:
    """Each node's height above its farthest leaf, where none has two parents."""
    levels, above = np.zeros(nodes, np.int64), np.full(nodes, -1)
    above[children] = parents
    reached = parents
    while len(reached):
        levels[reached] += 1
        reached = above[reached]
        reached = reached[reached >= 0]
    return levels


def levels_of(heads: np.ndarray) -> Levels:
    """Of a forest that is given by each node's parent, with -1 at each root."""
    if heads.dtype.kind not in "iu":
        raise DataError(f"The heads are of the type {heads.dtype}. {_HEADS}")
    if heads.min() < -1 or heads.max() >= len(heads):
        raise DataError(
            f"The heads of {len(heads)} nodes run from {heads.min()} to {heads.max()}. {_HEADS}"
        )
    above = np.append(heads := heads.astype(np.int64), -1)
    for _ in range(len(heads).bit_length()):  # each pass doubles the distance climbed
        above = above[above]
    if above.max() >= 0:
        raise DataError(f"The heads form a cycle through node {above.max()}. {_HEADS}")
    children = np.flatnonzero(heads >= 0)
    parents = heads[children]
    return sort_by_level(children, parents, height_levels(children, parents, len(heads)))


@cache
def import_dgl() -> Any:
    """DGL, or a ConfigError that says why it cannot be had."""
    os.environ.setdefault("DGLBACKEND", "pytorch")
    # GraphBolt, unused here, refuses to load under any torch newer than DGL's last release.
    sys.modules.setdefault("dgl.graphbolt", ModuleType("dgl.graphbolt"))
    try:
        import dgl
    except (ImportError, OSError) as error:
        raise ConfigError(
            f"engine=dgl needs DGL, which did not load ({error}). It has no wheel for Windows or "
            "Python 3.13. Use engine=fused, which computes the same result."
        ) from error
    return dgl


def forest_graph(children: Any, parents: Any, nodes: int) -> Any:
    """A graph on the CPU, with an edge from each child to its parent."""
    return import_dgl().graph((children, parents), num_nodes=nodes)


def dgl_levels(children: np.ndarray, parents: np.ndarray, nodes: int) -> np.ndarray:
    import torch

    graph = forest_graph(torch.from_numpy(children), torch.from_numpy(parents), nodes)
    levels = np.empty(nodes, np.int64)
    for level, frontier in enumerate(import_dgl().topological_nodes_generator(graph)):
        levels[frontier.numpy()] = level
    return levels


@cache  # so that the log says it once
def training_order() -> Order | None:
    """None, where DGL is missing, leaves the order to each node's height, as in scoring."""
    try:
        log.info("DGL %s builds and orders each batch's forest", import_dgl().__version__)
    except ConfigError as error:
        log.info(
            "DGL did not load (%s), so NumPy puts each batch in the same order instead",
            error.__cause__,
        )
        return None
    return dgl_levels
