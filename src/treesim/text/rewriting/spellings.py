"""British spellings of a word that the other text spells the American way."""

import re
from collections.abc import Iterator
from functools import lru_cache

from treesim.text.cleaning.markup import mask_code
from treesim.text.edited import Splice
from treesim.text.lexicons.dictionary import dictionary
from treesim.text.plain import RECENT, letter_runs

_WORD = re.compile(r"(?<![\w./\\@-])[A-Za-z][a-z]{3,}(?![\w@/\\(]|\.\w)")
_REGULAR = re.compile(r"(?<=\w\w)(?:our|[iy]s(?=[eia])|re(?=s?$)|ogue)|[ao]e(?=\w\w)")
_AMERICAN = {"our": "or", "is": "iz", "ys": "yz", "re": "er", "ogue": "og", "ae": "e", "oe": "e"}
_IRREGULAR = dict(
    each.split(":")
    for each in """aluminium:aluminum cheque:check cosy:cozy defence:defense grey:gray
    jewellery:jewelry kerb:curb licence:license mould:mold moustache:mustache offence:offense
    plough:plow programme:program pyjama:pajama sceptic:skeptic sceptical:skeptical
    sulphur:sulfur tyre:tire yoghurt:yogurt""".split()  # noqa: SIM905
)


def british_spellings(text: str, other: str) -> Iterator[Splice]:
    theirs = letter_runs(other)
    found = {
        word: american
        for word in letter_runs(text) - theirs
        if (american := _american(word)) in theirs and _is_british(word)
    }
    for match in _WORD.finditer(mask_code(text)) if found else ():
        if spelt := found.get(match[0].lower()):
            yield Splice(*match.span(), spelt.title() if match[0].istitle() else spelt)


@lru_cache(RECENT)
def _american(word: str) -> str:
    if (singular := word.removesuffix("s")) in _IRREGULAR:
        return _IRREGULAR[singular] + word[len(singular) :]
    return _REGULAR.sub(lambda match: _AMERICAN[match[0]], word)


def _is_british(word: str) -> bool:
    """The dictionary is American, so a word in it, such as "timbre", is no other's spelling."""
    known = dictionary("en")
    return word.removesuffix("s") in _IRREGULAR or (word not in known and _american(word) in known)
