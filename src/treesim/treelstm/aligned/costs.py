"""What each phrase takes off the network's score.

A phrase is mended by giving its nodes the inputs that they have when their sentence is paired with
itself. Its cost is its Shapley value: the gain from mending it, averaged over the orders in which
all the phrases could be mended.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import comb

import numpy as np

from treesim.text.batching import bounded_batches
from treesim.treelstm.aligned.pairs import PARTS, AlignedPairs
from treesim.treelstm.aligned.phrases import PhraseMatch

# Up to this many phrases, every order counts. With more, some orders are drawn.
EXACT = 7
# With more phrases than this, neighbours are mended together.
PASSAGES = 24
# The orders are as many as fit in about this many nodes, within these bounds.
NODES, FEWEST_ORDERS, MOST_ORDERS = 20_000, 2, 32

Predict = Callable[[AlignedPairs], np.ndarray]


def with_costs(
    matches: Sequence[PhraseMatch], pair: AlignedPairs, mended: AlignedPairs, predict: Predict
) -> list[PhraseMatch]:
    """`mended` holds the pair's first sentence beside itself, then its second likewise."""
    if not matches:
        return []
    count, offset = min(len(matches), PASSAGES), pair.sizes[0, 0]
    passages = np.arange(len(matches)) * count // len(matches)
    owners = np.full(len(pair.words), -1)  # punctuation, which stays as it is
    for number, match in enumerate(matches):
        owners[[*match.first, *(offset + token for token in match.second)]] = number
    players = np.where(owners < 0, count, passages[owners])

    def scores(chosen: np.ndarray) -> np.ndarray:
        masks = np.pad(chosen, ((0, 0), (0, 1)))[:, players]
        batches = bounded_batches(masks, len(masks), NODES, len)
        return np.concatenate([predict(_mixed(pair, mended, np.array(each))) for each in batches])

    orders = int(np.clip(NODES // (count * len(owners)), FEWEST_ORDERS, MOST_ORDERS))
    gains = shapley_values(scores, count, orders)
    # A passage's cost goes to its phrases by the weight that each leaves unmatched.
    lost = pair.features[:, PARTS.index("share")] - pair.features[:, PARTS.index("covered")]
    lost = np.bincount(owners[owners >= 0], lost[owners >= 0]).clip(1e-9)
    costs = (gains[passages] * lost / np.bincount(passages, lost)[passages]).round(6)
    shares = costs.clip(0) / (costs.clip(0).sum() or 1)
    return [
        replace(match, cost=cost, share=share)
        for match, cost, share in zip(matches, costs.tolist(), shares.tolist(), strict=True)
    ]


def shapley_values(
    worth: Callable[[np.ndarray], np.ndarray], players: int, orders: int
) -> np.ndarray:
    """`worth` takes a row of booleans for each set of players."""
    if players <= EXACT:
        members = (np.arange(2**players)[:, None] >> np.arange(players)) & 1 == 1
        odds = np.array([1 / (players * comb(players - 1, size)) for size in range(players)] + [0])
        sizes = members.sum(axis=1, keepdims=True)
        return worth(members) @ np.where(members, odds[sizes - 1], -odds[sizes])
    rng = np.random.default_rng(0)
    turns = np.array([rng.permutation(players) for _ in range(orders // 2)])
    turns = np.vstack([turns, players - 1 - turns])  # an order and its reverse err oppositely
    members = turns[:, None, :] < np.arange(players + 1)[:, None]
    gains = np.diff(worth(members.reshape(-1, players)).reshape(len(turns), -1), axis=1)
    return np.take_along_axis(gains, turns, axis=1).mean(axis=0)


def _mixed(pair: AlignedPairs, mended: AlignedPairs, masks: np.ndarray) -> AlignedPairs:
    """A copy of the pair for each mask, which says of each node whether it is mended."""
    copies, nodes = masks.shape
    first, second = pair.sizes[0]
    # In the second copy of each sentence, candidates count from that sentence's start.
    rows = np.r_[first : 2 * first, 2 * first + second : 2 * nodes]
    own = mended.candidates[rows] + np.repeat([0, first], [first, second])[:, None]
    picks = (np.arange(nodes) + nodes * masks).ravel()
    return replace(
        pair,
        starts=nodes * np.arange(copies),
        sizes=pair.sizes.repeat(copies, axis=0),
        words=np.concatenate([pair.words, mended.words[rows] + len(pair.vectors)])[picks],
        vectors=np.concatenate([pair.vectors, mended.vectors]),
        heads=np.tile(pair.heads, copies),
        features=np.concatenate([pair.features, mended.features[rows]])[picks],
        candidates=np.concatenate([pair.candidates, own])[picks],
        evidence=np.concatenate([pair.evidence, mended.evidence[rows]])[picks],
    )
