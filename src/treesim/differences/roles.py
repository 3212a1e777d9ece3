"""Words that have traded places: who did what to whom, from where to where, cause and effect."""

from collections import Counter

from treesim.differences.aligned_pair import PREPOSITIONS, AlignedPair, Side
from treesim.differences.wording import Wording
from treesim.text.lexicons.opposites import word_set

SYMMETRIC = word_set(
    """marry meet resemble equal match border adjoin date divorce fight face play join touch similar
    same different differ equivalent identical parallel adjacent next close near opposite relate
    connect link associate correlate compare combine mix merge collide interact separate contact
    friend sibling brother sister cousin neighbour neighbor partner married overlap intersect"""
)
_MUTUAL_PREPOSITIONS = word_set("with near beside alongside opposite versus vs between like")
_ROLES = {"nsubj": "subject", "csubj": "subject", "attr": "subject", "nsubjpass": "object"}
_ROLES |= {"dobj": "object", "dative": "to", "poss": "of", "amod": "quality", "compound": "kind"}
# Verbs that tell an event from the other end: "B results from A" is "A causes B".
_REFRAMED = {
    verb: roles
    for verbs, roles in (
        ("result stem arise derive", {"subject": "object", "from": "subject"}),
        ("buy purchase borrow receive get learn inherit", {"subject": "to", "from": "subject"}),
        ("lose belong", {"subject": "object", "to": "subject"}),
        ("lead contribute", {"to": "object"}),
    )
    for verb in verbs.split()
}
CONVERSES = word_set(
    """precede follow buy sell lend borrow teach learn give receive send take win lose lead trail
    frighten scare please"""
)
_RESULTS = word_set("so therefore thus hence consequently")
_ORDERING = {"if": "if", "before": "before", "after": "after", "because": "cause", "since": "cause"}
_PRONOUNS = {"me": "i", "him": "he", "her": "she", "us": "we", "them": "they"}
_MODIFIERS = word_set("amod compound poss nummod")
_THIRD_PERSON = word_set("it he him she her they them")

Slot = tuple[int, str]  # the word that gives a role, and the role


def find_swaps(aligned: AlignedPair) -> None:
    left, right = aligned.left, aligned.right
    pairs = _participants(left, right)
    if len(pairs) < 2:
        return
    ours, theirs = _slots(left), _slots(right)
    moves: dict[tuple[Slot, Slot], tuple[int, int]] = {}
    for i, j in pairs.items():
        if i not in ours or j not in theirs:
            continue
        giver, role = theirs[j]
        before, after = ours[i], (_in_left(left, right, giver, ours[i][0]), role)
        if before == after or after[0] < 0:
            continue
        if (partner := moves.pop((after, before), None)) is None:
            moves[before, after] = i, j
        elif not _harmless(aligned, before, after, (i, partner[0])):
            _report(aligned, (partner[0], i), (partner[1], j))
    _cancel_converses(aligned)
    edges = [(a, b, label) for a, b, label in _ordered(left) if a in pairs and b in pairs]
    others = set(_ordered(right) if edges else ())
    for a, b, label in edges:
        if (pairs[b], pairs[a], label) in others:
            _report(aligned, (a, b), (pairs[a], pairs[b]))


def _cancel_converses(aligned: AlignedPair) -> None:
    """Opposite verbs agree when told from the other end: "A sold to B", "B bought from A"."""
    left, right = aligned.left, aligned.right
    for i, j in list(aligned.opposed.items()):
        subjects = left.across(left.dependents(i, ("nsubj",)))
        obliques = [right.words[right.heads[t]] for t in subjects if right.relations[t] == "pobj"]
        if left.lemmas[i] in CONVERSES and set(obliques) - {"by"} and right.tags[j][0] == "V":
            del aligned.opposed[i]


def _report(aligned: AlignedPair, ours: tuple[int, int], theirs: tuple[int, int]) -> None:
    left = aligned.left
    if left.explained.issuperset(ours):
        return
    # "latex paint" and "oil paint" cannot be told apart by their heads.
    parts = ("compound", "amod", "poss") if len({left.words[it] for it in ours}) == 1 else ()
    names = tuple(left.quote([it, *left.dependents(it, parts)]) for it in sorted(ours))
    aligned.report("roles", Wording("{} and {} have swapped roles", names), left, ours, theirs)


def _participants(left: Side, right: Side) -> dict[int, int]:
    """The links that are sure enough to show a move, and pronouns that changed only their case."""
    counts = Counter(left.lemmas), Counter(right.lemmas)
    pairs = {}
    for i, links in left.links.items():
        j = links[-1]
        if left.content[i] or left.tags[i] == "PRP" or left.tags[i][:2] in ("NN", "VB"):
            unique = counts[0][left.lemmas[i]] == counts[1][right.lemmas[j]] == 1
            if unique or left.across(left.dependents(i, _MODIFIERS)) & set(right.children[j]):
                pairs[i] = j
    ours, theirs = (
        {_PRONOUNS.get(word, word): t for t, word in enumerate(side.words) if side.tags[t] == "PRP"}
        for side in (left, right)
    )
    for pronoun, i in ours.items():
        if pronoun in theirs and i not in left.links and theirs[pronoun] not in right.links:
            pairs[i] = theirs[pronoun]
    return pairs


