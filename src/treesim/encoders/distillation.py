"""Training the student's word vectors on a teacher's sentence vectors."""

import numpy as np
import torch
from torch import Tensor, nn

from treesim.encoders.student import Words
from treesim.runtime.progress import track

BATCH = 512


class Student(nn.Module):
    def __init__(self, input_size: int, hidden: int, output_size: int) -> None:
        super().__init__()
        self.direct = nn.Linear(input_size, output_size)
        self.expand = nn.Linear(input_size, hidden)
        self.correct = nn.Linear(hidden, output_size)
        self.weigh = nn.Linear(hidden, 1)

    def forward(self, vectors: Tensor) -> Tensor:
        hidden = nn.functional.gelu(self.expand(vectors))
        return (self.direct(vectors) + self.correct(hidden)) * self.weigh(hidden).sigmoid()


def distil(words: Words, targets: np.ndarray, hidden: int, epochs: int, seed: int) -> Student:
    """Fit a student so that each text's summed vectors point where its target does."""
    torch.manual_seed(seed)
    student, random = (
        Student(words.table.shape[1], hidden, targets.shape[1]),
        np.random.default_rng(seed),
    )
    batches = [
        batch
        for _ in range(epochs)
        for batch in np.array_split(random.permutation(len(targets)), -(-len(targets) // BATCH))
    ]
    optimiser = torch.optim.AdamW(student.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 6e-3, len(batches) + 9, pct_start=0.15
    )
    table, wanted = torch.from_numpy(words.table), torch.from_numpy(targets).float()
    for batch in track(batches, "Distilling word vectors"):
        texts = [words.rows[text] for text in batch]
        distinct, tokens = torch.from_numpy(np.concatenate(texts)).unique(return_inverse=True)
        starts = torch.tensor([0, *map(len, texts[:-1])]).cumsum(0)
        sums = nn.functional.embedding_bag(tokens, student(table[distinct]), starts, mode="sum")
        optimiser.zero_grad()
        (1 - nn.functional.cosine_similarity(sums, wanted[batch])).mean().backward()
        optimiser.step()
        schedule.step()
    return student
