"""Packaged vectors for the pieces of words, whose sum over a sentence imitates a transformer."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from safetensors.numpy import load_file

from treesim.resources.pipeline import SMALL_FOLDER
from treesim.text.vectors.compact import ARRAYS, Quantised
from treesim.text.vectors.table import WordVectors, random_vectors, spelled_vectors

# Saved students need these very files, so rebuilt ones must get a folder of their own.
FOLDER = SMALL_FOLDER.with_name("wordpieces")
VOCABULARY, UNKNOWN = "vocab.txt", "[UNK]"
# A hash or a URL has dozens of pieces, and must not outweigh the rest of its sentence.
LONGEST = 12.0


@cache
def wordpiece_vectors() -> WordVectors:
    """A word's vector is the sum of its pieces'. One in an unknown script matches only itself."""
    from tokenizers import BertWordPieceTokenizer

    pieces = (FOLDER / VOCABULARY).read_text("utf-8").splitlines()
    rows = dict(zip(pieces, range(len(pieces)), strict=True))
    matrix, tokenizer = Quantised(**load_file(FOLDER / ARRAYS)), BertWordPieceTokenizer(rows)

    def split(word: str) -> list[int]:
        if (row := rows.get(word.lower())) is not None:
            return [row]
        return tokenizer.encode(word, add_special_tokens=False).ids or [rows[UNKNOWN]]

    def spell(words: Sequence[str]) -> np.ndarray:
        found = list(map(split, words))
        starts = np.cumsum([0, *map(len, found[:-1])])
        table = np.add.reduceat(matrix[[row for own in found for row in own]], starts)
        for number, own in enumerate(found):
            if rows[UNKNOWN] in own:
                table[number] = random_vectors([words[number]])[0, : table.shape[1]]
        return table / np.maximum(np.linalg.norm(table, axis=1, keepdims=True) / LONGEST, 1)

    return spelled_vectors(FOLDER.name, spell)
