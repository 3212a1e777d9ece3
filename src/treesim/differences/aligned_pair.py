"""Two aligned sentences laid out for the rules, and the differences found so far."""

from collections.abc import Container, Iterable

from treesim.alignment.aligner import Alignment
from treesim.differences.difference import Difference
from treesim.differences.opposites import word_set
from treesim.text.lexicons.words import is_content
from treesim.text.parsing.sentence import Sentence

PREPOSITIONS = word_set("prep agent dative")
_QUOTED_WORDS = 12
_ASKING = word_set("how what which why who where")


class Side:
    """One sentence. A token's counterparts are its links, or else a word in the same slot."""

    def __init__(self, sentence: Sentence, name: str = "first") -> None:
        self.sentence = sentence
        self.name = name
        self.tags, self.heads, self.relations = sentence.tags, sentence.heads, sentence.relations
        self.words = [word.lower().replace("’", "'") for word in sentence.words]
        self.lemmas = [lemma.lower() for lemma in sentence.lemmas]
        self.content = [is_content(lemma) for lemma in self.lemmas]
        self.children: list[list[int]] = [[] for _ in self.words]
        self.top_down: list[int] = []
        for token, head in enumerate(self.heads):
            (self.children[head] if head >= 0 else self.top_down).append(token)
        for token in self.top_down:
            self.top_down += self.children[token]
        self.links: dict[int, list[int]] = {}
        self.counterparts: dict[int, list[int]] = {}
        self.explained: set[int] = set()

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

    def quote(self, tokens: Iterable[int]) -> str:
        ordered = sorted(tokens)
        text, previous = "", ordered[0] - 1
        for token in ordered[:_QUOTED_WORDS]:
            gap = token > previous + 1 or self.sentence.spaces[previous]
            text += " " * gap + self.sentence.words[token]
            previous = token
        return f'"{text.strip()}{" ..." * (len(ordered) > _QUOTED_WORDS)}"'


class AlignedPair:
    """`left` and `right` are ordered by their text, so no rule can favour the first sentence."""

    def __init__(self, alignment: Alignment) -> None:
        first, second = Side(alignment.first, "first"), Side(alignment.second, "second")
        for i, j in sorted(alignment.links):
            for side, token, other in (first, i, j), (second, j, i):
                side.links.setdefault(token, []).append(other)
                side.counterparts.setdefault(token, []).append(other)
        self.left, self.right = sorted((first, second), key=lambda side: side.sentence.words)
        self.directions = (self.left, self.right), (self.right, self.left)
        self.found: list[Difference] = []
        self.opposed: dict[int, int] = {}  # left to right; later rules remove what they account for

    def pair(self, i: int, j: int) -> None:
        self.left.counterparts.setdefault(i, []).append(j)
        self.right.counterparts.setdefault(j, []).append(i)

    def explain(self, left: Iterable[int], right: Iterable[int]) -> None:
        """Keep these tokens from being reported again."""
        self.left.explained.update(left)
        self.right.explained.update(right)

    def report(
        self,
        kind: str,
        description: str,
        side: Side,
        tokens: Iterable[int],
        others: Iterable[int],
        mirrored: str | None = None,
    ) -> None:
        """Record a difference at `tokens` of `side` and at `others` of the other sentence."""
        spans = tuple(sorted(set(tokens))), tuple(sorted(set(others)))
        self.explain(*(spans if side is self.left else spans[::-1]))
        spans = spans if side.name == "first" else spans[::-1]
        self.found.append(Difference(kind, description, *spans, mirrored))

    def only_in(
        self, kind: str, claim: str, side: Side, tokens: Iterable[int], others: Iterable[int]
    ) -> None:
        """Record that `claim` holds of `side` and not of the other sentence."""
        names = side.name, "second" if side.name == "first" else "first"
        description, mirrored = (f"{claim} only in the {name} sentence" for name in names)
        self.report(kind, description, side, tokens, others, mirrored)

    def contrast(self, kind: str, label: str, left: Iterable[int], right: Iterable[int]) -> None:
        """Record that one sentence has these tokens where the other has those."""
        left, right = list(left), list(right)
        quotes = {self.left.name: self.left.quote(left), self.right.name: self.right.quote(right)}
        a, b = quotes["first"], quotes["second"]
        description, mirrored = f"{label}: {a} against {b}", f"{label}: {b} against {a}"
        self.report(kind, description, self.left, left, right, mirrored)
