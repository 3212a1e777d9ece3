"""Flat, non-overlapping phrases, read from a sentence's tags and dependency tree."""

from typing import NamedTuple

from treesim.text.lexicons.words import is_punctuation
from treesim.text.parsing.sentence import Sentence

OUTSIDE = "O"
_TAGS = {
    "NP": "NN NNS NNP NNPS PRP PRP$ WP WP$ WDT DT PDT EX CD FW ADD",
    "VP": "VB VBD VBG VBN VBP VBZ MD",
    "PP": "IN TO",
    "ADJP": "JJ JJR JJS",
    "ADVP": "RB RBR RBS WRB",
    "PRT": "RP",
    "CONJP": "CC",
    "INTJ": "UH",
}
CHUNK_TYPES = (*_TAGS, "SBAR", OUTSIDE)
_TYPE_OF_TAG = {tag: label for label, tags in _TAGS.items() for tag in tags.split()}
_TYPE_OF_RELATION = {"mark": "SBAR", "aux": "VP", "prt": "PRT"}
_BEFORE_NOUN = frozenset(
    {"det", "predet", "poss", "amod", "compound", "nummod", "nmod", "quantmod", "advmod"}
)
_BEFORE_OTHERS = frozenset({"aux", "auxpass", "neg", "advmod"})
_JOINED = frozenset({("PP", "NP"), ("PP", "PP"), ("VP", "PRT")})


class Span(NamedTuple):
    label: str
    start: int
    stop: int


def find_chunks(sentence: Sentence) -> list[Span]:
    """Every token is in one chunk: a head word, with the modifiers that come before it."""
    # A noun's modifiers bring their own, and whatever lies between, as in "very big, red dog".
    leftmost = list(range(len(sentence)))
    for index, (head, relation) in enumerate(zip(sentence.heads, sentence.relations, strict=True)):
        if head > index and relation in _BEFORE_NOUN:
            leftmost[head] = min(leftmost[head], leftmost[index])
    chunks = []
    head = len(sentence) - 1
    while head >= 0:
        label = _TYPE_OF_RELATION.get(sentence.relations[head]) or _TYPE_OF_TAG.get(
            sentence.tags[head], OUTSIDE
        )
        start = leftmost[head] if label == "NP" else head
        while label in ("VP", "ADJP", "ADVP") and start and _modifies(sentence, start - 1, head):
            start -= 1
        chunks.append(Span(label, start, head + 1))
        head = start - 1
    return chunks[::-1]


def _modifies(sentence: Sentence, index: int, head: int) -> bool:
    return (
        sentence.heads[index] == head
        and sentence.relations[index] in _BEFORE_OTHERS
        and sentence.tags[index] != "WRB"  # a question word stands alone
    )


def iob_labels(chunks: list[Span]) -> list[str]:
    """One label per token: "B-NP" begins a noun phrase, and "I-NP" continues it."""
    return [
        label if label == OUTSIDE else f"{'I' if index > start else 'B'}-{label}"
        for label, start, stop in chunks
        for index in range(start, stop)
    ]


def find_phrases(sentence: Sentence) -> list[range]:
    """Chunks as a reader groups them: "in the park", "gave up". Punctuation is in none."""
    phrases: list[range] = []
    previous = OUTSIDE
    for label, start, stop in find_chunks(sentence):
        if all(map(is_punctuation, sentence.words[start:stop])):
            label = OUTSIDE
        elif (previous, label) in _JOINED:
            phrases[-1] = range(phrases[-1].start, stop)
        else:
            phrases.append(range(start, stop))
        previous = label
    return phrases
