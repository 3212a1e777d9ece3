"""What the two texts' words say for or against a proposed conflict, with no model."""

import math
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from treesim.alignment.aligner import Alignment
from treesim.differences.difference import Difference
from treesim.differences.negation import is_negative
from treesim.text.lexicons.opposites import near_opposites
from treesim.text.lexicons.words import is_content


def surface_evidence(alignment: Alignment, conflict: Difference) -> dict[str, float]:
    """A rule is surest where nothing else differs."""
    sides = (alignment.first, conflict.first), (alignment.second, conflict.second)
    named = ["".join(sentence.words[t] for t in tokens).lower() for sentence, tokens in sides]
    rest = [
        [word.lower() for t, word in enumerate(it.words) if t not in tokens and word.isalnum()]
        for it, tokens in sides
    ]
    both = set(rest[0]) & set(rest[1])
    shared = [word in both for word in rest[0] + rest[1]]
    return {
        "constant": 1.0,
        "same_words": (sum(shared) / len(shared)) ** 2 if shared else 1.0,
        "same_order": Indel.normalized_similarity(*rest) ** 4,
        "nothing_else": float(rest[0] == rest[1]),
        "spelling": Indel.normalized_similarity(*named),
    }


def word_evidence(
    alignment: Alignment, conflict: Difference, proposed: Sequence[Difference]
) -> dict[str, float]:
    """For want of a judge: whether other words could make up for it, as "shut" may for "not"."""
    lemmas = [[it.lower() for it in side.lemmas] for side in (alignment.first, alignment.second)]
    named, negative, spare = [], [], []
    for own, tokens, linked in zip(
        lemmas, (conflict.first, conflict.second), alignment.linked, strict=True
    ):
        rest = [(token, lemma) for token, lemma in enumerate(own) if token not in tokens]
        named.append([] if conflict.kind == "antonym" else [own[token] for token in tokens])
        negative.append(Counter(lemma for _, lemma in rest if is_negative(lemma)))
        spare.append([lemma for token, lemma in rest if token not in linked and is_content(lemma)])
    opposed = (
        near_opposites(lemma).intersection(spare[1 - side] + named[1 - side])
        for side in (0, 1)
        for lemma in set(spare[side]).difference(lemmas[1 - side])
    )
    return {
        "other_negative": float(negative[0] != negative[1]),
        "other_opposite": float(any(opposed)),
        "other_conflict": float(len(proposed) > 1),
        "nothing_spare": float(not any(spare)),
        "spare_words": math.log1p(max(map(len, spare))),
    }
