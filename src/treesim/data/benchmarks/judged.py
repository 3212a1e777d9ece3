"""Model-labelled pairs of public texts, of the rewordings, and of model-written questions."""

import hashlib
from pathlib import Path

from treesim.data.benchmarks.corpora import read_rows
from treesim.data.benchmarks.unlabelled import english_texts
from treesim.data.pairs import Pair


def judged_pairs() -> list[Pair]:
    """The file holds only each text's `address`, so the texts come from their own sources."""
    written = Path(__file__).with_name("questions.txt").read_text("utf-8").splitlines()
    texts = {address(text): text for text in (*english_texts(), *written)}
    return [
        Pair(texts[first], texts[second], float(score), domain="judged")
        for first, second, score in read_rows(Path(__file__).with_name("judged.tsv"))[1:]
    ]


def address(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]
