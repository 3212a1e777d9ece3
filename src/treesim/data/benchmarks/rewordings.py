"""Readers for paraphrases in other words, beside small changes that do alter the meaning."""

from pathlib import Path

from treesim.data.benchmarks.corpora import read_rows
from treesim.data.benchmarks.facts import PROTOCOL_NAMES, entailment_pairs
from treesim.data.pairs import STS_SCALE, Pair, yes_or_no

# A hypothesis that is much shorter than its premise leaves something out, even if it follows.
LEAST_LENGTH, MOST_WORDS = 0.85, 24
FILES = ("rewordings", "more_rewordings")


def written_pairs(name: str = "rewordings") -> list[Pair]:
    """Model-written and model-labelled. A text's four pairs share an origin and a subject."""
    pairs = []
    for row in read_rows(Path(__file__).with_name(f"{name}.tsv"))[1:]:
        subject, _, text, reworded, kept, changed, *marks = row
        same, different = map(float, marks)
        pairs += [
            Pair(*each, domain=f"rewordings: {subject}", origin=text)
            for each in (
                (text, reworded, same),
                (text, kept, STS_SCALE.high),
                (text, changed, different),
                (reworded, changed, different),
            )
        ]
    return pairs


def restatement_pairs() -> list[Pair]:
    """Entailment pairs whose two sentences are about equally long, with yes where one follows."""
    return [
        Pair(each.first, each.second, yes_or_no(bool(each.gold)))
        for name in PROTOCOL_NAMES
        for each in entailment_pairs(name)
        if each.first != each.second and of_like_length(each)
    ]


def of_like_length(pair: Pair) -> bool:
    shorter, longer = sorted(pair.typed, key=len)
    return len(longer.split()) <= MOST_WORDS and len(shorter) >= LEAST_LENGTH * len(longer)
