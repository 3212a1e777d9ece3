"""The kinds of network, and what each needs besides its torch module."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from treesim.treelstm.aligned.pairs import AlignedPairs, aligned_forest
from treesim.treelstm.aligned.scoring import aligned_logits
from treesim.treelstm.engines.plain import Weights, paper_logits
from treesim.treelstm.forest import Order
from treesim.treelstm.settings import Settings
from treesim.treelstm.trees import TreePairs, shared_forest

NetworkInputs = TreePairs | AlignedPairs


class Kind(NamedTuple):
    # A `ScaleNetwork`, by name, so that scoring need not import torch.
    network: str
    # Some of the pairs, as a named tuple of `levels` and arrays. These become a `Batch`.
    forest: Callable[[Any, Sequence[int], Settings, Order | None], Any]
    # The stock network in NumPy, over such a forest.
    logits: Callable[[Weights, Any], np.ndarray]


KINDS = {
    "paper": Kind(
        "treesim.treelstm.network:SimilarityNetwork",
        lambda pairs, rows, _, order: shared_forest(pairs, rows, order),
        paper_logits,
    ),
    "aligned": Kind(
        "treesim.treelstm.aligned.network:AlignedNetwork",
        lambda pairs, rows, settings, order: aligned_forest(pairs, rows, settings.structure, order),
        aligned_logits,
    ),
}
