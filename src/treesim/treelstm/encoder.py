"""A network's cell over a batch: in torch, or by an accelerator that was found to agree with it."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

from treesim.treelstm.batch import Batch
from treesim.treelstm.cell import ChildSumCell
from treesim.treelstm.dropout import Dropout
from treesim.treelstm.engines import dgl_engine, fused
from treesim.treelstm.parts import build_part, changes
from treesim.treelstm.recursion import run_cell
from treesim.treelstm.settings import Settings

log = logging.getLogger(__name__)

Accelerator = Callable[[Any, Batch, Tensor, Tensor | None], Tensor]
"""Every node's h, from a stock cell and the arguments of `Encoder.forward`."""

# A share of a tensor's largest value. Rounding in single precision stays far below it.
TOLERANCE = 2e-4


class Encoder(nn.Module):
    """`accelerator` serves only where gradients are wanted, so validation always runs the cell."""

    def __init__(self, input_size: int, settings: Settings, dropout: float) -> None:
        super().__init__()
        self.engine, self.memory, self.dropout = settings.engine, settings.memory, Dropout(dropout)
        sizes = {"input_size": input_size, "memory": settings.memory}
        self.cell = build_part("cell", settings.cell, ChildSumCell, sizes)
        self.accelerator: Accelerator | None = None
        self._due = self._refused = False

    def accelerate(self) -> None:
        """Try an accelerator on the next batch, and keep it if its results are the cell's."""
        self._due = self.engine == "fused" and not self._refused

    def forward(self, batch: Batch, x: Tensor, rows: Tensor | None = None) -> Tensor:
        """Every node's h. Its input is the row of `x` that `rows` gives, or else its own row."""
        x = self.dropout(x.to(next(self.cell.parameters(), x).dtype))
        if self._due and torch.is_grad_enabled():
            self._due, self.accelerator = False, self._checked_accelerator(batch, x, rows)
        if self.accelerator and torch.is_grad_enabled():
            return self.accelerator(self.cell, batch, x, rows)
        return self._run_cell(batch, x, rows)

    def _run_cell(self, batch: Batch, x: Tensor, rows: Tensor | None) -> Tensor:
        run = dgl_engine.run_cell if self.engine == "dgl" else run_cell
        return run(self.cell, x if rows is None else x.index_select(0, rows), batch, self.memory)

    def _checked_accelerator(
        self, batch: Batch, x: Tensor, rows: Tensor | None
    ) -> Accelerator | None:
        accelerator = accelerator_for(x)
        if changed := changes(self.cell):
            reason = f"it uses {', '.join(changed)}"
        elif any(map(has_hook, self.cell.modules())):
            reason = "it has a hook"
        elif not (self._has_stock_weights(x) and self._agrees(accelerator, batch, x, rows)):
            reason = "the fused engine does not give its results"
        else:
            return accelerator
        self._refused = True
        log.info("The Tree-LSTM's cell trains in plain torch, because %s", reason)
        return None

    def _has_stock_weights(self, x: Tensor) -> bool:
        """Compiled loops do not check their bounds."""
        m = self.memory
        return [(name, it.shape) for name, it in self.cell.named_parameters()] == [
            ("word_gates.weight", (4 * m, x.shape[1])),
            ("word_gates.bias", (4 * m,)),
            ("children_gates.weight", (3 * m, m)),
            ("child_forget.weight", (m, m)),
        ]

    def _agrees(
        self, accelerator: Accelerator, batch: Batch, x: Tensor, rows: Tensor | None
    ) -> bool:
        x = x.detach().requires_grad_(x.requires_grad)
        if not (inputs := [it for it in (x, *self.cell.parameters()) if it.requires_grad]):
            inputs = [x.requires_grad_()]
        with torch.autocast(x.device.type, enabled=False):
            states = accelerator(self.cell, batch, x, rows), self._run_cell(batch, x, rows)
            weights = torch.arange(states[0].numel(), device=x.device).sin().view_as(states[0])
            found, expected = (
                [h, *torch.autograd.grad(h, inputs, weights.to(h), materialize_grads=True)]
                for h in states
            )
        return not any(
            (a - b).abs().max() > TOLERANCE * b.abs().max()
            for a, b in zip(found, expected, strict=True)
        )


def has_hook(module: nn.Module) -> bool:
    return bool(module._forward_pre_hooks or module._forward_hooks or module._backward_hooks)


def can_compile(tensor: Tensor) -> bool:
    single = tensor.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    return tensor.is_cpu and single and _has_numba()


@cache
def _has_numba() -> bool:
    try:
        import numba  # noqa: F401
    except ImportError:  # as when it is older than NumPy
        return False
    return True


def accelerator_for(x: Tensor) -> Accelerator:
    if not can_compile(x):
        return fused.states
    from treesim.treelstm.engines.compiled import encoder

    return encoder.states
