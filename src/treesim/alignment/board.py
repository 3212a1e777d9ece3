"""The state that the stages share as they link words."""

from collections.abc import Mapping

from treesim.alignment.similarity import Link, WordSimilarity
from treesim.alignment.view import View

SIMILARITY_WEIGHT = 0.9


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

    def free_content_pairs(self) -> list[Link]:
        first, second = (
            [word for word in self.free_words(side) if view.content[word]]
            for side, view in enumerate(self.views)
        )
        return list(self.similarity.pairs(first, second))

    def ranked(self, evidence: Mapping[Link, float]) -> list[Link]:
        """The candidates from best to worst, and the leftmost first on ties."""

        def rank(link: Link) -> tuple[float, Link]:
            score = SIMILARITY_WEIGHT * self.similarity(*link)
            return -round(score + (1 - SIMILARITY_WEIGHT) * evidence[link], 9), link

        return sorted(evidence, key=rank)
