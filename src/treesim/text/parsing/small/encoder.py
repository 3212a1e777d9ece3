"""A vector for each token, from its spelling and from its neighbours: spaCy's Tok2Vec."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from treesim.text.parsing.small.tokeniser import Token

_REPEATS = re.compile(r"(.)\1{4,}", re.DOTALL)


def spellings(token: Token) -> tuple[str, str, str, str]:
    """Its normal form, first letter, last three letters and shape, such as Xxxxx."""
    word, norm = token
    shape = "".join(
        [
            ("X" if it.isupper() else "x") if it.isalpha() else "d" if it.isdigit() else it
            for it in word
        ]
    )
    return norm, word[:1], word[-3:], _REPEATS.sub(r"\1\1\1\1", shape)


class TokenEncoder:
    """`known` lists the values of each of the four spellings. Any other has a mean embedding."""

    def __init__(self, weights: Mapping[str, np.ndarray], known: Sequence[Sequence[str]]) -> None:
        self.weights = weights
        self.depth = (
            sum(name.startswith("layer") and name.endswith(".gain") for name in weights) - 1
        )
        self.numbers = [dict(zip(each, range(len(each)), strict=True)) for each in known]
        self._rows = lru_cache(maxsize=20_000)(self._numbered)

    def encode(self, sentences: Sequence[Sequence[Token]]) -> np.ndarray:
        """A row for each token, in order."""
        kinds: dict[Token, int] = {}
        tokens = [kinds.setdefault(token, len(kinds)) for each in sentences for token in each]
        embedded = [
            self.weights[f"table{number}"][self.weights[f"rows{number}"][column]].sum(axis=1)
            for number, column in enumerate(np.array(list(map(self._rows, kinds))).T)
        ]
        mixed = self._layer(0, np.hstack(embedded))
        # Blank rows keep each sentence out of the next one's reach.
        gaps = np.arange(1, len(sentences) + 1).repeat(list(map(len, sentences))) * self.depth
        places = np.arange(len(tokens)) + gaps
        states = np.zeros((places[-1] + self.depth + 1, mixed.shape[1]), np.float32)
        states[places] = mixed[tokens]
        for number in range(1, self.depth + 1):
            states[1:-1] += self._layer(number, np.hstack([states[:-2], states[1:-1], states[2:]]))
        return states[places]

    def _numbered(self, token: Token) -> list[int]:
        return [known.get(it, -1) for known, it in zip(self.numbers, spellings(token), strict=True)]

    def _layer(self, number: int, inputs: np.ndarray) -> np.ndarray:
        """Maxout, and then layer normalisation."""
        matrices, biases, gain, shift = (
            self.weights[f"layer{number}.{name}"] for name in ("weight", "bias", "gain", "shift")
        )
        pieces = inputs @ matrices
        pieces += biases[:, None]
        outputs = pieces.max(axis=0)
        outputs -= np.einsum("ij->i", outputs)[:, None] / len(gain)
        outputs /= np.sqrt(np.einsum("ij,ij->i", outputs, outputs) / len(gain) + 1e-8)[:, None]
        outputs *= gain
        outputs += shift
        return outputs
