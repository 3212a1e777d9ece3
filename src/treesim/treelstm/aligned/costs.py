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
from treesim.treelstm.aligned.phrases import PhraseMatch, with_shares

# Up to this many phrases, every order counts. With more, some orders are drawn.
EXACT = 7
# With more phrases than this, neighbours are mended together.
PASSAGES = 48
# The orders are as many as fit in about this many nodes. Fewer than the fewest are mostly noise.
NODES, FEWEST_ORDERS, MOST_ORDERS = 20_000, 8, 32
# Where too few orders fit, so many passages are weighed one by one, and the others as one.
LEADERS = 5

Predict = Callable[[AlignedPairs], np.ndarray]


def with_costs(
    matches: Sequence[PhraseMatch],
    reworded: np.ndarray,
    pair: AlignedPairs,
    mended: AlignedPairs,
    predict: Predict,
) -> list[PhraseMatch]:
    """`reworded` says of each match whether its two phrases have different words.

    `mended` holds the pair's first sentence beside itself, then its second likewise.
    """
    if not matches:
        return []
    passages, offset = _passages(reworded), pair.sizes[0, 0]
    count = int(passages[-1]) + 1
    owners = np.full(len(pair.words), -1)  # punctuation, which stays as it is
    for number, match in enumerate(matches):
        owners[[*match.first, *(offset + token for token in match.second)]] = number
    players = np.where(owners < 0, count, passages[owners])

    def scores(chosen: np.ndarray) -> np.ndarray:
        masks = np.pad(chosen, ((0, 0), (0, 1)))[:, players]
        batches = bounded_batches(masks, len(masks), NODES, len)
        return np.concatenate([predict(_mixed(pair, mended, np.array(each))) for each in batches])

    orders = min(NODES // (count * len(owners)), MOST_ORDERS)
    affordable = count <= EXACT or orders >= FEWEST_ORDERS
    gains = shapley_values(scores, count, orders) if affordable else leading_values(scores, count)
    # A passage's cost goes to its phrases by the weight that each leaves unmatched.
    lost = pair.features[:, PARTS.index("share")] - pair.features[:, PARTS.index("covered")]
    lost = np.bincount(owners[owners >= 0], lost[owners >= 0])
    lost = lost.clip(np.where(reworded, 1e-5, 1e-9))  # "not" has no weight, yet is the cause
    costs = (gains[passages] * lost / np.bincount(passages, lost)[passages]).round(6)
    return with_shares(
        [replace(match, cost=cost) for match, cost in zip(matches, costs.tolist(), strict=True)]
    )


def _passages(reworded: np.ndarray) -> np.ndarray:
    """Each phrase's passage. Reworded phrases share one only if there are too many of them."""
    if len(reworded) <= PASSAGES:
        return np.arange(len(reworded))
    count = max(int(reworded.sum()), 1)
    return (reworded.cumsum() - 1).clip(0) * min(count, PASSAGES) // count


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


def leading_values(worth: Callable[[np.ndarray], np.ndarray], players: int) -> np.ndarray:
    """Shapley values of the players who are most missed, and of a team of all the others.

    The team's value is shared by how much each of its members is missed.
    """
    whole, *without = worth(~np.eye(players + 1, players, -1, dtype=bool))
    missed = (whole - np.array(without)).clip(1e-9)
    teams = np.argsort(np.argsort(-missed, kind="stable")).clip(max=LEADERS)
    values = shapley_values(lambda chosen: worth(chosen[:, teams]), LEADERS + 1, 0)
    return values[teams] * missed / np.bincount(teams, missed)[teams]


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
