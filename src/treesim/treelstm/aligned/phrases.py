"""Which phrase of one sentence the network's soft alignment joins to which of the other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import fsum

import numpy as np

from treesim.treelstm.aligned.pairs import EVIDENCE, AlignedPairs

# Phrases that are less alike than this do not match.
LEAST_SIMILARITY = 0.3
# Added to each word's weight, as a share of the mean, so that small words have some say.
LEAST_WEIGHT = 1.0

Phrases = Sequence[Sequence[int]]  # the tokens of each


@dataclass(frozen=True)
class PhraseMatch:
    """`first` and `second` are its tokens in each text. One is empty if it has no match."""

    first: tuple[int, ...]
    second: tuple[int, ...]
    similarity: float  # from 0 to 1
    cost: float = 0.0  # what it took off the network's score
    share: float = 0.0  # of all that the phrases of both whole texts took off

    def mirrored(self) -> "PhraseMatch":
        return replace(self, first=self.second, second=self.first)


def match_phrases(
    pair: AlignedPairs, attention: np.ndarray, first: Phrases, second: Phrases
) -> list[PhraseMatch]:
    """One pair's phrases, each with at most one partner. The strongest matches are made first."""
    phrases, offset = [*first, *second], pair.sizes[0, 0]
    owners = np.full(len(pair.words), len(phrases))  # punctuation has the last number
    for number, phrase in enumerate(phrases):
        owners[np.array(phrase) + offset * (number >= len(first))] = number
    weights = pair.features[:, 0] * pair.sizes[0].repeat(pair.sizes[0]) + LEAST_WEIGHT
    weights = weights / np.bincount(owners, weights)[owners]
    alike = pair.evidence[..., list(EVIDENCE).index("similarity")].astype(float).clip(0, 1)
    ends = np.broadcast_arrays(owners[:, None], owners[pair.candidates])
    # Both directions add to one entry for each two phrases.
    ours, theirs = np.minimum(*ends), np.maximum(*ends) - len(first)
    real = (ours < len(first)) & (theirs >= 0) & (theirs < len(second))
    entries, places = np.unique((ours * len(second) + theirs)[real], return_inverse=True)
    similarity = np.bincount(places, (weights[:, None] * attention * alike)[real]) / 2
    spare = dict(enumerate(first)), dict(enumerate(second))
    matches = []
    for entry in np.argsort(-similarity, kind="stable"):
        (a, b), value = divmod(int(entries[entry]), len(second)), float(similarity[entry])
        if value >= LEAST_SIMILARITY and a in spare[0] and b in spare[1]:
            tokens = tuple(spare[0].pop(a)), tuple(spare[1].pop(b))
            matches.append(PhraseMatch(*tokens, round(value, 3)))
    matches += [PhraseMatch(tuple(each), (), 0.0) for each in spare[0].values()]
    matches += [PhraseMatch((), tuple(each), 0.0) for each in spare[1].values()]
    return in_reading_order(matches)


def with_shares(matches: Sequence[PhraseMatch]) -> list[PhraseMatch]:
    """The shares add up to 1, unless no phrase cost anything. One that gained has none."""
    total = fsum(max(each.cost, 0.0) for each in matches) or 1.0
    return [replace(each, share=max(0.0, each.cost) / total) for each in matches]


def in_reading_order(matches: Sequence[PhraseMatch]) -> list[PhraseMatch]:
    return sorted(matches, key=lambda it: (not it.first, it.first, it.second))
