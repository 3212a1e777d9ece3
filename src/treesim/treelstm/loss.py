"""The loss of Tai, Socher and Manning (2015), section 4.2."""

import torch
from torch import Tensor, nn


class DivergenceLoss(nn.Module):
    """For a distribution over `classes` evenly spaced points of the scale from `low` to `high`."""

    points: Tensor

    def __init__(self, low: float, high: float, classes: int) -> None:
        super().__init__()
        self.spacing = (high - low) / (classes - 1)
        self.register_buffer("points", torch.linspace(low, high, classes), persistent=False)

    def target(self, gold: Tensor) -> Tensor:
        """The distribution on the two points around each label whose expectation is the label."""
        return (1 - (gold[:, None] - self.points).abs() / self.spacing).clamp(min=0)

    def forward(self, log_probabilities: Tensor, gold: Tensor) -> Tensor:
        """The mean KL divergence from the targets. The optimiser adds the L2 term."""
        return nn.functional.kl_div(log_probabilities, self.target(gold), reduction="batchmean")
