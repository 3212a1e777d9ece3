"""Interpolated Kneser–Ney language models of orders 1 to 5, which share their counts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treesim.rtm.corpus import Corpus, extend_keys, locate

ORDER = 5
DISCOUNT = 0.75
START, END = -1, -2


class Scores(NamedTuple):
    tokens: Corpus  # the sentences, each with END as its last word
    bits: np.ndarray  # -log2 P, by order and token
    unseen: np.ndarray  # whether the corpus lacks the n-gram, by order and token


@dataclass(frozen=True)
class _Estimate:
    """P(word | context) = `own`[gram] + `rest`[context] * P(word | shorter context).

    Each array ends with the value for what was never seen, which position -1 finds.
    """

    own: np.ndarray
    rest: np.ndarray

    @classmethod
    def from_counts(cls, counts: np.ndarray, contexts: np.ndarray) -> "_Estimate":
        totals, kinds = np.bincount(contexts, counts), np.bincount(contexts)
        own, rest = (counts - DISCOUNT) / totals[contexts], DISCOUNT * kinds / totals
        return cls(np.append(own, 0).astype(np.float32), np.append(rest, 1).astype(np.float32))


class LanguageModel:
    def __init__(self, corpus: Corpus) -> None:
        tokens = _with_ends(corpus)
        # All unknown words together count as one more word.
        self.uniform = 1 / (len(np.unique(tokens.words)) + 1)
        self.grams, self.contexts, self.highest, self.lower = [], [], [], []
        shorter = context_of = np.empty(0, np.int64)
        for order, (gram_keys, context_keys) in enumerate(_keys(tokens), start=1):
            grams, firsts, gram_of = np.unique(gram_keys, return_index=True, return_inverse=True)
            if order > 1:
                # Below the highest order, a gram counts once for each word seen before it.
                self.lower.append(_Estimate.from_counts(np.bincount(shorter[firsts]), context_of))
            contexts, context_of = np.unique(context_keys[firsts], return_inverse=True)
            self.grams.append(grams)
            self.contexts.append(contexts)
            self.highest.append(_Estimate.from_counts(np.bincount(gram_of), context_of))
            shorter = gram_of

    def score(self, corpus: Corpus) -> Scores:
        tokens = _with_ends(corpus)
        below = np.full(len(tokens.words), self.uniform)
        bits, unseen = [], []
        for level, (gram_keys, context_keys) in enumerate(_keys(tokens)):
            gram = locate(self.grams[level], gram_keys)
            context = locate(self.contexts[level], context_keys)
            estimate = self.highest[level]
            bits.append(-np.log2(estimate.own[gram] + estimate.rest[context] * below))
            unseen.append(gram < 0)
            if level < len(self.lower):
                below = self.lower[level].own[gram] + self.lower[level].rest[context] * below
        return Scores(tokens, np.array(bits), np.array(unseen))


def _with_ends(corpus: Corpus) -> Corpus:
    words = np.insert(corpus.words, corpus.starts[1:], END)
    return Corpus(words, corpus.starts + np.arange(len(corpus.starts)))


def _keys(tokens: Corpus) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each order, the key of the n-gram that ends at each token, and of its context."""
    positions = np.arange(len(tokens.words)) - tokens.starts[tokens.owners]
    contexts = np.zeros(len(positions), np.uint64)
    for back in range(1, ORDER + 1):
        yield extend_keys(contexts, tokens.words), contexts
        contexts = extend_keys(
            contexts, np.where(positions < back, START, np.roll(tokens.words, back))
        )
