"""Signs that a text is beyond a model that reads only English."""

import re
from unicodedata import name

from treesim.text.lexicons.words import STOP_WORDS
from treesim.text.vectors.table import WordVectors

UNKNOWN_WORDS = "has mostly unknown words"
_WORD = re.compile(r"[^\W\d_]+")
# The English vectors know these words, so only a list can tell that they are not English.
_FOREIGN_FUNCTION_WORDS = frozenset(
    """
    el la los las del una por que para con es está un en y de se
    le les des du une est et dans pas je il elle sur avec au
    der das und ist nicht ein eine ich mit auf dem den zu im
    di che non sono della gli è um uma não os em com het een niet zijn bir ve bu ile için
    """.split()  # noqa: SIM905
)


def doubt_about(text: str, vectors: WordVectors) -> str | None:
    words = _WORD.findall(text)
    lower = list(map(str.lower, words))
    latin = words if text.isascii() else [it for it in words if "LATIN" in name(it[0], "")]
    foreign = sum(map(_FOREIGN_FUNCTION_WORDS.__contains__, lower))
    outnumber = foreign > 1 and foreign > sum(word in STOP_WORDS for word in lower)
    if 2 * len(latin) < len(words) or outnumber:
        return "seems to be in another language than English"
    unknown = [it for it, own in zip(words, lower, strict=True) if vectors.find(own) is None]
    if 2 * sum(vectors.find(word) is None for word in unknown) > len(words):
        return UNKNOWN_WORDS
    return None
