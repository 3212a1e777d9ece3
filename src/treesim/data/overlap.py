"""When two pairs are the same: they match ignoring order, case and punctuation."""

import hashlib
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from treesim.data.pairs import Dataset, Pair


class _Kept(dict[int, int | None]):
    """A table for `str.translate` that keeps letters, marks and digits, filled in as it is used."""

    def __missing__(self, code: int) -> int | None:
        self[code] = code if unicodedata.category(chr(code))[0] in "LMN" else None
        return self[code]


_KEPT = _Kept()


def sentence_key(text: str) -> str:
    """The letters, marks and digits of `text` in any script, without case."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    # Spaces go too, because sources differ in how they split "don't" and "U.S.".
    key = folded.translate(_KEPT)
    # Texts of symbols alone, such as emoji, would otherwise all be one sentence.
    return key or "".join(folded.split())


def pair_key(pair: Pair) -> str:
    return "\t".join(sorted(map(sentence_key, pair.typed)))


def pair_hashes(pairs: Iterable[Pair]) -> np.ndarray:
    """One int64 for each pair's key. Saved models keep these, so they must never change."""
    prefixes = b"".join(hashlib.sha256(pair_key(pair).encode()).digest()[:8] for pair in pairs)
    return np.frombuffer(prefixes, dtype="<i8").astype(np.int64)


def remove_overlap(train: Sequence[Pair], held_out: Iterable[Pair]) -> list[Pair]:
    """The pairs of `train` that are not in `held_out`, in their order."""
    held_out_keys = {pair_key(pair) for pair in held_out}
    return [pair for pair in train if pair_key(pair) not in held_out_keys]


def without_test_pairs(dataset: Dataset) -> Dataset:
    """`dataset` with its test pairs taken out of training, and counted."""
    train = remove_overlap(dataset.train, dataset.test)
    return replace(dataset, train=train, overlap_removed=len(dataset.train) - len(train))
