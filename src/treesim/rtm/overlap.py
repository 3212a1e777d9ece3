"""Measures of the n-grams that two sides share, for many pairs at once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from treesim.rtm.corpus import Corpus, ratio

Columns = dict[str, np.ndarray]

# The token offsets of each kind of gram. A skip-bigram jumps one word or two.
KINDS: dict[str, list[Sequence[int]]] = {
    **{str(n): [range(n)] for n in range(1, 5)},
    "skip": [(0, 2), (0, 3)],
}
COVERAGE_UNITS = {
    "1": ["1"],
    "2": ["2"],
    "3": ["3"],
    "12": ["1", "2"],
    "123": ["1", "2", "3"],
    "skip": ["skip"],
}


@dataclass(frozen=True, eq=False)
class GramCounts:
    """Gram counts with one row for each pair, and each column's idf weight, by kind of gram."""

    counts: Callable[[str], csr_array]
    weights: Callable[[str], np.ndarray]

    def rows(self, rows: np.ndarray) -> "GramCounts":
        return GramCounts(cache(lambda kind: self.counts(kind)[rows]), self.weights)

    def pooled(self, groups: np.ndarray) -> "GramCounts":
        """For each row of `groups`, the summed counts of the rows that it lists."""

        def counts(kind: str) -> csr_array:
            starts = np.arange(len(groups) + 1) * groups.shape[1]
            shape = len(groups), self.counts(kind).shape[0]
            members = csr_array((np.ones(groups.size), groups.ravel(), starts), shape=shape)
            return members @ self.counts(kind)

        return GramCounts(cache(counts), self.weights)


class Bags:
    """Counts the grams of several corpora in shared columns, each kind when first wanted."""

    def __init__(
        self, parts: Mapping[str, Corpus], idf: Callable[[np.ndarray], np.ndarray]
    ) -> None:
        corpus = Corpus.join(list(parts.values()))
        token_weights = idf(corpus.words)

        @cache
        def count(kind: str) -> tuple[csr_array, np.ndarray]:
            found = []
            for offsets in KINDS[kind]:
                firsts, keys = corpus.grams(offsets)
                weights = np.mean([token_weights[firsts + offset] for offset in offsets], axis=0)
                found.append((corpus.owners[firsts], keys, weights))
            rows, keys, weights = map(np.concatenate, zip(*found, strict=True))
            _, examples, columns = np.unique(keys, return_index=True, return_inverse=True)
            shape = len(corpus), len(examples)
            return csr_array((np.ones(len(rows)), (rows, columns)), shape=shape), weights[examples]

        whole = GramCounts(lambda kind: count(kind)[0], lambda kind: count(kind)[1])
        ends = np.cumsum([len(part) for part in parts.values()])
        self.sides = {
            name: whole.rows(np.arange(end - len(part), end))
            for (name, part), end in zip(parts.items(), ends, strict=True)
        }

    def __getitem__(self, name: str) -> GramCounts:
        return self.sides[name]


def _sizes(first: GramCounts, second: GramCounts, kind: str) -> np.ndarray:
    """The matches and each side's total: plain, then idf-weighted."""
    a, b = first.counts(kind), second.counts(kind)
    parts = a.minimum(b), a, b
    weightings = np.ones(a.shape[1]), first.weights(kind)
    return np.array([[part @ weights for part in parts] for weights in weightings])


def coverage(first: GramCounts, second: GramCounts) -> Columns:
    """Precision is the share of `first` that `second` covers, and recall the reverse."""
    sizes = {kind: _sizes(first, second, kind) for kind in ("1", "2", "3", "skip")}
    columns = {}
    for unit, kinds in COVERAGE_UNITS.items():
        plain, weighted = np.sum([sizes[kind] for kind in kinds], axis=0)
        columns[f"{unit}_matches"] = plain[0]
        for name, (shared, own, other) in (f"{unit}_", plain), (f"{unit}_idf_", weighted):
            columns[f"{name}precision"] = ratio(shared, own)
            columns[f"{name}recall"] = ratio(shared, other)
            columns[f"{name}f1"] = ratio(2 * shared, own + other)
            columns[f"{name}geometric"] = ratio(shared, np.sqrt(own * other))
    return columns


def f1(
    first: GramCounts, second: GramCounts, kinds: Sequence[str] = ("1", "2", "3", "4")
) -> np.ndarray:
    shared, own, other = np.sum([_sizes(first, second, kind)[0] for kind in kinds], axis=0)
    return ratio(2 * shared, own + other)


def vector_similarity(first: GramCounts, second: GramCounts, second_scale: float = 1.0) -> Columns:
    columns = {}
    for kind in "1", "2":
        a, b = first.counts(kind), second.counts(kind) * second_scale
        shared, total = a.minimum(b).sum(axis=1), a.sum(axis=1) + b.sum(axis=1)
        columns[f"{kind}_cosine"] = _cosine(a, b, np.ones(a.shape[1]))
        columns[f"{kind}_jaccard"] = ratio(shared, total - shared)
        columns[f"{kind}_dice"] = ratio(2 * shared, total)
        columns[f"{kind}_distance"] = np.sqrt((a - b).power(2).sum(axis=1))
    return columns


def translation_scores(candidate: GramCounts, reference: GramCounts) -> Columns:
    """BLEU with add-one smoothing, NIST with idf as information, and F1, on 1- to 4-grams."""
    sizes = np.array([_sizes(candidate, reference, kind) for kind in "1234"])
    shared, own, other = sizes[:, 0].swapaxes(0, 1)
    precisions = np.vstack([ratio(shared[0], own[0]), (shared[1:] + 1) / (own[1:] + 1)])
    length = np.clip(ratio(own[0], other[0]), 1e-9, 1)
    # NIST's penalty is one half where the candidate is two thirds as long as the reference.
    penalty = np.exp(np.log(0.5) * (np.log(length) / np.log(1.5)) ** 2)
    return {
        "bleu": np.exp(1 - 1 / length) * precisions.prod(axis=0) ** 0.25,
        "nist": penalty * ratio(sizes[:, 1, 0], own).sum(axis=0),
        "f1": ratio(2 * shared.sum(axis=0), (own + other).sum(axis=0)),
    }


def closeness(first: GramCounts, second: GramCounts) -> Columns:
    scores = translation_scores(first, second)
    return {
        "bleu": scores["bleu"],
        "f1": scores["f1"],
        "dice": f1(first, second, ["1"]),
        "tfidf": _cosine(first.counts("1"), second.counts("1"), first.weights("1")),
    }


def cross_entropy(text: GramCounts, model: GramCounts, vocabulary_size: int) -> Columns:
    """Bits per gram of `text`, under the add-one frequencies of `model`."""
    columns = {}
    for kind in "1", "2":
        a, b = text.counts(kind), model.counts(kind)
        saved = ratio(a.multiply(b.log1p()).sum(axis=1), a.sum(axis=1))
        columns[kind] = (np.log(b.sum(axis=1) + vocabulary_size) - saved) / np.log(2)
    return columns


def _cosine(a: csr_array, b: csr_array, weights: np.ndarray) -> np.ndarray:
    dot, first, second = (x.multiply(y) @ weights**2 for x, y in ((a, b), (a, a), (b, b)))
    return ratio(dot, np.sqrt(first * second))
