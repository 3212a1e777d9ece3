"""Negations that have no match over the same words in the other sentence."""

from collections import defaultdict
from dataclasses import dataclass

from treesim.differences.aligned_pair import AlignedPair, Side
from treesim.differences.wording import Wording
from treesim.text.lexicons.opposites import has_negative_affix, word_set
from treesim.text.lexicons.words import NEGATIONS, NEGATIVE_ADVERBS, NEGATIVE_NOMINALS
from treesim.text.values.numerals import CARDINALS

# These negate a clause that they govern: "failed to open", "denied taking".
_CLAUSE_NEGATORS = word_set(
    """fail failure refuse refusal deny decline neglect forget avoid prevent stop cease quit refrain
    unable inability unwilling false untrue"""
)
_NOUN_NEGATORS = word_set("without lack absence devoid")
_FIRM_WORDS, _FIRM_LEMMAS = NEGATIONS | {"non", "free"}, _CLAUSE_NEGATORS | _NOUN_NEGATORS
# These can stand for a negation, but are too loose to count as one.
_NEGATIVE_WORDS = _CLAUSE_NEGATORS | word_set(
    """hardly barely scarcely rarely seldom few little reject ban bar forbid prohibit block miss
    ignore doubt oppose exclude except instead rather unless absent free empty wrong zero only
    skip omit cancel lose negative nor different"""
)
_ANY_NEGATIVE = _NEGATIVE_WORDS | _FIRM_WORDS | _FIRM_LEMMAS
_IDIOMS = word_set("only just merely doubt matter wonder")
_PREDICATE_PARTS = word_set("xcomp acomp attr oprd dobj advmod")
_ARGUMENTS = word_set("nsubj nsubjpass dobj attr pobj advmod npadvmod dative")
# "I don't think it works" means "I think it doesn't work".
_TRANSPARENT = word_set("think believe suppose expect seem appear want be true likely")
_MAX_SCOPE = 24


@dataclass(eq=False)
class Cue:
    token: int
    scope: list[int]  # the negated words, outermost first
    firm: bool = True


def find_negations(aligned: AlignedPair) -> None:
    left, right = aligned.left, aligned.right
    if not any(map(_may_negate, (left, right))):
        return
    cues = {side: _cues(side) for side in (left, right)}
    if not any(cue.firm for side in cues for cue in cues[side]):
        return
    _match(aligned, cues, firm_only=True)
    for side in cues:
        _cancel_opposites(aligned, side, cues[side])
        _cancel_doubles(side, cues[side])
    for side, other in aligned.directions:
        # A word that both sentences have cannot stand for a negation that only one has.
        cues[side] = [cue for cue in cues[side] if cue.firm or not _repeated(side, cue, other)]
    _match(aligned, cues, firm_only=False)
    for side, other in aligned.directions:
        # A negation of unaligned words may well be the other sentence's way of saying it.
        adrift = sum(cue.firm and not other.across(cue.scope) for cue in cues[other])
        firm = [cue for cue in cues[side] if cue.firm and side.across(cue.scope)]
        # So may "unreadable" be, where nothing stands for the "read" of "cannot read".
        if any(not cue.firm and cue.token not in other.links for cue in cues[other]):
            firm = [cue for cue in firm if cue.scope[0] in side.links]
        for cue in firm[adrift:]:
            shared = [token for token in cue.scope if token in side.counterparts]
            focus = next((token for token in shared if side.content[token]), shared[0])
            claim = Wording("{} is negated", (side.quote([focus]),))
            aligned.only_in("negation", claim, side, [cue.token, focus], side.across([focus]))


def is_negative(lemma: str) -> bool:
    """Whether a word may negate, or stand for a negation."""
    return lemma in _ANY_NEGATIVE or has_negative_affix(lemma)


def _may_negate(side: Side) -> bool:
    """Whether `_scope` could find anything."""
    return not (_FIRM_WORDS.isdisjoint(side.words) and _FIRM_LEMMAS.isdisjoint(side.lemmas))


def _repeated(side: Side, cue: Cue, other: Side) -> bool:
    return side.lemmas[cue.token] in (other.lemmas[token] for token in side.across([cue.token]))


def _cues(side: Side) -> list[Cue]:
    cues = []
    for token, lemma in enumerate(side.lemmas):
        if token in side.explained:
            continue
        if scope := _scope(side, token):
            cues.append(Cue(token, scope))
        elif lemma in _NEGATIVE_WORDS or has_negative_affix(lemma):
            cues.append(Cue(token, [*_predicate(side, token), *_clause(side, token)], firm=False))
        elif _is_out_of(side, token):
            cues.append(Cue(token, _predicate(side, token + 2), firm=False))
    return cues


def _is_out_of(side: Side, token: int) -> bool:
    """Whether something has run out. With an article, as in "out of the room", it is a place."""
    said = side.word(token), side.word(token + 1)
    return said == ("out", "of") and bool(side.word(token + 2)) and side.tags[token + 2][0] == "N"


