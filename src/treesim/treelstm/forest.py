"""A batch's trees as one DGL graph, and the order in which its nodes can be computed."""

import logging
import os
import sys
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from treesim.errors import ConfigError

log = logging.getLogger(__name__)

Order = Callable[[np.ndarray, np.ndarray, int], np.ndarray]
"""From each edge's child and parent, and the number of nodes, to each node's level."""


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


def training_order() -> Order | None:
    """None, where DGL is missing, leaves the order to each node's height, as in scoring."""
    try:
        log.info("DGL %s builds and orders each batch's forest", import_dgl().__version__)
    except ConfigError as error:
        log.info("DGL did not load (%s), so NumPy orders each batch, alike", error.__cause__)
        return None
    return dgl_levels
