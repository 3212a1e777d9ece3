"""Two dependency trees, one above its words and one below, with the links between them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treesim.differences.difference import DECISIVE
from treesim.reports.compare.marks import Mark, token_marks
from treesim.reports.compare.phrase_rows import PhraseRow
from treesim.reports.compare.word_layout import (
    VISIBLE,
    centres,
    direction,
    reading_order,
    text_width,
)
from treesim.reports.compare.wording import plain_role
from treesim.runtime.console import inert
from treesim.scoring.explanation import Explanation

MARGIN = 8
BETWEEN_ROWS = 76
WIDEST_BOX = 360
# A phrase's band lies along its words, on the side that faces the other text.
BAND, BAND_GAP = 18, 3
# The template sets the same sizes.
WORD_SIZE, ROLE_SIZE = 16, 10.5
# Arcs rise by a step for each one nested inside. Past these levels, the steps shrink.
STEP, EVEN_LEVELS = 17, 7


@dataclass(frozen=True)
class Box:
    word: str
    role: str
    mark: Mark
    centre: float
    width: int


@dataclass(frozen=True)
class Band:
    phrase: PhraseRow
    left: float
    right: float
    top: int
    label: str  # two matched phrases have one share, which is written once


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    direction: str
    box_height: int
    tops: tuple[int, int]  # of the two rows
    rows: list[list[Box]]  # in the order of the tokens
    arcs: list[list[str]]  # SVG paths, for each row
    links: list[tuple[str, Mark]]
    bands: list[Band]
    ribbons: list[tuple[str, Mark]]  # SVG paths between the bands of matched phrases


def draw_trees(explanation: Explanation, phrases: Sequence[PhraseRow] = ()) -> Drawing | None:
    """None if there are no words to draw."""
    if not any(explanation.tokens):
        return None
    directions = [direction("".join(tokens)) for tokens in explanation.tokens]
    page_direction = directions[0] or directions[1] or "ltr"
    rows = _rows(explanation, [each or page_direction for each in directions])
    width = math.ceil(max(box.centre + box.width / 2 for row in rows for box in row)) + MARGIN
    rises = list(map(_rises, rows, explanation.heads, explanation.relations))
    above, below = (MARGIN + max(side.values(), default=0) for side in rises)
    box_height = 46 if any(explanation.heads) else 34
    upper_edge = above + box_height
    inset = BAND + BAND_GAP if phrases else 0
    lower_edge = upper_edge + BETWEEN_ROWS + 2 * inset if all(rows) else above + inset
    inner = upper_edge + inset, lower_edge - inset
    edges = (above, -1), (lower_edge + box_height, 1)
    arcs = [
        [
            _arc(row[heads[token]].centre, row[token].centre, edge, outward, rise)
            for token, rise in sorted(side.items())
        ]
        for row, heads, side, (edge, outward) in zip(
            rows, explanation.heads, rises, edges, strict=True
        )
    ]
    links = [
        (_link(rows[0][i].centre, inner[0], rows[1][j].centre, inner[1]), mark)
        for (i, j), mark in sorted(_links(explanation).items())
    ]
    height = lower_edge + box_height + below
    bands = [_bands(phrase, rows, (inner[0] - BAND, inner[1])) for phrase in phrases]
    ribbons = [
        (_ribbon(*both), both[0].phrase.mark)
        for both in bands
        if len(both) == 2 and abs(both[0].left - both[1].left) <= VISIBLE
    ]
    frame = width, height, page_direction, box_height, (above, lower_edge)
    return Drawing(*frame, rows, arcs, links, [band for both in bands for band in both], ribbons)


def _bands(phrase: PhraseRow, rows: list[list[Box]], tops: tuple[int, int]) -> list[Band]:
    bands: list[Band] = []
    for tokens, row, top in zip((phrase.match.first, phrase.match.second), rows, tops, strict=True):
        if ends := [row[at].centre + way * row[at].width / 2 for at in tokens for way in (-1, 1)]:
            bands.append(Band(phrase, min(ends), max(ends), top, "" if bands else phrase.share))
    return bands


def _ribbon(upper: Band, lower: Band) -> str:
    top, bottom = upper.top + BAND, lower.top
    middle = (top + bottom) // 2
    down = f"C{upper.left:.0f} {middle} {lower.left:.0f} {middle} {lower.left:.0f} {bottom}"
    up = f"C{lower.right:.0f} {middle} {upper.right:.0f} {middle} {upper.right:.0f} {top}"
    return f"M{upper.left:.0f} {top}{down}H{lower.right:.0f}{up}Z"


def _rows(explanation: Explanation, directions: list[str]) -> list[list[Box]]:
    words = [[inert(token) for token in tokens] for tokens in explanation.tokens]
    roles = [
        [plain_role(relation) for relation in relations] or [""] * len(tokens)
        for tokens, relations in zip(words, explanation.relations, strict=True)
    ]
    widths = [list(map(_box_width, words[side], roles[side])) for side in (0, 1)]
    # Both rows are laid out from the side on which the first text starts.
    orders = [reading_order(explanation.tokens[side], directions[side]) for side in (0, 1)]
    links = explanation.alignment
    if directions[0] != directions[1]:
        orders[1].reverse()
        links = set()
    slots = [{token: slot for slot, token in enumerate(order)} for order in orders]
    upper, lower = ([widths[side][token] for token in orders[side]] for side in (0, 1))
    placed = centres((upper, lower), [(slots[0][i], slots[1][j]) for i, j in links])
    if directions[0] == "rtl":
        end = max(
            row[-1] + sizes[-1] / 2
            for row, sizes in zip(placed, (upper, lower), strict=True)
            if row
        )
        placed = [[end - centre for centre in row] for row in placed]
    return [
        [
            Box(word, role, mark, MARGIN + placed[side][slots[side][token]], widths[side][token])
            for token, (word, role, mark) in enumerate(
                zip(words[side], roles[side], token_marks(explanation, side), strict=True)
            )
        ]
        for side in (0, 1)
    ]


def _box_width(word: str, role: str) -> int:
    needed = max(text_width(word, WORD_SIZE) + 16, text_width(role, ROLE_SIZE) + 8, 34)
    return min(2 * math.ceil(needed / 2), WIDEST_BOX)


def _rises(row: list[Box], heads: Sequence[int], relations: Sequence[str]) -> dict[int, int]:
    """How far the arc to each token stands from the row, so as to clear the arcs inside it."""
    slots = np.argsort(np.argsort([box.centre for box in row])).tolist()
    # A long text's hundreds of sentences all hang from one root. Their arcs share one line.
    sentences = {token for token, relation in enumerate(relations) if relation == "parataxis"}
    spans = {
        token: sorted((slots[token], slots[head]))
        for token, head in enumerate(heads)
        if head >= 0 and token not in sentences
    }
    highest = np.zeros(len(row), dtype=int)  # level of the top arc over each gap between words
    levels = {}
    for token, (start, stop) in sorted(spans.items(), key=lambda it: it[1][1] - it[1][0]):
        highest[start:stop] = levels[token] = int(highest[start:stop].max()) + 1
    levels |= dict.fromkeys(sentences, max(levels.values(), default=0) + 1)
    return {token: _rise(level) for token, level in levels.items()}


def _rise(level: int) -> int:
    return round(6 + STEP * (min(level, EVEN_LEVELS) + math.log2(max(level - EVEN_LEVELS, 0) + 1)))


def _arc(head: float, dependent: float, edge: int, outward: int, rise: int) -> str:
    toward = 1 if dependent > head else -1
    # It leaves beside the head's centre, where the head's own arrow lands.
    start, peak = head + 8 * toward, edge + outward * rise
    bend = min(14, abs(dependent - start) / 2)
    knee = peak - outward * bend
    return (
        f"M{start:.0f} {edge}V{knee:.0f}Q{start:.0f} {peak} {start + toward * bend:.0f} {peak}"
        f"H{dependent - toward * bend:.0f}Q{dependent:.0f} {peak} {dependent:.0f} {knee:.0f}"
        f"V{edge + outward}"
    )


def _links(explanation: Explanation) -> dict[tuple[int, int], Mark]:
    links: dict[tuple[int, int], Mark] = dict.fromkeys(explanation.alignment, "matched")
    for difference in explanation.differences:
        first, second = difference.first, difference.second
        if difference.kind in DECISIVE and first and second:
            aligned = [(i, j) for i in first for j in second if (i, j) in explanation.alignment]
            for link in aligned or [(first[-1], second[-1])]:
                links[link] = "conflict"
    return links


def _link(upper: float, top: int, lower: float, bottom: int) -> str:
    if abs(lower - upper) > VISIBLE:
        # Drawn whole, the far links of a long text would merge into a band that hides the others.
        lean = 14 if lower > upper else -14
        leaving = f"M{upper:.0f} {top}q0 12 {lean} 14"
        return f"{leaving}M{lower - lean:.0f} {bottom - 14}q{lean} 2 {lean} 14"
    middle = (top + bottom) // 2
    return f"M{upper:.0f} {top}C{upper:.0f} {middle} {lower:.0f} {middle} {lower:.0f} {bottom}"
