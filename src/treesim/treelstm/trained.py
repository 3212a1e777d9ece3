"""A trained network of any kind. It scores in NumPy where that was found to agree with torch."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from treesim.text.batching import bounded_batches
from treesim.treelstm.engines.plain import Weights, softmax
from treesim.treelstm.kinds import KINDS, NetworkInputs
from treesim.treelstm.settings import Settings

T = TypeVar("T")
# Pairs and nodes that are scored at once.
BATCH_PAIRS, BATCH_NODES = 128, 2000


@dataclass(frozen=True, eq=False)
class TrainedNetwork:
    """One with a `probe` scores in torch, whose classes must still give the probe's results."""

    input_size: int
    settings: Settings
    low: float
    high: float
    weights: Weights
    probe: Mapping[str, np.ndarray] | None = None

    @classmethod
    def of(cls, network: Any) -> "TrainedNetwork":
        """The weights of a torch `ScaleNetwork`, unchecked. Training uses `checked_copy`."""
        weights = {name: it.numpy(force=True).copy() for name, it in network.state_dict().items()}
        return cls(network.input_size, network.settings, network.low, network.high, weights)

    @property
    def shape(self) -> tuple[int, Settings, float, float]:
        return self.input_size, self.settings, self.low, self.high

    def predict(self, pairs: NetworkInputs) -> np.ndarray:
        """Each pair's score on the label scale."""
        return predict_each([self], pairs)[0]

    @cached_property
    def in_double(self) -> Weights:
        """Single precision rounds a row by its place in the batch."""
        return {name: values.astype(np.float64) for name, values in self.weights.items()}

    @cached_property
    def in_torch(self) -> Any:
        from treesim.treelstm.torch_scoring import TorchScorer

        assert self.probe is not None
        return TorchScorer.restored(self.shape, self.weights, self.probe)

    def __getstate__(self) -> dict[str, Any]:
        """Another process may have other classes, so it checks the probe for itself."""
        return {name: value for name, value in vars(self).items() if name in self.__match_args__}


def predict_each(networks: Sequence[TrainedNetwork], pairs: NetworkInputs) -> list[np.ndarray]:
    """Each network's scores on its label scale. Those of an ensemble share each batch's forest."""
    nodes, scores = pairs.sizes.sum(axis=1), [[np.empty(0)] for _ in networks]
    for rows in bounded_batches(range(len(pairs)), BATCH_PAIRS, BATCH_NODES, nodes.item):
        forests: dict[str, Any] = {}
        for network, own in zip(networks, scores, strict=True):
            if network.probe is not None:
                own.append(network.in_torch.scores(pairs, rows))
                continue
            settings = network.settings
            if settings.structure not in forests:
                forests[settings.structure] = pairs.forest(rows, settings)
            logits = KINDS[settings.kind].logits(network.in_double, forests[settings.structure])
            own.append(softmax(logits) @ np.linspace(network.low, network.high, settings.classes))
    return [np.concatenate(each).round(9) for each in scores]


def with_current_names(weights: Mapping[str, T], prefix: str = "") -> dict[str, T]:
    """Before 0.2.0, the layers of the cell and the head lay directly in the encoder and network."""
    cell = rf"^{prefix}encoder\.(?=(word_gates|children_gates|child_forget)\.)"
    head = rf"^{prefix}(?=(compare|classify)\.)"
    return {
        re.sub(head, r"\g<0>head.", re.sub(cell, r"\g<0>cell.", name)): values
        for name, values in weights.items()
    }
