"""Texts beside others in like words. Partners drawn at random would be told apart too easily."""

from collections.abc import Iterator, Sequence

import numpy as np


def near_pairs(texts: Sequence[str], count: int, reach: int) -> Iterator[tuple[int, int]]:
    """Up to `count` fixed rows, each with one of the `reach` that share the most words with it."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    words, random = TfidfVectorizer().fit_transform(texts), np.random.default_rng(0)
    by_word = words.T.tocsr()
    for row in random.permutation(len(texts))[:count]:
        # Rounded, so that every machine breaks ties alike.
        likeness = (words[row] @ by_word).toarray()[0].round(6)
        nearest = np.argsort(-likeness, kind="stable")[: reach + 1]
        yield row, random.choice(nearest[nearest != row])
