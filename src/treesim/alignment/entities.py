"""The stage that links names: equal ones, acronyms, and short forms to full ones."""

from collections import Counter, defaultdict
from typing import NamedTuple

from treesim.alignment.board import Board
from treesim.alignment.view import View

# Anything longer is a list or a title-cased passage, whose words the later stages link.
LONGEST_NAME = 8


class Mention(NamedTuple):
    kind: str
    words: list[int]
    forms: tuple[str, ...]


def link_entities(board: Board) -> None:
    first, second = board.views
    found = [_mentions(view, view.mentions()) for view in board.views]
    if not (found[0] or found[1]):
        return
    mentions = _inherit(first, found[0], found[1]), _inherit(second, found[1], found[0])
    single = [_unrepeated(side) for side in mentions]
    for forms, mention in single[0].items():
        if forms in single[1]:
            for i, j in zip(mention.words, single[1][forms].words, strict=True):
                board.link_if_free(i, j)
    for side in 0, 1:
        _link_acronyms(board, side, mentions[1 - side])
    for side in 0, 1:
        named = {form for mention in mentions[side] for form in mention.forms}
        containing = defaultdict(list)
        for full in single[1 - side].values():
            for form in full.forms:
                containing[form].append(full)
        for short in single[side].values():
            for full in containing[short.forms[0]]:
                if short.kind == full.kind and set(short.forms) < set(full.forms):
                    _link_short_form(board, side, short, full, named)


def _mentions(view: View, spans: list[tuple[str, list[int]]]) -> list[Mention]:
    return [
        Mention(kind, words, tuple(view.forms[word] for word in words))
        for kind, words in spans
        if len(words) <= LONGEST_NAME
    ]


def _inherit(view: View, own: list[Mention], others: list[Mention]) -> list[Mention]:
    """Add the capitalised words that only the other sentence knows to be names."""
    kinds = {form: mention.kind for mention in others for form in mention.forms}
    taken = {word for mention in own for word in mention.words}
    ending_at = {mention.words[-1]: (mention.kind, mention.words) for mention in own}
    for word, form in enumerate(view.forms):
        if form in kinds and word not in taken and view.written[word][:1].isupper():
            kind, before = ending_at.pop(word - 1, (kinds[form], []))
            ending_at[word] = kind, [*before, word]
    return _mentions(view, [ending_at[word] for word in sorted(ending_at)])


def _unrepeated(mentions: list[Mention]) -> dict[tuple[str, ...], Mention]:
    counts = Counter(mention.forms for mention in mentions)
    return {mention.forms: mention for mention in mentions if counts[mention.forms] == 1}


def _link_acronyms(board: Board, side: int, expansions: list[Mention]) -> None:
    by_initials = {
        "".join(form[:1] for form in mention.forms): mention.words
        for mention in reversed(expansions)
        if len(mention.words) > 1 and all(board.free[1 - side][word] for word in mention.words)
    }
    for word in board.free_words(side) if by_initials else ():
        written = board.views[side].written[word]
        if written.isupper() or "." in written:
            for other in by_initials.pop(written.replace(".", "").lower(), ()):
                board.link(word, other, side)


def _link_short_form(
    board: Board, side: int, short: Mention, full: Mention, named: set[str]
) -> None:
    free, other_free = board.free[side], board.free[1 - side]
    shared = [
        (word, full.words[full.forms.index(form)])
        for word, form in zip(short.words, short.forms, strict=True)
    ]
    for word, other in shared:
        if free[word] and other_free[other]:
            board.link(word, other, side)
    # "Obama" stands for all of "Barack Obama", but "Orleans" not for "Orleans Hospital".
    if short.kind == "person" and any(
        (pair[::-1] if side else pair) in board.links for pair in shared
    ):
        for other, form in zip(full.words, full.forms, strict=True):
            if other_free[other] and form not in named:
                for word in short.words:
                    board.link(word, other, side)
