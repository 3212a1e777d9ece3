"""Dropout that is quick on a CPU."""

import torch
from torch import Tensor, nn


class Dropout(nn.Dropout):
    """On a CPU, torch's own spends most of its time drawing. This cuts each draw into four."""

    def forward(self, values: Tensor) -> Tensor:
        if not (self.training and self.p):
            return values
        draws = values.new_empty((values.numel() + 3) // 4, dtype=torch.int64)
        shorts = draws.random_(-(2**63), None).view(torch.int16)[: values.numel()].view_as(values)
        return values * shorts.to(values.dtype).ge_((self.p - 0.5) * 2**16).div_(1 - self.p)
