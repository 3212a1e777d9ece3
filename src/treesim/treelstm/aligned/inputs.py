"""Each node's inputs, for a whole batch of pairs at once."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from itertools import count as numbers
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from treesim.encoders.grid import UNIT_BITS, on_grid
from treesim.encoders.matching import maxima, products, unit
from treesim.resources.scratch import scratch_zeros
from treesim.runtime.progress import track
from treesim.text.parsing.roles import ROLES, with_roles
from treesim.text.parsing.sentence import Sentence
from treesim.treelstm.aligned.comparing import Nodes, Sides, compare, sides_of
from treesim.treelstm.aligned.lexical import classes
from treesim.treelstm.aligned.pairs import (
    CANDIDATES,
    EVIDENCE,
    FEATURES,
    FIXED_WEIGHTS,
    MARKS,
    WORD_KINDS,
    AlignedPairs,
    feature_count,
)
from treesim.treelstm.aligned.words import WordTable
from treesim.treelstm.engines.plain import softmax
from treesim.treelstm.settings import Settings

# Pairs of like lengths are padded to one block of about this many nodes, which fits a core's cache.
BLOCK_NODES = 1200
_EMPTY = Sentence(("",), ("",), ("",), (-1,), ("ROOT",), (False,))
_MARKS = FEATURES - len(MARKS)  # their first column
_MUTUAL = list(EVIDENCE).index("mutual")


class ParsedPair(NamedTuple):
    """A parsed pair, with what the aligner and the difference rules found in it."""

    first: Sentence
    second: Sentence
    links: Collection[tuple[int, int]] = ()
    marks: Collection[tuple[int, int, str]] = ()  # a side, a token, and one of MARKS

    def mirrored(self) -> "ParsedPair":
        marks = [(1 - side, token, mark) for side, token, mark in self.marks]
        return ParsedPair(self.second, self.first, [(j, i) for i, j in self.links], marks)


def aligned_pairs(
    readings: Sequence[ParsedPair],
    word_table: Callable[[Sequence[str]], WordTable],
    settings: Settings,
    states: Iterable[Sequence[np.ndarray]] | None = None,
) -> AlignedPairs:
    """Empty text becomes one unknown word.

    `states` has an array for each pair and transformer, with a row for each node. They are compared
    and projected in place of the word vectors.
    """
    sentences = [side if len(side) else _EMPTY for each in readings for side in each[:2]]
    words, nodes = _nodes(sentences, settings.relations)
    table = word_table(words)
    table.vectors[0] = 0
    if settings.single:
        table = table._replace(vectors=on_grid(table.vectors, UNIT_BITS))
    sizes = np.array(list(map(len, sentences)), np.int64).reshape(-1, 2)
    totals, count = sizes.sum(axis=1), int(sizes.sum())
    starts, heads = totals.cumsum() - totals, nodes.heads[:-1]
    offsets = (sizes[:, :1] * [0, 1]).repeat(sizes.ravel())
    cosines = np.empty((count, 0, 2), np.float32)
    if states is not None:
        gathered, cosines = _gather(states, starts, sizes)
        nodes = nodes._replace(states=gathered)
    pairs = AlignedPairs(
        starts=starts,
        sizes=sizes,
        words=nodes.words[:-1] if nodes.states is None else np.arange(count),
        heads=np.where(heads < 0, -1, heads + offsets),
        features=scratch_zeros((count, feature_count(cosines.shape[1])), np.float32),
        candidates=np.empty((count, CANDIDATES), np.int32),
        evidence=scratch_zeros((count, CANDIDATES, len(EVIDENCE)), np.float16),
        vectors=table.vectors if nodes.states is None else nodes.states,
    )
    sides = partial(sides_of, nodes, table)
    for block in track(list(_blocks(sizes)), "Comparing words"):
        links = [(row, i, j) for row, pair in enumerate(block) for i, j in readings[pair].links]
        first = sides(starts[block], sizes[block, 0])
        second = sides(starts[block] + sizes[block, 0], sizes[block, 1])
        _fill(pairs, first, second, np.array(links, np.int64).reshape(-1, 3).T)
    for start, (size, _), reading in zip(starts.tolist(), sizes.tolist(), readings, strict=True):
        for side, token, mark in reading.marks:
            pairs.features[start + side * size + token, _MARKS + MARKS.index(mark)] = 1
    best, whole = cosines.transpose(2, 0, 1)
    pairs.features[:, FEATURES:] = np.hstack([best, 5 * pairs.features[:, :1] * (1 - best), whole])
    return _with_classes(pairs, sentences) if settings.lexical else pairs


def _with_classes(pairs: AlignedPairs, sentences: Sequence[Sentence]) -> AlignedPairs:
    """A word's row becomes one for each tag that it has, with the columns of its classes."""
    words, tags = (_joined(map(attrgetter(it), sentences)) for it in ("words", "tags"))
    kinds, numbered = _numbered(tags)
    keys = pairs.words * len(kinds) + np.array(numbered, int)
    _, nodes, rows = np.unique(keys, return_index=True, return_inverse=True)
    added = classes(*([each[node] for node in nodes.tolist()] for each in (words, tags)))
    vectors = np.hstack([pairs.vectors[pairs.words[nodes]], added], dtype=pairs.vectors.dtype)
    return replace(pairs, words=rows, vectors=vectors)


