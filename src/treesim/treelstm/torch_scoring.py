"""Scoring with the torch module itself, which any cell and head can do."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch

from treesim.errors import ModelError
from treesim.treelstm.batch import Batch, Layout
from treesim.treelstm.engines.plain import Weights
from treesim.treelstm.kinds import NetworkInputs, build_network
from treesim.treelstm.network import ScaleNetwork
from treesim.treelstm.settings import Settings

# Processors differ by the rounding of float32 at most.
TOLERANCE = 1e-4


Shape = tuple[int, Settings, float, float]  # the arguments of `build_network`


@dataclass(frozen=True)
class TorchScorer:
    network: ScaleNetwork

    @classmethod
    def of(cls, shape: Shape, weights: Weights, trial: Batch) -> Self:
        """In double precision, where rounding does not depend on the batch, if it can run so."""
        size, settings, low, high = shape
        with torch.random.fork_rng(devices=[]):  # and with no need of DGL
            network = build_network(size, replace(settings, engine="fused"), low, high)
        try:
            network.load_state_dict({name: torch.tensor(each) for name, each in weights.items()})
        except RuntimeError as error:
            raise _changed(settings, "have other weights than") from error
        scorer = cls(network.eval().double())
        try:
            scorer.batch_scores(trial)
        except RuntimeError:  # as when a class makes tensors without giving their dtype
            network.float()
        return scorer

    @classmethod
    def restored(cls, shape: Shape, weights: Weights, probe: Mapping[str, np.ndarray]) -> Self:
        batch = Batch(torch.tensor(probe["buffer"]), Layout(*json.loads(probe["layout"].tobytes())))
        scorer = cls.of(shape, weights, batch)
        if not same_scores(scorer.batch_scores(batch), probe["scores"], shape, TOLERANCE):
            raise _changed(shape[1], "give other scores than")
        return scorer

    def scores(self, pairs: NetworkInputs, rows: Sequence[int]) -> np.ndarray:
        return self.batch_scores(self.network.make_batch(pairs, rows))

    @torch.no_grad()
    def batch_scores(self, batch: Batch) -> np.ndarray:
        return self.network.expectation(self.network(batch).exp()).double().numpy()

    def probe(self, batch: Batch) -> dict[str, np.ndarray]:
        """Trees of the batch's shapes with made-up numbers, so that no text is kept, and scores."""
        batch, rng = Batch(batch.buffer.clone(), batch.layout), np.random.default_rng(0)
        for name in batch.layout.numbers:
            if (values := getattr(batch, name).numpy()).size:
                values[:] = rng.normal(values.mean(), values.std(), values.shape)
        layout = np.frombuffer(json.dumps(batch.layout).encode(), np.uint8)
        return {
            "buffer": batch.buffer.numpy(),
            "layout": layout,
            "scores": self.batch_scores(batch),
        }


def same_scores(found: np.ndarray, expected: np.ndarray, shape: Shape, tolerance: float) -> bool:
    """`tolerance` is a share of the scale's largest value."""
    return np.allclose(found, expected, 0, tolerance * max(map(abs, shape[2:])), equal_nan=True)


def _changed(settings: Settings, how: str) -> ModelError:
    named = ", ".join(settings.own_classes.values()) or "treesim's own, edited or patched"
    return ModelError(
        f"The Tree-LSTM's classes ({named}) {how} when it was trained, so its scores would be "
        "wrong. Restore their code as it was then, or train the model again."
    )
