"""Answers that have each fact of the reference, and tie the facts together in another way.

A judge of points reads one fact at a time, so it finds nothing missing in them.
"""

import re
from collections.abc import Iterator, Set
from itertools import product

from treesim.grading.ruling import Rule, Ruling
from treesim.grading.terms import Passage, quoted
from treesim.text.edited import EditedText
from treesim.text.sentences import sentence_spans

_LINK = re.compile(
    r"\b(?:(?P<cause_follows>because(?: of)?|(?:due|owing) to|(?:caused|driven|triggered) by"
    r"|(?:as a|the) result of|result(?:s|ed)? from)|so(?! (?:much|many|far|that)\b)|therefore|thus"
    r"|hence|(?:which|that) is why|caus(?:es|ed|ing)|(?:leads?|led|leading) to"
    r"|result(?:s|ed|ing) in)\b",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r"\b(?:(?<!not )only (?:if|when|for|with|on|after)|unless|except|provided that|as long as)\b"
    r"[^,;.]*|\b(?:for|to|on|with) (?:[\w-]+ ){1,4}only\b(?= *(?:[,;.!]|$))",
    re.IGNORECASE,
)
_RESTRICTED = re.compile(r"\b(?:only|if|when|unless|except|provided|as long as)\b", re.IGNORECASE)
_MOST = 0.6  # of a fact's words, for a stretch to be about that fact

Link = tuple[frozenset[str], frozenset[str]]  # the words of a cause alone, and of its effect


def rule_on_logic(answer: str, reference: str, question: str) -> Ruling | None:
    return _rule_on_cause(answer, reference) or _rule_on_condition(answer, reference, question)


def _rule_on_cause(answer: str, reference: str) -> Ruling | None:
    wanted = list(_links(reference))
    given = list(_links(answer)) if wanted else []
    if any(_agree(*it) for it in product(wanted, given)):
        return None
    if any(_agree(ours, theirs[::-1]) for ours, theirs in product(wanted, given)):
        return Rule.cause_turned("The answer turns cause and effect round.")
    return None


def _rule_on_condition(answer: str, reference: str, question: str) -> Ruling | None:
    if not _CONDITION.search(answer) or _RESTRICTED.search(f"{reference} {question}"):
        return None
    wanted = _keys(reference)
    for sentence in _sentences(answer):
        found = _CONDITION.search(sentence)
        if found and _holds(_keys(sentence), wanted):
            own = _keys(_RESTRICTED.sub("", found[0]))
            if own and own.isdisjoint(wanted | _keys(question)):
                return Rule.condition_added(f"The answer adds a condition: {quoted(found[0])}.")
    return None


def _links(text: str) -> Iterator[Link]:
    for sentence in _sentences(text) if _LINK.search(text) else ():
        found = list(_LINK.finditer(sentence))
        starts, stops = [0, *(it.end() for it in found)], [*(it.start() for it in found), None]
        parts = [sentence[start:stop] for start, stop in zip(starts, stops, strict=True)]
        for link, before, after in zip(found, parts, parts[1:], strict=False):
            if link["cause_follows"] and not link.start():  # "Because it rained, it is wet"
                after, _, before = after.partition(",")
            cause, effect = map(
                _keys, (after, before) if link["cause_follows"] else (before, after)
            )
            yield cause - effect, effect - cause


def _agree(wanted: Link, given: Link) -> bool:
    return all(map(_holds, given, wanted))


def _holds(keys: Set[str], wanted: Set[str]) -> bool:
    return bool(wanted) and len(keys & wanted) >= _MOST * len(wanted)


def _sentences(text: str) -> list[str]:
    return [text[start:stop] for start, stop in sentence_spans(text)]


def _keys(text: str) -> frozenset[str]:
    return frozenset(it.key for it in Passage(EditedText(text)).terms if it.content)
