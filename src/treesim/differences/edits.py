"""Small edits, made by rule, that change what a sentence says."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from treesim.differences.aligned_pair import Side
from treesim.differences.names import MONTHS, WEEKDAYS, name_spans
from treesim.differences.roles import SYMMETRIC
from treesim.text.lexicons.opposites import listed_opposites, word_groups, word_set
from treesim.text.lexicons.words import NEGATIONS
from treesim.text.parsing.sentence import Sentence
from treesim.text.values.numerals import CARDINALS

Edit = dict[range, str]  # the text that replaces each run of tokens
Item = TypeVar("Item")

_PEOPLE, _PLACES = word_groups(
    """Okafor Lindqvist Moreau Tanaka Alvarez Novak Haddad Fischer Priya Marta Daniel Helen,
    Norway Kenya Chile Vietnam Portugal Canada Lisbon Nairobi Osaka Denver Glasgow Mumbai"""
)
_PLACE_MARKERS = word_set("in at from near across into")
_QUANTIFIERS = {"all": "some", "some": "all", "most": "few", "many": "few", "few": "many"}
_QUANTIFIERS |= {"always": "sometimes", "sometimes": "always", "often": "rarely"}
_QUANTIFIERS |= {"usually": "rarely", "rarely": "often", "everyone": "someone"}
_MODALS = {"must": "may", "may": "must", "might": "will", "will": "might", "should": "may"}
_MODALS |= {"can": "must", "could": "must"}
_RELATIONS = {"before": "after", "above": "below", "inside": "outside"}
_RELATIONS |= {other: word for word, other in _RELATIONS.items()}
_PRONOUNS = {"my": "your", "your": "my", "our": "their", "their": "our", "his": "my"}
_PRONOUNS |= {"he": "she", "she": "he", "him": "me", "me": "him", "us": "them", "them": "us"}
_QUESTIONS = {"why": "when", "when": "why", "where": "when", "how": "why"}
_DO = {"VBD": "did", "VBZ": "does", "VBP": "do"}
_WHOLE_AUXILIARIES = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
# These take no regular ending, so they cannot replace an inflected verb.
_IRREGULAR = word_set(
    """be have do go come give take get make lose win find keep leave hold rise fall buy sell sit
    stand lie begin break bring send lend teach forget shut cut put let set run sink grow shrink
    hit sleep wake fly ride freeze hide show know think feel forbid stop drop slip dip ban bar
    admit permit lead build spend pay say speak tell meet catch throw draw strike slide"""
)


def minimal_edits(sentence: Sentence, random: np.random.Generator) -> list[tuple[str, str]]:
    """One edited text for each kind of conflict that the sentence allows, with the kind."""
    side = Side(sentence)
    found = []
    for kind, rule in _RULES.items():
        if edits := list(rule(side, random)):
            found.append((kind, _apply(sentence, _pick(edits, random))))
    return found


def _pick(items: Sequence[Item], random: np.random.Generator) -> Item:
    return items[int(random.integers(len(items)))]


def _one(token: int, text: str) -> Edit:
    return {range(token, token + 1): text}


def _apply(sentence: Sentence, edit: Edit) -> str:
    words, spaces = list(sentence.words), list(sentence.spaces)
    for span, text in edit.items():
        for token in span[:-1]:
            words[token], spaces[token] = "", False
        if span.start == 0 and sentence.words[0][0].isupper():
            text = text[0].upper() + text[1:]
        words[span[-1]] = text
        if span.start and words[span.start - 1].lower() in ("a", "an"):
            article = words[span.start - 1][0]
            words[span.start - 1] = article + "n" * (text[0].lower() in "aeiou")
    return "".join(word + " " * space for word, space in zip(words, spaces, strict=True)).strip()


def _negations(side: Side, _: np.random.Generator) -> Iterator[Edit]:
    """Remove the main clause's "not", or add one."""
    if not side.words or side.is_question():
        return
    verb, words = side.top_down[0], side.sentence.words
    for token in side.dependents(verb, ("neg",)):
        if token and side.words[token] in ("not", "n't"):
            kept = _WHOLE_AUXILIARIES.get(side.words[token - 1], words[token - 1])
            yield {range(token - 1, token + 1): kept}
    if not NEGATIONS.isdisjoint(side.words):
        return
    finite = min([verb, *side.dependents(verb, ("aux", "auxpass"))])
    if side.tags[finite] not in (*_DO, "MD"):
        return
    if finite != verb or side.lemmas[verb] == "be":
        yield _one(finite, f"{words[finite]} not")
    elif side.tags[verb] in _DO:
        yield _one(verb, f"{_DO[side.tags[verb]]} not {side.lemmas[verb]}")


def _numbers(side: Side, random: np.random.Generator) -> Iterator[Edit]:
    plural = CARDINALS[2:13]
    for token, word in enumerate(side.words):
        if word in plural and side.word(token - 1) != "-":
            yield _one(token, _pick([other for other in plural if other != word], random))
        elif re.fullmatch(r"(19|20)\d\d", word):
            yield _one(token, str(int(word) - random.integers(1, 12)))
        elif word != "1" and re.fullmatch(r"[1-9][\d,]*(\.\d+)?", word):
            yield _one(token, _pick([d for d in "23456789" if d != word[0]], random) + word[1:])


def _antonyms(side: Side, random: np.random.Generator) -> Iterator[Edit]:
    for token, (word, tag) in enumerate(zip(side.words, side.tags, strict=True)):
        if word in _RELATIONS:
            yield _one(token, _RELATIONS[word])
        elif side.content[token] and word not in _QUANTIFIERS and (tag == "JJ" or tag[0] == "V"):
            options = sorted(listed_opposites(side.lemmas[token]) - _IRREGULAR)
            if options:
                # The opposites that have most opposites of their own are the central, plain ones.
                best = max(len(listed_opposites(option)) for option in options)
                plain = [option for option in options if len(listed_opposites(option)) == best]
                yield _one(token, _inflect(_pick(plain, random), tag))


