"""The small pipeline's word vectors: four bits a number, and a guess for any other word."""

import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

WORDS, ARRAYS = "words.txt", "vectors.safetensors"
PIECE_LENGTHS = (3, 4)


def pieces_of(word: str, count: int) -> list[int]:
    """Which of `count` vectors stand for the word's letter n-grams."""
    framed = f"<{word.lower()}>"
    return [
        zlib.crc32(framed[start : start + length].encode()) % count
        for length in PIECE_LENGTHS
        for start in range(len(framed) - length + 1)
    ]


class Quantised:
    """A matrix that is read by rows. Each byte picks two numbers from `codebook`."""

    def __init__(self, codes: np.ndarray, scales: np.ndarray, codebook: np.ndarray) -> None:
        self.codes, self.scales = codes, scales.astype(np.float32)[:, None]
        self.couples = codebook.view(np.int64)[:, 0]  # one lookup then fetches both
        self.shape = len(codes), 2 * codes.shape[1]

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Any) -> np.ndarray:
        return self.couples.take(self.codes[rows]).view(np.float32) * self.scales[rows]


@dataclass(frozen=True)
class CompactVectors:
    rows: dict[str, int]  # by lower-case word
    matrix: Quantised
    ranks: np.ndarray  # by row: its rank among the large pipeline's words
    pieces: Quantised

    def guess(self, word: str) -> np.ndarray:
        return self.pieces[pieces_of(word, len(self.pieces))].sum(axis=0)

    def rank(self, word: str) -> float:
        return self.rows.get(word, np.inf)


@cache
def read_compact_vectors(folder: Path) -> CompactVectors:
    words = (folder / WORDS).read_text(encoding="utf-8").split()
    arrays = load_file(folder / ARRAYS)
    matrix, pieces = (
        Quantised(*(arrays[f"{name}.{part}"] for part in ("codes", "scales", "codebook")))
        for name in ("words", "pieces")
    )
    rows = dict(zip(words, range(len(words)), strict=True))
    return CompactVectors(rows, matrix, arrays["ranks"], pieces)
