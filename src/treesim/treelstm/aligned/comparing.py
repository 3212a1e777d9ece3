"""Each node's likeliest partners, from a table of its word against the other sentence's words."""

from typing import NamedTuple

import numpy as np

from treesim.treelstm.aligned.pairs import CANDIDATES, EVIDENCE, FIXED_WEIGHTS
from treesim.treelstm.aligned.words import WordTable

# A long pair's table is worked out in parts with about this many cells, which bounds its memory.
CELLS = 250_000
# Words that the aligner links are at least this similar.
LINKED = 0.8
_COLUMN = {name: column for column, name in enumerate(EVIDENCE)}

Compared = tuple[np.ndarray, ...]
"""Each node's candidates, their evidence, and its best of the first four MATCHES."""


class Nodes(NamedTuple):
    """All the sentences end to end, and then an extra node, which is like only itself."""

    words: np.ndarray
    lemmas: np.ndarray
    heads: np.ndarray  # within the sentence
    roles: np.ndarray
    states: np.ndarray | None = None  # a transformer's, which are compared in place of the vectors


class Sides(NamedTuple):
    """One sentence of each pair in a block, padded with the extra node. Indexed by pair and token.

    The first four end in one more extra node, so that -1 can index them.
    """

    vectors: np.ndarray
    compared: np.ndarray
    trigrams: np.ndarray
    lemmas: np.ndarray
    around: np.ndarray  # four layers: each token, its head, and its left and right neighbour
    roles: np.ndarray
    weights: np.ndarray
    kinds: np.ndarray  # a layer for each of WORD_KINDS
    nodes: np.ndarray
    real: np.ndarray  # whether it is no padding
    sizes: np.ndarray  # by pair
    total: np.ndarray  # by pair: the weighted sum of the vectors


def sides_of(nodes: Nodes, table: WordTable, starts: np.ndarray, sizes: np.ndarray) -> Sides:
    """In double precision, since single would round differently in each block."""
    tokens = np.arange(sizes.max() + 1)
    padded = np.where(tokens < sizes[:, None], starts[:, None] + tokens, -1)
    own, tokens, words = padded[:, :-1], tokens[:-1], nodes.words[padded]
    vectors: np.ndarray = table.vectors.take(words, axis=0).astype(np.float64)
    weights = table.weights[words[:, :-1]].astype(np.float64) * (own >= 0)
    return Sides(
        vectors=vectors,
        compared=vectors if nodes.states is None else nodes.states[padded].astype(np.float64),
        trigrams=table.trigrams[words],
        lemmas=nodes.lemmas[padded],
        around=np.array(np.broadcast_arrays(tokens, nodes.heads[own], tokens - 1, tokens + 1)),
        roles=nodes.roles[own],
        weights=weights,
        kinds=table.kinds[words[:, :-1]].transpose(2, 0, 1) * (own >= 0),
        nodes=own,
        real=own >= 0,
        sizes=sizes,
        total=(weights[:, None] @ vectors[:, :-1])[:, 0],
    )


def compare(first: Sides, second: Sides, links: np.ndarray) -> tuple[Compared, Compared]:
    """In both directions. `links` has a row of places in the block, and one for each side."""
    if first.real.size * second.real.shape[1] > CELLS:
        return _in_parts(first, second, links), _in_parts(second, first, links[[0, 2, 1]])
    tables, row_of = _tables(first, second, links, first.around)
    mirrored = tables.swapaxes(2, 3).copy(), np.arange(tables.shape[3])
    return _choose(first, second, tables, row_of), _choose(second, first, *mirrored)


def _in_parts(own: Sides, other: Sides, links: np.ndarray) -> Compared:
    step = max(1, CELLS // other.real.size)
    parts = [slice(start, start + step) for start in range(0, own.real.shape[1], step)]
    found = [
        _choose(own, other, *_tables(own, other, links, own.around[..., it]), it) for it in parts
    ]
    return tuple(map(np.concatenate, zip(*found, strict=True), (1, 1, 2)))


def _choose(
    own: Sides, other: Sides, tables: np.ndarray, row_of: np.ndarray, part: slice = slice(None)
) -> Compared:
    around = own.around[..., part]
    _, count, height, width = tables.shape
    pairs = np.arange(count)[:, None]
    cells = ((pairs * height + row_of[around]) * width)[..., None] + other.around[
        :, :, None
    ] % width
    alike, parents, left, right = tables[0].take(cells)
    role = own.roles[:, part, None] == other.roles[:, None]
    ours, theirs = ((it.around[0] + 0.5) / it.sizes[:, None] for it in (own, other))
    distance = abs(ours[:, part, None] - theirs[:, None])
    weighed = np.array([alike, parents, role, left, right, distance], np.float32)
    scores = sum(weight * layer for weight, layer in zip(FIXED_WEIGHTS, weighed, strict=False))
    absent = np.where(other.real, np.float32(0), np.float32(-np.inf))[:, None]
    candidates = _highest(scores + absent)

    chosen = candidates + np.arange(0, alike.size, width - 1).reshape(count, -1, 1)
    evidence = np.zeros((len(EVIDENCE), *candidates.shape), np.float32)
    evidence[: len(weighed)] = weighed.reshape(len(weighed), -1).take(chosen, axis=1)
    flat = tables.reshape(len(tables), -1)
    evidence[len(weighed) : _COLUMN["mutual"]] = flat[1:].take(cells[0].take(chosen), axis=1)
    evidence[_COLUMN["padding"]] = np.arange(CANDIDATES) >= other.sizes[:, None, None]
    best = (tables[:4, :, row_of[around[0, 0]], :-1] + absent).max(axis=3)
    return candidates, evidence.transpose(1, 2, 3, 0), best


def _tables(
    own: Sides, other: Sides, links: np.ndarray, around: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Five measures by pair, token in `around` and token of `other`, and each token's row."""
    needed = np.zeros(own.lemmas.shape[1], bool)
    needed[around] = True
    row_of, rows = needed.cumsum() - 1, slice(None) if needed.all() else needed
    tables = np.zeros((5, len(own.sizes), row_of[-1] + 1, other.lemmas.shape[1]), np.float32)
    similarity, cosine, lemma, link, spelling = tables
    cosine[:] = own.compared[:, rows] @ other.compared.transpose(0, 2, 1)
    # Counts are exact in single precision.
    counts = [np.einsum("pij,pij->pi", it, it) for it in (own.trigrams[:, rows], other.trigrams)]
    np.matmul(own.trigrams[:, rows], other.trigrams.transpose(0, 2, 1), out=spelling)
    spelling /= np.sqrt(np.maximum(counts[0][:, :, None] * counts[1][:, None], 1))
    lemma[:] = own.lemmas[:, rows, None] == other.lemmas[:, None]
    pair, i, j = links[:, needed[links[1]]]
    link[pair, row_of[i], j] = 1
    np.maximum(np.maximum(cosine, lemma), np.maximum(LINKED * link, spelling**2), out=similarity)
    return tables, row_of


def _highest(scores: np.ndarray) -> np.ndarray:
    """The columns of each row's highest, which it overwrites. Ties go left in any block."""
    rows = scores.reshape(-1, scores.shape[-1])
    starts, columns = np.arange(0, rows.size, rows.shape[1]), []
    for _ in range(CANDIDATES):
        columns.append(rows.argmax(axis=1))
        rows.put(starts + columns[-1], -np.inf)
    return np.transpose(columns).reshape(*scores.shape[:-1], CANDIDATES)
