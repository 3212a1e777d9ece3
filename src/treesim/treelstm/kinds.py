"""The kinds of network, each in torch and in NumPy."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from treesim.runtime.components import locate
from treesim.treelstm.aligned.pairs import AlignedPairs
from treesim.treelstm.aligned.scoring import aligned_logits
from treesim.treelstm.directed.scoring import directed_logits
from treesim.treelstm.engines.plain import Weights, paper_logits
from treesim.treelstm.settings import Settings
from treesim.treelstm.trees import TreePairs

if TYPE_CHECKING:
    from treesim.treelstm.network import ScaleNetwork

NetworkInputs = TreePairs | AlignedPairs


class Kind(NamedTuple):
    # A `ScaleNetwork`, by name, so that scoring need not import torch.
    network: str
    # The stock network in NumPy, over its pairs' `forest`.
    logits: Callable[[Weights, Any], np.ndarray]


KINDS = {
    "paper": Kind("treesim.treelstm.network:SimilarityNetwork", paper_logits),
    "aligned": Kind("treesim.treelstm.aligned.network:AlignedNetwork", aligned_logits),
    "directed": Kind("treesim.treelstm.directed.network:DirectedNetwork", directed_logits),
}


def build_network(input_size: int, settings: Settings, low: float, high: float) -> "ScaleNetwork":
    return locate(KINDS[settings.kind].network)(input_size, settings, low, high)
