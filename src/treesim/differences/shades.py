"""Tense, plans and small words. These often change the meaning, but too seldom to cap a score."""

from collections.abc import Sequence
from typing import NamedTuple

from treesim.alignment.aligner import Alignment
from treesim.differences.aligned_pair import AlignedPair, Side
from treesim.differences.difference import DECISIVE, Difference
from treesim.differences.names import MONTHS, WEEKDAYS
from treesim.differences.wording import Wording
from treesim.text.lexicons.opposites import word_groups, word_set

_AUXILIARIES, _COMPLEMENTS = ("aux", "auxpass"), ("acomp", "attr")
_WILL = word_set("will 'll wo shall")
# What follows these and "to" has not happened, or need not have.
_PLANS = word_set(
    """plan intend want wish hope aim mean try attempt promise agree offer threaten expect suppose
    schedule prepare propose seek pretend like"""
)
# Each with the words that can stand for it.
_LIMITERS = {
    word: word_set(f"{words} {others}")
    for words, others in (
        ("almost nearly", "practically virtually about around approximately roughly close under"),
        ("only solely exclusively", "just merely alone but except unless sole single other barely"),
        ("barely hardly scarcely", "just only narrowly little almost no"),
        ("partly partially", "part half some"),
        ("formerly", "previously once used longer former"),
    )
    for word in words.split()
}
# Before an amount or a time, each group says something else.
_PREPOSITIONS = {
    word: group[0]
    for group in word_groups("by before within, to until till, from since after, for, at on in")
    for word in group
}


class Predicate(NamedTuple):
    tokens: list[int]  # the verb, and the words that say when
    times: set[str]  # those that it may speak of


def find_shades(alignment: Alignment, differences: Sequence[Difference]) -> list[Difference]:
    """Those that no conflict among `differences` accounts for."""
    if alignment.first.words == alignment.second.words:
        return []
    aligned = AlignedPair(alignment)
    aligned.adopt([each for each in differences if each.kind in DECISIVE])
    for rule in _find_tenses, _find_prepositions, _find_limiters:
        rule(aligned)
    return aligned.found


def _find_tenses(aligned: AlignedPair) -> None:
    left, right = aligned.left, aligned.right
    told: set[int] = set()
    for i, j in _same_predicates(aligned):
        ours, theirs = _predicate(left, i), _predicate(right, j)
        if not (ours and theirs) or ours.times & theirs.times or not told.isdisjoint(ours.tokens):
            continue
        spans = [range(min(each.tokens), max(each.tokens) + 1) for each in (ours, theirs)]
        if not aligned.is_reported(ours.tokens, theirs.tokens):
            told.update(ours.tokens)
            planned = {"planned"} in (ours.times, theirs.times)
            label = "a plan and a fact" if planned else "different tenses"
            aligned.contrast("tense", label, spans[0], spans[1])


def _same_predicates(aligned: AlignedPair) -> list[tuple[int, int]]:
    """Linked verbs, and the forms of "be" or "have" whose complements are linked."""
    left, right = aligned.left, aligned.right
    found = [(_verb(left, i), _verb(right, j)) for i, links in left.links.items() for j in links]
    roots = left.top_down[:1], right.top_down[:1]
    found += [(i, j) for i, j in zip(*roots, strict=False) if left.lemmas[i] == right.lemmas[j]]
    return sorted({pair for pair in found if min(pair) >= 0})


def _verb(side: Side, token: int) -> int:
    head, relation = side.heads[token], side.relations[token]
    if relation in (*_COMPLEMENTS, "dobj") and side.lemmas[head] in ("be", "have"):
        return head
    return token if side.tags[token][:1] == "V" and relation not in _AUXILIARIES else -1


def _predicate(side: Side, verb: int) -> Predicate | None:
    """None where the verb has no time of its own, or has a modal."""
    if side.tags[verb][:1] != "V":
        return None
    chain = sorted([verb, *side.dependents(verb, _AUXILIARIES)])
    first, head = chain[0], side.heads[verb]
    if side.words[first] == "to":
        if side.relations[verb] != "xcomp":
            return None
        leads = {"going": {"future", "planned"}, "about": {"future"}, "used": {"past"}}
        times = leads.get(side.words[head], {"planned"} if side.lemmas[head] in _PLANS else set())
        return Predicate([head, *chain], times) if times else None
    if side.words[first] in _WILL:
        # In "the tenant shall pay", it states a rule, as "the tenant pays" does.
        is_rule = side.words[first] == "shall" and side.word(first - 1) not in ("i", "we")
        return Predicate(chain, {"future", "planned", *["present"] * is_rule})
    if side.lemmas[verb] in _PLANS | {"go", "use"} and side.dependents(verb, ("xcomp",)):
        return None
    if side.tags[first] == "VBD":
        return Predicate(chain, {"past"})
    if side.tags[first] not in ("VBZ", "VBP"):
        return None
    if side.lemmas[first] == "have" and first != verb:
        lasting = side.tags[verb] == "VBG" or side.lemmas[verb] in ("be", "have")
        return Predicate(chain, {"past", "present"} if lasting else {"past", "done"})
    if side.tags[verb] == "VBG":
        return Predicate(chain, {"present", "future"})
    is_state = side.tags[verb] == "VBN" and len(chain) == 2  # "is sold" and "has been sold"
    return Predicate(chain, {"present", "done"} if is_state else {"present"})


def _find_prepositions(aligned: AlignedPair) -> None:
    """One amount or time after prepositions that part it: "by £2" and "to £2"."""
    left, right = aligned.left, aligned.right
    ours = _governed_values(left)
    theirs = _governed_values(right) if ours else {}
    for key in sorted(ours.keys() & theirs.keys()):
        (i, *_), (j, *_) = spans = ours[key], theirs[key]
        groups = {_PREPOSITIONS[left.words[i]], _PREPOSITIONS[right.words[j]]}
        same_place = j - 1 in left.links.get(i - 1, ()) or left.word(i - 1) == right.word(j - 1)
        if len(groups) == 2 and groups != {"for", "at"} and same_place:
            aligned.contrast("small_word", "different small words", *spans)


def _governed_values(side: Side) -> dict[str, range]:
    """By its words, each value or day that follows a preposition, with that preposition."""
    spans = [side.tokens_at(each.start, each.stop) for each in side.values]
    spans += [range(t, t + 1) for t, it in enumerate(side.words) if it in WEEKDAYS or it in MONTHS]
    return {
        " ".join(side.words[span.start : span.stop]): range(span.start - 1, span.stop)
        for span in spans
        if side.word(span.start - 1) in _PREPOSITIONS
    }


def _find_limiters(aligned: AlignedPair) -> None:
    """A word such as "almost" or "only", on something that the other sentence says outright."""
    for side, other in aligned.directions:
        for token, word in enumerate(side.words):
            if word not in _LIMITERS or token in side.reported or side.word(token - 1) == "not":
                continue
            limited = not {token + 1, side.heads[token]}.isdisjoint(side.links)
            if limited and _LIMITERS[word].isdisjoint(other.words):
                claim = Wording("{} is", (side.quote([token]),))
                aligned.only_in("small_word", claim, side, [token], ())
