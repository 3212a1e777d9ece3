"""From texts to parsed sentences, with the small parser's files."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from treesim.text.batching import batched, bounded_batches
from treesim.text.parsing.sentence import Sentence, one_tree
from treesim.text.parsing.small.encoder import TokenEncoder
from treesim.text.parsing.small.lemmas import lemma_of
from treesim.text.parsing.small.tokeniser import Tokeniser
from treesim.text.parsing.small.transitions import NONE, Transitions
from treesim.text.vectors.compact import read_compact_vectors

RULES, WEIGHTS = "parser.json", "parser.safetensors"
_EMPTY = Sentence((), (), (), (), (), ())
# Sentences and characters that are parsed together. More would overflow the processor's cache.
BATCH = 128, 6000
KEPT_RUNS, _EMBEDDED = 30_000, 512

# Of characters with no space between them: the words, whether a space follows each, and their rows.
_Run = tuple[list[str], list[bool], bytes]


class SmallParser:
    def __init__(self, folder: Path, rank: Callable[[str], float]) -> None:
        rules = json.loads((folder / RULES).read_bytes())
        self.weights = {
            name: array.astype(np.float32) if array.dtype == np.float16 else array
            for name, array in load_file(folder / WEIGHTS).items()
        }
        self.tokeniser = Tokeniser(**rules["tokeniser"])
        self.encoder = TokenEncoder(self.weights, rules["spellings"])
        self.transitions = Transitions(self.weights, list(map(tuple, rules["moves"])))
        self.tags = rules["tags"]
        self.lemma = lru_cache(20_000)(partial(lemma_of, exceptions=rules["lemmas"], rank=rank))
        self._runs: dict[str, _Run] = {}

    def parse(self, texts: Sequence[str]) -> list[Sentence]:
        # Sentences of like length take their last steps together.
        ordered, parsed = sorted(set(texts) - {""}, key=lambda it: (len(it), it)), {"": _EMPTY}
        runs = self._read(ordered)
        for batch in bounded_batches(ordered, *BATCH, len):
            read = [list(map(runs.__getitem__, text.split(" "))) for text in batch]
            parsed.update(zip(batch, self._annotate(read), strict=True))
        return [parsed[text] for text in texts]

    def _read(self, texts: Sequence[str]) -> Mapping[str, _Run]:
        """All the runs of these texts, and others that were met earlier."""
        if len(self._runs) > KEPT_RUNS:
            self._runs = {}  # another thread may still be reading the old ones
        runs = self._runs
        new = sorted(set(" ".join(texts).split(" ")).difference(runs)) if texts else []
        for batch in batched(new, _EMBEDDED):
            split = list(map(self.tokeniser.split, batch))
            rows, start = self.encoder.embed(list(chain.from_iterable(split))).copy(), 0
            for run, tokens in zip(batch, split, strict=True):
                words, spaces = [word for word, _ in tokens], [False] * (len(tokens) - 1) + [True]
                runs[run] = words, spaces, rows[start : (start := start + len(tokens))].tobytes()
        return runs

    def _annotate(self, texts: Sequence[Sequence[_Run]]) -> list[Sentence]:
        words: list[str] = []
        spaces: list[bool] = []
        rows, ends = [], [0]
        for runs in texts:
            for own_words, own_spaces, own_rows in runs:
                words += own_words
                spaces += own_spaces
                rows.append(own_rows)
            spaces[-1] = False
            ends.append(len(words))
        lengths = [stop - start for start, stop in pairwise(ends)]
        embedded = np.frombuffer(b"".join(rows), np.float32).reshape(len(words), -1)
        states = self.encoder.encode(embedded, lengths)
        chosen = (states @ self.weights["tags.weight"] + self.weights["tags.bias"]).argmax(axis=1)
        tags = tuple([self.tags[number] for number in chosen.tolist()])
        heads, labels = self.transitions.parse(states, lengths)
        heads = np.maximum(np.array(heads) - np.array(ends[:-1]).repeat(lengths), NONE).tolist()
        written, lemmas, gaps = tuple(words), tuple(map(self.lemma, words, tags)), tuple(spaces)
        return [
            Sentence(
                written[own], lemmas[own], tags[own], *one_tree(heads[own], labels[own]), gaps[own]
            )
            for own in map(slice, ends, ends[1:])
        ]


@cache
def load_small_parser(folder: Path) -> SmallParser:
    return SmallParser(folder, read_compact_vectors(folder).rank)
