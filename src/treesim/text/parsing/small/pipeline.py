"""From texts to parsed sentences, with the small parser's files."""

import json
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from treesim.text.parsing.sentence import Sentence, one_tree
from treesim.text.parsing.small.encoder import TokenEncoder
from treesim.text.parsing.small.lemmas import lemma_of
from treesim.text.parsing.small.tokeniser import Token, Tokeniser
from treesim.text.parsing.small.transitions import NONE, parse_batch
from treesim.text.vectors.compact import read_compact_vectors

RULES, WEIGHTS = "parser.json", "parser.safetensors"
_EMPTY = Sentence((), (), (), (), (), ())


class SmallParser:
    def __init__(self, folder: Path, rank: Callable[[str], float]) -> None:
        rules = json.loads((folder / RULES).read_bytes())
        self.weights = {
            name: array.astype(np.float32) if array.dtype == np.float16 else array
            for name, array in load_file(folder / WEIGHTS).items()
        }
        self.tokeniser = Tokeniser(**rules["tokeniser"])
        self.encoder = TokenEncoder(self.weights, rules["spellings"])
        self.tags, self.moves = rules["tags"], list(map(tuple, rules["moves"]))
        self.lemma = lru_cache(20_000)(partial(lemma_of, exceptions=rules["lemmas"], rank=rank))

    def parse(self, texts: Sequence[str]) -> list[Sentence]:
        read = [self._tokens(text) for text in texts if text]
        sentences = iter(self._annotate(*zip(*read, strict=True)) if read else ())
        return [next(sentences) if text else _EMPTY for text in texts]

    def _tokens(self, text: str) -> tuple[list[Token], list[bool]]:
        tokens: list[Token] = []
        spaces: list[bool] = []
        for run in map(self.tokeniser.split, text.split(" ")):
            tokens += run
            spaces += [False] * (len(run) - 1) + [True]
        spaces[-1] = False
        return tokens, spaces

    def _annotate(
        self, tokens: Sequence[list[Token]], spaces: Sequence[list[bool]]
    ) -> list[Sentence]:
        states = self.encoder.encode(tokens)
        chosen = (states @ self.weights["tags.weight"] + self.weights["tags.bias"]).argmax(axis=1)
        tags = [self.tags[number] for number in chosen.tolist()]
        heads, labels = parse_batch(states, list(map(len, tokens)), self.weights, self.moves)
        sentences, start = [], 0
        for own, gaps in zip(tokens, spaces, strict=True):
            rows, words = slice(start, start + len(own)), tuple([word for word, _ in own])
            tree = one_tree([max(head - start, NONE) for head in heads[rows]], labels[rows])
            lemmas = tuple(map(self.lemma, words, tags[rows]))
            sentences.append(Sentence(words, lemmas, tuple(tags[rows]), *tree, tuple(gaps)))
            start = rows.stop
        return sentences


@cache
def load_small_parser(folder: Path) -> SmallParser:
    return SmallParser(folder, read_compact_vectors(folder).rank)
