"""Reasons for a low score where no rule has one: the words that changed, or else just that."""

import re
from dataclasses import replace
from itertools import pairwise

from rapidfuzz.distance import Indel

from treesim.alignment.aligner import Alignment
from treesim.differences.aligned_pair import AlignedPair
from treesim.differences.difference import Difference, Tier
from treesim.differences.wording import REWORDED, Wording

_MOSTLY_SAME = 0.4  # the share of words in common from which the changed ones say something
_NO_PLACE = Wording(f"the texts are {REWORDED}, and no one place stands out")
_REORDERED = Wording("the same words are in another order")

Gap = tuple[range, range]


def changed_words(alignment: Alignment, named: list[Difference]) -> list[Difference]:
    """The runs of words that must change to turn one text into the other, apart from `named`."""
    aligned = AlignedPair(alignment, parsed=False)
    left, right = aligned.left, aligned.right
    aligned.adopt(named)
    runs = [(0, 0, 0)] + [
        tuple(each) for each in Indel.opcodes(left.words, right.words).as_matching_blocks()
    ]
    kept = sum(left.words[i + step].isalnum() for i, _, size in runs for step in range(size))
    words = [sum(word.isalnum() for word in side.words) for side in (left, right)]
    if 2 * kept < _MOSTLY_SAME * sum(words) and min(words) > 1 and max(words) > 2:
        return []
    gaps = [
        (range(i + size, next_i), range(j + size, next_j))
        for (i, j, size), (next_i, next_j, _) in pairwise(runs)
    ]
    gaps = [each for each in gaps if not aligned.is_reported(*each)]
    for ours, theirs in _without_moves(aligned, gaps):
        if ours and theirs:
            aligned.contrast("replacement", "different words", ours, theirs)
        elif ours or theirs:
            aligned.extra(left if ours else right, ours or theirs)

    def weighed(difference: Difference) -> Difference:
        sides = (alignment.first, difference.first), (alignment.second, difference.second)
        letters = sum(
            len(it.words[t]) for it, tokens in sides for t in tokens if it.words[t].isalnum()
        )
        tier = Tier.IF_LOW if letters and not named else Tier.LAST_RESORT
        return replace(difference, effect=min(0.1 + letters / 8, 2.5), tier=tier)

    return list(map(weighed, aligned.found))


def _without_moves(aligned: AlignedPair, gaps: list[Gap]) -> list[Gap]:
    """Reports the runs that both texts have, each in another place."""
    left, right, none = aligned.left, aligned.right, range(0)
    places = {tuple(right.words[j] for j in theirs): theirs for _, theirs in gaps if theirs}
    moved = {}
    for ours, _ in gaps:
        if theirs := places.pop(tuple(left.words[i] for i in ours), None):
            moved[ours] = theirs
            wording = Wording("{} has moved", (left.quote(ours),))
            aligned.report("replacement", wording, left, ours, theirs)
    taken = set(moved.values())
    return [(none if ours in moved else ours, none if it in taken else it) for ours, it in gaps]


def unplaced(first: str, second: str) -> Difference:
    ours, theirs = (re.findall(r"\w+", text.lower()) for text in (first, second))
    wording = _REORDERED if ours != theirs and sorted(ours) == sorted(theirs) else _NO_PLACE
    return Difference("meaning", wording.sentence(), (), (), 1.0, wording)
