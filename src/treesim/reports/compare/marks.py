"""Which words of a text to show as matched, conflicting or extra."""

import unicodedata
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


def marked_text(text: str, explanation: Explanation, side: int) -> list[tuple[str, Mark]]:
    """The whole text, spaced as it was typed and made inert, in runs that share a mark."""
    text = unicodedata.normalize("NFC", text).replace("\t", " ").strip()
    pieces: list[tuple[str, Mark]] = []
    done = 0
    for token, mark in zip(explanation.tokens[side], token_marks(explanation, side), strict=True):
        if (start := text.find(token, done)) >= 0:
            gap = text[done:start]
            continues = bool(pieces) and pieces[-1][1] == mark and not gap.strip(" ")
            pieces += [(gap, mark if continues else "plain"), (token, mark)]
            done = start + len(token)
    pieces.append((text[done:], "plain"))
    runs = groupby((piece for piece in pieces if piece[0]), key=lambda piece: piece[1])
    return [(inert_lines("".join(words for words, _ in run)), mark) for mark, run in runs]
