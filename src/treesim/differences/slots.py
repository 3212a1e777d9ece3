"""Pairing unlinked words that stand in the same place, such as "Oslo" and "Lima"."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from treesim.differences.aligned_pair import AlignedPair, Side

_CLASSES = {"NN": "noun", "PR": "noun", "VB": "verb", "JJ": "adjective", "RB": "adverb"}
_ACTIVE = {"nsubjpass": "dobj", "acomp": "attr", "compound": "amod", "nmod": "amod"}


def pair_slots(aligned: AlignedPair) -> None:
    """Pair words between the same links, then heads of links, then dependents of pairs."""
    left, right = aligned.left, aligned.right
    free = [
        [t for t in range(len(side.words)) if t not in side.counterparts and _free(side, t)]
        for side in (left, right)
    ]
    if not all(free):
        return
    _pair_unique(aligned, free, lambda side, token: _gap(side, token, side is left))
    heads = set(free[0])
    for i in reversed(left.top_down):
        if left.governor(i) not in heads or not _class(left, i):
            continue
        for j in left.counterparts.get(i, ()):
            above = left.governor(i), right.governor(j)
            if _free(left, above[0]) and _free(right, above[1]):
                classes = _class(left, above[0]), _class(right, above[1])
                if classes[0] == classes[1]:
                    aligned.pair(*above)
    _pair_unique(aligned, free, lambda side, token: _place(side, token, side is left))


def _class(side: Side, token: int) -> str | None:
    return _CLASSES.get(side.tags[token][:2])


def _free(side: Side, token: int) -> bool:
    if token < 0 or token in side.counterparts:
        return False
    return side.content[token] and side.relations[token] != "neg" and bool(_class(side, token))


def _shared_name(side: Side, token: int, is_left: bool) -> int | None:
    """The same number for a token and its counterpart, and -1 beyond the sentence."""
    if not 0 <= token < len(side.words):
        return -1
    if token not in side.counterparts:
        return None
    return token if is_left else side.counterparts[token][0]


def _gap(side: Side, token: int, is_left: bool) -> Hashable:
    around = _shared_name(side, token - 1, is_left), _shared_name(side, token + 1, is_left)
    return None if None in around else around


def _place(side: Side, token: int, is_left: bool) -> Hashable:
    above = _shared_name(side, side.governor(token), is_left)
    relation = side.relations[token]
    if relation == "pobj":
        head = side.heads[token]
        relation = "nsubj" if side.relations[head] == "agent" else side.words[head]
    return None if above is None else (above, _ACTIVE.get(relation, relation))


def _pair_unique(
    aligned: AlignedPair, free: list[list[int]], key: Callable[[Side, int], Hashable]
) -> None:
    groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for index, side in enumerate((aligned.left, aligned.right)):
        for token in free[index]:
            if token not in side.counterparts and (place := key(side, token)) is not None:
                groups[place][index].append(token)
    for left, right in groups.values():
        if len(left) == len(right) == 1:
            aligned.pair(left[0], right[0])
