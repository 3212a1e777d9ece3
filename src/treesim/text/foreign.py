"""Signs that a text is beyond a model that reads only English."""

import re
import unicodedata

from treesim.text.lexicons.words import STOP_WORDS
from treesim.text.vectors.table import WordVectors

UNKNOWN_WORDS = "has mostly unknown words"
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
    words = re.findall(r"[^\W\d_]+", text)
    latin = [word for word in words if "LATIN" in unicodedata.name(word[0], "")]
    foreign = sum(word.lower() in _FOREIGN_FUNCTION_WORDS for word in words)
    english = sum(word.lower() in STOP_WORDS for word in words)
    if 2 * len(latin) < len(words) or foreign > max(1, english):
        return "seems to be in another language than English"
    if 2 * sum(vectors.row(word) is None for word in words) > len(words):
        return UNKNOWN_WORDS
    return None
