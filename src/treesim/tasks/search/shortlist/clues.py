"""Clues to a pair's score: how much of each text has no like word in the other."""

from collections.abc import Callable, Sequence
from itertools import accumulate, count

import numpy as np
from rapidfuzz.fuzz import ratio

from treesim.encoders.student import split_words
from treesim.text.batching import batched

_WORDS = 64  # a long text's weightiest


class Clues:
    """`embed` gives words their vectors, which are long for those that matter."""

    def __init__(
        self, embed: Callable[[Sequence[str]], np.ndarray], wordings: Sequence[str]
    ) -> None:
        self._embed, self._wordings = embed, wordings
        self._numbers: dict[str, int] = {}
        self._vectors = np.empty((0, 0), np.int8)  # a file may have as many words as rows
        self._scales, self._weights = np.empty(0, np.float32), np.empty(0, np.float32)
        self._texts: list[np.ndarray] = []
        self._lengths: list[float] = []  # of the sum of a text's vectors

    def add(self, texts: Sequence[str]) -> None:
        """They take the next positions."""
        words = [dict.fromkeys(split_words(text.lower())) for text in texts]
        new = dict.fromkeys(it for own in words for it in own if it not in self._numbers)
        for batch in batched(new, 2000):
            self._add_words(batch)
        for own in words:
            numbers = np.array([self._numbers[word] for word in own], np.int32)
            if len(numbers) > _WORDS:
                numbers = numbers[(-self._weights[numbers]).argsort(kind="stable")[:_WORDS]]
            total = (self._weights[numbers] * self._scales[numbers]) @ self._vectors[numbers]
            self._texts.append(numbers)
            self._lengths.append(max(float(total @ total) ** 0.5, 1e-6))

    def between(self, text: int, others: Sequence[int]) -> list[list[float]]:
        """For each: the smaller and larger amount and share that is lacking, likenesses, and 1."""
        lists = [self._texts[it] for it in others]
        ours, theirs = self._texts[text], np.concatenate(lists)
        starts = [0, *accumulate(map(len, lists[:-1]))]
        own, other = self._weights[ours], self._weights[theirs]
        rows, columns = (self._vectors[it].astype(np.float32) for it in (theirs, ours))
        cosines = rows @ columns.T * self._scales[theirs, None] * self._scales[ours]
        lacking = other * (1 - cosines.max(axis=1))
        sums = np.add.reduceat(
            [lacking, lacking * other, other**2, cosines @ own * other], starts, 1
        )
        lacked = own * (1 - np.maximum.reduceat(cosines, starts))
        amounts = np.log1p([sums[0], lacked.sum(axis=1)])
        shares = np.array([sums[1] / sums[2], lacked @ own / (own @ own)])
        ordered = *np.sort(amounts, axis=0), *np.sort(shares, axis=0)
        whole = sums[3] / [self._lengths[it] * self._lengths[text] for it in others]
        wording = [ratio(self._wordings[text], self._wordings[it]) / 100 for it in others]
        return np.array([*ordered, whole, wording, [1] * len(others)]).T.tolist()

    def _add_words(self, words: Sequence[str]) -> None:
        vectors = self._embed(words).astype(np.float32)
        largest = np.abs(vectors).max(axis=1, keepdims=True).clip(1e-9)
        rounded = (127 * vectors / largest).round()
        self._numbers.update(zip(words, count(len(self._numbers))))
        earlier = self._vectors.reshape(-1, vectors.shape[1])
        self._vectors = np.concatenate([earlier, rounded.astype(np.int8)])
        self._scales = np.append(self._scales, 1 / np.linalg.norm(rounded, axis=1).clip(1))
        self._weights = np.append(self._weights, np.linalg.norm(vectors, axis=1).clip(1e-6))
