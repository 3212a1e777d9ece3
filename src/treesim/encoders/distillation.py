"""Training the student's word vectors on a teacher's sentence vectors, and then on labels."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity

from treesim.encoders.student import Words
from treesim.runtime.progress import track

BATCH = 512
# How firmly tuning holds each text to the direction that the teacher gave it.
ANCHOR = 0.5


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
    student = Student(words.table.shape[1], hidden, targets.shape[1])
    wanted = torch.from_numpy(targets).float()

    def loss(batch: np.ndarray) -> Tensor:
        return (1 - cosine_similarity(_sums(student, words, batch), wanted[batch])).mean()

    train(student, loss, batches(len(targets), BATCH, epochs, seed), 6e-3, 0.05)
    return student


def tune(
    weights: Mapping[str, np.ndarray], words: Words, gold: np.ndarray, epochs: int, seed: int
) -> Student:
    """Fit a distilled student's cosines to labels. `words` has each pair's two texts in turn."""
    student = Student(
        words.table.shape[1], len(weights["expand.bias"]), len(weights["direct.bias"])
    )
    student.load_state_dict({name: torch.tensor(weights[name]) for name in student.state_dict()})
    start, labels = deepcopy(student).requires_grad_(False), torch.from_numpy(gold).float()

    def loss(batch: np.ndarray) -> Tensor:
        texts = np.concatenate([2 * batch, 2 * batch + 1])
        sums = _sums(student, words, texts)
        first, second = sums.chunk(2)
        found, wanted = cosine_similarity(first, second), labels[batch]
        pearson = cosine_similarity(found - found.mean(), wanted - wanted.mean(), dim=0)
        drift = (1 - cosine_similarity(sums, _sums(start, words, texts))).mean()
        return ANCHOR * drift - pearson

    train(student, loss, batches(len(gold), BATCH // 2, epochs, seed), 2e-3, 0.0)
    return student


def batches(count: int, size: int, epochs: int, seed: int) -> list[np.ndarray]:
    random = np.random.default_rng(seed)
    orders = (random.permutation(count) for _ in range(epochs))
    return [batch for order in orders for batch in np.array_split(order, -(-count // size))]


def _sums(student: Student, words: Words, numbers: np.ndarray) -> Tensor:
    table = torch.from_numpy(words.table)
    return summed(lambda rows: student(table[rows]), [words.rows[number] for number in numbers])


def summed(vectors: Callable[[Tensor], Tensor], texts: Sequence[np.ndarray]) -> Tensor:
    """Each text's sum of the `vectors` of its rows, which are worked out once each."""
    distinct, tokens = torch.from_numpy(np.concatenate(texts)).unique(return_inverse=True)
    starts = torch.tensor([0, *map(len, texts[:-1])]).cumsum(0)
    return nn.functional.embedding_bag(tokens, vectors(distinct), starts, mode="sum")


def train(
    student: nn.Module,
    loss: Callable[[np.ndarray], Tensor],
    steps: list[np.ndarray],
    rate: float,
    decay: float,
) -> None:
    optimiser = torch.optim.AdamW(student.parameters(), weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, len(steps) + 9, pct_start=0.15)
    for batch in track(steps, "Training word vectors"):
        optimiser.zero_grad()
        loss(batch).backward()
        optimiser.step()
        schedule.step()
