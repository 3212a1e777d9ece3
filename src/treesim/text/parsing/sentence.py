"""A parsed sentence as plain data, so that nothing above this package needs spaCy."""

import re
import unicodedata
from dataclasses import dataclass

# Characters with no space between them.
LONGEST_RUN = 200
_PIECE = re.compile(r"\w+(?:\.\d+)?|\W{1,20}")


@dataclass(frozen=True, slots=True)
class Sentence:
    """One value per token in each field. The heads form a single tree."""

    words: tuple[str, ...]
    lemmas: tuple[str, ...]
    tags: tuple[str, ...]  # Penn Treebank
    heads: tuple[int, ...]  # -1 at the root
    relations: tuple[str, ...]  # spaCy's dependency labels
    spaces: tuple[bool, ...]  # whether a space follows the token
    entities: tuple[str, ...] | None = None  # "B-PERSON", "I-PERSON" or ""; None if not looked for

    def __len__(self) -> int:
        return len(self.words)

    @property
    def text(self) -> str:
        return "".join(
            [w + " " if space else w for w, space in zip(self.words, self.spaces, strict=True)]
        )


def normalise(text: str) -> str:
    """Remove the differences that a reader cannot see: runs of white space, and Unicode form."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def cut_long_run(run: str) -> list[str]:
    """spaCy's rules for tokens take the square of a run's length, so a long one is cut simply."""
    return _PIECE.findall(run)
