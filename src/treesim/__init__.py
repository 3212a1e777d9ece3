"""Sentence similarity on the human scale."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from treesim.errors import TreesimError

if TYPE_CHECKING:
    from treesim.scorer.scorer import Scorer

__all__ = ["TreesimError", "align", "load", "tokenise"]


def load(model: str | Path = "best") -> "Scorer":
    """Open a shipped model (`best`, `fast` or `multilingual`), or the folder of a trained one."""
    # Imported here so that `import treesim` stays quick.
    from treesim.scorer.storage import load_scorer

    return load_scorer(model)


def align(
    first: str | Sequence[str],
    second: str | Sequence[str],
    similarity: Literal["ppdb", "vectors"] | None = None,
) -> set[tuple[int, int]]:
    """Link the matching words of two English sentences, as 0-based pairs of token positions.

    A list of tokens stays as given. A string's tokens are those of `tokenise`. By default PPDB
    judges which words are alike; if it is unavailable, word vectors do, with a warning. A
    `similarity` that is asked for by name is never replaced.
    """
    from treesim.alignment.texts import align_texts

    return align_texts(first, second, similarity)[0].links


def tokenise(text: str) -> list[str]:
    """The tokens that `align` numbers when it is given this string."""
    from treesim.alignment import texts

    return texts.tokenise(text)
