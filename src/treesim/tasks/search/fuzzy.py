"""How far two segments differ in their words, as translators' tools count it."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from treesim.differences.unparsed import NEGATIONS as FOREIGN_NEGATIONS
from treesim.text.cleaning.placeholders import PLACEHOLDER
from treesim.text.lexicons.words import NEGATIONS
from treesim.text.parsing.sentence import normalise
from treesim.text.values.numerals import in_words

# Below this share, translators' tools offer no match.
USUAL_FLOOR = 0.75
# Thai, Lao, Chinese and Japanese are counted by the character.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_PUNCTUATION = (
    r"!-/:-@\[-^`{-~\xa1\xab\xbb\xbf\u060c\u061f\u0964\u2010-\u205e\u3000-\u303f"
    r"\uff01-\uff0f\uff1a-\uff1f"
)
_LETTERS = rf"[^\s{_UNSPACED}{_PUNCTUATION}]+"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:(?<!\w)-(?=\d))?{_LETTERS}(?:[-.,:/'’]{_LETTERS})*")
_TOKEN = re.compile(rf"{_WORD.pattern}|\S")
_DIGITS = re.compile(r"(?:(?<!\w)-)?\d+(?:[.,:]\d+)*")
_NEGATIONS = NEGATIONS | FOREIGN_NEGATIONS

_OPPOSITES = frozenset({"negation", "antonym", "roles", "direction", "order", "answer", "operator"})
_NEGATED = "A negation differs."
OPPOSITE = "It may mean the opposite."

Span = tuple[int, int]


class Change(NamedTuple):
    """A stretch of each text. One may be empty."""

    old: Span
    new: Span


def percentage(query: str, match: str) -> int:
    """100 less the edit distance in words, over the longer's. Case or punctuation costs 1."""
    if (query := normalise(query)) == (match := normalise(match)):
        return 100
    words = [_WORD.findall(text.casefold()) or _TOKEN.findall(text) for text in (query, match)]
    longer = max(map(len, words))
    return min(100 * (longer - Levenshtein.distance(*words)) // longer, 99)


def changes(old: str, new: str) -> list[Change]:
    tokens = [list(_TOKEN.finditer(text)) for text in (old, new)]

    def span(side: int, start: int, stop: int) -> Span:
        own = tokens[side]
        if start < stop:
            return own[start].start(), own[stop - 1].end()
        return (own[start - 1].end(),) * 2 if start else (0, 0)

    found, done = [], (0, 0)
    steps = Indel.opcodes(*([token[0] for token in side] for side in tokens))
    for a, b, size in steps.as_matching_blocks():
        if (a, b) != done:
            found.append(Change(span(0, done[0], a), span(1, done[1], b)))
        done = a + size, b + size
    return found


def word_diff(old: str, new: str) -> str:
    """The new text, with [-what the old one had-] and {+what is new+}."""
    parts, done = [], 0
    for (a, b), (start, stop) in changes(old, new):
        gone, added = f"[-{old[a:b]}-]" * (a < b), f"{{+{new[start:stop]}+}}" * (start < stop)
        before, after = old[a - 1 : a] == " ", not start and old[b : b + 1] == " "
        parts += [new[done:start], gone + added if added else " " * before + gone + " " * after]
        done = stop
    return "".join([*parts, new[done:]])


def warnings(old: str, new: str, kinds: Collection[str]) -> list[str]:
    """`kinds` are those of the model's differences. Digits and plain negations need no model."""
    plain = [PLACEHOLDER.sub(" ", text).casefold().replace("’", "'") for text in (old, new)]
    words = [Counter(_WORD.findall(text)) for text in plain]
    digits = [_DIGITS.findall(text) for text in plain]
    denials = [
        sum(count for word, count in side.items() if word in _NEGATIONS or word.endswith("n't"))
        for side in words
    ]
    if not (near := percentage(old, new) >= 100 * USUAL_FLOOR):
        digits = list(map(sorted, digits))  # other wording may put them in another order
    number = "number" in kinds or (digits[0] != digits[1] and not _only_spelt_out(*plain))
    negation = "negation" in kinds or (near and denials[0] != denials[1])
    return ["A number differs."] * number + [_NEGATED] * negation


def may_be_opposite(old: str, new: str, kinds: Collection[str]) -> bool:
    """Such a match has nearly all the right words, and is the worst one to use unread."""
    is_named = not _OPPOSITES.isdisjoint(kinds) or _NEGATED in warnings(old, new, kinds)
    return is_named or _exchanges_placeholders(old, new)


def _exchanges_placeholders(old: str, new: str) -> bool:
    """As "Move {a} to {b}" and "Move {b} to {a}" do, where the words stay in their places."""
    before, after = ([it[0] for it in PLACEHOLDER.finditer(text)] for text in (old, new))
    if before == after or sorted(before) != sorted(after):
        return False
    return percentage(*(PLACEHOLDER.sub("X", it) for it in (old, new))) >= 100 * USUAL_FLOOR


def _only_spelt_out(old: str, new: str) -> bool:
    """Whether the numbers agree once "two" is read as 2."""

    def digits(text: str) -> list[str]:
        for value in reversed(list(in_words(text := text.lower(), "en"))):
            text = f"{text[: value.start]}{value.figure}{text[value.stop :]}"
        return _DIGITS.findall(text)

    return digits(old) == digits(new)
