"""Numbers, dates and times that describe the same thing and differ in value."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable
from typing import NamedTuple

from treesim.differences.aligned_pair import AlignedPair, Side
from treesim.text.lexicons.opposites import word_set
from treesim.text.values.compounds import rates_beside
from treesim.text.values.lexicon import MONEY
from treesim.text.values.value import EXACT, Agreement, Value, agreement, comparable

# In a longer list, equal values are matched first, and the others only with their neighbours.
_FEW, _REACH = 20, 2
_BREAKS = word_set(", ; . and but while whereas und aber y pero et mais e ma и а ve")
_PARALLEL = 0.5  # the overlap from which two values that are left over must mean the same thing


class Quantity(NamedTuple):
    value: Value
    tokens: range
    counted: int  # the word outside it that it depends on, or -1


def find_numbers(aligned: AlignedPair) -> None:
    left, right = aligned.left, aligned.right
    ours = _quantities(left, right)
    if not ours or not (theirs := _quantities(right, left)):
        return
    _find_exchanged(aligned, ours, theirs)
    ours = [each for each in ours if left.reported.isdisjoint(each.tokens)]
    theirs = [each for each in theirs if right.reported.isdisjoint(each.tokens)]
    if max(len(ours), len(theirs)) > _FEW:
        ours, theirs = _without_equal(aligned, ours, theirs)
    # Only a noun that one number counts can tell "3 cats, 5 dogs" from "5 cats, 3 dogs".
    owners = Counter(each.counted for each in theirs)

    def same_thing(a: Quantity, b: Quantity) -> bool:
        return b.counted in left.counterparts.get(a.counted, ())

    def claimed(a: Quantity) -> bool:
        nouns = (it for it in left.links.get(a.counted, ()) if right.tags[it][:1] != "V")
        return a.value.bare and any(owners[noun] == 1 for noun in nouns)

    def same_place(a: Quantity, b: Quantity) -> bool:
        start, stop = a.tokens.start, a.tokens.stop
        beside = b.tokens.start - 1 in left.links.get(start - 1, ()) or (
            b.tokens.stop in left.links.get(stop, ()) and left.content[stop]
        )
        if not left.across(a.tokens).isdisjoint(b.tokens):
            return True
        return comparable(a.value, b.value) and (beside or not (a.value.bare or b.value.bare))

    def stated(a: Quantity, b: Quantity) -> bool:
        return not (a.value.implied or b.value.implied)

    def left_over(a: Quantity, b: Quantity) -> bool:
        last = len(ours) == len(theirs) == 1 and stated(a, b) and comparable(a.value, b.value)
        ranks = [each.value.dimension == "rank" for each in (a, b)]
        if not last or ranks[0] != ranks[1]:
            return False
        # Across languages no words are linked.
        return not aligned.parsed or aligned.overlap_without(a.tokens, b.tokens) >= _PARALLEL

    rounds: list[Callable[[Quantity, Quantity], bool]] = [
        lambda a, b: same_thing(a, b) and _agree(a, b),
        lambda a, b: not claimed(a) and agreement(a.value, b.value) is Agreement.EQUAL,
        lambda a, b: not claimed(a) and _agree(a, b),
        lambda a, b: same_thing(a, b) and stated(a, b),
        _agree,
        lambda a, b: same_place(a, b) and not (a.value.implied and b.value.implied),
        left_over,
    ]
    for belong_together in rounds:
        reach = _FEW if max(len(ours), len(theirs)) <= _FEW else _REACH
        taken: tuple[set[int], set[int]] = set(), set()
        for i, a in enumerate(ours):
            for j in range(max(i - reach, 0), min(i + reach + 1, len(theirs))):
                if j not in taken[1] and belong_together(a, theirs[j]):
                    _settle(aligned, a, theirs[j])
                    taken[0].add(i)
                    taken[1].add(j)
                    break
        ours = [each for i, each in enumerate(ours) if i not in taken[0]]
        theirs = [each for j, each in enumerate(theirs) if j not in taken[1]]


def _quantities(side: Side, other: Side) -> list[Quantity]:
    found = []
    for value in side.values and rates_beside(side.text, side.values, other.values):
        if value.dimension not in EXACT:
            tokens = side.tokens_at(value.start - value.hedge, value.stop)
            found.append(Quantity(value, tokens, _counted(side, tokens)))
    return found


def _counted(side: Side, tokens: range) -> int:
    outside = [head for t in tokens if (head := side.heads[t]) >= 0 and head not in tokens]
    if not outside:
        return -1
    return side.heads[outside[-1]] if side.tags[outside[-1]] == "IN" else outside[-1]


def _agree(a: Quantity, b: Quantity) -> bool:
    return agreement(a.value, b.value) is not Agreement.DIFFERENT


def _settle(aligned: AlignedPair, a: Quantity, b: Quantity) -> None:
    match agreement(a.value, b.value):
        case Agreement.DIFFERENT:
            aligned.contrast("number", _label(a.value, b.value), a.tokens, b.tokens)
            if _plainly_differ(aligned, a, b):
                aligned.name_case("values read")
        case Agreement.NEAR:
            aligned.contrast("rounding", "nearly the same number", a.tokens, b.tokens)
        case _:
            aligned.explain(a.tokens, b.tokens)


def _plainly_differ(aligned: AlignedPair, ours: Quantity, theirs: Quantity) -> bool:
    """Whether both are stated alike, of one thing, and neither text has both."""
    left, right, a, b = aligned.left, aligned.right, ours.value, theirs.value
    if a.implied or b.implied or (a.bound, a.bare) != (b.bound, b.bare):
        return False
    if a.dimension != b.dimension and not (a.figure == b.figure and a.unit and b.unit):
        return False
    sides = (left, ours), (right, theirs)
    if any([side.words[token] for token in each.tokens] == ["one"] for side, each in sides):
        return False  # it may be a pronoun
    if a.bare or a.dimension == "rank":  # the next word may be a unit that was not read
        i, j = ours.tokens.stop, theirs.tokens.stop
        words = left.word(i), right.word(j)
        if all(map(str.isalpha, words)) and left.lemmas[i] != right.lemmas[j]:
            return False
    return not any(
        agreement(value, other) is not Agreement.DIFFERENT
        for value, side in ((a, right), (b, left))
        for other in side.values[:_FEW]
    )


def _label(a: Value, b: Value) -> str:
    if a.bound * b.bound < 0:
        return "opposite limits"
    if a.figure == b.figure and a.unit and b.unit:
        money = all(each.dimension.startswith(MONEY) for each in (a, b))
        return "different currencies" if money else "different units"
    names = {"date": "dates", "quarter": "dates", "clock": "times", "version": "versions"}
    return f"different {names.get(min(a.dimension, b.dimension), 'numbers')}"


def _without_equal(
    aligned: AlignedPair, ours: list[Quantity], theirs: list[Quantity]
) -> tuple[list[Quantity], list[Quantity]]:
    waiting: dict[tuple, deque[Quantity]] = defaultdict(deque)
    for each in theirs:
        waiting[each.value.meanings[0], each.value.bound].append(each)
    unmatched = []
    for each in ours:
        if equal := waiting[each.value.meanings[0], each.value.bound]:
            aligned.explain(each.tokens, equal.popleft().tokens)
        else:
            unmatched.append(each)
    rest = (each for queue in waiting.values() for each in queue)
    return unmatched, sorted(rest, key=lambda each: each.tokens.start)


def _find_exchanged(aligned: AlignedPair, ours: list[Quantity], theirs: list[Quantity]) -> None:
    """Both sentences have a value, and give it to different things."""
    left, right = aligned.left, aligned.right
    if min(len(ours), len(theirs)) < 2 or "respectively" in (*left.words, *right.words):
        return
    here, there = _described(left, ours), _described(right, theirs)
    votes: dict[range, list[tuple[int, Quantity]]] = defaultdict(list)
    for i, j in aligned.anchors.items():
        if i in here and j in there:
            votes[here[i].tokens].append((i, there[j]))
    stated = [{each.value.meanings[0] for each in side} for side in (ours, theirs)]
    for voters in votes.values():
        b, a = voters[0][1], here[voters[0][0]]
        exchanged = a.value.meanings[0] in stated[1] and b.value.meanings[0] in stated[0]
        # A year that has moved to the other end of its sentence has not become a price.
        alike = comparable(a.value, b.value) and a.value.bare == b.value.bare
        if exchanged and alike and not any(_agree(a, it) for _, it in voters):
            label = f"{_label(a.value, b.value)} for {{}}"
            words = (i for i, it in voters if it.tokens == b.tokens)
            word = min(words, key=lambda i: (left.tags[i][:1] == "V", i != a.counted))
            aligned.contrast("number", label, a.tokens, b.tokens, left.quote([word]))
            if a.value.dimension == b.value.dimension and _frame(left, ours) == _frame(
                right, theirs
            ):
                aligned.name_case("values read")


def _frame(side: Side, quantities: list[Quantity]) -> list[str]:
    """The words that are left without the values."""
    inside = {token for each in quantities for token in each.tokens}
    return [word for token, word in enumerate(side.words) if token not in inside]


def _described(side: Side, quantities: list[Quantity]) -> dict[int, Quantity]:
    """For each word of a clause or list item that holds one value, or labels one, that value."""
    inside = {token: each for each in quantities for token in each.tokens}
    clauses: list[list[int]] = [[]]
    for token, word in enumerate(side.words):
        if word in _BREAKS and token not in inside:
            clauses.append([])
        else:
            clauses[-1].append(token)
    described: dict[int, Quantity] = {}
    for clause in clauses:
        if len(held := {inside[token].tokens for token in clause if token in inside}) == 1:
            value = inside[held.pop().start]
            described |= {token: value for token in clause if token not in inside}
        elif held and clause[0] not in inside and clause[-1] in inside:  # "tea $2 cake $4"
            for token in reversed(clause):
                value = inside.get(token) or value
                described |= {} if token in inside else {token: value}
    return described
