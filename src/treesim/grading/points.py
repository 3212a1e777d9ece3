"""The points of a reference: the facts that it states, or the items that its author listed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from treesim.grading.clauses import antecedent, clauses_of, is_clause
from treesim.grading.final_answer import is_structured
from treesim.grading.keys import choices_in, key_in
from treesim.grading.lists import items_of
from treesim.grading.terms import NEGATORS, Passage, has_denial
from treesim.text.edited import EditedText, Span, token_spans
from treesim.text.outline import Piece, pieces
from treesim.text.parsing.parser import Parser
from treesim.text.parsing.sentence import Sentence

_NUMBER = r"\d+(?:\.\d+)?|one|two|three"
_MARKS = re.compile(
    rf"\s*(?:[(\[]\s*({_NUMBER})\s*(?:marks?|points?|pts?)\s*[)\]]|\[(\d)\](?=[.;]?$))[.;,]?\s*",
    re.I,
)
_COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_COUNT = r"(one|two|three|four|five|[1-9])"
_SOME_OF = re.compile(
    rf"(?:any |at least |\b(?=\w+ (?:of|from) the following)){_COUNT} (?:of|from)\b", re.I
)
_NAME_SOME = re.compile(
    rf"\b(?:name|give|list|state|mention|identify|describe|suggest) (?:any |at least )?{_COUNT}\b",
    re.I,
)
_EXAMPLE = re.compile(
    r"(?<=\w)(?: \((?:e\.?g\b|for example)[^()]*\)|,? e\.g\b.*|, for example,? \w.*)", re.I
)
# A lead-in that speaks of the marking, and is no part of any fact.
_RUBRIC = re.compile(
    r"\b(?:points?|marks?|answers?|responses?|mentions?|following|criteria|steps)\b", re.I
)
_NOTE = re.compile(
    r"\(?(?:(?:do not|don't|also) (?:accept|allow|credit)|accept|reject|ignore)\b", re.I
)
_BRACKETED_NOTE = re.compile(rf"(?=\(){_NOTE.pattern}[^()]*\)[.;]?\s*", re.I)
_YES_OR_NO = re.compile(r"(?:yes|no|true|false)(?:[,.:;!] *| - )", re.I)
# From this many words, an item says enough without its heading.
_FULL = 7
_BRIEF = 3  # points, in two sentences
# Short names are often parsed as clauses, and long sentences sometimes as names.
_LEAST_WORDS, _MOST_WORDS = 3, 7


@dataclass(frozen=True, slots=True)
class Claim:
    text: str  # what an answer has to state
    span: Span  # where the reference has it
    sentence: int = 0  # claims of one sentence share this number
    weight: float = 1.0
    clause: bool = False  # it says something, and is no bare name or value
    about: str = ""  # what its pronoun stands for
    listed: bool = False  # its author set it apart
    key: str = ""  # its text with what else to accept or reject, if its author says
    notes: str = ""  # what the scheme accepts or rejects for any point

    @property
    def shown(self) -> str:
        """With what a leading pronoun stands for."""
        pronoun, _, rest = self.text.partition(" ")
        stands = self.about and pronoun.lower() in ("it", "they", "these", "he", "she")
        return f"{pronoun} [{self.about}] {rest}" if stands else self.text


def whole_claim(reference: str) -> Claim:
    return Claim(" ".join(reference.split()), (0, len(reference)))


@lru_cache(maxsize=4096)
def claims_of(reference: str, question: str = "") -> tuple[Claim, ...]:
    """In the reference's order. What the question gives away is no claim."""
    reference = _without_total(reference)
    units = [unit for piece in pieces(reference) for unit in _units(piece)]
    scheme = key_in(reference) and sum(marks is not None for _, marks in units) > 1
    if is_structured(reference, question) and not scheme:
        return (whole_claim(reference),)
    # A line that only says what to accept is about every point.
    notes = [piece.text for piece, _ in units if scheme and _NOTE.match(piece.text)]
    units = [it for it in units if it[0].text not in notes and not it[0].text.endswith(":")]
    parses = Parser(False, False, 0, "small").parse([piece.text for piece, _ in units])
    claims: list[Claim] = []
    for number, ((piece, marks), parse) in enumerate(zip(units, parses, strict=True)):
        size = len(piece.text.split())
        clause = size >= _LEAST_WORDS and (is_clause(parse) or size > _MOST_WORDS)
        earlier = parses[number - 1] if number and marks is None else None
        about = _words(earlier, antecedent(earlier, parse.words[0])) if earlier else ""
        claim = Claim(piece.text, piece.span, number, marks or 1.0, clause, about)
        if marks is not None:
            claims.append(_in_context(_keyed(claim, notes), piece.block.context))
        elif not is_clause(parse) and (items := _items(claim, piece)):
            claims += items
        else:
            claims += _clauses(claim, piece, parse) if clause else [claim]
    given = Passage(EditedText(question))
    asked = [
        claim
        for claim in claims
        if units[claim.sentence][1] is not None or not _is_given(claim, given)
    ]
    # An example shows what is meant, and is not owed.
    kept = [replace(it, text=_EXAMPLE.sub("", it.text)) for it in asked or claims]
    return tuple(kept) or (whole_claim(reference),)


