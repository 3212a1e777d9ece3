"""The state that the stages share as they link words."""

from collections import Counter
from collections.abc import Mapping

from treesim.alignment.similarity import Link, WordSimilarity
from treesim.alignment.view import View

SIMILARITY_WEIGHT = 0.9
WINDOW = 3
_SAME_WAY = [
    (a * sign, b * sign)
    for sign in (-1, 1)
    for a in range(1, WINDOW + 1)
    for b in range(1, WINDOW + 1)
]


class Board:
    """Two views and the links between their words so far. Side 0 is the first sentence."""

    def __init__(self, first: View, second: View, similarity: WordSimilarity) -> None:
        self.views = first, second
        self.similarity = similarity
        self.links: set[Link] = set()
        self.free = [True] * len(first), [True] * len(second)

    def link(self, word: int, other: int, side: int = 0) -> None:
        """Link `word` of `side` to `other` of the other side, free or not."""
        i, j = (other, word) if side else (word, other)
        self.links.add((i, j))
        self.free[0][i] = self.free[1][j] = False

    def link_if_free(self, i: int, j: int) -> bool:
        if both_free := self.free[0][i] and self.free[1][j]:
            self.link(i, j)
        return both_free

    def free_words(self, side: int) -> list[int]:
        return [word for word, free in enumerate(self.free[side]) if free]

    def free_of_kind(self, side: int, content: bool) -> list[int]:
        kinds, free = self.views[side].content, self.free[side]
        return [word for word, kind in enumerate(kinds) if kind == content and free[word]]

    def free_pairs(self, content: bool) -> list[Link]:
        """The similar pairs among the free content words, or among the other free words."""
        first, second = self.free_of_kind(0, content), self.free_of_kind(1, content)
        return list(self.similarity.pairs(first, second)) if first and second else []

    def coverage(self) -> float:
        """Links per word of the longer sentence."""
        return len(self.links) / max(*map(len, self.free), 1)

    def links_near(self, i: int, j: int) -> int:
        """The links that lie just before both words, or just after both."""
        return len(self.links.intersection([(i + a, j + b) for a, b in _SAME_WAY]))

    def gaps(self) -> Counter[Link]:
        """The free pairs right beside a link, and on how many sides they have one."""
        first, second = set(self.free_words(0)), set(self.free_words(1))
        return Counter(
            [
                (i + step, j + step)
                for step in (-1, 1)
                for i, j in self.links
                if i + step in first and j + step in second
            ]
        )

    def link_best_first(self, scores: Mapping[Link, float]) -> None:
        for link in sorted(scores, key=lambda link: (-scores[link], link)):
            self.link_if_free(*link)

    def ranked(self, evidence: Mapping[Link, float]) -> list[Link]:
        """The candidates from best to worst, and the leftmost first on ties."""

        def rank(link: Link) -> tuple[float, Link]:
            score = SIMILARITY_WEIGHT * self.similarity(*link)
            return -round(score + (1 - SIMILARITY_WEIGHT) * evidence[link], 9), link

        return sorted(evidence, key=rank)
