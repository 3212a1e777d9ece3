"""Stages beyond the paper's ten, for words that those leave free."""

from collections import defaultdict

from rapidfuzz.distance import Indel, Prefix

from treesim.alignment.board import Board
from treesim.alignment.similarity import Link, within_reach
from treesim.text.lexicons.words import is_punctuation

SHORTEST_VARIANT = 4
VARIANT_LIKENESS = 0.8
VARIANT_PREFIX = 5
# Position says something about a function word only in sentences that are mostly linked.
PARALLEL_COVERAGE = 0.4
SAME_PLACE = 0.05
GAP_COVERAGE = 0.5
GAP_EVIDENCE = 3


def link_spelling_variants(board: Board) -> None:
    """Link "Schueller" to "Shueller", and "terrorists" to "terrorism"."""
    left, right = (_free_spellings(board, side) for side in (0, 1))
    by_initial = defaultdict(list)
    for other in right:
        by_initial[other[0]].append(other)
    likeness = {
        link: value
        for word, positions in left.items()
        for other in by_initial[word[0]]
        if (value := _likeness(word, other))
        for link in within_reach(positions, right[other])
    }
    board.link_best_first(likeness)


def link_stop_words_by_order(board: Board) -> None:
    """Link equal function words that have links near them, or stand in the same place."""
    first, second = board.views
    parallel = board.coverage() > PARALLEL_COVERAGE
    scores = {}
    for i, j in board.free_pairs(content=False):
        nearby = board.links_near(i, j)
        apart = abs((i + 0.5) / len(first) - (j + 0.5) / len(second))
        if nearby > 1 or ((nearby or parallel) and apart < SAME_PLACE):
            scores[i, j] = nearby - apart
    board.link_best_first(scores)


def link_stop_words_in_gaps(board: Board) -> None:
    """Link different function words of one kind that fill the same gap, as "in" and "at" may."""
    if board.coverage() < GAP_COVERAGE:
        return
    scores: dict[Link, float] = {}
    for (i, j), sides in board.gaps().items():
        kind = _function_kind(board, 0, i)
        if kind and kind == _function_kind(board, 1, j):
            evidence = board.links_near(i, j) + sides - 1
            if evidence >= GAP_EVIDENCE:
                scores[i, j] = evidence
    board.link_best_first(scores)


def link_particles(board: Board) -> None:
    """Link "up" as well where "set up" stands for "founded"."""
    for side, view in enumerate(board.views):
        if "RP" not in view.tags:
            continue
        partners = {link[side]: link[1 - side] for link in sorted(board.links)}
        for word in board.free_words(side):
            for verb, relation in view.neighbours[0][word] if view.tags[word] == "RP" else ():
                if relation == "prt" and verb in partners:
                    other = partners[verb]
                    if view.lemmas[verb] != board.views[1 - side].lemmas[other]:
                        board.link(word, other, side)


def _free_spellings(board: Board, side: int) -> dict[str, list[int]]:
    view = board.views[side]
    positions = defaultdict(list)
    for word in board.free_words(side):
        form = view.forms[word]
        if view.content[word] and len(form) >= SHORTEST_VARIANT and form.isalpha():
            positions[form].append(word)
    return positions


def _likeness(word: str, other: str) -> float:
    likeness = Indel.normalized_similarity(word, other)
    if likeness >= VARIANT_LIKENESS:
        return likeness
    if word[:VARIANT_PREFIX] != other[:VARIANT_PREFIX]:
        return 0.0
    # "interest" and "international" share too small a part of either.
    mostly_shared = 3 * Prefix.similarity(word, other) >= 2 * min(len(word), len(other))
    return likeness if mostly_shared else 0.0


def _function_kind(board: Board, side: int, word: int) -> str | None:
    view = board.views[side]
    # Two different pronouns in one gap are two different people.
    if view.content[word] or view.tags[word].startswith("PRP"):
        return None
    return "punctuation" if is_punctuation(view.forms[word]) else view.tags[word][:2]
