"""Two long texts as pairs of sentences, and how those pairs' scores become one."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from rapidfuzz import fuzz, process

from treesim.encoders.matching import unit
from treesim.text.reading import ReadPair, with_texts
from treesim.text.rewriting.pair import wording_key
from treesim.text.sentences import sentence_spans

# How much more a pair of sentences counts for each step down the whole scale, as a power of e.
SHARPNESS = 7.5
# The most that sentences which both texts have can give back of what the others lack.
SHARED_LIFT = 0.3
# Texts that agree in all but one sentence of many "roughly agree", which is 3 of 5. So they keep
# this share of their sentences' mean score, however low the worst one is.
LEAST_KEPT = 0.6
# Characters. People judge a shorter line, such as a tweet, as a whole.
SHORT = 100
_SLIGHT = 0.005  # a weight that is left out
_FEW = 5  # sentences, whose matchings are all tried far sooner than SciPy is imported

Embed = Callable[[Sequence[str]], np.ndarray]
Match = tuple[list[int], list[int]]  # sentences of each text


@dataclass(frozen=True)
class Parts:
    differing: list[ReadPair]
    shared: list[ReadPair]  # sentences that both texts have

    @property
    def several(self) -> bool:
        return len(self.differing) + len(self.shared) > 1

    def weights(self, shares: np.ndarray, decisive: np.ndarray) -> tuple[np.ndarray, float]:
        """Each differing part's weight, given its score as a share of the scale, and the lift.

        Nothing that scores above a part with a decisive conflict has a say. The lift is the share
        of the gap to the top score that the other sentences give back.
        """
        lengths, shared = (
            np.array(list(map(_length, self.differing))),
            sum(map(_length, self.shared)),
        )
        weights = np.sqrt(lengths) * np.exp(-SHARPNESS * shares)
        weights *= shares <= shares[decisive].min(initial=np.inf)
        weights *= weights >= min(_SLIGHT * weights.sum(), weights.max())
        weights /= weights.sum()
        total, worst = lengths.sum() + shared, weights @ shares
        least = LEAST_KEPT * (lengths @ shares + shared) / total
        lift = 0.0 if decisive.any() else SHARED_LIFT * shared / total
        return weights, float(max(lift, (least - worst) / (1 - worst)) if least > worst else lift)


def _length(part: ReadPair) -> int:
    return len(part.first) + len(part.second) + 1


def blame(gaps: np.ndarray) -> np.ndarray:
    """Each part's share of the widest gap to the top score, which a whole text's is close to.

    Mending the worst part only uncovers the next. So each stretch of the gap is shared equally by
    the parts that fall at least that far short, which gives their Shapley values.
    """
    order = np.argsort(gaps)
    steps = np.diff(gaps[order], prepend=0) / np.arange(len(gaps), 0, -1)
    return steps.cumsum()[np.argsort(order)] / gaps.max()


def split(pair: ReadPair, rewritten: bool, embed: Embed | None) -> Parts:
    """Sentences are matched in any order. One that is left over joins the likeliest match."""
    whole = Parts([pair], [])
    if pair.same or len(ours := sentence_spans(pair.texts[0].text)) < 2:
        return whole
    if len(theirs := sentence_spans(pair.texts[1].text)) < 2:
        return whole
    if pair.first > pair.second:  # so that ties fall alike in both orders
        parts = split(pair.mirrored(), rewritten, embed)
        differing, shared = (
            [it.mirrored() for it in each] for each in (parts.differing, parts.shared)
        )
        return Parts(differing, shared)
    sentences = [pair.first[a:b] for a, b in ours], [pair.second[a:b] for a, b in theirs]
    equal, spare = _equal_sentences(*sentences)
    if not equal and min(len(ours), len(theirs)) < 3:
        return whole
    if any(spare) and any(len(it.text) < SHORT and "\n" not in it.text for it in pair.texts):
        return whole
    matches = _matched(sentences, equal, spare, embed)

    def part(match: Match) -> ReadPair:
        spans = [ours[i] for i in sorted(match[0])], [theirs[j] for j in sorted(match[1])]
        return with_texts(
            pair, (pair.texts[0].only(spans[0]), pair.texts[1].only(spans[1])), rewritten
        )

    made = list(map(part, matches))
    differing, shared = [it for it in made if not it.same], [it for it in made if it.same]
    return Parts(differing, shared) if differing else Parts(shared[:1], shared[1:])


def _equal_sentences(ours: Sequence[str], theirs: Sequence[str]) -> tuple[list[Match], Match]:
    """The matches between equal sentences, and the sentences that are left."""
    waiting: dict[tuple, deque[int]] = defaultdict(deque)
    for j, sentence in enumerate(theirs):
        waiting[wording_key(sentence)].append(j)
    equal, spare = [], []
    for i, sentence in enumerate(ours):
        if queue := waiting[wording_key(sentence)]:
            equal.append(([i], [queue.popleft()]))
        else:
            spare.append(i)
    return equal, (spare, sorted(j for queue in waiting.values() for j in queue))


def _matched(
    sentences: tuple[list[str], list[str]], equal: list[Match], spare: Match, embed: Embed | None
) -> list[Match]:
    if not any(spare):
        return equal
    texts = [[sentences[side][n] for n in spare[side]] for side in (0, 1)]
    matches, rest = list(equal), [dict(enumerate(each)) for each in spare]
    if all(spare):
        chosen = best_assignment(_likeness(texts[0], texts[1], embed))
        matches += [([rest[0].pop(i)], [rest[1].pop(j)]) for i, j in chosen]
    # A sentence that was split in two is most like the sentence that it came from.
    hosts = matches[len(equal) :] or matches
    for side in (side for side in (0, 1) if rest[side]):
        extra = list(rest[side].values())
        facing = [sentences[1 - side][host[1 - side][0]] for host in hosts]
        nearest = _likeness([sentences[side][n] for n in extra], facing, embed).argmax(axis=1)
        for number, host in zip(extra, nearest, strict=True):
            hosts[host][side].append(number)
    return matches


def best_assignment(likeness: np.ndarray) -> list[tuple[int, int]]:
    """Rows and columns, one to one, with the highest sum."""
    if max(likeness.shape) > _FEW:
        from scipy.optimize import linear_sum_assignment

        return list(zip(*linear_sum_assignment(likeness, maximize=True), strict=True))
    if len(likeness) > len(likeness.T):
        return sorted((i, j) for j, i in best_assignment(likeness.T))
    ways = np.array(list(permutations(range(len(likeness.T)), len(likeness))))
    return list(enumerate(ways[likeness[range(len(likeness)), ways].sum(axis=1).argmax()]))


def _likeness(ours: Sequence[str], theirs: Sequence[str], embed: Embed | None) -> np.ndarray:
    if embed is None:
        return process.cdist(ours, theirs, scorer=fuzz.token_sort_ratio, processor=str.lower)
    vectors = unit(embed([*ours, *theirs]).astype(float))
    return (vectors[: len(ours)] @ vectors[len(ours) :].T).round(4)
