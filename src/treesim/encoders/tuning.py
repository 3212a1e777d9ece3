"""Teaching a DeBERTa-v3 NLI model a task of its own, by an adapter for its upper layers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from treesim.encoders.adapter import Adapter
from treesim.encoders.checkpoint import class_labels
from treesim.encoders.deberta_torch import logits
from treesim.encoders.torch_model import TorchModel
from treesim.runtime.progress import track

_SCALE = 2.0  # of the product, as LoRA's alpha over its rank
_WARM_UP = 0.06
# Batches are cut from this many shuffled ones, sorted by length, so that little is padding.
_POOL = 24


@dataclass(frozen=True)
class Tuning:
    rank: int = 8
    layers: int = 8  # from the top
    epochs: int = 1
    batch_size: int = 16
    learning_rate: float = 6e-4


class Example(NamedTuple):
    premise: str
    hypothesis: str
    entailed: float  # from 0 to 1
    contradicts: bool | None  # where it is not entailed; None if that is unknown


class _Adapted(nn.Module):
    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, rows: Tensor) -> Tensor:
        return self.frozen(rows) + (rows @ self.down.T) @ (_SCALE * self.up.T)


def tuned(
    folder: Path, examples: Sequence[Example], settings: Tuning, device: str, seed: int
) -> Adapter:
    torch.manual_seed(seed)
    loaded = TorchModel(folder, True, "cpu")
    model = loaded.model.requires_grad_(False).eval()  # one pass needs no dropout
    adapted = _adapt(model, loaded.depth - settings.layers, settings.rank)
    model.to(device)
    loaded.tokenizer.no_padding()
    loaded.tokenizer.no_truncation()
    tokens = loaded.tokenizer.encode_batch([it[:2] for it in examples])
    labels = class_labels(folder)
    allowed = torch.tensor([_labels(it, labels) for it in examples], device=device)
    shares = torch.tensor([[it.entailed, 1 - it.entailed] for it in examples], device=device)
    batches = list(_batches(list(map(len, tokens)), settings, np.random.default_rng(seed)))
    learning = [it for it in model.parameters() if it.requires_grad]
    optimiser = torch.optim.AdamW(learning, settings.learning_rate, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda at: min((at + 1) / (_WARM_UP * len(batches)), 1 - at / len(batches))
    )
    for rows in track(batches, "Tuning the entailment model"):
        ids = pad_sequence([torch.tensor(tokens[it].ids) for it in rows], True, -1).to(device)
        chances = logits(model, ids).log_softmax(1)
        either = chances[:, None].masked_fill(~allowed[rows], -torch.inf).logsumexp(2)
        (-(shares[rows] * either).sum() / settings.batch_size).backward()
        nn.utils.clip_grad_norm_(learning, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    parts: dict[str, Tensor] = {f"{name}.down": it.down for name, it in adapted.items()}
    parts |= {f"{name}.up": _SCALE * it.up for name, it in adapted.items()}
    return Adapter.of({name: it.detach().cpu().numpy() for name, it in parts.items()})


def _adapt(model: Any, lowest: int, rank: int) -> dict[str, _Adapted]:
    """Every matrix from layer `lowest` on, and those of the head, which have no number."""
    adapted = {}
    for name, module in list(model.named_modules()):
        number = re.search(r"\.(\d+)\.", name)
        if isinstance(module, nn.Linear) and (not number or int(number[1]) >= lowest):
            adapted[name] = _Adapted(module, rank)
            model.set_submodule(name, adapted[name])
    return adapted


def _labels(example: Example, labels: Sequence[str]) -> list[list[bool]]:
    """Those that mean entailed, and those that it may have otherwise."""
    entails = [it.startswith("entail") for it in labels]
    others = [not it for it in entails]
    known = [
        other and it.startswith("contradict") == example.contradicts
        for other, it in zip(others, labels, strict=True)
    ]
    return [entails, known if any(known) else others]


def _batches(
    lengths: Sequence[int], settings: Tuning, chance: np.random.Generator
) -> Iterator[list[int]]:
    size = settings.batch_size
    for _ in range(settings.epochs):
        order = chance.permutation(len(lengths)).tolist()
        for start in range(0, len(order), _POOL * size):
            pool = sorted(order[start : start + _POOL * size], key=lengths.__getitem__)
            yield from (
                pool[at : at + size] for at in chance.permutation(range(0, len(pool), size))
            )
