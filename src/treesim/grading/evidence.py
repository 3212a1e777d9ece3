"""An answer as statements, and those of them that bear on each point of a reference."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from treesim.grading.final_answer import set_aside
from treesim.grading.points import Claim
from treesim.grading.statement import rarity
from treesim.grading.terms import Passage, Term, content_keys
from treesim.resources.pipeline import Pipeline
from treesim.text.edited import EditedText, Span
from treesim.text.outline import Piece, pieces
from treesim.text.values.value import Agreement, Meaning, agreement, comparable
from treesim.text.vectors.lookup import pipeline_vectors

# A plain answer of up to this many words is read whole for every point.
WHOLE_WORDS = 32
# The most words that further statements may bring the evidence to, and the most statements.
MOST_WORDS, MOST_STATEMENTS = 70, 3
# A further statement must add this share of the point.
_GAIN = 0.1
# Two words' cosine counts from here, and what a pronoun stands for counts for this much.
_UNRELATED, _ABOUT = 0.3, 0.5
_FRAGMENT_WORDS, _SUBSTANTIAL, _MOST_RIVALS, _NEARLY = 5, 4, 8, 0.8
# Questions, offers and greetings claim nothing.
_COURTESY = re.compile(
    r"[?:]$|\b(?:let (?:me|us) know|feel free|(?:happy|glad|sorry) to"
    r"|thanks?|hope|here(?:'s| is))\b",
    re.I,
)
_LEANING = re.compile(r"(?:it|its|they|their|he|she|his|her|this|that|these|those)\b", re.I)
_CORRECTION = re.compile(r"\W*(?:correction|actually|edit|update|wait|sorry)\b[,:]", re.I)
_JOINT = re.compile(r"(?:[,;]|,? (?:and|but|while|whereas)) (?:(?:and|but|while|whereas) )?")


@dataclass(frozen=True, slots=True)
class Evidence:
    text: str  # what a judge reads, with any headings
    spans: tuple[Span, ...]  # where the answer has it
    share: float  # of the point's words that it has, or has the like of
    context: str = ""  # the heading, item or row that it stands under
    disputed: bool = False  # it gives the point's subject a value that belongs to something else

    def question(self, asked: str) -> str:
        """The question, if the evidence cannot be understood without it."""
        leans = len(self.text.split()) <= _FRAGMENT_WORDS or _LEANING.match(self.text)
        return asked if leans else ""


class Statements:
    def __init__(self, answer: str, question: str = "", pipeline: Pipeline = "small") -> None:
        self.pipeline, (self._final, self.notes) = pipeline, set_aside(answer, question)
        self.pieces = [each for piece in pieces(self._final.text) for each in piece.sentences()]
        self.terms = [_content(f"{it.block.context}: {it.text}") for it in self.pieces]
        self.sizes = [len(f"{it.block.context} {it.text}".split()) for it in self.pieces]
        self._plain = not any(it.block.context or _CORRECTION.match(it.text) for it in self.pieces)
        flat = [term for terms in self.terms for term in terms]
        self._words = {word: at for at, word in enumerate(dict.fromkeys(it.word for it in flat))}
        self._vectors = self._embed(list(self._words))
        self._columns = np.array([self._words[it.word] for it in flat], int)
        self._keys = np.array([it.key for it in flat], object)
        self._values = [(at, it) for at, it in enumerate(flat) if it.value]
        self._owners = np.repeat(np.arange(len(self.terms)), [len(it) for it in self.terms])
        self._holders = Counter(key for terms in self.terms for key in {it.key for it in terms})

    def is_plain(self, most_words: int) -> bool:
        """Whether it can be read whole: it is short, with no heading, table or correction."""
        return self._plain and sum(self.sizes) <= most_words

    def evidence(self, claim: Claim) -> Evidence:
        if not self.pieces:
            return Evidence("", (), 0.0)
        own = _content(claim.text)
        terms = own + _content(claim.about)
        # A word that many statements have does not say which of them is meant.
        weights = np.array(
            [rarity(it, self.pipeline) / max(self._holders[it.key], 1) ** 0.5 for it in terms]
        )
        weights[len(own) :] *= _ABOUT
        weights /= weights.sum() or 1
        matches, is_value = self._matches(terms), np.array([bool(it.value) for it in terms], bool)
        # A value belongs to what it describes, so the words choose and a value breaks ties.
        merits = np.where(is_value, 0.1, 1) * weights @ matches
        best = int(merits.argmax())
        corrected = self._corrected(merits)
        if rival := corrected or self._rival(merits, terms, weights):
            found = (self._span(rival),), float(weights @ matches[:, best]), rival.block.context
            return Evidence(_with_context([rival]), *found, disputed=not corrected)
        chosen = [best]
        while len(chosen) < MOST_STATEMENTS:
            gains = weights @ (matches - matches[:, chosen].max(axis=1, keepdims=True)).clip(0)
            if gains.max() < _GAIN or not self._fits([*chosen, more := int(gains.argmax())]):
                break
            chosen.append(more)
        spans = tuple(self._span(self.pieces[it]) for it in sorted(chosen))
        share = float(weights @ matches[:, chosen].max(axis=1, initial=0))
        if self.is_plain(WHOLE_WORDS):
            chosen = list(range(len(self.pieces)))
        elif best and _LEANING.match(self.pieces[best].text) and self._fits([*chosen, best - 1]):
            chosen.append(best - 1)
        text = _with_context([self.pieces[it] for it in sorted({*chosen})])
        return Evidence(text, spans, share, self.pieces[best].block.context)

    def beyond(self, known: str, used: Collection[Span]) -> list[Piece]:
        """The substantial statements that are no evidence, and that `known` has little of."""
        keys = content_keys(known)
        found = []
        for piece in self.pieces:
            start, stop = self._span(piece)
            if _COURTESY.search(piece.text) or any(start <= it[0] < stop for it in used):
                continue
            own = _content(piece.text)
            new = sum(1 + bool(it.value) for it in own if it.key not in keys)
            found += [piece] * (new >= max(_SUBSTANTIAL, len(own) / 2))
        return found

    def _span(self, piece: Piece) -> Span:
        return self._final.source(*piece.span)

    def _fits(self, chosen: Sequence[int]) -> bool:
        return sum(self.sizes[it] for it in {*chosen}) <= MOST_WORDS

    def _matches(self, terms: Sequence[Term]) -> np.ndarray:
        """For each term and each statement, how nearly the statement has it, from 0 to 1."""
        cosines = (self._embed([it.word for it in terms]) @ self._vectors.T).round(5)
        near = 0.8 * ((cosines[:, self._columns] - _UNRELATED) / (1 - _UNRELATED)).clip(0)
        matches = np.zeros((len(terms), len(self.pieces)))
        for row, term in enumerate(terms):
            if term.value:
                near[row] = 0
                near[row, [at for at, it in self._values if _agree(term, it)]] = 1
            near[row, self._keys == term.key] = 1
            np.maximum.at(matches[row], self._owners, near[row])
        return matches

    def _corrected(self, merits: np.ndarray) -> Piece | None:
        """A later statement that is about the point, and says that it takes the place of others."""
        later = range(int(merits.argmax()) + 1, len(merits))
        found = [it for it in later if merits[it] >= max(_NEARLY * merits.max(), 0.5)]
        return next(
            (self.pieces[it] for it in found[::-1] if _CORRECTION.match(self.pieces[it].text)), None
        )

    def _rival(
        self, merits: np.ndarray, terms: Sequence[Term], weights: np.ndarray
    ) -> Piece | None:
        """The part of a statement that gives the point's subject another value.

        Read with the rest of the answer, which has the right value elsewhere, it could pass.
        """
        values = [it for it in terms if it.value]
        # With several values, the point itself says which belongs where.
        if len(values) != 1 or not any(_agree(values[0], it) for _, it in self._values):
            return None
        # The items of one parent, or the cells of one row, are about it alike.
        near = np.argsort(-merits, kind="stable")[:_MOST_RIVALS]
        parts = [it for at in near for it in _by_value(self.pieces[at])]
        held = [_content(f"{it.block.context}: {it.text}") for it in parts]
        keys = [{it.key for it in own if not it.value} for own in held]
        shares = [weights @ [it.key in own for it in terms] for own in keys]
        nearest = [at for at, share in enumerate(shares) if share == max(shares)]
        if any(_agree(values[0], it) for at in nearest for it in held[at]):
            return None
        disputed = (at for at in nearest if any(_disputes(values[0], it) for it in held[at]))
        return next((parts[at] for at in disputed), None)

    def _embed(self, words: Sequence[str]) -> np.ndarray:
        table = pipeline_vectors(self.pipeline).embed(words).astype(float)
        return table / np.linalg.norm(table, axis=1, keepdims=True).clip(1e-9)


def says_only(text: str, other: str) -> bool:
    return content_keys(text) <= content_keys(other)


def is_scattered(text: str, other: str) -> bool:
    """Whether `other` has a phrase's words only in different clauses or items."""
    if _JOINT.search(text) or not says_only(text, other):
        return False
    return not any(says_only(text, it) for it in _JOINT.split(other))


