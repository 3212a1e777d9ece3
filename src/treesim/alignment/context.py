"""The stages that choose among similar words by their neighbours in the tree and in the text."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from treesim.alignment.board import WINDOW, Board
from treesim.alignment.relations import EQUIVALENT
from treesim.alignment.similarity import SAME, Link
from treesim.alignment.view import View
from treesim.text.lexicons.words import is_punctuation

# Below this coverage, PPDB's looser pairs are mostly wrong unless something else supports them.
RELATED_COVERAGE = 0.25
# Sentences with this few pairs of words seldom hold a paraphrase by chance.
FEW_PAIRS = 100
# With more pairs of neighbours than this, looking up the similar ones beats trying them all.
MANY_NEIGHBOURS = 200
PARENTS, CHILDREN = 0, 1


def link_by_dependencies(board: Board) -> None:
    """Link content words of one class whose neighbours match, and then those neighbours."""
    first, second = board.views
    candidates = _without_second_bests(board, board.free_pairs(content=True))
    shared = {first.classes[i] for i, j in candidates if first.classes[i] == second.classes[j]}
    for word_class in filter(shared.__contains__, EQUIVALENT):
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
    if not (pairs := board.free_pairs(content=True)):
        return
    left = {i: _window(first, i) for i in {i for i, _ in pairs}}
    right = {j: _window(second, j) for j in {j for _, j in pairs}}
    evidence = {
        (i, j): sum(board.similarity(a, b) for a in left[i] for b in right[j]) for i, j in pairs
    }
    trusted = board.coverage() > RELATED_COVERAGE or len(first) * len(second) <= FEW_PAIRS
    for link in board.ranked(evidence):
        if trusted or evidence[link] or _plausible_alone(board, *link):
            board.link_if_free(*link)


def link_stop_words_by_dependencies(board: Board) -> None:
    first, second = board.views
    ours, theirs = (set(board.free_of_kind(side, content=False)) for side in (0, 1))
    if not (ours := board.similarity.having_match(ours, theirs)):
        return
    evidence: Counter[Link] = Counter()
    for direction in PARENTS, CHILDREN:
        beside = {i for word in ours for i, _ in first.neighbours[1 - direction][word]}
        for i, j in (link for link in board.links if link[0] in beside):
            left = _among(ours, first.neighbours[direction][i])
            if left and (right := _among(theirs, second.neighbours[direction][j])):
                evidence.update(board.similarity.pairs(left, right))
    for link in board.ranked(evidence):
        board.link_if_free(*link)


def link_stop_words_by_position(board: Board) -> None:
    board.link_best_first(
        {gap: sides for gap, sides in board.gaps().items() if board.similarity(*gap)}
    )


def _without_second_bests(board: Board, pairs: list[Link]) -> list[Link]:
    """Drop the paraphrases of words that have their very own match to link to."""
    same = {pair for pair in pairs if board.similarity(*pair) == SAME}
    left, right = {i for i, _ in same}, {j for _, j in same}
    return [(i, j) for i, j in pairs if (i, j) in same or not (i in left or j in right)]


def _plausible_alone(board: Board, i: int, j: int) -> bool:
    first, second = board.views
    if board.similarity(i, j) == SAME or first.forms[i][:3] == second.forms[j][:3]:
        return True
    return any((a, b) in board.links for a in _adjacent(first, i) for b in _adjacent(second, j))


def _adjacent(view: View, word: int) -> list[int]:
    return [other for direction in view.neighbours for other, _ in direction[word]]


def _matching_neighbours(board: Board, i: int, j: int) -> Iterator[Link]:
    first, second = board.views
    parents, children, crossed = EQUIVALENT[first.classes[i]]
    for left, right, equivalent in (
        (PARENTS, PARENTS, parents),
        (CHILDREN, CHILDREN, children),
        (PARENTS, CHILDREN, crossed),
        (CHILDREN, PARENTS, crossed),
    ):
        one, two = first.neighbours[left][i], second.neighbours[right][j]
        if not (one and two):
            continue
        if len(one) * len(two) <= MANY_NEIGHBOURS:
            pairs = list(product(one, two))
        else:
            ours, theirs = dict(one), dict(two)
            pairs = [
                ((a, ours[a]), (b, theirs[b])) for a, b in board.similarity.pairs(ours, theirs)
            ]
        for (a, relation), (b, other) in pairs:
            equal_roles = relation == other or (relation, other) in equivalent
            if equal_roles and board.similarity(a, b) and not is_punctuation(first.forms[a]):
                yield a, b


def _window(view: View, word: int) -> list[int]:
    near = range(max(word - WINDOW, 0), min(word + WINDOW + 1, len(view)))
    return [other for other in near if other != word and view.content[other]]


def _among(words: set[int], neighbours: list[tuple[int, str]]) -> list[int]:
    return [word for word, relation in neighbours if word in words and relation != "punct"]
