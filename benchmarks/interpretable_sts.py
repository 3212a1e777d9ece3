"""Interpretable STS 2016: people's phrase alignments, and the task's measure of agreement."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from treesim.data.pairs import Pair
from treesim.resources.download import fetch
from treesim.text.lexicons.words import is_punctuation

FOLDER = "GRO4T/NLP_SBERT-interpretable-semantic-text-similarity/data/sem_eval_2016/raw"
SOURCES = ("headlines", "images", "answers-students")

Tokens = tuple[int, ...]
Match = tuple[Tokens, Tokens]


class Annotated(NamedTuple):
    tokens: tuple[list[str], ...]
    matches: list[Match]  # one side is empty where a phrase has no partner
    scores: list[int]  # for each match, from 0 to 5

    @property
    def pair(self) -> Pair:
        return Pair(*map(" ".join, self.tokens))

    def phrases(self, side: int) -> list[Tokens]:
        """Each token is in one. Those of punctuation alone are left out."""
        owners = {token: match[side] for match in self.matches for token in match[side]}
        found = {
            tuple(token for token in phrase if owners[token] == phrase)
            for phrase in owners.values()
        }
        words = self.tokens[side]
        return sorted(it for it in found if not all(is_punctuation(words[t]) for t in it))


def read_source(source: str) -> list[Annotated]:
    """Its training and test pairs."""
    files = [fetch(f"{FOLDER}/STSint.{part}.{source}.wa") for part in ("input", "testinput")]
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    return [_annotated(each) for each in re.findall(r"(?s)<sentence .*?</sentence>", text)]


def _annotated(block: str) -> Annotated:
    def lines(tag: str) -> list[str]:
        return block.split(f"<{tag}>")[1].split(f"</{tag}>")[0].strip().splitlines()

    def numbers(field: str) -> Tokens:
        return tuple(sorted({int(each) - 1 for each in field.split()} - {-1}))

    tokens = tuple([line.split(" ")[1] for line in lines(tag)] for tag in ("source", "translation"))
    matches, scores = [], []
    for line in lines("alignment"):
        sides, _, score = map(str.strip, line.split("//")[:3])
        first, second = map(numbers, sides.split("<==>"))
        matches.append((first, second))
        scores.append(0 if score == "NIL" else int(score))
    return Annotated(tokens, matches, scores)


def alignment_f1(pairs: Sequence[Annotated], found: Iterable[Iterable[Match]]) -> float:
    """The task's F1 for alignment alone, over links between the tokens of matched phrases."""
    ours, gold = {}, {}
    for number, (pair, matches) in enumerate(zip(pairs, found, strict=True)):
        ours |= {(number, link): weight for link, weight in _links(pair, matches).items()}
        gold |= {(number, link): weight for link, weight in _links(pair, pair.matches).items()}
    precision, recall = (
        sum(each[link] for link in ours.keys() & gold.keys()) / sum(each.values())
        for each in (ours, gold)
    )
    return 2 * precision * recall / (precision + recall)


def _links(pair: Annotated, matches: Iterable[Match]) -> dict[tuple[int, int], float]:
    """A link weighs one over the larger number of links that its two tokens have."""
    first, second = ([not is_punctuation(word) for word in words] for words in pair.tokens)
    links = {(i, j) for match in matches for i, j in product(*match) if first[i] and second[j]}
    out, into = Counter(i for i, _ in links), Counter(j for _, j in links)
    return {(i, j): 1 / max(out[i], into[j]) for i, j in links}
