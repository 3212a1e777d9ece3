"""Inverse document frequency: how rare a word is among the training sentences."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Idf:
    sentences: int
    counts: Mapping[str, int]

    @classmethod
    def count(cls, sentences: Iterable[Sequence[str]]) -> Self:
        distinct = {tuple(word.lower() for word in words) for words in sentences}
        return cls(len(distinct), dict(Counter(word for words in distinct for word in set(words))))

    def __call__(self, word: str) -> float:
        return math.log((1 + self.sentences) / (1 + self.counts.get(word.lower(), 0)))

    def save(self, folder: Path) -> None:
        (folder / "idf.json").write_text(json.dumps(asdict(self), sort_keys=True))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / "idf.json").read_text()))
