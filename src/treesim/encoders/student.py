"""Word vectors whose sum imitates a transformer's sentence vector, at a tiny part of its cost.

A small network maps each word's pretrained vector to the teacher's space. Its output is long for
the words that the teacher attends to, and short for the rest.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from treesim.progress import track
from treesim.text.vectors import UNKNOWN_RANGE, WordVectors

_TOKEN = re.compile(r"\w+(?=n't)|n't|(?<=\w)'\w+|\w+(?:[.,]\d+)*|\S")
BATCH = 512
# Scales an unknown word's noise to the length of a real vector, so that it matches only itself.
UNKNOWN_SCALE = 0.6 / UNKNOWN_RANGE


def split_words(text: str) -> list[str]:
    return _TOKEN.findall(text.replace("’", "'"))


@dataclass(frozen=True)
class Words:
    """Texts as rows of a table of their distinct words' vectors."""

    rows: list[np.ndarray]
    table: np.ndarray
    spellings: Sequence[str] = ()

    @classmethod
    def of(cls, texts: Sequence[str], vectors: WordVectors) -> "Words":
        known: dict[str, int] = {}

        def row(word: str) -> int:
            # The teacher reads no case, and a headline's capitals say nothing.
            word = word if vectors.find(word.lower()) is None else word.lower()
            return known.setdefault(word, len(known))

        rows = [
            np.array([row(word) for word in words], np.int64) for words in map(split_words, texts)
        ]
        table = vectors.embed(list(known))
        table[[vectors.row(word) is None for word in known]] *= UNKNOWN_SCALE
        return cls(rows, table, list(known))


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
