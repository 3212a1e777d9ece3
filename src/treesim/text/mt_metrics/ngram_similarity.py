"""Cosine and Jaccard similarity of two texts' character and word n-grams."""

import math
from collections import Counter
from collections.abc import Sequence

ORDERS = (2, 3, 4, 5)
COLUMNS = (
    *(
        f"{unit}{order}_{measure}"
        for unit in ("char", "word")
        for order in ORDERS
        for measure in ("cosine", "jaccard")
    ),
    "cognate_jaccard",
    "length_ratio",
)
_COGNATE_LETTERS = 4

Grams = Counter[tuple[str, ...]]


def count_ngrams(items: Sequence[str], order: int) -> Grams:
    return Counter(zip(*[items[start:] for start in range(order)], strict=False))


def ngram_similarities(first: Sequence[str], second: Sequence[str]) -> list[float]:
    """The values of `COLUMNS` for two lists of words. With nothing to compare, a value is 0."""
    texts = " ".join(first), " ".join(second)
    values: list[float] = []
    for sides in texts, (first, second):
        for order in ORDERS:
            values += _cosine_and_jaccard(*(count_ngrams(side, order) for side in sides))
    shorter, longer = sorted(map(len, texts))
    return [*values, _jaccard(_cognates(first), _cognates(second)), shorter / max(longer, 1)]


def _cosine_and_jaccard(first: Grams, second: Grams) -> tuple[float, float]:
    shared = first.keys() & second.keys()
    if not shared:
        return 0.0, 0.0
    dot = sum([first[gram] * second[gram] for gram in shared])
    cosine = dot / (math.hypot(*first.values()) * math.hypot(*second.values()))
    return cosine, len(shared) / (len(first) + len(second) - len(shared))


def _jaccard(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first | second), 1)


def _cognates(words: Sequence[str]) -> set[str]:
    numerals = {word for word in words if any(map(str.isdigit, word))}
    long_words = (word for word in words if len(word) >= _COGNATE_LETTERS and word not in numerals)
    return numerals | {word[:_COGNATE_LETTERS] for word in long_words}
