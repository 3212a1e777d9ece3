"""The texts that share rare runs of letters with another: codes, names and misspelt words."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from treesim.tasks.search.shortlist.meaning import closest
from treesim.text.batching import bounded_batches

GRAM = 4
# A search reads the texts of its rarest grams, up to this many. So its cost does not grow.
BUDGET = 1500
_BLOCK = 32  # queries at once, whose hits fit a core's cache
_GRAM_BITS = 25  # enough to number a block's grams
_MARKS = re.compile(r"[^\w\s]")  # punctuation and accents: XK-41 is XK41
_MIXER, _SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)
_LOW = np.uint64(2**32 - 1)


class Spelt(NamedTuple):
    number: int
    share: float  # of the weight of the query's grams


class SpellingSearch:
    """An inverted index in one sorted array: a gram's hash, then the number of a text with it."""

    def __init__(self) -> None:
        self._postings = np.empty(0, np.uint64)
        self._sizes = np.empty(0, np.int64)  # each text's count of grams

    def add(self, texts: Sequence[str]) -> None:
        parts, sizes = [self._postings], [self._sizes]
        for batch in bounded_batches(texts, 10_000, 1_000_000, len):
            own = _postings(batch)
            parts.append(own + np.uint64(sum(map(len, sizes))))
            sizes.append(np.bincount((own & _LOW).astype(np.int64), minlength=len(batch)))
        self._postings, self._sizes = np.concatenate(parts), np.concatenate(sizes)
        self._postings.sort(kind="stable" if len(parts) == 2 else None)  # two runs merge quickly

    def similar(
        self, queries: Sequence[str], count: int, earlier_only: bool = False
    ) -> list[list[Spelt]]:
        """With `earlier_only`, the queries are the index's own texts."""
        if not len(self._sizes):
            return [[] for _ in queries]
        return [
            found
            for start in range(0, len(queries), _BLOCK)
            for found in self._best(queries[start : start + _BLOCK], count, start, earlier_only)
        ]

    def _best(
        self, queries: Sequence[str], count: int, first: int, earlier_only: bool
    ) -> Iterator[list[Spelt]]:
        own = _postings(queries)
        starts, stops = (np.searchsorted(self._postings, it) for it in (own & ~_LOW, own | _LOW))
        owners, counts = (own & _LOW).astype(np.int64), stops - starts
        order = np.lexsort((counts, owners))  # each query's grams, the rarest first
        owners, starts, counts = owners[order], starts[order], counts[order]
        sizes = np.bincount(owners, minlength=len(queries))
        before = counts.cumsum() - counts
        read = before + counts - before[(sizes.cumsum() - sizes)[owners]] <= BUDGET
        owners, starts, counts = owners[read], starts[read], counts[read]
        # Squared, as in a tf-idf cosine. A gram that no other text has is as rare as any.
        weights = np.log1p(len(self._sizes) / np.maximum(counts - earlier_only, 1)) ** 2
        weights /= np.bincount(owners, weights)[owners]

        # One sort brings together the grams that a query shares with a text.
        places = np.arange(counts.sum()) + (starts - counts.cumsum() + counts).repeat(counts)
        numbers = (self._postings[places] & _LOW).view(np.int64)
        hits = (owners << 32 + _GRAM_BITS | np.arange(len(owners))).repeat(counts)
        hits |= numbers << _GRAM_BITS
        hits = np.sort(hits[numbers < (first + owners).repeat(counts)] if earlier_only else hits)
        pairs = hits >> _GRAM_BITS
        is_new = np.diff(pairs, prepend=-1) != 0
        shares = np.bincount(is_new.cumsum() - 1, weights[hits & (1 << _GRAM_BITS) - 1])
        owners, numbers = (pairs := pairs[is_new]) >> 32, pairs & int(_LOW)
        # A long text has many grams by chance.
        merits = shares / np.sqrt(np.maximum(self._sizes[numbers], sizes[owners]))
        for start, stop in pairwise(np.searchsorted(owners, np.arange(len(queries) + 1)).tolist()):
            best = closest(merits[start:stop], count).numbers
            yield [Spelt(numbers.item(start + it), shares.item(start + it)) for it in best]


def _postings(texts: Sequence[str]) -> np.ndarray:
    plain = (_MARKS.sub("", unicodedata.normalize("NFKD", text).casefold()) for text in texts)
    padded = [f" {' '.join(text.split())} " for text in plain]
    letters = np.frombuffer("".join(padded).encode("utf-32-le"), np.uint32)
    owners = np.repeat(np.arange(len(padded), dtype=np.uint64), list(map(len, padded)))
    hashes = np.zeros(count := max(len(letters) - GRAM + 1, 0), np.uint64)
    for at in range(GRAM):
        hashes = (hashes + letters[at : at + count]) * _MIXER
    whole = owners[:count] == owners[GRAM - 1 :]
    postings = np.sort((hashes >> _SHIFT << _SHIFT | owners[:count])[whole])
    return postings[np.diff(postings, prepend=~postings[:1]) != 0]
