"""A short reference and an answer of which one is only a part of the other's term."""

import re
from itertools import product

from rapidfuzz.distance import OSA, Prefix

from treesim.grading.denials import VERBS, Stretch
from treesim.grading.reasons import conflicts, omissions
from treesim.grading.ruling import Rule, Ruling
from treesim.grading.statement import TITLES, Statement, excludes
from treesim.grading.terms import Passage, Term
from treesim.text.lexicons.dictionary import dictionary, is_everyday
from treesim.text.lexicons.nomenclature import TECHNICAL
from treesim.text.lexicons.opposites import word_set
from treesim.text.lexicons.paraphrases import synonyms_of
from treesim.text.rewriting.look_alikes import sound_alike

_REGIONS = word_set("new north south east west northern southern equatorial papua")
# These say what kind of thing a name names, so it is the same with or without them.
_PLACES = word_set(
    "ocean sea desert city mountains planet mount mt lake river island islands isle state republic "
    "kingdom country nation county town village province region continent"
)
# Before a name, these too. After it, they are a surname.
_KINDS = _PLACES | TITLES | word_set("emperor pope general professor")
_NAMING = _PLACES | word_set("name title role month game sport constellation sign capital answer")
_AWAY = word_set("outside near beyond before after opposite beside behind")
_NEAR = 0.7  # the share of letters in common from which two words look alike
_RESPELT = 0.5  # likewise, from which two names may be one, as Kiev and Kyiv are
_TERM_WORDS = 3  # more are a description, which may be put in other words
_TERSE = 3  # words of content


def rule_on_longer_term(statement: Statement, stated: list[Stretch], wanted: str) -> Ruling | None:
    """Wherever the answer has the reference, another word is joined to it."""
    longer = [_relation(statement, *it) or _extension(statement, *it) for it in stated[:20]]
    if not (all(longer) and longer[0]):
        return None
    rule, other = longer[0]
    shown = statement.answer.quote(min(stated[0][0], other), max(stated[0][1], other))
    return rule(f"The answer has {shown}, which may be something other than {wanted}.")


def _extension(statement: Statement, first: int, last: int) -> tuple[Rule, int] | None:
    answer, terse = statement.answer, len(statement.offered) <= last - first + _TERSE
    for edge, other in (first, first - 1), (last, last + 1):
        gap = answer.gap(max(edge, other)) if 0 <= other < len(answer.terms) else ""
        if gap not in (" ", "-") or other not in statement.spare:
            continue
        own, term = answer.terms[edge], answer.terms[other]
        if term.value or (
            term.word in (_KINDS if other < edge else _PLACES) and own.text[0].isupper()
        ):
            continue
        if other < edge and (gap == "-" or (term.word in _REGIONS and term.text.istitle())):
            return Rule.longer_term, other
        if _is_name(answer, edge) != _is_name(answer, other) and min(edge, other):
            continue  # a verb after a name, or a word that describes it
        if other > edge > first and terse and own.text.istitle() and term.text.istitle():
            # One more name makes another person. Several more may be a place's full title.
            whole = _ends_phrase(answer, other) or answer.word(other + 1) in ("jr", "sr")
            return Rule.longer_term if whole else Rule.term_extended, other
        if other > edge and _ends_phrase(answer, other):
            lower = own.text.islower() or (not edge and statement.reference.edited.typed.islower())
            alone = statement.spare == [other] and term.text.islower() == lower
            # "Carbon dioxide" is another thing, and "a deerstalker hat" is not.
            if alone and (gap == "-" or not (_is_name(answer, other) or is_everyday(term.word))):
                return Rule.longer_term, other
            if terse:
                return Rule.term_extended, other
        # A first name before a surname makes no other person.
        if other < edge and terse and (not own.text.istitle() or is_everyday(term.word)):
            return Rule.term_extended, other
    return None


def _relation(statement: Statement, first: int, last: int) -> tuple[Rule, int] | None:
    """The reference only says whose or where something else is: "X's son", "north of X"."""
    answer, spare = statement.answer, statement.spare
    before = first - 1 - (answer.word(first - 1) == "the")
    if answer.word(last + 1) == "'s" and last + 2 in spare and answer.gap(last + 2) == " ":
        other = last + 2
    elif answer.gap(last + 1) == "' " and last + 1 in spare and answer.word(last).endswith("s"):
        other = last + 1
    elif (
        answer.word(before) == "of"
        and before - 1 in spare
        and answer.word(before - 1) not in _NAMING
    ):
        other = before - 1
    elif answer.word(before) in _AWAY and answer.terms[before].key not in statement.question.keys:
        other = before
    else:
        return None
    # In a sentence, the name may still be the point: "It was Darwin's idea".
    alone = not answer.terms[-1].clause and VERBS.isdisjoint(it.word for it in answer.terms)
    alone = alone and len(answer.content) <= last - first + _TERSE and _is_name(answer, last)
    return Rule.related_term if alone else Rule.term_extended, other


