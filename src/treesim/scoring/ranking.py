"""Reasons from a model's own matches of words. The rules name the kind where they know it."""

from collections.abc import Sequence
from dataclasses import replace

from treesim.differences.difference import ALIKE, DECISIVE, LEFTOVERS, SHADES, Difference, Tier
from treesim.differences.veto import READ, case_of
from treesim.features.family import Findings

# Added to the mismatch of what a rule has named.
_NAMED = dict.fromkeys(DECISIVE, 2.0) | dict.fromkeys(SHADES, 0.3) | {"rounding": 0.3}
_READ = 1.0  # more, for values that were read
# For the words of a vetoed conflict. The judge matches any two figures well, so those get more.
_SUSPECTED, _OTHER_FIGURE = 0.15, 0.5
# The mismatch from which words are told. It rises with the number of places that are reworded,
# since some match badly in any free paraphrase, and with the score from 4 to 5.
_LEAST, _FOR_EACH_PLACE, _MOST = 0.4, 0.05, 0.64
_AT_FOUR, _AT_FIVE = 0.52, 0.7
# With more of its words changed than this, a pair that scores high is a paraphrase throughout.
_FREE, _IF_FREE = 0.65, 0.75
_FEW = 3  # changed places, among which the cause of a low score can be told from other wording
_FAR = 0.4  # the share of the scale under which two texts share only some details
_UNRELATED = 0.3  # the share of the scale under which "little in common" says it best


def ranked_by_model(
    by_rules: Sequence[Difference], found: Findings, share: float
) -> list[Difference]:
    """Each `effect` is a weight. `share` is the score as a share of the scale."""
    low, named = share < ALIKE, []
    if share < _FAR and _reworded_share(found) > 0.5:  # words' matches mean little here
        return [each for each in by_rules if each.tier <= Tier.IF_LOW]
    for each in by_rules:
        if each.kind in _NAMED:
            worst = max((found.mismatch[side][token] for side, token in each.places), default=0)
            sureness = _NAMED[each.kind] + _READ * (case_of(each) in READ)
            named.append(replace(each, effect=worst + sureness))
    bar = min(_LEAST + _FOR_EACH_PLACE * len(found.mismatches), _MOST)
    if not low:
        bar = max(bar, _AT_FOUR + (_AT_FIVE - _AT_FOUR) * (share - ALIKE) / (1 - ALIKE))
        free = _reworded_share(found) > _FREE
        bar = max(bar, _IF_FREE * free)
        named = [it for it in named if it.kind not in SHADES or (it.effect >= bar and not free)]
    if share < _UNRELATED and (unrelated := [it for it in by_rules if it.kind == "meaning"]):
        return [*named, *unrelated]
    taken = {place for each in named for place in each.places}
    suspected = {
        place: _OTHER_FIGURE if each.kind == "number" else _SUSPECTED * low
        for each in found.vetoed
        for place in each.places
    }
    others = [
        replace(each, effect=each.effect + max(suspected.get(it, 0) for it in each.places))
        for each in found.mismatches
        if taken.isdisjoint(each.places)
    ]
    others.sort(key=lambda it: -it.effect)
    clear = [each for each in others if each.effect >= bar]
    if low and len(others) <= _FEW and (clear or (len(others) == 1 and not named)):
        return [*named, *map(_different, clear or others)]
    if low and not (named or clear):
        clear = [each for each in others if each.kind not in LEFTOVERS][:1]
    return [*named, *clear]


def _reworded_share(found: Findings) -> float:
    return sum(len(each.places) for each in found.mismatches) / sum(map(len, found.mismatch))


def _different(difference: Difference) -> Difference:
    """The score says that the meaning differs, and these words are the likely cause."""
    if difference.kind in LEFTOVERS or not difference.wording:
        return difference
    return difference.worded(replace(difference.wording, claim="different words"))
