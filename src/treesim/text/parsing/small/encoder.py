"""A vector for each token, from its spelling and from its neighbours: spaCy's Tok2Vec."""

import re
from collections.abc import Mapping, Sequence
from functools import reduce

import numpy as np

from treesim.text.parsing.small.tokeniser import Token

_FIFTH_ON = re.compile(r"(?<=(.))(?<=\1{4})\1+", re.DOTALL)  # in a run of one character


def _shape(mark: str) -> str:
    return ("X" if mark.isupper() else "x") if mark.isalpha() else "d" if mark.isdigit() else mark


_ASCII_SHAPES = {code: _shape(chr(code)) for code in range(128)}


def spellings(token: Token) -> tuple[str, str, str, str]:
    """Its normal form, first letter, last three letters and shape, such as Xxxxx."""
    word, norm = token
    shape = word.translate(_ASCII_SHAPES) if word.isascii() else "".join(map(_shape, word))
    return norm, word[:1], word[-3:], _FIFTH_ON.sub("", shape)


class TokenEncoder:
    """`known` lists the values of each of the four spellings. Any other has a mean embedding."""

    def __init__(self, weights: Mapping[str, np.ndarray], known: Sequence[Sequence[str]]) -> None:
        self.weights = weights
        count = sum(name.startswith("layer") and name.endswith(".gain") for name in weights)
        self.first, *self.layers = (
            _Layer(*(weights[f"layer{number}.{it}"] for it in ("weight", "bias", "gain", "shift")))
            for number in range(count)
        )
        self.numbers = [dict(zip(each, range(len(each)), strict=True)) for each in known]

    def embed(self, tokens: Sequence[Token]) -> np.ndarray:
        """A row for each token, from its spelling alone."""
        columns = zip(self.numbers, zip(*map(spellings, tokens), strict=True), strict=True)
        embedded = []
        for number, (known, column) in enumerate(columns):
            rows = self.weights[f"rows{number}"].take([known.get(it, -1) for it in column], 0)
            embedded.append(np.add.reduce(self.weights[f"table{number}"].take(rows.T, 0)).T)
        return self.first(embedded).T

    def encode(self, embedded: np.ndarray, lengths: Sequence[int]) -> np.ndarray:
        """The rows of `embed` for sentences of these lengths, with their neighbours mixed in."""
        # Blank places keep each sentence out of the next one's reach.
        depth = len(self.layers)
        places = np.arange(depth, depth * len(lengths) + 1, depth).repeat(lengths)
        places += np.arange(len(embedded))
        spaced = np.zeros((places[-1] + depth + 1, embedded.shape[1]), np.float32)
        spaced[places] = embedded
        states = spaced.T.copy()
        window = states[:, :-2], states[:, 1:-1], states[:, 2:]
        for layer in self.layers:
            np.add(window[1], layer(window), out=window[1])
        return states.T[places]


class _Layer:
    """Maxout, and then layer normalisation. A column for each token keeps NumPy's loops long."""

    def __init__(
        self, weight: np.ndarray, bias: np.ndarray, gain: np.ndarray, shift: np.ndarray
    ) -> None:
        self.width = width = len(gain)
        self.matrix = np.column_stack([np.hstack(list(weight)).T, bias.ravel()])
        self.mean = np.full(width, 1 / width, np.float32)
        self.gain, self.shift = gain[:, None], shift[:, None]

    def __call__(self, inputs: Sequence[np.ndarray]) -> np.ndarray:
        ones = np.ones((1, inputs[0].shape[1]), np.float32)
        pieces = self.matrix.dot(np.concatenate([*inputs, ones]))
        outputs = reduce(np.maximum, pieces.reshape(-1, self.width, pieces.shape[1]))
        outputs -= self.mean.dot(outputs)
        outputs /= np.sqrt(self.mean.dot(outputs * outputs) + 1e-8)
        outputs *= self.gain
        outputs += self.shift
        return outputs
