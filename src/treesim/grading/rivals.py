"""An answer that has a short reference, and something else that may be its real choice."""

from collections import Counter

from treesim.grading.denials import HEARSAY, Stretch
from treesim.grading.evasions import HEDGES, alternative, hedged
from treesim.grading.ruling import Rule, Ruling
from treesim.grading.statement import Statement, are_synonyms, excludes
from treesim.text.lexicons.opposites import word_set

_COMPARING = word_set("than above below behind")
# Words that are this alike, on average, are rivals and not the parts of one name.
_SIBLINGS = 0.5
_TERSE = 4  # words of content
_MOST_RIVALS = 60  # the first words of an answer that are tried as its choice


def rule_on_alternative(statement: Statement, stated: list[Stretch], wanted: str) -> Ruling | None:
    answer, (first, last) = statement.answer, stated[0]
    other = None if "or" in statement.reference.keys else alternative(answer, first, last)
    if other is None or are_synonyms(answer.terms[last], answer.terms[other]):
        return None
    if any(alternative(answer, *it) is None for it in stated):
        return None
    shown, sentence = answer.quote(other, other), answer.terms[first].sentence
    hedging = any(it.word in HEDGES and it.sentence == sentence for it in answer.terms)
    if hedging or _rivals(statement, first, other):
        return hedged(wanted, shown)
    reason = f"The answer offers {wanted} or {shown}, which may or may not be the same."
    # In prose, "or" mostly gives another name for the same thing.
    terse = len(answer.content) <= last - first + _TERSE and "(" not in answer.text
    return (Rule.alternative if terse else Rule.rival_mentioned)(reason)


def rule_on_mention(
    statement: Statement, phrase: list[int], stretch: Stretch, wanted: str
) -> Ruling | None:
    """The answer has the reference, but its own choice seems to be something of the same kind."""
    answer, first = statement.answer, stretch[0]
    own = [statement.reference.terms[number] for number in phrase if number in statement.asked]
    hedging = any(
        it.word in HEDGES and it.clause == answer.terms[first].clause for it in answer.terms
    )
    # A word that touches the reference only describes it.
    spare = [
        it
        for it in statement.spare[:_MOST_RIVALS]
        if it < first - (answer.gap(first) == " ") or (hedging and it > stretch[1] + 1)
    ]
    spare = [it for it in spare if answer.terms[it].denial is None and not answer.terms[it].value]
    if not (own and spare) or HEARSAY.search(answer.text.lower(), 0, answer.terms[first].start):
        return None
    alike = statement.cosines(own, [answer.terms[it] for it in spare]).max(axis=0)
    named = own[-1].text[0].isupper()
    rivals = [
        number
        for number, cosine in zip(spare, alike, strict=True)
        if any(excludes(term, answer.terms[number]) for term in own)
        or (cosine >= _SIBLINGS and answer.terms[number].text[0].isupper() >= named)
    ]
    compared = not _COMPARING.isdisjoint((answer.word(first - 1), answer.word(first - 2)))
    compared = compared and _COMPARING.isdisjoint(statement.question.keys)
    if hedging and "also" in answer.keys and spare[-1] > first:
        return Rule.alternative(f"The answer offers {wanted}, and also something else.")
    instead = _leads(statement, spare[0]) and _answers_instead(statement, spare[0], first)
    rivals = rivals or [it for it in spare if named and _is_earlier_name(statement, it, first)]
    if not (rivals or compared or instead):
        return None
    shown = answer.quote(*[(rivals or spare)[0]] * 2)
    return Rule.rival_mentioned(f"The answer mentions {wanted}, but its choice may be {shown}.")


def _is_earlier_name(statement: Statement, number: int, first: int) -> bool:
    """Whether this term goes on a name that an earlier clause gives. Vectors know few names."""
    terms = statement.answer.terms
    capitals = number > 0 and all(it.text.istitle() for it in terms[number - 1 : number + 1])
    own = number - 1 in statement.spare and statement.answer.gap(number) == " "
    return capitals and own and terms[number].clause < terms[first].clause


def _answers_instead(statement: Statement, number: int, first: int) -> bool:
    """Whether the question's words stand with this term, and not with the reference at `first`."""
    terms = statement.answer.terms
    given = Counter(
        it.clause for it in terms[: first + 20] if it.content and statement.is_given(it)
    )
    return given[terms[number].clause] >= 2 and not given[terms[first].clause]


def _leads(statement: Statement, number: int) -> bool:
    """Whether this term, with at most one other, is all that the first clause with any adds."""
    terms = statement.answer.terms
    clause = terms[statement.offered[0]].clause
    added = [it for it in statement.offered[:4] if terms[it].clause == clause]
    return number in added and len(added) <= 2


def _rivals(statement: Statement, one: int, other: int) -> bool:
    terms = statement.answer.terms
    if statement.is_given(terms[other]) and "or" in statement.question.keys:
        return True
    plain = (
        "," not in statement.answer.gap(max(one, other) - 1) and "(" not in statement.answer.text
    )
    # Two common words that are alike may well be synonyms.
    names = terms[one].text.istitle() and terms[other].text.istitle()
    return plain and names and statement.cosines([terms[one]], [terms[other]])[0, 0] >= _SIBLINGS


def rule_on_company(statement: Statement, stated: list[Stretch], wanted: str) -> Ruling | None:
    """The reference as one guess among many."""
    answer, (first, _) = statement.answer, stated[0]
    spare = [answer.terms[number] for number in statement.spare]
    items = len({term.clause for term in spare} | {answer.terms[first].clause})
    prose = any(not it.content and it.word not in ("and", "or") for it in answer.terms)
    if len(spare) < 2 or (prose and not _TERSE <= len(answer.content) <= items + 1):
        return None
    alike = statement.cosines([answer.terms[first]], spare)[0] >= _SIBLINGS - 0.1
    if items < 3 and alike.sum() < 2 and len(spare) < 6:
        return None
    leading = first == answer.content[0] and 2 * alike.sum() <= len(spare)
    rule = Rule.rival_mentioned if leading or "(" in answer.text else Rule.guesses
    return rule(f"The answer lists several things, and {wanted} is only one of them.")
