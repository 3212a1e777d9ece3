"""A cell, a head and a loss of your own. See docs/training/extending.md.

python train.py model=treelstm data=sample output_dir=outputs/own \
    +model.features.treelstm.network.cell._target_=examples.own_network.AttentiveCell \
    +model.features.treelstm.network.head._target_=examples.own_network.CosineHead \
    +model.features.treelstm.network.loss._target_=examples.own_network.SquaredError
treesim compare "A dog runs." "A dog is running." --model outputs/own --trust-code
"""

import torch
from torch import Tensor, nn

import treesim


class AttentiveCell(treesim.ChildSumCell):
    """Each node weighs its children's h by how well they suit its own word."""

    def __init__(self, input_size: int, memory: int, sharpness: float = 1.0) -> None:
        super().__init__(input_size, memory)
        self.query = nn.Linear(input_size, memory)
        self.sharpness = sharpness  # a setting: +model.features.treelstm.network.cell.sharpness=2

    def forward(
        self, x: Tensor, child_h: Tensor, child_c: Tensor, parent: Tensor
    ) -> tuple[Tensor, Tensor]:
        suits = (self.query(x)[parent] * child_h).sum(dim=1, keepdim=True)
        weights = 2 * (self.sharpness * suits).sigmoid()
        return super().forward(x, weights * child_h, child_c, parent)


class CosineHead(nn.Module):
    """Compares the two sentences from several perspectives, by a cosine in each."""

    def __init__(self, size: int, hidden: int, classes: int) -> None:
        super().__init__()
        self.perspectives = nn.Parameter(torch.rand(hidden, size))
        self.classify = nn.Linear(hidden, classes)

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        views = (self.perspectives * each[:, None] for each in (first, second))
        return self.classify(torch.cosine_similarity(*views, dim=2))


class SquaredError(treesim.DivergenceLoss):
    """Of the expected score."""

    def forward(self, log_probabilities: Tensor, gold: Tensor) -> Tensor:
        scores = (log_probabilities.exp() * self.points).sum(dim=1)
        return (scores - gold).square().mean()