def as_one(reference: str, claims: Sequence[Claim]) -> str | None:
    """The reference as a person would judge it at a glance, unless it has separate facts."""
    reference = _without_total(reference)
    if len(claims) == 1:
        return claims[0].text if claims[0].listed else reference
    names = not any(it.clause for it in claims) and not _MARKS.search(reference)
    sentences = len({it.sentence for it in claims})
    brief = sentences == 1 or (sentences == 2 and len(claims) <= _BRIEF)
    brief = brief and not any(it.listed for it in claims)
    return reference if names or brief else None


def needed_of(reference: str, question: str, claims: Sequence[Claim]) -> int:
    """How many of the points an answer owes: all, unless any few of a list will do."""
    some = _SOME_OF.search(reference, 0, claims[0].span[0])
    # Points with marks of their own, or a question with two demands, are all owed.
    if not (some or _MARKS.search(_without_total(reference)) or " and " in question):
        some = _NAME_SOME.search(question)
    if not some or any(it.clause and not it.listed for it in claims):
        return len(claims)
    return min(int(_COUNTS.get(some[1].lower(), some[1])), len(claims))


def worth_of(reference: str, claims: Sequence[Claim], needed: int) -> float:
    """A question's marks: its stated total, those of the points that its author set apart, or 1."""
    if total := _MARKS.search(reference, len(_without_total(reference))):
        count = (total[1] or total[2]).lower()
        return float(_COUNTS.get(count, count)) or 1.0
    weights = sorted((it.weight for it in claims), reverse=True)
    return sum(weights[:needed]) if any(it.listed for it in claims) else 1.0


def _without_total(reference: str) -> str:
    """A lone number of marks at the end is for the whole question."""
    found = list(_MARKS.finditer(reference))
    lone = len(found) == 1 and found[0].end() == len(reference) and "\n" not in reference.strip()
    return (reference[: found[0].start()] if lone else "") or reference


def _units(piece: Piece) -> Iterator[tuple[Piece, float | None]]:
    """Points as they were written, each with its marks, and other sentences with None."""
    if len(choices := choices_in(piece.text)) > 1 and not _MARKS.search(piece.text):
        yield from ((piece.part(*span), 1.0) for span in choices)
        if note := _NOTE.search(piece.text, choices[-1][1]):
            yield piece.part(note.start(), len(piece.text)), None
        return
    start = 0
    for found in _MARKS.finditer(piece.text):
        count = (found[1] or found[2]).lower()
        note = _BRACKETED_NOTE.match(piece.text, found.end())
        if found.start() > start:
            part = piece.part(start, note.end() if note else found.start())
            unmarked = Piece(part.edited.replaced(_MARKS, " "), part.block)
            yield unmarked, float(_COUNTS.get(count, count))
        start = (note or found).end()
    if start == len(piece.text):
        return
    rest = piece.part(start, len(piece.text))
    if piece.block.item:
        yield from ((rest.part(*line.span()), 1.0) for line in re.finditer(".+", rest.text))
        return
    # What follows a yes or a no gives the facts behind it.
    if (opening := _YES_OR_NO.match(rest.text)) and opening.end() < len(rest.text):
        rest = rest.part(opening.end(), len(rest.text))
    yield from ((sentence, None) for sentence in rest.sentences())


def _keyed(claim: Claim, notes: Sequence[str]) -> Claim:
    claim = replace(claim, listed=True, notes="; ".join(notes))
    if not (key := key_in(claim.text)):
        return claim
    return replace(claim, text=claim.text[slice(*key.accepted[0])].strip(" ;"), key=claim.text)


def _in_context(claim: Claim, context: str) -> Claim:
    denies = has_denial(context)
    needless = claim.clause and len(claim.text.split()) >= _FULL
    if context and (
        denies or not (needless or _RUBRIC.search(context) or _SOME_OF.search(context))
    ):
        return replace(claim, text=f"{context}: {claim.text}", clause=True)
    return claim


def _clauses(claim: Claim, piece: Piece, parse: Sentence) -> Iterator[Claim]:
    clauses, spans = clauses_of(parse), token_spans(piece.text, parse.words)
    if len(clauses) == 1 or None in spans:
        yield claim
        return
    for tokens, borrowed in clauses:
        first, last = spans[tokens[0]], spans[tokens[-1]]
        assert first is not None
        assert last is not None
        part = piece.part(first[0], last[1])
        text = f"{_words(parse, borrowed)} {part.text}".strip()
        about = claim.about if 0 in (*tokens, *borrowed) else _own_antecedent(parse, tokens)
        yield replace(claim, text=text, span=part.span, about=about)


def _own_antecedent(parse: Sentence, tokens: range) -> str:
    found = antecedent(parse, parse.words[tokens[0]])
    return _words(parse, found) if found.stop <= tokens.start else ""


def _items(claim: Claim, piece: Piece) -> list[Claim]:
    """A list in running text, such as "red, green and blue"."""
    terms = (passage := Passage(piece.edited)).terms
    parts = [piece.part(terms[it[0]].start, terms[it[-1]].stop) for it in items_of(passage)]
    return [replace(claim, text=part.text, span=part.span, clause=False) for part in parts]


def _is_given(claim: Claim, question: Passage) -> bool:
    if not claim.clause or "or" in question.keys:
        return False
    terms = Passage(EditedText(claim.text)).terms
    return all(it.key in question.keys for it in terms if it.content or it.word in NEGATORS)


def _words(parse: Sentence, tokens: range) -> str:
    return "".join(parse.words[it] + " " * parse.spaces[it] for it in tokens).strip()
