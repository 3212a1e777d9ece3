"""Sentence and word vectors from any Hugging Face encoder."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from treesim.encoders.transformer import Transformer, read_setting

# A run of letters with any combining marks, or one other character.
WORD = re.compile(r"[\w\u0300-\u036f\u064b-\u065f\u0900-\u0963]+|\S")


@dataclass(frozen=True)
class Encoding:
    vector: np.ndarray
    words: list[str]
    word_vectors: np.ndarray  # the middle and the last layer, by word


class Encoder:
    def __init__(self, folder: Path) -> None:
        self.transformer = Transformer(folder, "AutoModel")
        self.first_token = read_setting(folder / "1_Pooling/config.json", "pooling_mode_cls_token")

    def encode(self, texts: Sequence[str]) -> list[Encoding]:
        """A text beyond the window is read in parts, whose vectors are averaged by length."""
        windows = self.transformer.windows([(text,) for text in texts])
        parts = [part for each in windows for part in each]
        encoded: dict[int, Encoding] = {}
        for rows, tokens, output in self.transformer.run(parts, output_hidden_states=True):
            layers = output.hidden_states
            states = np.stack([layers[len(layers) // 2].numpy(), layers[-1].numpy()], axis=1)
            for place, row in enumerate(rows):
                real = tokens["attention_mask"][place].numpy() > 0
                offsets = np.array(tokens.encodings[place].offsets)[real]
                encoded[row] = self._pool(parts[row][0], states[place][:, real], offsets)
        in_order = (encoded[row] for row in range(len(parts)))
        return [_join([next(in_order) for _ in each]) for each in windows]

    def _pool(self, text: str, states: np.ndarray, offsets: np.ndarray) -> Encoding:
        words = list(WORD.finditer(text))
        starts, ends = np.array([word.span() for word in words], int).reshape(-1, 2).T
        inside = (offsets[:, 0] < ends[:, None]) & (offsets[:, 1] > starts[:, None])
        shares = (inside / np.maximum(inside.sum(axis=1, keepdims=True), 1)).astype(np.float32)
        vector = states[-1, 0] if self.first_token else states[-1].mean(axis=0)
        return Encoding(vector, [word[0] for word in words], shares @ states)


@cache
def load_encoder(folder: Path) -> Encoder:
    return Encoder(folder)


def _join(parts: list[Encoding]) -> Encoding:
    sizes = [len(part.words) + 1 for part in parts]
    return Encoding(
        np.average([part.vector for part in parts], axis=0, weights=sizes),
        [word for part in parts for word in part.words],
        np.concatenate([part.word_vectors for part in parts], axis=1),
    )
