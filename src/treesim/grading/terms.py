"""A text as words and values, with its clauses and what it denies."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from treesim.text.edited import EditedText, Span
from treesim.text.lexicons.opposites import word_set
from treesim.text.lexicons.stems import root
from treesim.text.lexicons.words import STOP_WORDS
from treesim.text.sentences import sentence_spans
from treesim.text.values.reader import read_values
from treesim.text.values.value import Value

_WORD = re.compile(
    r"(?:[A-Z]\.){2,}|[^\W_]+?(?=n't\b)|n't\b|(?<=\w)'(?:s|re|ve|ll|d|m)\b|[^\W_]+(?:\+\+|#(?!\w))?"
)
_PAUSE = re.compile(r"[,;:()\[\]!?\n–—]|\.(?!\w)| - ")
# Function words that can be the whole point of an answer.
_TELLING = word_set("up down out off over under above below before after same both against")
NEGATORS = word_set("not n't never cannot no non none nobody nothing neither nor without")
_CONTRASTS = {("rather", "than"), ("instead", "of"), ("other", "than"), ("opposed", "to")}
_CONTRASTS |= {("anything", "but")}
_FUNCTION_WORDS = (STOP_WORDS - _TELLING) | NEGATORS | {"ca", "wo", "sha", "unlike", "per"}
_CONJUNCTIONS = word_set("but because although though whereas while since however so therefore")
_SUBJECTS = word_set("it they he she we there")
# A denial reaches through these into the next clause: "I don't think it is Paris".
_REPORTING = word_set("think believe true case that sure know if whether say certain mean")
# Words that may stand between a denial and what it denies.
ASIDES = word_set("think believe true case answer correct right sure actually really called named")
_AFTER_I = word_set("think believe am 'm do would 'd guess can have")
_EMPHATIC = word_set("only just merely doubt matter wonder")


@dataclass(slots=True)
class Term:
    text: str
    start: int
    stop: int
    value: Value | None = None
    key: str = ""  # equal for the forms of one word
    content: bool = True
    sentence: int = 0
    clause: int = 0
    denial: int | None = None  # the number of the term that denies this one

    @property
    def word(self) -> str:
        return self.text.lower()


class Passage:
    def __init__(self, edited: EditedText) -> None:
        self.edited, self.text = edited, edited.text
        self.terms = list(_terms(self.text))
        starts = [start for start, _ in sentence_spans(self.text)[1:]]
        sentence = clause = 0
        denial = None
        for number, term in enumerate(self.terms):
            term.key = key_of(term.text)
            term.content = bool(term.value) or self._carries_content(number)
            while sentence < len(starts) and term.start >= starts[sentence]:
                sentence += 1
            if number and self._opens_clause(number):
                clause, denial = clause + 1, None
            term.sentence, term.clause, term.denial = sentence, clause, denial
            if self._denies(number):
                denial = number if denial is None or term.word == "nor" else None
        if not any(term.content for term in self.terms):  # as in "The Who"
            for term in self.terms:
                term.content = True

    @cached_property
    def content(self) -> list[int]:
        return [number for number, term in enumerate(self.terms) if term.content]

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(term.key for term in self.terms)

    def word(self, number: int) -> str:
        return self.terms[number].word if 0 <= number < len(self.terms) else ""

    def gap(self, number: int) -> str:
        """What stands between this term and the one before it."""
        start = self.terms[number - 1].stop if number else 0
        return self.text[start : self.terms[number].start if number < len(self.terms) else None]

    def span(self, first: int, last: int) -> Span:
        """Where these terms, and all between them, were typed."""
        return self.edited.source(self.terms[first].start, self.terms[last].stop)

    def quote(self, first: int = 0, last: int = -1) -> str:
        typed = self.edited.typed[slice(*self.span(first, last))]
        return quoted(typed if "**" in self.text else typed.replace("**", ""))

    def runs(self, numbers: Sequence[int]) -> list[tuple[int, int]]:
        """The first and last of each stretch of these terms that only function words interrupt."""
        found: list[tuple[int, int]] = []
        for number in sorted(numbers):
            between = self.terms[found[-1][1] : number + 1] if found else []
            apart = (
                any(it.content for it in between[1:-1]) or len({it.clause for it in between}) > 1
            )
            found.append((found.pop()[0] if between and not apart else number, number))
        return found

    def _carries_content(self, number: int) -> bool:
        term = self.terms[number]
        if term.word not in _FUNCTION_WORDS:
            return True
        # The A of "vitamin A", and "US" or "May".
        inside = number > 0 and self.gap(number) == " "
        if term.word == "a":
            ends = self.gap(number + 1) != " " or self.word(number + 1) in ("is", "and", "or")
            return ends or (inside and term.text == "A")
        if term.text == "I":  # as in "World War I"
            return (
                inside
                and self.terms[number - 1].text.istitle()
                and self.terms[number - 1].content
                and self.word(number + 1) not in _AFTER_I
            )
        return term.text == "US" or (inside and term.text == "May")

    def _opens_clause(self, number: int) -> bool:
        word, before = self.word(number), self.word(number - 1)
        abbreviated = len(before) == 1 and self.gap(number).strip() == "."
        if (before, word) in _CONTRASTS:
            return False
        if (_PAUSE.search(self.gap(number)) and not abbreviated) or word in _CONJUNCTIONS:
            return True
        return (word in _SUBJECTS and before not in _REPORTING | NEGATORS) or word == "and"

    def _denies(self, number: int) -> bool:
        word, following = self.word(number), self.word(number + 1)
        if word == "no" and number + 1 < len(self.terms):  # not "No. 1", or "No it is Paris"
            return not (self.terms[number + 1].value or following in STOP_WORDS)
        if word in NEGATORS:
            return following not in _EMPHATIC
        return word == "unlike" or (self.word(number - 1), word) in _CONTRASTS


@lru_cache(maxsize=4096)  # one text is compared with many
def content_keys(text: str) -> frozenset[str]:
    return frozenset(it.key for it in Passage(EditedText(text)).terms if it.content)


def has_denial(text: str) -> bool:
    return not NEGATORS.isdisjoint(re.findall(r"n't|\w+", text.lower()))


def quoted(text: str, most: int = 14) -> str:
    words = re.sub(r"(?<=[a-z]{2})\.\s*$", "", text).split()
    shown = " ".join(words[:most])[: 10 * most]
    return f'"{shown}{" ..." * (shown != " ".join(words))}"'


@lru_cache(maxsize=100_000)
def key_of(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold())
    return root("".join(mark for mark in letters if not unicodedata.combining(mark)))


def _terms(text: str) -> Iterator[Term]:
    done = 0
    for value in read_values(text):
        if not value.implied and value.dimension != "operator":
            yield from (Term(it[0], *it.span()) for it in _WORD.finditer(text, done, value.start))
            yield Term(text[value.start : value.stop], value.start, value.stop, value)
            done = value.stop
    yield from (Term(it[0], *it.span()) for it in _WORD.finditer(text, done))
