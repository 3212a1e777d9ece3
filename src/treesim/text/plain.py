"""One scan for the usual text, in which cleaning would find nothing."""

import re
from functools import lru_cache
from string import ascii_lowercase

# Texts for which what was found is kept. A job meets most again soon, if at all.
RECENT = 4096

_PLAIN = re.compile(r"""[A-Za-z0-9"'($][A-Za-z0-9 ,.;:?!"'()$/-]*+(?<! )""")
_RULE = re.compile(r"[-.!?][-.!?]{10}")
_ONLY_LETTERS = bytes(code if chr(code) in ascii_lowercase else ord(" ") for code in range(256))


def is_plain(text: str) -> bool:
    """Whether it is one line of ASCII prose, with no markup, placeholder, object or shouting."""
    if not _PLAIN.fullmatch(text):
        return False
    return not ("  " in text or "N'T" in text or text.isupper() or _RULE.search(text))


@lru_cache(RECENT)
def letter_runs(text: str) -> frozenset[str]:
    """Of a to z, in lower case. A rule about certain words can skip a text with none of them."""
    spaced = text.lower().encode(errors="replace").translate(_ONLY_LETTERS)
    return frozenset(spaced.decode().split())