def _is_name(passage: Passage, number: int) -> bool:
    return passage.terms[number].text[0].isupper()


def _is_bare_name(passage: Passage) -> bool:
    """One word, which has no meaning that another could share."""
    if len(passage.terms) != 1 or not _is_name(passage, 0):
        return False
    return not (is_everyday(word := passage.word(0)) or synonyms_of(word))


def _ends_phrase(answer: Passage, number: int) -> bool:
    """Unlike a verb, which an object follows."""
    return answer.gap(number + 1) != " " or answer.word(number + 1) in ("is", "was", "are", "and")


def rule_on_part(statement: Statement, wanted: str) -> Ruling | None:
    """A word of the reference is missing, and another may stand in its place."""
    answer, reference, missing = statement.answer, statement.reference, statement.missing
    if len(reference.content) > _TERM_WORDS or len(reference.terms) > _TERM_WORDS + 2:
        return None
    for number, place in product(missing, statement.spare[:100]):
        if _is_other_term(reference.terms[number], answer.terms[place]):
            shown = answer.quote(place, place), reference.quote(number, number)
            return Rule.near_term("The answer has {}, which only looks like {}.".format(*shown))
    if statement.replaced and len(statement.spare) <= _TERSE:
        return Rule.part_replaced(conflicts(statement)[0])
    # Two cities are close in meaning, which no judge may take for one city.
    names = not statement.places and _is_bare_name(answer) and _is_bare_name(reference)
    if names and OSA.normalized_similarity(answer.word(0), reference.word(0)) < _RESPELT:
        return Rule.name_differs(f"The answer has {answer.quote()} for {wanted}.")
    # The question's "empire" need not be said again, but "republic" must not take its place.
    unstated = [it for it in reference.content if it not in statement.places]
    for number, step in product(unstated, (1, -1)):
        for place in statement.places.get(number - step, ())[:5]:
            other = place + step
            if other in statement.spare and answer.gap(max(place, other)) in (" ", "-"):
                terms = reference.terms[number], answer.terms[other]
                if not _are_rivals(statement, *terms):
                    return Rule.part_missing()
                shown_part = answer.quote(min(place, other), max(place, other))
                return Rule.part_replaced(f"The answer has {shown_part} for {wanted}.")
    lacking = [it for it in missing if not _can_go(statement, it)]
    if not lacking:
        return None
    # "Sudan" and "clockwise" are not short for "South Sudan" and "counter-clockwise".
    bound = reference.word(lacking[0]) in _REGIONS or reference.gap(lacking[0] + 1) == "-"
    sure = bound and missing == reference.content[:1] and lacking[0] + 1 in statement.places
    return Rule.shorter_term(f"Missing: {omissions(statement)}.") if sure else Rule.part_missing()


def _can_go(statement: Statement, number: int) -> bool:
    """Whether the rest is the same name, as a surname is without the first name."""
    terms, last = statement.reference.terms, statement.reference.content[-1]
    if statement.places and re.search(r"\([^)]*$", statement.reference.text[: terms[number].start]):
        return True  # an aside
    if terms[number].word in _KINDS and not statement.reference.text.islower():
        return len(statement.places) > 0
    named = terms[number].text[0].isupper() and terms[last].text.istitle()
    return named and last in statement.places and not is_everyday(terms[number].word)


def _is_other_term(term: Term, other: Term) -> bool:
    """Two real words that are spelt nearly alike."""
    if _is_within(term, other):
        return True
    if term.value or other.value or OSA.normalized_similarity(term.word, other.word) < _NEAR:
        return False
    words = term.word, other.word
    # Names are spelt in many ways, and "photographer" is a form of "photography".
    name = other.start > 0 and other.text.istitle() and not term.text.islower()
    related = Prefix.similarity(*words) >= max(min(map(len, words)) - 3, 4) or sound_alike(*words)
    real = all(it in dictionary("en") for it in words) and not all(map(is_everyday, words))
    return excludes(term, other) or (real and not (name or related))


def _is_within(term: Term, other: Term) -> bool:
    """As Java is in JavaScript, and propene in polypropene."""
    rest = other.text[len(term.text) :] if other.word.startswith(term.word) else ""
    prefixed = other.word.endswith(term.word) and TECHNICAL.search(term.word)
    return len(other.word) - len(term.word) >= 3 and (rest.istitle() or bool(prefixed))


def _are_rivals(statement: Statement, term: Term, other: Term) -> bool:
    if len(statement.reference.terms) != 2:
        return False
    if min(map(statement.rarity, (term, other))) < 0.8:
        titled = term.text.istitle() and other.text.istitle()
        return titled and statement.is_given(term) and is_everyday(term.word)
    if term.text.islower() and other.text.islower():  # carbon monoxide
        return len(statement.spare) <= _TERSE
    # Jane Goodall, but not Jennifer Anniston.
    apart = OSA.normalized_similarity(term.word, other.word) < 0.6
    return apart and term.start > 0 and term.text.istitle() and other.text.istitle()
