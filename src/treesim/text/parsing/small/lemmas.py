"""Lemmas from a word and its tag: a list of exceptions, and else the commonest possible stem."""

from collections.abc import Callable, Mapping

_PLURAL = (("s", ""), ("es", ""), ("ies", "y"))
_PAST = (("ed", ""), ("ed", "e"), ("ied", "y"))
_ENDINGS = {
    "NNS": _PLURAL,
    "VBZ": _PLURAL,
    "VBD": _PAST,
    "VBN": _PAST,
    "VBG": (("ing", ""), ("ing", "e")),
    "JJR": (("er", ""), ("er", "e"), ("ier", "y")),
    "JJS": (("est", ""), ("est", "e"), ("iest", "y")),
}


def lemma_of(
    word: str,
    tag: str,
    exceptions: Mapping[str, Mapping[str, str]],
    rank: Callable[[str], float],
) -> str:
    """`exceptions` are by tag and lower-case word. `rank` is lower for a commoner word."""
    if tag.startswith("NNP"):
        return word
    lower = word.lower()
    if tag in exceptions and lower in exceptions[tag]:
        return exceptions[tag][lower]
    if tag not in _ENDINGS:
        return lower
    stems = [
        lower.removesuffix(ending) + stem_ending
        for ending, stem_ending in _ENDINGS[tag]
        if lower.endswith(ending) and len(lower) > len(ending) + 1
    ]
    if stems and stems[0][-1] == stems[0][-2] and not lower.endswith("s"):  # "stopped"
        stems.append(stems[0][:-1])
    return min(stems, key=rank, default=lower)
