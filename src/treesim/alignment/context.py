"""The stages that choose among similar words by their neighbours in the tree and in the text."""

from collections import Counter
from collections.abc import Iterator

from treesim.alignment.board import Board
from treesim.alignment.relations import EQUIVALENT
from treesim.alignment.similarity import Link
from treesim.alignment.view import View

WINDOW = 3
PARENTS, CHILDREN = 0, 1


def link_by_dependencies(board: Board) -> None:
    """Link content words of one class whose neighbours match, and then those neighbours."""
    first, second = board.views
    candidates = board.free_content_pairs()
    for word_class in EQUIVALENT:
        support = {
            (i, j): neighbours
            for i, j in candidates
            if first.classes[i] == second.classes[j] == word_class
            and board.free[0][i]
            and board.free[1][j]
            and (neighbours := list(_matching_neighbours(board, i, j)))
        }
        evidence = {
            link: sum(board.similarity(*pair) for pair in pairs) for link, pairs in support.items()
        }
        for link in board.ranked(evidence):
            if board.link_if_free(*link):
                for pair in support[link]:
                    board.link_if_free(*pair)


def link_by_neighbourhood(board: Board) -> None:
    first, second = board.views
    evidence = {
        (i, j): sum(board.similarity(a, b) for a in _window(first, i) for b in _window(second, j))
        for i, j in board.free_content_pairs()
    }
    for link in board.ranked(evidence):
        board.link_if_free(*link)


def link_stop_words_by_dependencies(board: Board) -> None:
    first, second = board.views
    evidence: Counter[Link] = Counter()
    for direction in PARENTS, CHILDREN:
        for i, j in board.links:
            left = _free_stop_words(board, 0, first.neighbours[direction][i])
            if left and (right := _free_stop_words(board, 1, second.neighbours[direction][j])):
                evidence.update(board.similarity.pairs(left, right))
    for link in board.ranked(evidence):
        board.link_if_free(*link)


def link_stop_words_by_position(board: Board) -> None:
    first, second = board.views
    evidence = Counter(
        (i + step, j + step)
        for i, j in board.links
        for step in (-1, 1)
        if 0 <= i + step < len(first)
        and 0 <= j + step < len(second)
        and board.free[0][i + step]
        and board.similarity(i + step, j + step)
    )
    for link in board.ranked(evidence):
        board.link_if_free(*link)


def _matching_neighbours(board: Board, i: int, j: int) -> Iterator[Link]:
    first, second = board.views
    parents, children, crossed = EQUIVALENT[first.classes[i]]
    for left, right, equivalent in (
        (PARENTS, PARENTS, parents),
        (CHILDREN, CHILDREN, children),
        (PARENTS, CHILDREN, crossed),
        (CHILDREN, PARENTS, crossed),
    ):
        for a, relation in first.neighbours[left][i]:
            for b, other in second.neighbours[right][j]:
                if (relation == other or (relation, other) in equivalent) and board.similarity(
                    a, b
                ):
                    yield a, b


def _window(view: View, word: int) -> list[int]:
    near = range(max(word - WINDOW, 0), min(word + WINDOW + 1, len(view)))
    return [other for other in near if other != word and view.content[other]]


def _free_stop_words(board: Board, side: int, neighbours: list[tuple[int, str]]) -> list[int]:
    view, free = board.views[side], board.free[side]
    return [
        word
        for word, relation in neighbours
        if free[word] and not view.content[word] and relation != "punct"
    ]
