"""Pairs of trees whose nodes each carry their likeliest partners in the other tree.

Saved networks depend on the order and meaning of these columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from treesim.text.parsing.roles import ROLES
from treesim.treelstm.forest import Levels, Order, height_levels, sort_by_level
from treesim.treelstm.settings import Settings

CANDIDATES = 5
# What is known of a node and one candidate, and its weight in the alignment's softmax.
EVIDENCE = {
    "similarity": 12.0,
    "parents": 2.0,
    "role": 0.7,
    "left": 0.5,
    "right": 0.5,
    "distance": -0.3,
    "cosine": 0.0,
    "lemma": 0.0,
    "link": 0.0,
    "spelling": 0.0,
    "mutual": 0.0,
    "padding": -1e4,  # where the other sentence has too few words
}
FIXED_WEIGHTS = np.array(list(EVIDENCE.values()), np.float32)
# A learned weight is the fixed one plus this many times a parameter, which starts at zero.
LEARNED_STRIDE = 4.0
# Word vectors are stored at unit length, and projected at this one.
VECTOR_LENGTH = 6.0

MARKS = ("negation", "number", "entity", "antonym", "roles", "quantifier", "modality", "spare")
WORD_KINDS = ("number", "negation", "question", "content", "punctuation", "capital", "unknown")
# A sentence's figures are sums of these over its nodes, so each phrase can answer for its part.
PARTS = ("share", "cosine", "covered", "linked", "shared", "length")
MATCHES = (
    "similarity",
    "cosine",
    "lemma",
    "link",
    "own_sum",
    "other_sum",
    "rarity",
    "weight",
    "lost",
)
FEATURES = len(PARTS) + len(ROLES) + len(MATCHES) + len(WORD_KINDS) + len(MARKS)
SUMMED, ROLE_COLUMNS = slice(1, len(PARTS)), slice(len(PARTS), len(PARTS) + len(ROLES))


def feature_count(transformers: int) -> int:
    """A transformer adds a node's best cosine, the weight that it loses, and the pair's cosine."""
    return FEATURES + 3 * transformers


@dataclass(frozen=True, eq=False)
class AlignedPairs:
    """A pair's nodes lie together, the first sentence's before the second's.

    `heads` and `candidates` count from the pair's first node. A root's head is -1.
    """

    starts: np.ndarray  # by pair
    sizes: np.ndarray  # by pair and sentence
    words: np.ndarray  # by node: its row in `vectors`
    heads: np.ndarray
    features: np.ndarray  # by node: PARTS, ROLES, MATCHES, WORD_KINDS, MARKS and any others
    candidates: np.ndarray  # by node and candidate
    evidence: np.ndarray  # by node, candidate and EVIDENCE
    vectors: np.ndarray
    gold: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.starts)

    def forest(
        self, indices: Sequence[int], settings: Settings, order: Order | None = None
    ) -> "AlignedForest":
        return aligned_forest(self, indices, settings.structure, order)

    def cosines(self) -> np.ndarray:
        """Of each pair's two weighted sums of word vectors."""
        parts = np.append(self.features[:, PARTS.index("cosine")], 0.0)
        ends = np.column_stack([self.starts, self.starts + self.sizes.sum(axis=1)]).ravel()
        return (np.add.reduceat(parts, ends)[::2] / 2).round(9)

    def contents(self) -> list[np.ndarray | None]:
        """The arrays that tell these pairs from any others."""
        return list(vars(self).values())

    def select(self, indices: Sequence[int] | np.ndarray) -> "AlignedPairs":
        """The pairs at `indices`, in that order, sharing these nodes."""
        chosen = np.asarray(indices, dtype=np.int64)
        gold = None if self.gold is None else self.gold[chosen]
        return replace(self, starts=self.starts[chosen], sizes=self.sizes[chosen], gold=gold)


class AlignedForest(NamedTuple):
    """Some pairs' nodes, sorted by level. Trees count the first sentences, then the second ones."""

    levels: Levels
    rows: np.ndarray  # by node: its row in `vectors`
    trees: np.ndarray  # by node
    tops: np.ndarray  # by tree: its root
    candidates: np.ndarray
    vectors: np.ndarray
    features: np.ndarray
    evidence: np.ndarray


def aligned_forest(
    pairs: AlignedPairs, indices: Sequence[int], structure: str, order: Order | None = None
) -> AlignedForest:
    """A `chain` joins each word to the next, and `pooled` joins none."""
    chosen = np.asarray(indices, dtype=np.int64)
    sizes, numbers = pairs.sizes[chosen], np.arange(2 * len(chosen))
    totals, ends = sizes.sum(axis=1), sizes.ravel().cumsum()
    offsets = (totals.cumsum() - totals).repeat(totals)
    nodes = np.arange(len(offsets))
    stored = nodes - offsets + pairs.starts[chosen].repeat(totals)
    trees = numbers.reshape(2, -1).T.ravel().repeat(sizes.ravel())
    heads = pairs.heads[stored]
    if structure == "chain":
        heads = nodes - offsets + 1
        heads[ends - 1] = -1
    tops = np.empty(len(numbers), np.int64)
    tops[trees[heads < 0]] = nodes[heads < 0]
    children = nodes[:0] if structure == "pooled" else nodes[heads >= 0]
    parents = (heads + offsets)[children]
    levels = sort_by_level(
        children, parents, (order or height_levels)(children, parents, len(nodes))
    )

    stored = stored[levels.nodes]
    words, rows = np.unique(pairs.words[stored], return_inverse=True)
    candidates = levels.places[pairs.candidates[stored] + offsets[levels.nodes, None]]
    inputs = pairs.vectors[words], pairs.features[stored], pairs.evidence[stored]
    return AlignedForest(
        levels, rows, trees[levels.nodes], levels.places[tops], candidates, *inputs
    )
