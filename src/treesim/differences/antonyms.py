"""Opposite words in the same place."""

from collections import defaultdict
from functools import lru_cache

from treesim.alignment.similarity import REACH
from treesim.differences.aligned_pair import AlignedPair, Side
from treesim.text.lexicons.opposites import OPPOSITE_RELATIONS, negates, opposites
from treesim.text.lexicons.words import NEGATIONS

_RELATIONS = ("prep", "prt", "mark", "advmod", "dative", "acomp")


def pair_opposites(aligned: AlignedPair) -> None:
    """Fill `aligned.opposed`. Negation and roles may yet cancel a pair."""
    left, right = aligned.left, aligned.right
    others = {*right.words, *right.lemmas}
    if all(map(others.isdisjoint, map(_rivals, {*left.words, *left.lemmas}))):
        return
    places = defaultdict(list)
    for j in _changed(right, left):
        for form in {right.words[j], right.lemmas[j]}:
            places[form].append(j)
    taken = set()
    for i in _changed(left, right):
        word, lemma = left.words[i], left.lemmas[i]
        if _is_relation(left, i):
            forms, fits = sorted(OPPOSITE_RELATIONS[word] & places.keys()), _same_relation
        elif left.content[i]:
            forms = sorted({f for each in (word, lemma) for f in opposites(each) if f in places})
            fits = _same_place
        else:
            continue
        for j in (j for form in forms for j in places[form][:REACH]):
            if j not in taken and fits(left, i, right, j):
                taken.add(j)
                aligned.opposed[i] = j
                break
    for i, j in aligned.opposed.items():
        aligned.pair(i, j)
        aligned.explain([i], [j])


@lru_cache(maxsize=20_000)
def _rivals(word: str) -> tuple[str, ...]:
    return (*opposites(word), *OPPOSITE_RELATIONS.get(word, ()))


def report_opposites(aligned: AlignedPair) -> None:
    left, right = aligned.left, aligned.right
    for i, j in aligned.opposed.items():
        words = left.words[i], right.words[j]
        if (negates(*words) or negates(*words[::-1])) and left.tags[i][:2] != "VB":
            aligned.contrast("negation", "one word negates the other", [i], [j])
        else:
            aligned.contrast("antonym", "opposite words", [i], [j])


def _changed(side: Side, other: Side) -> list[int]:
    """The tokens that are not linked to their own lemma."""
    return [
        token
        for token, lemma in enumerate(side.lemmas)
        if token not in side.explained
        and lemma not in NEGATIONS
        and lemma not in [other.lemmas[link] for link in side.links.get(token, ())]
    ]


def _is_relation(side: Side, token: int) -> bool:
    return side.words[token] in OPPOSITE_RELATIONS and side.relations[token] in _RELATIONS


def _neighbours(side: Side, token: int) -> set[int]:
    """The words that a token governs or depends on, with its sisters if it is a predicate."""
    above = side.governor(token)
    near = {above, *side.children[token]}
    for child in side.dependents(token, ("prep", "agent")):
        near.update(side.objects(child))
    if side.relations[token] in ("acomp", "attr", "xcomp", "advmod", "oprd", "dobj"):
        near.update(side.dependents(above, ("nsubj", "nsubjpass", "dobj")))
    return {each for each in near if each >= 0 and (side.content[each] or side.tags[each] == "PRP")}


def _same_place(left: Side, i: int, right: Side, j: int) -> bool:
    if not right.content[j] or (_in_name(left, i) and _in_name(right, j)):
        return False
    if j in left.links.get(i, ()):
        # Vectors link opposites, even where the word itself is there to be linked.
        return (left.lemmas[i] in right.lemmas) == (right.lemmas[j] in left.lemmas)
    if i in left.links or j in right.links:
        return False
    if (left.heads[i] < 0 and right.heads[j] < 0) or _same_gap(left, i, right, j):
        return True
    return bool(left.across(_neighbours(left, i)) & _neighbours(right, j))


def _in_name(side: Side, token: int) -> bool:
    """Whether a word qualifies a name, as "North" does in "North Korea"."""
    return side.tags[token : token + 2] == ("NNP", "NNP") and side.words[token].endswith(
        ("north", "south", "east", "west", "ern")
    )


def _same_gap(left: Side, i: int, right: Side, j: int) -> bool:
    # In "It is safe", no other word has content, so none may be linked.
    if not left.links and (left.words[:i], left.words[i + 1 :]) == (
        right.words[:j],
        right.words[j + 1 :],
    ):
        return True
    return all(
        j + step in left.links.get(i + step, ())
        or not (left.word(i + step) or right.word(j + step))
        for step in (-1, 1)
    )


def _same_relation(left: Side, i: int, right: Side, j: int) -> bool:
    """Whether two prepositions or particles join the same words."""
    if not _is_relation(right, j):
        return False
    objects = left.objects(i), right.objects(j)
    same_head = right.heads[j] in left.links.get(left.heads[i], ())
    if "from" in (left.words[i], right.words[j]):
        # "Sold to" and "bought from" agree, so the verb must be the same one.
        same_head = same_head and left.lemmas[left.heads[i]] == right.lemmas[right.heads[j]]
        has_both = any({"from", "to"} <= set(side.words) for side in (left, right))
        return same_head and not has_both and bool(left.across(objects[0]) & set(objects[1]))
    if all(objects):
        same_object = bool(left.across(objects[0]) & set(objects[1]))
        return same_object and (same_head or "for" not in (left.words[i], right.words[j]))
    return same_head