def _gather(
    states: Iterable[Sequence[np.ndarray]], starts: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray | None, np.ndarray]:
    """The nodes' states, with zeros for the extra node, and their cosines by transformer.

    The product of two rows is the mean of the transformers' cosines. A node's own cosines are its
    best with a word of the other sentence, and that of the two sentences.
    """
    count, table, cosines = int(sizes.sum()), None, np.empty((0, 0, 2), np.float32)
    # The first pair waits for the transformers, whose time would spoil this bar's estimate.
    rest = iter(states)
    by_pair = track(chain(list(islice(rest, 1)), rest), "Gathering states", len(starts))
    for own, start, (size, _) in zip(by_pair, starts, sizes, strict=True):
        units = [unit(each) for each in own]
        rows = np.hstack(units) / len(units) ** 0.5
        if table is None:
            table = scratch_zeros((count + 1, rows.shape[1]), np.float16)
            cosines = np.empty((count, len(units), 2), np.float32)
        table[nodes := slice(start, start + len(rows))] = rows
        for number, each in enumerate(units):
            first, second = np.split(each.astype(np.float64), [size])
            best = maxima(products(first, second), (len(first), len(second)))
            cosines[nodes, number, 0] = np.concatenate(best)
            cosines[nodes, number, 1] = unit(first.sum(axis=0)) @ unit(second.sum(axis=0))
    return table, cosines


def _nodes(sentences: Sequence[Sentence], relations: bool) -> tuple[list[str], Nodes]:
    """The distinct words, of which the first is empty, and the nodes."""
    distinct, words = _numbered(["", *_joined(each.words for each in sentences)])
    _, lemmas = _numbered(list(map(str.lower, _joined(each.lemmas for each in sentences))))
    trees = [with_roles(it) if relations else (it.heads, [0] * len(it)) for it in sentences]
    heads, roles = (_joined(tree[n] for tree in trees) for n in (0, 1))
    columns = [*words[1:], 0], [*lemmas, -1], [*heads, -1], [*roles, -1]
    return distinct, Nodes(*map(np.array, columns))


def _joined(parts: Iterable[Sequence[Any]]) -> list[Any]:
    return list(chain.from_iterable(parts))


def _numbered(values: Sequence[str]) -> tuple[list[str], list[int]]:
    """The distinct values, and each value's place among them."""
    places = dict(zip(dict.fromkeys(values), numbers()))
    return list(places), list(map(places.__getitem__, values))


def _blocks(sizes: np.ndarray) -> Iterator[list[int]]:
    block: list[int] = []
    longest = sizes.max(axis=1, initial=0)
    for pair in longest.argsort(kind="stable").tolist():
        if block and 2 * longest[pair] * (len(block) + 1) > BLOCK_NODES:
            yield block
            block = []
        block.append(pair)
    if block:
        yield block


def _fill(pairs: AlignedPairs, first: Sides, second: Sides, links: np.ndarray) -> None:
    directions = (first, second), (second, first)
    found = compare(first, second, links)
    rows = np.arange(len(first.sizes))[:, None, None]
    for side, (own, other) in enumerate(directions):
        (candidates, evidence, best), (returning, theirs, _) = found[side], found[1 - side]
        attention = softmax((theirs * FIXED_WEIGHTS).sum(axis=3))
        returned = returning[rows, candidates] == np.arange(own.real.shape[1])[:, None, None]
        evidence[..., _MUTUAL] = (attention[rows, candidates] * returned).sum(axis=3)
        nodes = own.nodes[own.real]
        pairs.candidates[nodes] = (candidates + (0 if side else own.sizes[:, None, None]))[own.real]
        pairs.evidence[nodes] = evidence[own.real]
        pairs.features[nodes, :_MARKS] = _features(own, other, best)[:, own.real].T


def _features(own: Sides, other: Sides, best: np.ndarray) -> np.ndarray:
    """The columns before MARKS, each by pair and node."""
    similarity, _, _, linked = best
    share = own.weights / np.maximum(own.weights.sum(axis=1, keepdims=True), 1e-9)
    content = own.kinds[WORD_KINDS.index("content")]
    totals = unit(np.stack([own.total, other.total], axis=1))
    with_own, with_other = (totals @ own.vectors[:, :-1].transpose(0, 2, 1)).transpose(1, 0, 2)
    cosine = own.weights * with_other / np.maximum(np.linalg.norm(own.total, axis=1), 1e-9)[:, None]
    length = (np.minimum(other.sizes / own.sizes, 1) / own.sizes)[:, None] * own.real
    shared = content * linked / np.maximum(content.sum(axis=1, keepdims=True), 1)
    parts = share, cosine, share * similarity, share * linked, shared, length
    roles = np.arange(len(ROLES))[:, None, None] == own.roles
    matches = with_own, with_other, own.weights, 5 * share, 5 * share * (1 - similarity)
    return np.concatenate([parts, roles, best, matches, own.kinds], dtype=np.float32)
