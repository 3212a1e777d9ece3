"""Both passes of a training step as one CUDA graph, in place of hundreds of launches."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.func import functional_call

from treesim.treelstm.batch import Batch, Layout
from treesim.treelstm.encoder import has_hook
from treesim.treelstm.network import ScaleNetwork
from treesim.treelstm.parts import changes


def can_record(network: ScaleNetwork) -> bool:
    """A replay runs no Python, on which a user's class or hook may rely."""
    watched = torch.is_anomaly_enabled() or any(map(has_hook, network.modules()))
    return network.settings.engine == "fused" and not (watched or changes(network))


class GraphedLoss:
    """`network.batch_loss`. It records the first layout that comes twice in a row, to replay it."""

    def __init__(self, network: ScaleNetwork) -> None:
        self.network = network
        self.recording: _Recording | None = None
        self._previous: Layout | None = None
        self._state: object = None
        self._allowed = self._fresh = False

    def start_epoch(self) -> None:
        """A callback may have frozen a weight, or changed the dropout."""
        network = self.network
        weights = [(each.data_ptr(), each.requires_grad) for each in network.parameters()]
        state = repr(network), weights, [each.training for each in network.modules()]
        self._allowed, self._fresh = can_record(network), True
        if state != self._state:
            self._state, self.recording = state, None

    def __call__(self, batch: Batch) -> Tensor:
        # The encoder checks its accelerator on an epoch's first batch.
        if self._allowed and not self._fresh and self.network.encoder.accelerator:
            if not self.recording and batch.layout == self._previous:
                self.recording = _Recording(self.network, batch)
            if self.recording and batch.layout == self.recording.batch.layout:
                return _Replay.apply(self.recording, batch, *self.recording.weights)
        self._previous, self._fresh = batch.layout, False
        return self.network.batch_loss(batch)


class _Loss(nn.Module):
    def __init__(self, network: ScaleNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, batch: Batch) -> Tensor:
        return self.network.batch_loss(batch)


class _Recording:
    def __init__(self, network: ScaleNetwork, batch: Batch) -> None:
        loss = _Loss(network)
        named = {name: each for name, each in loss.named_parameters() if each.requires_grad}
        # Autograd ties a weight to the stream of its earlier steps, which a recording may not use.
        aliases = {name: each.detach().requires_grad_() for name, each in named.items()}
        self.weights = list(named.values())
        self.batch = Batch(batch.buffer.clone(), batch.layout, batch.tables)
        self.graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self.graph, capture_error_mode="thread_local"):
            value = functional_call(loss, aliases, self.batch)
            gradients = torch.autograd.grad(value, list(aliases.values()))
            self.results = torch.cat([each.flatten() for each in (value.detach(), *gradients)])


class _Replay(torch.autograd.Function):
    """`make_graphed_callables` hands out the graph's own memory, so gradients cannot accumulate."""

    @staticmethod
    def forward(ctx: Any, recording: _Recording, batch: Batch, *weights: Tensor) -> Tensor:
        recording.batch.buffer.copy_(batch.buffer)
        recording.graph.replay()
        ctx.recording = recording
        return recording.results[0].clone()

    @staticmethod
    def backward(ctx: Any, d_loss: Tensor) -> tuple[Tensor | None, ...]:
        weights = ctx.recording.weights
        parts = (ctx.recording.results[1:] * d_loss).split([each.numel() for each in weights])
        return None, None, *(part.view_as(each) for part, each in zip(parts, weights, strict=True))