def _inflect(word: str, tag: str) -> str:
    stem = re.sub(r"(?<=[^aeiou])y$", "i", word)
    if tag in ("VBD", "VBN"):
        return stem.removesuffix("e") + "ed"
    if tag == "VBZ":
        return stem + ("es" if re.search(r"(s|x|ch|sh|i|o)$", stem) else "s")
    if tag == "VBG":
        return re.sub(r"(?<!e)e$", "", re.sub(r"ie$", "y", word)) + "ing"
    return word


def _swaps(side: Side, _: np.random.Generator) -> Iterator[Edit]:
    """Exchange a subject and an object, or a source and a goal."""
    for verb, tag in enumerate(side.tags):
        if tag[0] != "V" or side.lemmas[verb] in SYMMETRIC | {"be", "have"}:
            continue
        marked = {
            side.words[child]: side.objects(child)
            for child in side.dependents(verb, ("prep", "agent"))
        }
        couples = (
            (side.dependents(verb, ("nsubj",)), side.dependents(verb, ("dobj",))),
            (side.dependents(verb, ("nsubjpass",)), marked.get("by", [])),
            (marked.get("from", []), marked.get("to", [])),
        )
        for a, b in ((ones[0], others[0]) for ones, others in couples if ones and others):
            nouns = side.tags[a][0] == side.tags[b][0] == "N" and side.lemmas[a] != side.lemmas[b]
            agree = tag == "VBD" or side.tags[a].endswith("S") == side.tags[b].endswith("S")
            spans = _phrase(side, a), _phrase(side, b)
            if nouns and agree and set(spans[0]).isdisjoint(spans[1]):
                yield {spans[0]: _text(side, spans[1]), spans[1]: _text(side, spans[0])}


def _phrase(side: Side, noun: int) -> range:
    """A noun with what precedes it in its phrase, and any "of" phrase after it."""
    tokens = [noun]
    for token in tokens:
        tokens += [
            child
            for child in side.children[token]
            if token != noun or child < noun or side.words[child] == "of"
        ]
    return range(min(tokens), max(tokens) + 1)


def _text(side: Side, span: range) -> str:
    text = "".join(side.sentence.words[t] + " " * side.sentence.spaces[t] for t in span).strip()
    return text if span.start or side.tags[0].startswith("NNP") else text[0].lower() + text[1:]


def _names(side: Side, random: np.random.Generator) -> Iterator[Edit]:
    for span in name_spans(side):
        word, before = side.words[span[-1]], side.word(span.start - 1)
        if word in WEEKDAYS or word in MONTHS:
            choices = WEEKDAYS if word in WEEKDAYS else MONTHS
        elif side.tags[span[-1]] == "NNP" and len(span) <= 3 and before not in ("the", "a", "an"):
            choices = _PLACES if before in _PLACE_MARKERS else _PEOPLE
        else:
            continue
        if fresh := [name for name in choices if name.lower() not in side.words]:
            yield {span: _pick(fresh, random).capitalize()}


def _quantifiers(side: Side, _: np.random.Generator) -> Iterator[Edit]:
    for token, word in enumerate(side.words):
        free = side.word(token - 1) not in ("a", "the", "at", "how", "as", "not", "of", "after")
        if word not in _QUANTIFIERS or not free or side.word(token + 1) == "the":
            continue
        determines = side.tags[side.heads[token]] == "NNS" or side.word(token + 1) == "of"
        if determines or word not in ("all", "some", "most", "many", "few"):
            yield _one(token, _QUANTIFIERS[word])


def _modals(side: Side, _: np.random.Generator) -> Iterator[Edit]:
    for token, word in enumerate(side.words):
        plain = side.word(token + 1) not in NEGATIONS and not side.is_question()
        if word in _MODALS and side.tags[token] == "MD" and plain:
            yield _one(token, _MODALS[word])


def _pronouns(side: Side, _: np.random.Generator) -> Iterator[Edit]:
    for token, word in enumerate(side.words):
        if word in _PRONOUNS and side.tags[token].startswith("PRP") and not side.is_question():
            yield _one(token, _PRONOUNS[word])


def _questions(side: Side, _: np.random.Generator) -> Iterator[Edit]:
    if side.word(0) in _QUESTIONS and side.word(1) and side.relations[1].startswith("aux"):
        yield _one(0, _QUESTIONS[side.words[0]])


def _directions(side: Side, _: np.random.Generator) -> Iterator[Edit]:
    """Exchange a verb's object and its goal."""
    for verb in (token for token, tag in enumerate(side.tags) if tag[0] == "V"):
        marks = [
            t for t in side.dependents(verb, ("prep", "dative")) if side.words[t] in ("to", "into")
        ]
        for a, mark in zip(side.dependents(verb, ("dobj",)), marks, strict=False):
            for b in (
                each for each in side.objects(mark) if side.tags[a][0] == side.tags[each][0] == "N"
            ):
                spans = _phrase(side, a), _phrase(side, b)
                yield {spans[0]: _text(side, spans[1]), spans[1]: _text(side, spans[0])}


_RULES: dict[str, Callable[[Side, np.random.Generator], Iterator[Edit]]] = {
    "negation": _negations,
    "number": _numbers,
    "entity": _names,
    "antonym": _antonyms,
    "roles": _swaps,
    "quantifier": _quantifiers,
    "modality": _modals,
    "direction": _directions,
    "question": _questions,
    "pronoun": _pronouns,
}
