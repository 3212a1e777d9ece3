"""Two aligned sentences laid out for the rules, and the differences found so far."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from operator import add

from treesim.alignment.aligner import Alignment
from treesim.differences.difference import DECISIVE, Difference
from treesim.differences.wording import Quote, Wording
from treesim.text.lexicons.opposites import word_set
from treesim.text.lexicons.words import is_content
from treesim.text.parsing.sentence import Sentence
from treesim.text.values.reader import read_values
from treesim.text.values.value import Value

PREPOSITIONS = word_set("prep agent dative")
_ASKING = word_set("how what which why who where")


class Side:
    """One sentence. A token's counterparts are its links, or else a word in the same slot."""

    def __init__(self, sentence: Sentence, name: str = "first") -> None:
        self.sentence = sentence
        self.name, self.index = name, int(name == "second")
        self.text = sentence.text
        self.tags, self.heads, self.relations = sentence.tags, sentence.heads, sentence.relations
        self.words = [word.lower().replace("’", "'") for word in sentence.words]
        self.lemmas = [lemma.lower() for lemma in sentence.lemmas]
        self.content = list(map(is_content, self.lemmas))
        self.children: list[list[int]] = [[] for _ in self.words]
        self.top_down: list[int] = []
        for token, head in enumerate(self.heads):
            (self.children[head] if head >= 0 else self.top_down).append(token)
        for token in self.top_down:
            self.top_down += self.children[token]
        self.links: dict[int, list[int]] = {}
        self.counterparts: dict[int, list[int]] = {}
        self.explained: set[int] = set()
        self.reported: set[int] = set()  # those of `explained` that are part of a conflict

    @cached_property
    def starts(self) -> list[int]:
        """Where each token begins in the text."""
        sizes = map(add, map(len, self.sentence.words), self.sentence.spaces)
        return list(accumulate(sizes, initial=0))[:-1]

    @property
    def values(self) -> Sequence[Value]:
        return read_values(self.text)

    def tokens_at(self, start: int, stop: int) -> range:
        """The tokens that these characters touch."""
        return range(bisect_right(self.starts, start) - 1, bisect_left(self.starts, stop))

    def word(self, token: int) -> str:
        """The word in lower case, and nothing beyond the sentence's ends."""
        return self.words[token] if 0 <= token < len(self.words) else ""

    def dependents(self, token: int, relations: Container[str]) -> list[int]:
        return [child for child in self.children[token] if self.relations[child] in relations]

    def objects(self, preposition: int) -> list[int]:
        """What a preposition governs, also through a second one, as in "out of"."""
        steps = [preposition, *self.dependents(preposition, ("prep",))]
        return [token for step in steps for token in self.dependents(step, ("pobj", "pcomp"))]

    def governor(self, token: int) -> int:
        """The head, passing over a preposition. -1 at the root."""
        head = self.heads[token]
        return self.heads[head] if self.relations[token] in ("pobj", "pcomp") else head

    def across(self, tokens: Iterable[int]) -> set[int]:
        """The counterparts of these tokens in the other sentence."""
        return {other for token in tokens for other in self.counterparts.get(token, ())}

    def is_question(self) -> bool:
        return self.word(len(self.words) - 1) == "?" or self.word(0) in _ASKING

    def quote(self, tokens: Iterable[int]) -> Quote:
        """From the first of these tokens to the last."""
        ordered = sorted(tokens)
        start = self.starts[ordered[0]]
        stop = self.starts[ordered[-1]] + len(self.sentence.words[ordered[-1]])
        return Quote(self.index, start, stop, self.text[start:stop])


