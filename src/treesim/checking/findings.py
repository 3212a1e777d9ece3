"""What the two judges find for each answer: as a whole, and for each point of each reference."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from treesim.checking.inputs import Case
from treesim.checking.judge import Examined, Judge
from treesim.checking.verdict import RIGHT_PROBABILITY, WRONG_PROBABILITY
from treesim.data.pairs import Answer
from treesim.errors import DataError
from treesim.grading.evidence import (
    WHOLE_WORDS,
    Evidence,
    Statements,
    changes_an_address,
    is_scattered,
    says_only,
)
from treesim.grading.logic import rule_on_logic
from treesim.grading.points import Claim, as_one, claims_of, needed_of
from treesim.grading.reading import cleaned, read_answer
from treesim.grading.ruling import Outlook, Rule, Ruling, is_undecided
from treesim.grading.terms import has_denial, quoted
from treesim.text.lexicons.words import is_content

MOST_POINTS = 200
_SENTENCE_WORDS, _REPLY_WORDS = 6, 80
_REJECTING = Rule.rejected, Rule.rejected_too
_OPERATOR = re.compile(r"[=*^+]| [/-] ")  # around which the order matters


@dataclass
class Comparison:
    """An answer beside one of its references."""

    case: Case
    reference: str
    claims: Sequence[Claim]
    whole: Examined | None = None  # only a brief reference is judged as a whole
    judged: list[Examined] = field(default_factory=list)  # for each claim, or for none

    def brief(self, taught: bool) -> str | None:
        """The reference, if it is to be judged as a whole too.

        In a long answer, or one with headings or tables, the evidence has to be found first.
        """
        named = _is_title(self.reference) and not self.reference.rstrip().endswith(".")
        sentences = all(it.clause for it in self.claims) and not named
        # A reply to a question is one thought for longer than a text that answers none.
        most = _REPLY_WORDS if self.case.question else WHOLE_WORDS
        if sentences and not taught and not self.statements.is_plain(most):
            return None
        return as_one(self.reference, self.claims)

    @property
    def names(self) -> bool:
        """Whether the reference is only a name, a value or a list of them."""
        return not any(it.clause for it in self.claims)

    @property
    def facts(self) -> bool:
        """Whether the reference states several things."""
        return len(self.claims) > 1 and not self.names

    @property
    def ruling(self) -> Ruling | None:
        """On the whole answer. One that is empty or declines gets the same on every point."""
        if self.whole:
            return self.whole.ruling
        first, *others = (it.ruling for it in self.judged)
        return first if first and first.fails and all(it == first for it in others) else None

    def is_silent(self, at: int, stated: Sequence[int]) -> bool:
        """Whether a claim's evidence only states another claim, or names another of the choices."""
        own = self.evidence[at]
        if self.names and self.ruling and self.ruling.rule is Rule.item_missing:
            return True
        if self.names and self.needed < len(self.claims) and not self.claims[at].key:
            return not says_only(self.claims[at].text, own.text)
        others = [self.claims[it] for it in stated if self.evidence[it].spans == own.spans]
        return not own.disputed and any(says_only(own.text, it.text) for it in others)

    def unstated(self, at: int) -> str:
        """A claim's least stated phrase, where the judge has read it as it was typed."""
        claim = self.claims[at]
        examined = self.judged[at] if self.judged else self.whole
        phrase = examined.unstated if examined and claim.clause else ""
        return phrase if phrase in claim.text else ""

    @cached_property
    def needed(self) -> int:
        return needed_of(self.reference, self.case.question, self.claims)

    @cached_property
    def statements(self) -> Statements:
        return Statements(self.case.answer, self.case.question)

    @cached_property
    def evidence(self) -> list[Evidence]:
        return list(map(self.statements.evidence, self.claims))


def compare(
    cases: Sequence[Case], whole: Judge, points: Judge, taught: bool
) -> list[list[Comparison]]:
    """For each answer, the brief reference that counts, and every other one."""
    found = [_comparisons(case) for case in cases]
    texts = [[it.brief(taught) for it in own] for own in found]
    glances = [
        case._replace(references=tuple(text for text in own if text is not None))
        for case, own in zip(cases, texts, strict=True)
    ]
    for own, as_whole, examined in zip(found, texts, whole.examine(glances), strict=True):
        brief = [it for it, text in zip(own, as_whole, strict=True) if text is not None]
        own[:] = [it for it, text in zip(own, as_whole, strict=True) if text is None]
        if examined:
            own.insert(0, counting := brief[examined.answer_to])
            counting.whole = examined
    threshold = whole.limits.threshold
    wanted = [it for own in found for it in own if _needs_points(it, taught, threshold)]
    asked = [
        Case(evidence.text, (claim.text,), evidence.question(it.case.question))
        for it in wanted
        for claim, evidence in zip(it.claims, it.evidence, strict=True)
    ]
    results = points.examine(asked)
    for comparison in wanted:
        found_for = zip(comparison.claims, comparison.evidence, results, strict=False)
        comparison.judged = [
            _by_logic(comparison, claim, evidence, _by_words(claim, evidence, it))
            for claim, evidence, it in found_for
            if it
        ]
    return found


