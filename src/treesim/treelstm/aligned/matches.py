"""Each word's likeliest partner in the other sentence, for explanations."""

from typing import NamedTuple

import numpy as np

from treesim.treelstm.aligned.pairs import EVIDENCE, FEATURES, AlignedPairs

# The similarity from which two words that are each other's partner count as aligned.
LINK_SIMILARITY = 0.6


class WordMatches(NamedTuple):
    """By word of one sentence."""

    partners: np.ndarray
    similarity: np.ndarray  # which the same lemma makes 1
    cosine: np.ndarray  # of the word vectors, or of a transformer's states


def word_matches(pairs: AlignedPairs, row: int) -> list[WordMatches]:
    """For the first and the second sentence of the pair at `row`."""
    start, (first, second) = pairs.starts[row], pairs.sizes[row]
    columns = [list(EVIDENCE).index(name) for name in WordMatches._fields[1:]]
    sides = (slice(start, start + first), first), (slice(start + first, start + first + second), 0)
    return [
        WordMatches(pairs.candidates[nodes, 0] - offset, *pairs.evidence[nodes, 0][:, columns].T)
        for nodes, offset in sides
    ]


def own_cosines(pairs: AlignedPairs, row: int) -> list[np.ndarray]:
    """For each sentence, the best cosines by word and transformer."""
    start, sizes = pairs.starts[row], pairs.sizes[row]
    own = pairs.features[start : start + sizes.sum(), FEATURES:].astype(float)
    return np.split(own[:, : own.shape[1] // 3], sizes[:1])


def mutual_links(matches: list[WordMatches]) -> set[tuple[int, int]]:
    first, second = matches
    return {
        (i, j)
        for i, j in enumerate(first.partners.tolist())
        if second.partners[j] == i and first.similarity[i] >= LINK_SIMILARITY
    }
