"""Features of the n-grams that two sentences share: coverage and vector similarity."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

Gram = tuple[str, ...]


def ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else 0.0


def count_cosine(first: Mapping[Any, int], second: Mapping[Any, int]) -> float:
    dot = sum(first[key] * second[key] for key in first.keys() & second.keys())
    return ratio(dot, math.hypot(*first.values()) * math.hypot(*second.values()))


def ngrams(tokens: Sequence[str], n: int) -> Counter[Gram]:
    return Counter(zip(*(tokens[start:] for start in range(n)), strict=False))


def _units(tokens: Sequence[str]) -> dict[str, Counter[Gram]]:
    one, two, three = (ngrams(tokens, n) for n in (1, 2, 3))
    skips: Counter[Gram] = Counter(
        pair for gap in (2, 3) for pair in zip(tokens, tokens[gap:], strict=False)
    )
    return {
        "1": one,
        "2": two,
        "3": three,
        "12": one + two,
        "123": one + two + three,
        "skip": skips,
    }


def coverage(
    source: Sequence[str], target: Sequence[str], idf: Callable[[str], float]
) -> dict[str, float]:
    """For six kinds of n-gram: matches, and how much of each side they cover."""

    def weight(grams: Counter[Gram]) -> float:
        return sum(count * sum(map(idf, gram)) for gram, count in grams.items())

    features: dict[str, float] = {}
    target_units = _units(target)
    for unit, first in _units(source).items():
        second = target_units[unit]
        shared = first & second
        features[f"{unit}_matches"] = shared.total()
        for prefix, size in ("", Counter.total), ("idf_", weight):
            matched = size(shared)
            precision, recall = ratio(matched, size(second)), ratio(matched, size(first))
            features[f"{unit}_{prefix}precision"] = precision
            features[f"{unit}_{prefix}recall"] = recall
            features[f"{unit}_{prefix}f1"] = ratio(2 * precision * recall, precision + recall)
            features[f"{unit}_{prefix}geometric"] = math.sqrt(precision * recall)
    return features


def vector_similarity(source: Sequence[str], target: Sequence[str]) -> dict[str, float]:
    features = {}
    for n in 1, 2:
        first, second = ngrams(source, n), ngrams(target, n)
        shared, total = (first & second).total(), first.total() + second.total()
        features[f"{n}_cosine"] = count_cosine(first, second)
        features[f"{n}_jaccard"] = ratio(shared, total - shared)
        features[f"{n}_dice"] = ratio(2 * shared, total)
        features[f"{n}_distance"] = math.hypot(*((first - second) + (second - first)).values())
    return features
