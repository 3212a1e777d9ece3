"""The rules in their order. The first that has something to say decides."""

from treesim.grading import evasions, lists, phrases, short, values
from treesim.grading.attachments import rule_on_attachments
from treesim.grading.capitals import rule_on_case
from treesim.grading.forms import rule_on_form
from treesim.grading.formulas import is_formula, rule_on_formula
from treesim.grading.logic import rule_on_logic, rule_on_same_cause
from treesim.grading.options import rule_on_options
from treesim.grading.polarity import rule_on_polarity
from treesim.grading.reasons import conflicts
from treesim.grading.ruling import Outlook, Rule, Ruling
from treesim.grading.statement import Statement
from treesim.grading.terms import ASIDES, NEGATORS
from treesim.grading.voice import rule_on_voice

# With this share of the reference's words stated, the one that differs is the point.
_NEARLY_ALL = 0.75


def rule_on(statement: Statement, same: bool) -> Ruling | None:
    """`same` says that the two texts differ in nothing but notation."""
    if not statement.answer.text:
        return Rule.empty("The answer is empty.")
    formula = is_formula(statement)
    ruling = _rule_on_meaning(statement, same, formula)
    # The rules below can only take a pass away.
    if ruling and ruling.fails:
        return ruling
    attached = None if formula else rule_on_attachments(statement)
    taken = attached or rule_on_form(statement, same) or rule_on_case(statement)
    texts = statement.answer.text, statement.reference.text, statement.question.text
    return taken or rule_on_logic(*texts) or ruling


def _rule_on_meaning(statement: Statement, same: bool, formula: bool) -> Ruling | None:
    answer, reference = statement.answer, statement.reference
    if not formula and (same or answer.text == reference.text):
        return Rule.equal("The answer equals the reference.")
    if formula:
        return evasions.rule_on_refusal(statement) or rule_on_formula(statement)
    if not reference.terms:  # a symbol
        held = reference.text in answer.text.split() and "or" not in answer.keys
        return Rule.formula_stated("The answer has the reference's symbol.") if held else None
    if not answer.terms:
        return Rule.empty("The answer has no words.")
    return (
        evasions.rule_on_echo(statement)
        or evasions.rule_on_refusal(statement)
        or rule_on_options(answer.text, reference.text, statement.question.text)
        # Rewriting spells out a small number, which the question's option does not.
        or rule_on_options(answer.text, reference.edited.typed, statement.question.text)
        or rule_on_polarity(statement)
        or rule_on_same_cause(answer.text, reference.text)
        or _rule_on_content(statement)
    )


def _rule_on_content(statement: Statement) -> Ruling | None:
    items = lists.items_of(statement.reference)
    if values.is_value(statement) and not items:
        return values.rule_on_value(statement)
    if ruling := evasions.rule_on_hedge(statement):
        return ruling
    if items:
        return lists.rule_on_list(statement, items)
    if ruling := rule_on_voice(statement):
        return ruling
    phrase = short.phrase_of(statement)
    ruling = phrases.rule_on_phrase(statement, phrase) if phrase else None
    if ruling and ruling.outlook is not Outlook.GUARDED:
        return ruling
    return evasions.rule_on_heap(statement) or _rule_on_sentence(statement) or ruling


def _rule_on_sentence(statement: Statement) -> Ruling | None:
    """An answer in the reference's own words, which turns one of them round."""
    changed = {number for number, _ in statement.replaced}
    rest = [number for number in statement.reference.content if number not in changed]
    if statement.share(rest) < _NEARLY_ALL or not (found := conflicts(statement)):
        return None
    if len(changed) == 1 and not statement.reversed:
        ((number, place),) = statement.replaced
        denials = statement.reference.terms[number].denial, statement.answer.terms[place].denial
        if (denials[0] is None) == (denials[1] is None) and _same_place(statement, number, place):
            return Rule.word_turned(found[0])
    return Rule.denial_differs(found[0]) if _only_denial_differs(statement) else None


def _only_denial_differs(statement: Statement) -> bool:
    answer, reference = statement.answer, statement.reference
    denials = [sum(it.word in NEGATORS for it in each.terms) for each in (answer, reference)]
    clauses = {answer.terms[at].clause for it in statement.reversed for at in statement.places[it]}
    others = [it for it in answer.content if answer.terms[it].clause in clauses]
    others = [it for it in others if it not in statement.used and answer.word(it) not in ASIDES]
    return (
        sorted(denials) == [0, 1] and len(statement.places) == len(reference.content) and not others
    )


def _same_place(statement: Statement, number: int, place: int) -> bool:
    """Whether the two terms' clauses share a word, and the texts name things in the same order."""
    ours, theirs = statement.reference.terms, statement.answer.terms
    firsts = [
        at
        for it in sorted(statement.places)
        if ours[it].clause == ours[number].clause
        for at in [at for at in statement.places[it] if theirs[at].clause == theirs[place].clause][
            :1
        ]
    ]
    # "B is smaller than A" says that A is larger than B.
    return bool(firsts) and (bool(ours[number].value) or firsts == sorted(firsts))
