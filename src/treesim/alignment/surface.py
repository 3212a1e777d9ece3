"""The stages that need only spelling: final marks, identical runs and hyphens."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from treesim.alignment.board import Board
from treesim.alignment.similarity import root, within_reach
from treesim.alignment.view import View

FINAL_MARKS = {".", "!"}


def link_final_punctuation(board: Board) -> None:
    first, second = (view.forms for view in board.views)
    for back_first, back_second in (1, 1), (2, 1), (1, 2), (2, 2):
        i, j = len(first) - back_first, len(second) - back_second
        if min(i, j) < 0:
            continue
        equal_ends = back_first == back_second == 1 and first[i] == second[j]
        if equal_ends or {first[i], second[j]} <= FINAL_MARKS:
            board.link(i, j)
            return


def link_identical_runs(board: Board) -> None:
    for length, i, j in sorted(_shared_runs(*board.views), key=lambda run: (-run[0], run)):
        for step in range(length):
            board.link_if_free(i + step, j + step)


def link_hyphenated_runs(board: Board) -> None:
    """Link "well-known" to both words of "well known"."""
    for side, word, parts in _free_hyphenated(board):
        forms, free = board.views[1 - side].forms, board.free[1 - side]
        adjacent = set(itertools.pairwise(parts))
        run: list[int] = []
        for other in range(len(forms) - 1):
            if free[other] and free[other + 1] and (forms[other], forms[other + 1]) in adjacent:
                run += other, other + 1
                if len(run) == 2 * (len(parts) - 1):
                    break
            elif run:
                break
        for other in run:
            board.link(word, other, side)


def link_hyphen_parts(board: Board) -> None:
    """Link "London-based" to "London"."""
    for side, word, parts in _free_hyphenated(board):
        view = board.views[1 - side]
        roots = set(map(root, parts))
        for other in board.free_words(1 - side):
            if roots and view.content[other] and root(view.forms[other]) in roots:
                roots.remove(root(view.forms[other]))
                board.link(word, other, side)


def _free_hyphenated(board: Board) -> Iterator[tuple[int, int, list[str]]]:
    for side, view in enumerate(board.views):
        for word, form in enumerate(view.forms):
            if "-" in form and board.free[side][word] and view.content[word]:
                yield side, word, [part for part in form.split("-") if part]


def _shared_runs(first: View, second: View) -> Iterator[tuple[int, int, int]]:
    """The length and starts of each maximal shared run of two or more words that has content."""
    starts = _bigram_starts(second)
    seeds = [
        seed
        for bigram, positions in _bigram_starts(first).items()
        if bigram in starts
        for seed in within_reach(positions, starts[bigram])
    ]
    covered_to: dict[int, int] = {}
    for i, j in sorted(seeds):
        shift = j - i
        if i < covered_to.get(shift, 0):
            continue
        start, end, limit = i, i + 2, min(len(first), len(second) - shift)
        while start > max(0, -shift) and first.forms[start - 1] == second.forms[start - 1 + shift]:
            start -= 1
        while end < limit and first.forms[end] == second.forms[end + shift]:
            end += 1
        covered_to[shift] = end
        yield end - start, start, start + shift


def _bigram_starts(view: View) -> dict[tuple[str, str], list[int]]:
    starts = defaultdict(list)
    for word in range(len(view) - 1):
        if view.content[word] or view.content[word + 1]:
            starts[view.forms[word], view.forms[word + 1]].append(word)
    return starts
