"""Which English words share a root."""

import re
from functools import lru_cache
from threading import get_ident

from Stemmer import Stemmer

_VARIANTS = {"an": "a", "n't": "not", "n’t": "not", "`": "'"} | dict.fromkeys(
    ("``", "''", "“", "”"), '"'
)


@lru_cache(maxsize=200_000)
def root(word: str) -> str:
    """The stem without dots, hyphens and commas, so that "u.s." is "us"."""
    bare = _bare(word)
    return bare if bare.isdigit() else _stemmer(get_ident()).stemWord(bare)


@lru_cache(maxsize=64)
def _stemmer(_thread: int) -> Stemmer:
    """A stemmer holds state as it works, so threads cannot share one."""
    return Stemmer("english", 0)


def _bare(word: str) -> str:
    word = _VARIANTS.get(word, word).replace("’", "'")
    return word if word.isalpha() else re.sub(r"[-.,]", "", word) or word


@lru_cache(maxsize=200_000)
def opening_of(word: str) -> str:
    """The same for any two words with one root, "dying" and "die" included."""
    opening = _bare(word).lstrip("'")[:2].replace("y", "i")
    return opening[:1] if opening[1:] in ("'", "s", "e", "i") else opening
