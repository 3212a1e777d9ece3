"""A trained network of either kind, which scores in NumPy."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from treesim.text.batching import bounded_batches
from treesim.treelstm.aligned.pairs import AlignedPairs, aligned_forest
from treesim.treelstm.aligned.scoring import aligned_logits
from treesim.treelstm.engines.plain import Weights, expit, hidden_states, linear, softmax
from treesim.treelstm.settings import Settings
from treesim.treelstm.trees import TreePairs, shared_forest

NetworkInputs = TreePairs | AlignedPairs
# Pairs and nodes that are scored at once.
BATCH_PAIRS, BATCH_NODES = 128, 4000


@dataclass(frozen=True, eq=False)
class TrainedNetwork:
    input_size: int
    settings: Settings
    low: float
    high: float
    weights: Weights

    @classmethod
    def of(cls, network: Any) -> "TrainedNetwork":
        """A copy of a torch `ScaleNetwork`."""
        weights = {name: it.numpy(force=True).copy() for name, it in network.state_dict().items()}
        return cls(network.input_size, network.settings, network.low, network.high, weights)

    def predict(self, pairs: NetworkInputs) -> np.ndarray:
        """Each pair's score on the label scale."""
        # Single precision rounds differently in each batch, enough to cross a boosted tree's split.
        weights = {name: values.astype(np.float64) for name, values in self.weights.items()}
        nodes, logits = pairs.sizes.sum(axis=1), [np.empty((0, self.settings.classes))]
        for rows in bounded_batches(range(len(pairs)), BATCH_PAIRS, BATCH_NODES, nodes.item):
            if isinstance(pairs, AlignedPairs):
                forest = aligned_forest(pairs, rows, self.settings.structure)
                logits.append(aligned_logits(weights, forest))
            else:
                logits.append(_paper_logits(weights, pairs, rows))
        points = np.linspace(self.low, self.high, self.settings.classes)
        return (softmax(np.vstack(logits)) @ points).round(9)


def _paper_logits(weights: Weights, pairs: TreePairs, rows: list[int]) -> np.ndarray:
    levels, words, roots, vectors = shared_forest(pairs, rows)
    projected = linear(weights, "encoder.word_gates", vectors)[words]
    first, second = np.split(hidden_states(weights, projected, levels)[roots], 2)
    compared = linear(weights, "compare", np.hstack([first * second, abs(first - second)]))
    return linear(weights, "classify", expit(compared))
