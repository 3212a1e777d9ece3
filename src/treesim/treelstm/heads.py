"""From the vectors of a pair's two sentences to logits over the points of the label scale."""

import torch
from torch import Tensor, nn

from treesim.treelstm.dropout import Dropout


class DistanceAngleHead(nn.Module):
    """The head of Tai, Socher and Manning (2015), equation 15."""

    def __init__(self, size: int, hidden: int, classes: int) -> None:
        super().__init__()
        self.compare = nn.Linear(2 * size, hidden)
        self.classify = nn.Linear(hidden, classes)

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        angle_and_distance = torch.cat([first * second, (first - second).abs()], dim=1)
        return self.classify(self.compare(angle_and_distance).sigmoid())


class SumDistanceHead(nn.Module):
    """The head for vectors that already say how well each sentence matches the other."""

    def __init__(self, size: int, hidden: int, classes: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.dropout = Dropout(dropout)
        self.compare = nn.Linear(2 * size, hidden)
        self.classify = nn.Linear(hidden, classes)

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        sum_and_distance = torch.cat([first + second, (first - second).abs()], dim=1)
        return self.classify(self.compare(self.dropout(sum_and_distance)).relu())
