"""The stages that need only spelling: final marks, identical runs and hyphens."""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import pairwise
from operator import add

from treesim.alignment.board import Board
from treesim.alignment.similarity import within_reach
from treesim.alignment.view import View
from treesim.text.lexicons.stems import root

FINAL_MARKS = {".", "!"}

Bigram = tuple[str, str]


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


def link_compounds(board: Board) -> None:
    """Link "well-known" to both words of "well known", and "website" to those of "web site"."""
    for side, view in enumerate(board.views):
        forms, free = board.views[1 - side].forms, board.free[1 - side]
        if "-" not in "".join(view.forms) and set(view.forms).isdisjoint(
            map(add, forms, forms[1:])
        ):
            continue
        starts: dict[str, deque[int]] = defaultdict(deque)
        for other, (one, two) in enumerate(pairwise(forms)):
            if free[other] and free[other + 1] and one.isalnum() and two.isalnum():
                starts[one + two].append(other)
        for word in board.free_words(side) if starts else ():
            parts = view.forms[word].split("-") if view.content[word] else []
            if len(parts) == 1 and parts[0].isalpha():
                parts.append("")
            for index, (one, two) in enumerate(pairwise(parts)):
                waiting = starts[one + two]
                while waiting and not (free[waiting[0]] and free[waiting[0] + 1]):
                    waiting.popleft()
                if waiting:
                    start, end = waiting[0], waiting[0] + 2
                    for part in parts[index + 2 :]:
                        if end == len(forms) or forms[end] != part or not free[end]:
                            break
                        end += 1
                    for other in range(start, end):
                        board.link(word, other, side)
                    break


def link_hyphen_parts(board: Board) -> None:
    """Link "London-based" to "London"."""
    for side, view in enumerate(board.views):
        if "-" not in "".join(view.forms):
            continue
        hyphenated = [n for n, form in enumerate(view.forms) if "-" in form and board.free[side][n]]
        others = board.views[1 - side]
        waiting: dict[str, deque[int]] = defaultdict(deque)
        for other in board.free_words(1 - side) if hyphenated else ():
            if others.content[other]:
                waiting[root(others.forms[other])].append(other)
        for word in hyphenated:
            for part in view.forms[word].split("-") if view.content[word] else ():
                if matches := waiting[root(part)]:
                    board.link(word, matches.popleft(), side)


def _shared_runs(first: View, second: View) -> Iterator[tuple[int, int, int]]:
    """The length and starts of each maximal shared run of two or more words that has content."""
    shared = set(pairwise(first.forms)).intersection(pairwise(second.forms))
    starts = _bigram_starts(second, shared)
    seeds = [
        seed
        for bigram, positions in _bigram_starts(first, shared).items()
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


def _bigram_starts(view: View, wanted: set[Bigram]) -> dict[Bigram, list[int]]:
    starts = defaultdict(list)
    for word, bigram in enumerate(pairwise(view.forms)):
        if bigram in wanted and (view.content[word] or view.content[word + 1]):
            starts[bigram].append(word)
    return starts
