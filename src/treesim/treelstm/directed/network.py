"""The directed network in torch. `scoring.py` repeats it in NumPy."""

import torch
from torch import Tensor, nn

from treesim.errors import ConfigError
from treesim.treelstm.aligned.network import AlignedNetwork
from treesim.treelstm.batch import Batch
from treesim.treelstm.directed.scoring import STATES
from treesim.treelstm.dropout import Dropout


class PhraseHead(nn.Module):
    """For each subtree of the point, the log-odds that it is contradicted, and missing."""

    def __init__(self, size: int, memory: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.dropout = Dropout(dropout)
        self.whole = nn.Linear(2 * size, hidden, bias=False)
        self.phrase = nn.Linear(3 * memory, hidden)
        self.faults = nn.Linear(hidden, len(STATES) - 1)
        nn.init.constant_(self.faults.bias, -2.5)  # a point has about a dozen subtrees

    def forward(self, sentences: Tensor, owners: Tensor, h: Tensor, partners: Tensor) -> Tensor:
        whole = self.whole(self.dropout(torch.cat(sentences.chunk(2), dim=1)))
        phrase = self.phrase(self.dropout(torch.cat([h, partners, (h - partners).abs()], dim=1)))
        return self.faults((phrase + whole.index_select(0, owners)).relu())


class DirectedNetwork(AlignedNetwork):
    """The odds of a fault add up over subtrees, so a point is only as stated as its worst one."""

    def own_head(self, size: int) -> nn.Module:
        settings = self.settings
        if settings.head or settings.classes != len(STATES):
            raise ConfigError(
                f"A directed Tree-LSTM has its own head. Name none, and set classes={len(STATES)}."
            )
        return PhraseHead(size, settings.memory, settings.hidden, settings.dropout / 2)

    def forward(self, batch: Batch) -> Tensor:
        h, aligned = self.states(batch)
        count, trees = len(batch.tops) // 2, batch.trees
        faults = self.head(self.pooled(batch, h), trees % count, h, aligned(h))
        faults = faults.to(torch.promote_types(faults.dtype, torch.float32))
        # The last row is for a padded batch's spare nodes.
        odds = faults.new_zeros(2 * count + 1, faults.shape[1])
        odds = odds.index_add(0, trees, faults.clamp(-30, 30).exp())[count:-1]
        return nn.functional.pad(odds.log(), (0, 1)).log_softmax(dim=1)
