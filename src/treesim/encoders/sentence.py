"""Sentence and word vectors from any Hugging Face encoder."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from treesim.encoders.checkpoint import pools_first_token
from treesim.encoders.state_store import StateStore
from treesim.encoders.transformer import Transformer

# A run of letters with any combining marks, or one other character.
WORD = re.compile(r"[\w\u0300-\u036f\u064b-\u065f\u0900-\u0963]+|\S")


@dataclass(frozen=True)
class Encoding:
    vector: np.ndarray
    words: list[str]
    word_vectors: np.ndarray  # the middle and the last layer, by word


class Encoder:
    def __init__(self, folder: Path, device: str) -> None:
        self.transformer = Transformer(folder, classify=False, device=device)
        self.first_token = pools_first_token(folder)

    def encode(self, texts: Sequence[str], store: StateStore | None = None) -> list[Encoding]:
        """A text beyond the window is read in parts, whose vectors are averaged by length."""
        windows = [self.transformer.windows((text,)) for text in texts]
        run = partial(store.run, self.transformer) if store else self.transformer.run
        states = iter(run([tokens for each in windows for _, tokens in each]))
        return [
            _join(
                [
                    self._pool(text, next(states), np.array(tokens.offsets))
                    for (text,), tokens in each
                ]
            )
            for each in windows
        ]

    def _pool(self, text: str, states: np.ndarray, offsets: np.ndarray) -> Encoding:
        words = list(WORD.finditer(text))
        starts, ends = np.array([word.span() for word in words], int).reshape(-1, 2).T
        inside = (offsets[:, 0] < ends[:, None]) & (offsets[:, 1] > starts[:, None])
        shares = (inside / np.maximum(inside.sum(axis=1, keepdims=True), 1)).astype(np.float32)
        vector = states[-1, 0] if self.first_token else states[-1].mean(axis=0)
        return Encoding(vector, [word[0] for word in words], shares @ states)


@cache
def load_encoder(folder: Path, device: str = "cpu") -> Encoder:
    return Encoder(folder, device)


def _join(parts: list[Encoding]) -> Encoding:
    if len(parts) == 1:
        return parts[0]
    sizes = [len(part.words) + 1 for part in parts]
    return Encoding(
        np.average([part.vector for part in parts], axis=0, weights=sizes),
        [word for part in parts for word in part.words],
        np.concatenate([part.word_vectors for part in parts], axis=1),
    )
