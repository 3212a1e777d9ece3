"""Each node's inputs, from a table of its word against the other sentence's words."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from treesim.runtime.progress import track
from treesim.text.parsing.roles import ROLES, with_roles
from treesim.text.parsing.sentence import Sentence
from treesim.treelstm.aligned.pairs import (
    CANDIDATES,
    EVIDENCE,
    FEATURES,
    FIXED_WEIGHTS,
    MARKS,
    WORD_KINDS,
    AlignedPairs,
)
from treesim.treelstm.aligned.words import Vectors, WordTable, unit, word_table

# The table is worked out in blocks of rows with about this many cells, which bounds its memory.
CELLS = 1_000_000
# Words that the aligner links are at least this similar.
LINKED = 0.8
_EMPTY = Sentence(("",), ("",), ("",), (-1,), ("ROOT",), (False,))
_COLUMN = {name: column for column, name in enumerate(EVIDENCE)}


class ParsedPair(NamedTuple):
    """A parsed pair, with what the aligner and the difference rules found in it."""

    first: Sentence
    second: Sentence
    links: Collection[tuple[int, int]] = ()
    marks: Collection[tuple[int, int, str]] = ()  # a side, a token, and one of MARKS

    def mirrored(self) -> "ParsedPair":
        marks = [(1 - side, token, mark) for side, token, mark in self.marks]
        return ParsedPair(self.second, self.first, [(j, i) for i, j in self.links], marks)


class _Side(NamedTuple):
    """The first three end in an extra node, -1, which is like only the other side's extra node."""

    vectors: np.ndarray
    trigrams: np.ndarray
    lemmas: np.ndarray
    around: np.ndarray  # four rows: each node, its head, and its left and right neighbour
    roles: np.ndarray
    weights: np.ndarray
    kinds: np.ndarray
    total: np.ndarray  # the weighted sum of the vectors


def aligned_pairs(
    readings: Sequence[ParsedPair],
    vectors: Vectors,
    relations: bool,
    gold: np.ndarray | None = None,
) -> AlignedPairs:
    """Empty text becomes one unknown word. Without `relations`, all nodes have the same role."""
    sentences = [side if len(side) else _EMPTY for each in readings for side in each[:2]]
    rows = {"": 0}
    words = [[rows.setdefault(word, len(rows)) for word in each.words] for each in sentences]
    table = word_table(list(rows), vectors)
    table.vectors[0] = 0
    sizes = np.array(list(map(len, words)), np.int64).reshape(-1, 2)
    count = int(sizes.sum())
    pairs = AlignedPairs(
        starts=sizes.sum(axis=1).cumsum() - sizes.sum(axis=1),
        sizes=sizes,
        words=np.array([row for each in words for row in each], np.int64),
        heads=np.empty(count, np.int64),
        features=np.zeros((count, FEATURES), np.float32),
        candidates=np.empty((count, CANDIDATES), np.int32),
        evidence=np.empty((count, CANDIDATES, len(EVIDENCE)), np.float16),
        vectors=table.vectors,
        gold=gold,
    )
    for pair, reading in enumerate(track(readings, "Comparing words")):
        lemmas: dict[str, int] = {}
        sides = [
            _side(sentences[n], words[n], table, lemmas, relations)
            for n in (2 * pair, 2 * pair + 1)
        ]
        _fill(pairs, pair, reading, sides)
    return pairs


def _side(
    sentence: Sentence, words: list[int], table: WordTable, lemmas: dict[str, int], relations: bool
) -> _Side:
    heads, roles = with_roles(sentence) if relations else (sentence.heads, [0] * len(words))
    nodes, padded = list(range(len(words))), [*words, 0]
    numbers = [lemmas.setdefault(lemma.lower(), len(lemmas)) for lemma in sentence.lemmas]
    around = np.array([nodes, heads, [-1, *nodes[:-1]], [*nodes[1:], -1]])
    vectors, weights = table.vectors[padded], table.weights[words]
    own = np.array([*numbers, -1]), around, np.array(roles), weights, table.kinds[words]
    return _Side(vectors, table.trigrams[padded], *own, weights @ vectors[:-1])


