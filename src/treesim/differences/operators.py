"""Quantifiers and modals of different strength on the same word."""

from collections import defaultdict
from typing import NamedTuple

from treesim.differences.aligned_pair import AlignedPair, Side
from treesim.differences.wording import Wording
from treesim.text.lexicons.opposites import word_groups, word_set


def _strengths(text: str) -> dict[str, float]:
    return {word: float(strength) for strength, *words in word_groups(text) for word in words}


# Words clash when their strengths are at least 1 apart.
_QUANTIFIERS = _strengths(
    """4 all every each both everyone everybody everything everywhere always entirely completely
    fully totally, 3 most majority mostly usually generally, 2.5 many numerous often frequently,
    2 several, 1.5 some someone somebody something somewhere sometimes occasionally partly
    partially, 0.5 few minority rarely seldom"""
)
_MODALS = _strengths(
    """4 must shall require oblige obligate mandatory compulsory necessary, 3.5 will 'll wo
    certainly definitely surely, 3 should ought recommend advise advisable, 2.5 probably likely,
    1 may might could can ca possibly perhaps maybe possible allow permit able optional allegedly"""
)
_NECESSITY = _MODALS["must"]
_MODAL_LEMMAS = {*_MODALS, "have", "need"}
# These change a plain statement. "Can" and "will" often do not.
_MARKED = word_set("may might must should ought possibly perhaps maybe probably allegedly")
_GOVERNED = word_set("xcomp ccomp acomp")


class Operator(NamedTuple):
    token: int
    strength: float
    targets: list[int]


def find_quantifiers(aligned: AlignedPair) -> None:
    sides = aligned.left, aligned.right
    if not any(_QUANTIFIERS.keys().isdisjoint(side.words) for side in sides):
        _compare(aligned, "quantifier", "different quantifiers", *map(_quantifiers, sides))


def find_modals(aligned: AlignedPair) -> None:
    if all(_MODAL_LEMMAS.isdisjoint(side.lemmas) for side in (aligned.left, aligned.right)):
        return
    # In a question, "can I", "should I" and "do I" ask the same thing.
    if aligned.left.is_question() and aligned.right.is_question():
        return
    modals = {side: _modals(side) for side, _ in aligned.directions}
    _compare(aligned, "modality", "different certainty or obligation", *modals.values())
    for side, other in aligned.directions:
        if any(modal.token not in other.explained for modal in modals[other]):
            continue
        for token, _, (verb, *_) in modals[side]:
            bare = token not in side.explained and token not in side.links
            stated = [j for j in side.links.get(verb, ()) if _is_stated(other, j)]
            if bare and stated and side.words[token] in _MARKED:
                claim = Wording("{} qualifies {}", (side.quote([token]), side.quote([verb])))
                aligned.only_in("modality", claim, side, [token, verb], stated)


def _is_stated(side: Side, verb: int) -> bool:
    """Whether a verb has a tense of its own, unlike an infinitive or a command."""
    forms = verb, *side.dependents(verb, ("aux", "auxpass"))
    return any(side.tags[token] in ("VBD", "VBZ", "VBP") for token in forms)


def _quantifiers(side: Side) -> list[Operator]:
    found = []
    for token, word in enumerate(side.words):
        if word not in _QUANTIFIERS or token in side.explained:
            continue
        before, head = side.word(token - 1), side.heads[token]
        if before in ("at", "how", "as") or side.word(token + 1) == "other":
            continue
        if word == "most" and (before == "the" or side.relations[token] == "advmod"):
            continue
        hedged = (before, word) == ("a", "few") or before == "not"
        targets = [*side.objects(token), head]
        if head >= 0 and side.tags[head][0] == "N":
            targets.append(side.heads[head])
        found.append(Operator(token, _QUANTIFIERS["some" if hedged else word], targets))
    return found


def _modals(side: Side) -> list[Operator]:
    found = []
    for token, lemma in enumerate(side.lemmas):
        if lemma in ("have", "need") and side.word(token + 1) == "to":
            strength = _NECESSITY
        elif lemma in _MODALS and side.tags[token][0] != "N":
            strength = _MODALS[lemma]
        else:
            continue
        attached = side.tags[token][0] != "V" and side.heads[token] >= 0
        targets = [side.heads[token] if attached else token]
        targets += side.dependents(token, _GOVERNED) + side.dependents(targets[0], _GOVERNED)
        found.append(Operator(token, strength, targets))
    return found


def _compare(
    aligned: AlignedPair, kind: str, label: str, ours: list[Operator], theirs: list[Operator]
) -> None:
    """Match operators that agree, then report those left on the same word."""
    left = aligned.left
    on = defaultdict(list)
    for operator in theirs:
        for token in operator.token, *operator.targets:
            on[token].append(operator)
    taken: tuple[set[int], set[int]] = set(), set()
    for clash in False, True:
        for a in ours:
            for b in (b for token in sorted(left.across([a.token, *a.targets])) for b in on[token]):
                free = a.token not in taken[0] and b.token not in taken[1]
                if free and clash == (abs(a.strength - b.strength) >= 1):
                    taken[0].add(a.token)
                    taken[1].add(b.token)
                    if clash:
                        aligned.contrast(kind, label, [a.token], [b.token])
    aligned.explain(*taken)