def _by_words(claim: Claim, evidence: Evidence, examined: Examined) -> Examined:
    """What needs no judge: another value, what a scheme accepts or rejects, or a list's item."""
    answer, asked = examined.answer, evidence.text
    if evidence.disputed:
        examined = examined._replace(opposed=True)
    ruling = _ruling(asked, f"{claim.text.rstrip('.')}; {claim.notes}") if claim.notes else None
    if ruling and ruling.rule in _REJECTING:  # it spoils no one point, so a person decides
        examined = _doubted(examined, ruling.reason)
    if claim.key and (ruling := _ruling(asked, claim.key)):
        if ruling.rule in _REJECTING:
            noted = replace(answer, notes=(*answer.notes, ruling.reason))
            return examined._replace(answer=noted, probability=WRONG_PROBABILITY, opposed=True)
        if ruling.outlook is Outlook.RIGHT:
            return examined._replace(probability=RIGHT_PROBABILITY)
    if changes_an_address(claim.text, asked):
        return examined._replace(probability=WRONG_PROBABILITY, opposed=True)
    plain = not (claim.clause or has_denial(asked) or answer.doubts or _OPERATOR.search(claim.text))
    if plain and answer.marking.complete and not is_scattered(claim.text, asked):
        return examined._replace(probability=RIGHT_PROBABILITY)
    return examined


def _by_logic(
    comparison: Comparison, claim: Claim, evidence: Evidence, examined: Examined
) -> Examined:
    """What only the claim's whole sentence shows."""
    spans = [it.span for it in comparison.claims if it.sentence == claim.sentence]
    sentence = comparison.reference[spans[0][0] : spans[-1][1]]
    if not (ruling := rule_on_logic(evidence.text, sentence, comparison.case.question)):
        return examined
    examined = _doubted(examined, ruling.reason)
    failed = ruling.fails and not comparison.whole  # the whole's own ruling leaves partial credit
    return examined._replace(probability=WRONG_PROBABILITY, opposed=True) if failed else examined


def _doubted(examined: Examined, reason: str) -> Examined:
    notes = *examined.answer.notes, reason
    return examined._replace(answer=replace(examined.answer, notes=notes, doubts=(reason,)))


def _ruling(evidence: str, reference: str) -> Ruling | None:
    return read_answer(Answer(evidence, reference), "small").marking.ruling


def _comparisons(case: Case) -> list[Comparison]:
    found = []
    for reference in filter(cleaned, dict.fromkeys(case.references)):
        claims = claims_of(reference, cleaned(case.question))
        if len(claims) > MOST_POINTS:
            raise DataError(
                f"The reference {quoted(reference)} has {len(claims):,} points, and the limit is "
                f"{MOST_POINTS}. Divide it among several rows."
            )
        found.append(Comparison(case, reference, claims))
    return found


def _needs_points(comparison: Comparison, taught: bool, threshold: float) -> bool:
    """A lone point is read a second time only where that could change a verdict of our own."""
    if not (whole := comparison.whole):
        return True
    if len(comparison.claims) > 1:
        return not (whole.ruling and whole.ruling.rule is Rule.equal)
    passes = whole.probability >= threshold and not taught
    open_ = is_undecided(whole.ruling) or (
        whole.ruling and whole.ruling.rule is Rule.phrase_reworded
    )
    (claim,) = comparison.claims
    # The parser takes "The heart pumps blood around the body." for a name.
    stopped = claim.text.endswith(".") and len(claim.text.split()) >= _SENTENCE_WORDS
    sentence = (claim.clause or stopped) and not (
        _is_title(claim.text) and whole.answer.marking.short
    )
    return bool(passes and sentence and open_)


def _is_title(text: str) -> bool:
    """A title such as "Love Is Blind" parses as a clause, and is a name."""
    return not any(word.islower() and is_content(word) for word in text.split())