def _in_left(left: Side, right: Side, token: int, preferred: int) -> int:
    """The left sentence's counterpart of a token on the right, or -1."""
    if counterparts := right.counterparts.get(token):
        return preferred if preferred in counterparts else counterparts[0]
    return left.top_down[0] if right.heads[token] < 0 else -1


def _slots(side: Side) -> dict[int, Slot]:
    """Each participant's slot, with passives and datives read as their plain forms."""
    slots: dict[int, Slot] = {}
    clause: dict[int, int] = {}
    for token in side.top_down:
        head, relation = side.heads[token], side.relations[token]
        is_verb = side.tags[token][0] == "V" and relation not in ("amod", "xcomp", "pobj")
        clause[token] = token if head < 0 or is_verb else clause[head]
        if relation in ("conj", "appos") and head in slots and not is_verb:
            slots[token] = slots[head]
        elif relation == "pobj" and side.relations[head] in PREPOSITIONS | {"pcomp", "conj"}:
            role = "subject" if side.relations[head] == "agent" else side.words[head]
            noun = side.heads[head]
            owned = role == "of" and side.relations[noun] not in ("attr", "acomp", "advmod", "prep")
            # The parser often errs on where a preposition attaches, but seldom on its clause.
            slots[token] = noun if owned else clause[head], role
        elif relation in ("poss", "amod", "compound"):
            slots[token] = head, _ROLES[relation]
        elif relation in _ROLES and side.tags[token] not in ("IN", "TO"):
            slots[token] = clause[head], _ROLES[relation]
    reframed = {
        verb: roles
        for verb, role in slots.values()
        if role != "subject" and role in (roles := _REFRAMED.get(side.lemmas[verb], {}))
    }
    for token, (verb, role) in slots.items():
        if verb in reframed:
            slots[token] = verb, reframed[verb].get(role, role)
    return slots


def _harmless(aligned: AlignedPair, before: Slot, after: Slot, moved: tuple[int, int]) -> bool:
    """Whether a trade of places keeps the meaning, through a symmetric or a converse predicate."""
    left, right = aligned.left, aligned.right
    if before[0] != after[0]:
        # Across clauses, a pronoun and a noun are most often one thing: "when ice warms, it melts".
        return sum(left.words[token] in _THIRD_PERSON for token in moved) == 1
    verb, roles = before[0], {before[1], after[1]}
    predicate = {verb, *left.dependents(verb, ("acomp", "attr", "advmod", "prep", "xcomp"))}
    for token in moved:
        if left.relations[token] == "pobj":
            above = left.governor(token)
            predicate |= {above, *left.dependents(above, ("amod", "advmod"))}
    predicate -= {-1, *moved}
    lemmas = {left.lemmas[token] for token in predicate}
    plain = roles == {"subject", "object"}
    if not plain or left.lemmas[verb] in CONVERSES:
        for token in sorted(predicate & aligned.opposed.keys()):
            del aligned.opposed[token]
            return True
    if plain:
        verbs = {left.lemmas[verb], *(right.lemmas[token] for token in left.across([verb]))}
        return left.lemmas[verb] in SYMMETRIC or (
            verb not in left.links and bool(verbs & CONVERSES)
        )
    if "than" in roles or roles == {"from", "to"}:
        return False
    return bool(lemmas & SYMMETRIC) or ("subject" in roles and bool(roles & _MUTUAL_PREPOSITIONS))


def _ordered(side: Side) -> list[tuple[int, int, str]]:
    """Pairs of words whose order carries the meaning, such as an effect and its cause."""
    edges = []
    for token, word in enumerate(side.words):
        head, relation = side.heads[token], side.relations[token]
        if head < 0:
            continue
        if relation == "poss":
            edges.append((head, token, "of"))
        elif word == "of" and side.tags[head] in ("NN", "NNS"):
            edges += [(head, owner, "of") for owner in side.dependents(token, ("pobj",))]
        elif relation == "mark" and side.heads[head] >= 0 and word in _ORDERING:
            main, minor = _point(side, side.heads[head]), _point(side, head)
            edges.append((main, minor, _ORDERING[word]))
        elif word in _RESULTS and side.tags[head][0] == "V":
            above = [side.heads[head]] if side.heads[head] >= 0 else []
            causes = above or side.dependents(head, ("ccomp",))
            edges += [(_point(side, head), _point(side, cause), "cause") for cause in causes]
    return edges


def _point(side: Side, verb: int) -> int:
    """The word that stands for a clause: its verb, or the complement of "be"."""
    complements = side.dependents(verb, ("acomp", "attr")) if side.lemmas[verb] == "be" else []
    return complements[0] if complements else verb