def _scope(side: Side, token: int) -> list[int]:
    """The words that a token negates, if it is a negation."""
    word, lemma, head = side.words[token], side.lemmas[token], side.heads[token]
    if word in NEGATIONS:
        following = side.word(token + 1)
        if following in _IDIOMS or side.word(token - 1) == "or" or head < 0:
            return []
        if side.word(token + 2) == "than":  # "no later than" sets a limit, and denies no verb
            return [token + 1]
        numbered = following in (".", ",") or following.isdigit()
        numbered |= side.sentence.words[token] == "No" and token > 0 and following in CARDINALS[2:]
        if word == "no" and (numbered or side.relations[token] == "intj"):
            return []
        if side.relations[token] in _ARGUMENTS and word in NEGATIVE_NOMINALS:
            return _clause(side, token)
        if side.relations[head] in ("aux", "auxpass", "advmod", "det", "predet"):
            head = side.heads[head]
        return _clause(side, head) if side.tags[head][0] != "V" else _predicate(side, head)
    if word == "non" and side.word(token + 1):
        return [token + 1 + (side.word(token + 1) == "-" and bool(side.word(token + 2)))]
    if word == "free" and side.word(token - 1) == "-" and token > 1:
        return [token - 2]
    if lemma in _NOUN_NEGATORS:
        below = side.objects(token) + side.dependents(token, ("dobj",))
    elif lemma in _CLAUSE_NEGATORS:
        owner = head if side.relations[token] == "acomp" else token
        below = [each for at in {token, owner} for each in side.dependents(at, ("xcomp", "ccomp"))]
        below += side.dependents(token, ("acl",))
        below += [each for each in side.objects(token) if side.tags[each] == "VBG"]
    else:
        return []
    return [part for each in below for part in _predicate(side, each)]


def _predicate(side: Side, head: int) -> list[int]:
    """A word and the words that complete it, as in "want to be happy"."""
    parts = [head]
    for token in parts:
        transparent = side.lemmas[token] in _TRANSPARENT
        for child in side.children[token]:
            relation = side.relations[child]
            if relation in _PREDICATE_PARTS or (relation == "ccomp" and transparent):
                parts.append(child)
            elif relation == "prep" and transparent:
                parts += [child, *side.objects(child)]
            elif relation in ("amod", "acl", "prt"):
                parts.append(child)
        if len(parts) > _MAX_SCOPE:
            break
    return parts


def _clause(side: Side, token: int) -> list[int]:
    """The predicate that a phrase belongs to, and the phrase: "no dog" negates its verb too."""
    own = _predicate(side, token) + side.dependents(token, ("relcl",))
    above = side.governor(token)
    if above < 0 or side.relations[token] not in _ARGUMENTS | {"acomp"}:
        return own
    if side.relations[token] == "pobj":
        return [*own, above]
    return [*_predicate(side, above), *own]


def _match(aligned: AlignedPair, cues: dict[Side, list[Cue]], firm_only: bool) -> None:
    """Remove the pairs of cues, one from each side, that negate the same words."""
    left, right = aligned.left, aligned.right
    over = defaultdict(list)
    for cue in cues[right]:
        for token in cue.token, *cue.scope:
            over[token].append(cue)
    free = set(cues[right])
    for cue in list(cues[left]):
        reached = sorted(left.across([cue.token, *cue.scope]))
        for other in (other for token in reached for other in over[token] if other in free):
            wanted = (cue.firm and other.firm) if firm_only else (cue.firm or other.firm)
            if wanted and not _moved(left, cue, right, other):
                free.remove(other)
                cues[left].remove(cue)
                aligned.explain([cue.token], [other.token])
                break
    cues[right] = [cue for cue in cues[right] if cue in free]


def _moved(left: Side, cue: Cue, right: Side, other: Cue) -> bool:
    """Whether "not" is on another verb: "did not promise to go", "promised not to go"."""
    i, j = cue.scope[0], other.scope[0]
    return j not in left.counterparts.get(i, ()) and all(
        side.words[each.token] in NEGATIVE_ADVERBS
        and side.tags[verb][0] == "V"
        and verb in side.links
        and side.lemmas[verb] not in _TRANSPARENT
        for side, each, verb in ((left, cue, i), (right, other, j))
    )


def _cancel_opposites(aligned: AlignedPair, side: Side, cues: list[Cue]) -> None:
    """A negated word agrees with its opposite: "not alive" and "dead"."""
    keys = {i if side is aligned.left else j: i for i, j in aligned.opposed.items()}
    for cue in [cue for cue in cues if cue.firm]:
        if (token := next((token for token in cue.scope if token in keys), None)) is not None:
            del aligned.opposed[keys.pop(token)]
            cues.remove(cue)
            side.explained.add(cue.token)


def _cancel_doubles(side: Side, cues: list[Cue]) -> None:
    """Two negations of one thing cancel: "never fails to work"."""
    firm = {cue.token: cue for cue in cues if cue.firm}
    for cue in list(firm.values()):
        inner = next((firm[t] for t in cue.scope if t in firm and t != cue.token), None)
        if cue.token in firm and inner and side.words[inner.token] not in NEGATIONS:
            for each in cue, inner:
                del firm[each.token]
                cues.remove(each)
                side.explained.add(each.token)
