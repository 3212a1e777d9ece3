"""Model-labelled pairs of the public texts and of the rewordings."""

import hashlib
from pathlib import Path

from treesim.data.benchmarks.corpora import read_rows
from treesim.data.benchmarks.unlabelled import english_texts
from treesim.data.pairs import Pair


def judged_pairs() -> list[Pair]:
    """The file holds only each text's `address`, so the texts come from their own sources."""
    texts = {address(text): text for text in english_texts()}
    return [
        Pair(texts[first], texts[second], float(score), domain="judged")
        for first, second, score in read_rows(Path(__file__).with_name("judged.tsv"))[1:]
    ]


def address(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]