def changes_an_address(text: str, other: str) -> bool:
    """To a judge, two addresses look alike. Only one of them works."""
    ours = _addresses(text)
    theirs = _addresses(other) if ours else set()
    return bool(ours - theirs and theirs - ours)


def _addresses(text: str) -> set[Meaning]:
    values = (it.value for it in _content(text) if it.value)
    return {it.meanings[0] for it in values if it.dimension == "address"}


def _content(text: str) -> list[Term]:
    return [term for term in Passage(EditedText(text)).terms if term.content]


def _agree(ours: Term, theirs: Term) -> bool:
    if not (ours.value and theirs.value):
        return False
    return agreement(ours.value, theirs.value) is not Agreement.DIFFERENT


def _disputes(ours: Term, theirs: Term) -> bool:
    """Whether one value could stand in the other's place."""
    if not (ours.value and theirs.value):
        return False
    return ours.value.bare == theirs.value.bare and comparable(ours.value, theirs.value)


def _by_value(piece: Piece) -> Iterator[Piece]:
    """The statement, cut between its values. Brackets stay with what they describe."""
    values, start = [it for it in _content(piece.text) if it.value], 0
    for one, other in pairwise(values):
        joint = _JOINT.search(piece.text, one.stop, other.start + 1)
        if joint and piece.text.count("(", 0, joint.end()) <= piece.text.count(")", 0, joint.end()):
            yield piece.part(start, joint.start())
            start = joint.end()
    yield piece.part(start, len(piece.text))


def _with_context(chosen: Sequence[Piece]) -> str:
    sentences, context = [], ""
    for piece in chosen:
        lead = f"{piece.block.context}: " if piece.block.context not in ("", context) else ""
        context, text = piece.block.context, piece.text
        sentences.append(lead + text + "." * text[-1].isalnum())
    return " ".join(sentences)