class AlignedPair:
    """`left` and `right` are ordered by their text, so no rule can favour the first sentence."""

    def __init__(self, alignment: Alignment, parsed: bool = True) -> None:
        self.parsed = parsed
        first, second = Side(alignment.first, "first"), Side(alignment.second, "second")
        for i, j in sorted(alignment.links):
            for side, token, other in (first, i, j), (second, j, i):
                side.links.setdefault(token, []).append(other)
                side.counterparts.setdefault(token, []).append(other)
        self.left, self.right = sorted((first, second), key=lambda side: side.sentence.words)
        self.directions = (self.left, self.right), (self.right, self.left)
        self.found: list[Difference] = []
        self.opposed: dict[int, int] = {}  # left to right; later rules remove what they account for

    @cached_property
    def anchors(self) -> dict[int, int]:
        """From left to right, the content words that each sentence has exactly once."""
        once = []
        for side in self.left, self.right:
            # The "A" of "rename A to B" is no article.
            named = [
                t
                for t, word in enumerate(side.sentence.words)
                if side.content[t]
                or (t and word == "A")
                or (word == "a" and not side.word(t + 1).isalnum())
            ]
            counts = Counter(side.lemmas[token] for token in named)
            once.append({side.lemmas[t]: t for t in named if counts[side.lemmas[t]] == 1})
        return {i: once[1][lemma] for lemma, i in once[0].items() if lemma in once[1]}

    @cached_property
    def overlap(self) -> float:
        return self.overlap_without((), ())

    def overlap_without(self, left: Container[int], right: Container[int]) -> float:
        """The share of the other content words that are linked, and 1 if there are none."""
        linked = [
            token in side.links
            for side, left_out in ((self.left, left), (self.right, right))
            for token, content in enumerate(side.content)
            if content and token not in left_out
        ]
        return sum(linked) / len(linked) if linked else 1.0

    def adopt(self, named: Sequence[Difference]) -> None:
        """Count the tokens of differences that were found earlier as reported."""
        for side in self.left, self.right:
            side.reported = {t for each in named for t in (each.first, each.second)[side.index]}

    def is_reported(self, left: Iterable[int], right: Iterable[int]) -> bool:
        return not (self.left.reported.isdisjoint(left) and self.right.reported.isdisjoint(right))

    def pair(self, i: int, j: int) -> None:
        self.left.counterparts.setdefault(i, []).append(j)
        self.right.counterparts.setdefault(j, []).append(i)

    def explain(self, left: Iterable[int], right: Iterable[int]) -> None:
        """Keep these tokens from being reported again."""
        self.left.explained.update(left)
        self.right.explained.update(right)

    def report(
        self, kind: str, wording: Wording, side: Side, tokens: Iterable[int], others: Iterable[int]
    ) -> None:
        """Record a difference at `tokens` of `side` and at `others` of the other sentence."""
        spans = tuple(sorted(set(tokens))), tuple(sorted(set(others)))
        left, right = spans if side is self.left else spans[::-1]
        self.explain(left, right)
        if kind in DECISIVE:
            self.left.reported.update(left)
            self.right.reported.update(right)
        first, second = spans if side.name == "first" else spans[::-1]
        self.found.append(Difference(kind, wording.sentence(), first, second, wording=wording))

    def name_case(self, case: str) -> None:
        """Of the latest difference."""
        self.found[-1] = replace(self.found[-1], case=case)

    def only_in(
        self, kind: str, claim: Wording, side: Side, tokens: Iterable[int], others: Iterable[int]
    ) -> None:
        """Record that `claim` holds of `side` and not of the other sentence."""
        self.report(kind, replace(claim, only_in=side.index), side, tokens, others)

    def contrast(
        self, kind: str, label: str, left: Iterable[int], right: Iterable[int], *about: Quote
    ) -> None:
        """Record that one sentence has these tokens where the other has those."""
        left, right = list(left), list(right)
        quotes = self.left.quote(left), self.right.quote(right)
        self.report(kind, Wording(label, about, contrast=quotes), self.left, left, right)

    def extra(self, side: Side, tokens: Sequence[int], worded: bool = True) -> None:
        """Record that the other sentence has nothing like these tokens."""
        kind = f"only_{side.name}"
        if worded:
            self.only_in(kind, Wording("{} is", (side.quote(tokens),)), side, tokens, ())
        else:
            side.explained.update(tokens)
            first, second = ((), tuple(tokens)) if side.index else (tuple(tokens), ())
            self.found.append(Difference(kind, "", first, second))
