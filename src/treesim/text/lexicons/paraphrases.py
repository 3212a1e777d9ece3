"""Which words can stand for each other, so that one in place of the other is no difference."""

from functools import cache
from pathlib import Path

from treesim.text.lexicons.stems import root

SYNONYM_FILE = Path(__file__).with_name("synonyms.tsv")


def are_paraphrases(lemma: str, other: str) -> bool:
    first, second = sorted((lemma, other))
    return root(first) == root(second) or f" {second} " in _listed().get(first, "")


@cache
def _listed() -> dict[str, str]:
    lines = (line.partition("\t") for line in SYNONYM_FILE.read_text("utf-8").splitlines())
    return {word: f" {others} " for word, _, others in lines}


def synonyms_of(lemma: str) -> list[str]:
    return _both_ways().get(lemma, [])


@cache
def _both_ways() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for word, others in _listed().items():
        for other in others.split():
            table.setdefault(word, []).append(other)
            table.setdefault(other, []).append(word)
    return table
