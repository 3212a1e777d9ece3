"""How an answer ties its facts together: which causes which, and under what condition.

A judge of points reads one fact at a time, and so sees neither.
"""

import re
from collections.abc import Iterator, Set
from itertools import product
from typing import NamedTuple

from treesim.grading.ruling import Rule, Ruling
from treesim.grading.terms import content_keys, has_denial, quoted
from treesim.text.sentences import sentence_spans

_LINK = re.compile(
    r"\b(?:(?:is|are|was|were) )?(?:"
    r"(?P<cause_follows>because(?: of)?|(?:due|owing) to|(?:caused|driven|triggered) by"
    r"|(?:as a|a|the) (?:result|consequence) of|result(?:s|ed)? from)"
    r"|so(?! (?:much|many|far|that)\b)|therefore|thus|hence|as a result|(?:which|that) is why"
    r"|caus(?:es|ed|ing)|(?:leads?|led|leading) to|result(?:s|ed|ing) in"
    r"|the (?:cause of|reason for))\b",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r"\b(?:(?<!not )only (?:if|when|for|with|on|after)|unless|except|provided that|as long as"
    r"|(?<!even )(?<!\bas )(?<!know )if(?! I\b))\b[^,;.]*"  # not "let me know if" or "if I recall"
    r"|\b(?:for|to|on|with) (?:[\w-]+ ){1,4}only\b(?= *[,;.!]|$)",
    re.IGNORECASE,
)
_RESTRICTING = re.compile(
    r"\b(?:only|if|when(?:ever)?|once|unless|except|provid(?:ed|ing)|as long as|must)\b", re.I
)
_MOST = 0.6  # of a fact's words, for a stretch to be about that fact
_IDLE = "a", "an", "the", "and"


class _Link(NamedTuple):
    cause: str
    effect: str

    def agrees(self, other: "_Link") -> bool:
        """By the words that only one side of a link has."""
        ours, theirs = (
            [content_keys(a) - content_keys(b) for a, b in (it, it[::-1])] for it in (self, other)
        )
        return all(map(_holds, theirs, ours))


def rule_on_same_cause(answer: str, reference: str) -> Ruling | None:
    """Each text is one link, between the same two phrases."""
    texts = answer, reference
    if not all(map(_LINK.search, texts)) or any(map(has_denial, texts)):
        return None
    if any(len(_sentences(text)) > 1 or "?" in text for text in texts):
        return None
    ours, theirs = ([[*map(_wording, link)] for link in _links(text)] for text in texts)
    if len(ours) == 1 and all(ours[0]) and ours == theirs:
        return Rule.cause_stated("The answer has the reference's cause and effect.")
    return None


def rule_on_logic(answer: str, reference: str, question: str) -> Ruling | None:
    """It can only take a pass away."""
    if _turns_a_cause(answer, reference):
        return Rule.cause_turned("The answer turns cause and effect round.")
    for verb, text, other in ("adds", answer, reference), ("lacks", reference, answer):
        if condition := _own_condition(text, other, question):
            return Rule.condition_differs(f"The answer {verb} a condition: {quoted(condition)}.")
    return None


def _turns_a_cause(answer: str, reference: str) -> bool:
    wanted = list(_links(reference))
    pairs = list(product(wanted, _links(answer) if wanted else ()))
    if any(ours.agrees(theirs) for ours, theirs in pairs):
        return False
    return any(ours.agrees(_Link(theirs.effect, theirs.cause)) for ours, theirs in pairs)


def _own_condition(text: str, other: str, question: str) -> str | None:
    """One under which `text` says what `other` says outright."""
    if not _CONDITION.search(text) or _RESTRICTING.search(f"{other} {question}"):
        return None
    if (
        len(stated := content_keys(other)) < 2
    ):  # a bare yes or name leaves the details to the other text
        return None
    for sentence in _sentences(text):
        if found := _CONDITION.search(sentence):
            own = content_keys(_RESTRICTING.sub("", found[0]))
            is_new = bool(own) and own.isdisjoint(stated | content_keys(question))
            if is_new and _holds(content_keys(sentence), stated):
                return found[0]
    return None


def _links(text: str) -> Iterator[_Link]:
    sentences = _sentences(text) if _LINK.search(text) else []
    for earlier, sentence in zip(["", *sentences], sentences, strict=False):
        found = list(_LINK.finditer(sentence))
        starts, stops = [0, *(it.end() for it in found)], [*(it.start() for it in found), None]
        parts = [sentence[start:stop] for start, stop in zip(starts, stops, strict=True)]
        for link, before, after in zip(found, parts, parts[1:], strict=False):
            if not link["cause_follows"]:
                yield _Link(before if link.start() else earlier, after)
            elif link.start():
                yield _Link(after, before)
            else:  # "Because it rained, it is wet"
                yield _Link(*after.partition(",")[::2])


def _holds(keys: Set[str], wanted: Set[str]) -> bool:
    return bool(wanted) and len(keys & wanted) >= _MOST * len(wanted)


def _sentences(text: str) -> list[str]:
    return [text[start:stop] for start, stop in sentence_spans(text)]


def _wording(text: str) -> list[str]:
    return [word for it in text.lower().split() if (word := it.strip(",.!")) and word not in _IDLE]
