"""Numbers that count the same thing and differ in value."""

import math
from collections import defaultdict
from collections.abc import Callable
from itertools import islice

from treesim.differences.aligned_pair import AlignedPair, Side
from treesim.differences.quantities import Quantity, read_quantities

_ROUGH_TOLERANCE = 0.1
_CONVERSION_TOLERANCE = 0.04
_MAX_CANDIDATES = 50  # for each number, so that a long table does not cost its size squared


def find_numbers(aligned: AlignedPair) -> None:
    left, right = aligned.left, aligned.right
    ours = dict(enumerate(read_quantities(left)))
    theirs = dict(enumerate(read_quantities(right))) if ours else {}
    if not theirs:
        return
    counted = {
        side: {each.start: _counted(side, each) for each in found.values()}
        for side, found in ((left, ours), (right, theirs))
    }
    # Only a noun that one number counts can tell "3 cats, 5 dogs" from "5 cats, 3 dogs".
    owners = defaultdict(list)
    for each in theirs.values():
        owners[counted[right][each.start]].append(each)

    def same_thing(a: Quantity, b: Quantity) -> bool:
        return counted[right][b.start] in left.counterparts.get(counted[left][a.start], ())

    def claimed(a: Quantity) -> bool:
        nouns = left.links.get(counted[left][a.start], ())
        return not a.dimension and any(len(owners[noun]) == 1 for noun in nouns)

    def same_place(a: Quantity, b: Quantity) -> bool:
        comparable = a.dimension == b.dimension or not (a.dimension and b.dimension)
        beside = b.start - 1 in left.links.get(a.start - 1, ()) or (
            b.end in left.links.get(a.end, ()) and left.content[a.end]
        )
        linked = bool(left.across(a.tokens) & set(b.tokens))
        return linked or (comparable and (beside or bool(a.dimension and b.dimension)))

    rounds: list[Callable[[Quantity, Quantity], bool]] = [
        lambda a, b: _equal(a, b) and same_thing(a, b),
        lambda a, b: _equal(a, b) and not claimed(a),
        lambda a, b: same_thing(a, b) and not (a.implied or b.implied),
        _equal,
        lambda a, b: same_place(a, b) and not (a.implied and b.implied),
    ]
    for belong_together in rounds:
        for index, a in list(ours.items()):
            for key, b in islice(theirs.items(), _MAX_CANDIDATES):
                if belong_together(a, b):
                    del ours[index], theirs[key]
                    _settle(aligned, a, b)
                    break


def _settle(aligned: AlignedPair, a: Quantity, b: Quantity) -> None:
    if _equal(a, b):
        aligned.explain(a.tokens, b.tokens)
    else:
        label = "different units" if a.value == b.value and a.bound == b.bound else None
        aligned.contrast("number", label or "different numbers", a.tokens, b.tokens)


def _counted(side: Side, quantity: Quantity) -> int:
    """The word outside a quantity that it depends on, or -1."""
    above = [side.heads[token] for token in quantity.tokens]
    outside = [head for head in above if head >= 0 and head not in quantity.tokens]
    if not outside:
        return -1
    return side.heads[outside[-1]] if side.tags[outside[-1]] == "IN" else outside[-1]


def _equal(a: Quantity, b: Quantity) -> bool:
    if a.bound * b.bound < 0:
        return False
    if a.dimension != b.dimension:
        # A pound is a weight or a currency.
        compatible = not (a.dimension and b.dimension)
        if not compatible and {a.dimension, b.dimension} != {"mass", "sterling"}:
            return False
        if "clock" in (a.dimension, b.dimension):
            return a.value % 12 == b.value % 12
        values = a.value, b.value
        if "share" in (a.dimension, b.dimension) and math.isclose(
            a.value * a.size, b.value * b.size
        ):
            return True
    else:
        values = a.value * a.size, b.value * b.size
    if a.decimals and b.decimals and a.decimals != b.decimals and a.size == b.size:
        # One figure may be the other, rounded.
        return abs(a.value - b.value) <= 0.5 * 10.0 ** -min(a.decimals, b.decimals) + 1e-9
    if a.rough or b.rough or bool(a.bound) != bool(b.bound):
        return math.isclose(*values, rel_tol=_ROUGH_TOLERANCE)
    return math.isclose(*values, rel_tol=_CONVERSION_TOLERANCE if a.size != b.size else 1e-9)