def _fill(pairs: AlignedPairs, pair: int, reading: ParsedPair, sides: list[_Side]) -> None:
    links = np.array(list(reading.links), np.int64).reshape(-1, 2).T
    start, (first, second) = pairs.starts[pair], pairs.sizes[pair]
    nodes = slice(start, start + first + second)
    found = _compare(sides[0], sides[1], links), _compare(sides[1], sides[0], links[::-1])
    candidates, evidence, best = map(np.concatenate, zip(*found, strict=True))
    candidates[:first] += first
    attention = softmax((evidence * FIXED_WEIGHTS).sum(axis=2), axis=1)
    returned = candidates[candidates] == np.arange(first + second)[:, None, None]
    evidence[..., _COLUMN["mutual"]] = (attention[candidates] * returned).sum(axis=2)
    pairs.candidates[nodes], pairs.evidence[nodes] = candidates, evidence

    heads = sides[1].around[1]
    pairs.heads[nodes] = np.append(sides[0].around[1], np.where(heads < 0, -1, heads + first))
    features = pairs.features[nodes]
    features[:first, : -len(MARKS)] = _features(sides[0], sides[1], best[:first])
    features[first:, : -len(MARKS)] = _features(sides[1], sides[0], best[first:])
    for side, token, mark in reading.marks:
        features[side * first + token, MARKS.index(mark) - len(MARKS)] = 1


def _compare(own: _Side, other: _Side, links: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each of `own`'s nodes' candidates, their evidence, and its best of the first four MATCHES."""
    step = max(1, CELLS // len(other.roles))
    blocks = [
        _compare_block(own, other, links, own.around[:, start : start + step])
        for start in range(0, len(own.roles), step)
    ]
    return blocks[0] if len(blocks) == 1 else tuple(map(np.concatenate, zip(*blocks, strict=True)))


def _compare_block(
    own: _Side, other: _Side, links: np.ndarray, around: np.ndarray
) -> tuple[np.ndarray, ...]:
    needed = np.zeros(len(own.lemmas), bool)
    needed[around] = True
    row_of, width = needed.cumsum() - 1, len(other.roles)
    tables = np.zeros((5, row_of[-1] + 1, width + 1), np.float32)
    similarity, cosine, lemma, link, spelling = tables
    np.matmul(own.vectors[needed], other.vectors.T, out=cosine)
    np.matmul(own.trigrams[needed], other.trigrams.T, out=spelling)
    lemma[:] = own.lemmas[needed, None] == other.lemmas
    inside = links[:, needed[links[0]]]
    link[row_of[inside[0]], inside[1]] = 1
    np.maximum(np.maximum(cosine, lemma), np.maximum(LINKED * link, spelling**2), out=similarity)

    nodes, rows = around[0], row_of[around]
    alike, parents, left, right = similarity[rows[:, :, None], other.around[:, None, :]]
    role = own.roles[nodes, None] == other.roles
    distance = abs((nodes[:, None] + 0.5) / len(own.roles) - (other.around[0] + 0.5) / width)
    weighed = np.array([alike, parents, role, left, right, distance], np.float32)
    scores = np.einsum("e,eij->ij", FIXED_WEIGHTS[: len(weighed)], weighed)
    kept = min(CANDIDATES, width)
    candidates = np.zeros((len(nodes), CANDIDATES), np.int64)
    candidates[:, :kept] = np.argpartition(-scores, kept - 1, axis=1)[:, :kept]

    evidence = np.zeros((len(EVIDENCE), len(nodes), CANDIDATES), np.float32)
    evidence[: len(weighed)] = weighed[:, np.arange(len(nodes))[:, None], candidates]
    evidence[len(weighed) : _COLUMN["mutual"]] = tables[1:, rows[0, :, None], candidates]
    evidence[_COLUMN["padding"], :, kept:] = 1
    return candidates, evidence.transpose(1, 2, 0), tables[:4, rows[0], :-1].max(axis=2).T


def _features(own: _Side, other: _Side, best: np.ndarray) -> np.ndarray:
    """The columns before MARKS."""
    count, (similarity, _, _, linked) = len(best), best.T
    share = own.weights / max(own.weights.sum(), 1e-9)
    content = own.kinds[:, WORD_KINDS.index("content")]
    with_own, with_other = unit(np.array([own.total, other.total])) @ own.vectors[:-1].T
    cosine = own.weights * with_other / max(float(np.linalg.norm(own.total)), 1e-9)
    length = np.full(count, min(len(other.roles) / count, 1) / count)
    shared = content * linked / max(content.sum(), 1)
    parts = share, cosine, share * similarity, share * linked, shared, length
    roles = np.arange(len(ROLES))[:, None] == own.roles
    matches = with_own, with_other, own.weights, 5 * share, 5 * share * (1 - similarity)
    return np.vstack([parts, roles, best.T, matches, own.kinds.T]).T
