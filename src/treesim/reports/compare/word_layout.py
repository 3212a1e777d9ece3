"""Where two texts' words go along their rows. A page runs no script, so nothing is measured."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import groupby

GAP = 10
VISIBLE = 1040  # pixels of a row that a wide window shows without scrolling


def direction(text: str) -> str | None:
    """That of most of the text's letters: "ltr", "rtl", or None if it has no letters."""
    classes = [unicodedata.bidirectional(mark) for mark in text]
    left, right = classes.count("L"), classes.count("R") + classes.count("AL")
    return "rtl" if right > left else "ltr" if left else None


def reading_order(tokens: Sequence[str], base: str) -> list[int]:
    """The tokens from the row's start. A run in the other direction is met at its far end."""
    against = [False] * len(tokens)
    run_end = None
    for position, token in enumerate(tokens):
        own = direction(token)
        if own == base:
            run_end = None
        elif own or (run_end is not None and any(map(str.isdigit, token))):
            # Punctuation joins a run only when the run goes on after it.
            for inside in range(position if run_end is None else run_end, position + 1):
                against[inside] = True
            run_end = position
    runs = groupby(range(len(tokens)), key=against.__getitem__)
    return [position for backward, run in runs for position in sorted(run, reverse=backward)]


def text_width(text: str, size: float) -> float:
    """Pixels enough for the text in any ordinary sans-serif font."""
    return size * sum(map(_ems, text))


def _ems(mark: str) -> float:
    if unicodedata.category(mark) in ("Mn", "Me", "Cf"):
        return 0.0
    if unicodedata.east_asian_width(mark) in "WF" or mark > "\u0900":
        return 1.3 if unicodedata.category(mark) == "So" else 1.05
    if mark in "ijlI.,:;'!|":
        return 0.34
    if mark in "frt-()":
        return 0.44
    return 1.0 if mark in "mwMW@%" else 0.8 if mark.isupper() or not mark.isascii() else 0.64


def centres(
    widths: tuple[Sequence[int], Sequence[int]], links: Iterable[tuple[int, int]]
) -> list[list[float]]:
    """Each box's centre from the rows' start, with linked words face to face where they can be."""
    lengths = [sum(row) + GAP * (len(row) - 1) for row in widths]
    placed = _place(widths, _uncrossed(links))
    spread = max(row[-1] + sizes[-1] / 2 for row, sizes in zip(placed, widths, strict=True) if row)
    # Rows that nearly fit are not spread, which could push a whole row out of sight.
    if max(lengths) > 1.5 * VISIBLE or max(lengths) < spread <= VISIBLE:
        return placed
    return [
        [centre + (max(lengths) - length) / 2 for centre in row]
        for row, length in zip(_place(widths, []), lengths, strict=True)
    ]


def _place(
    widths: tuple[Sequence[int], Sequence[int]], anchors: list[tuple[int, int]]
) -> list[list[float]]:
    rows: list[list[float]] = [[], []]

    def fill(side: int, stop: int) -> None:
        row, sizes = rows[side], widths[side]
        for box in range(len(row), stop):
            row.append((row[-1] + sizes[box - 1] / 2 + GAP if row else 0) + sizes[box] / 2)

    for number, anchor in enumerate(anchors):
        for side in 0, 1:
            fill(side, anchor[side] + 1)
        shared = max(rows[0][-1], rows[1][-1])
        for row in rows:
            # Words before the first anchor move up to it, and leave no hole.
            moved = slice(-1 if number else 0, None)
            row[moved] = [centre + shared - row[-1] for centre in row[moved]]
    for side in 0, 1:
        fill(side, len(widths[side]))
    return rows


def _uncrossed(links: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """A longest series of links that moves forward in both rows."""
    ends: list[tuple[int, int]] = []
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for link in sorted(links, key=lambda link: (link[0], -link[1])):
        length = bisect_left(ends, link[1], key=lambda end: end[1])
        before[link] = ends[length - 1] if length else None
        ends[length : length + 1] = [link]
    series = ends[-1:]
    while series and (earlier := before[series[-1]]):
        series.append(earlier)
    return series[::-1]
