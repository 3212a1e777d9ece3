"""Which words of a text to show as matched, conflicting or extra."""

import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from treesim.differences.difference import CONFLICTS
from treesim.reports.compare.wording import names_differences
from treesim.runtime.console import inert_lines
from treesim.scorer.explanation import Explanation

Mark = Literal["matched", "conflict", "extra", "plain"]

LEGEND: dict[Mark, str] = {"matched": "matched", "conflict": "conflicts", "extra": "unmatched"}


def token_marks(explanation: Explanation, side: int) -> list[Mark]:
    # Without rules to say which unlinked words matter, all of them are shown.
    show_unlinked = bool(explanation.alignment) and not names_differences(explanation)
    marks: list[Mark] = [
        "extra" if show_unlinked and any(map(str.isalnum, token)) else "plain"
        for token in explanation.tokens[side]
    ]
    for link in explanation.alignment:
        marks[link[side]] = "matched"
    for difference in sorted(explanation.differences, key=lambda it: it.kind in CONFLICTS):
        for token in (difference.first, difference.second)[side]:
            marks[token] = "conflict" if difference.kind in CONFLICTS else "extra"
    return marks


def token_places(text: str, tokens: Sequence[str]) -> tuple[str, list[range | None]]:
    """The text as it is shown, and the characters of each token that is found in it."""
    text = unicodedata.normalize("NFC", text).replace("\t", " ").strip()
    places: list[range | None] = []
    done = 0
    for token in tokens:
        start = text.find(token, done)
        done = done if start < 0 else start + len(token)
        places.append(None if start < 0 else range(start, done))
    return text, places


def marked_text(text: str, explanation: Explanation, side: int) -> list[tuple[str, Mark]]:
    """The whole text, spaced as it was typed and made inert, in runs that share a mark."""
    text, places = token_places(text, explanation.tokens[side])
    pieces: list[tuple[str, Mark]] = []
    done = 0
    for place, mark in zip(places, token_marks(explanation, side), strict=True):
        if place is not None:
            gap = text[done : place.start]
            continues = bool(pieces) and pieces[-1][1] == mark and not gap.strip(" ")
            pieces += [
                (gap, mark if continues else "plain"),
                (text[place.start : place.stop], mark),
            ]
            done = place.stop
    pieces.append((text[done:], "plain"))
    runs = groupby((piece for piece in pieces if piece[0]), key=lambda piece: piece[1])
    return [(inert_lines("".join(words for words, _ in run)), mark) for mark, run in runs]
