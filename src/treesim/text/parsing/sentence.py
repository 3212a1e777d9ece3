"""A parsed sentence as plain data, so that nothing above this package needs spaCy."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

# Characters with no space between them.
LONGEST_RUN = 200
_PIECE = re.compile(r"\w+(?:\.\d+)?|\W{1,20}")


@dataclass(frozen=True, slots=True)
class Sentence:
    """One value per token in each field. The heads form a single tree."""

    words: tuple[str, ...]
    lemmas: tuple[str, ...]
    tags: tuple[str, ...]  # Penn Treebank, or the nearest to a universal tag
    heads: tuple[int, ...]  # -1 at the root
    relations: tuple[str, ...]  # the parser's or treebank's own labels, with ROOT at the root
    spaces: tuple[bool, ...]  # whether a space follows the token
    entities: tuple[str, ...] | None = None  # "B-PERSON", "I-PERSON" or ""; None if not looked for

    def __len__(self) -> int:
        return len(self.words)

    def __reduce__(self) -> tuple[type, tuple]:
        """A frozen dataclass's own way takes longer than pickling its contents."""
        tree = self.heads, self.relations
        return Sentence, (self.words, self.lemmas, self.tags, *tree, self.spaces, self.entities)

    @property
    def text(self) -> str:
        return "".join(
            [w + " " if space else w for w, space in zip(self.words, self.spaces, strict=True)]
        )


def normalise(text: str) -> str:
    """Remove the differences that a reader cannot see: runs of white space, and Unicode form."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def one_tree(heads: list[int], labels: list[str]) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """Each sentence of a text has a root, and the longest adopts the others."""
    if heads.count(-1) > 1:
        tops = [token if head == -1 else head for token, head in enumerate(heads)]
        while tops != (higher := [tops[each] for each in tops]):
            tops = higher
        (main, _), *others = Counter(tops).most_common()
        for root, _ in others:
            heads[root], labels[root] = main, "parataxis"
    return tuple(heads), tuple(labels)


def cut_long_run(run: str) -> list[str]:
    """spaCy's rules for tokens take the square of a run's length, so a long one is cut simply."""
    return _PIECE.findall(run)
