"""Items that only one of two lists has."""

from collections.abc import Sequence

from treesim.differences.aligned_pair import AlignedPair, Side
from treesim.differences.wording import Wording

_JOINED = ("conj", "appos")
_LONGEST_ITEM = 3  # tokens


def find_list_items(aligned: AlignedPair, spare: dict[Side, list[range]]) -> None:
    """`spare` holds each sentence's phrases with no link. Nearly all of them must be items."""
    if not any(spare.values()) or aligned.overlap < 0.5:
        return
    items = {side: _items(side, other, spare[side]) for side, other in aligned.directions}
    others = sum(len(spare[side]) - len(items[side]) for side in spare)
    if others > 1 or all(items.values()):
        return
    # An item that has a counterpart may be the same thing in other words.
    for side, other in aligned.directions:
        for phrase in items[side][len(spare[other]) :]:
            claim = Wording("{} is listed", (side.quote(phrase),))
            aligned.only_in("list", claim, side, phrase, ())
            if "or" in side.words[max(phrase.start - 2, 0) : phrase.stop + 4]:
                aligned.name_case("alternatives")


def _items(side: Side, other: Side, phrases: Sequence[range]) -> list[range]:
    """The phrases that are joined by "and" or a comma to a word that the other sentence has."""
    if not phrases or {",", "and", "or"}.isdisjoint(side.words):
        return []
    lists = list(range(len(side.words)))  # each token's first item
    for token in side.top_down:
        if side.relations[token] in _JOINED and side.tags[token][:2] in ("NN", "JJ", "CD"):
            joined = side.relations[token] == "conj" or "," in side.words[max(token - 3, 0) : token]
            lists[token] = lists[side.heads[token]] if joined else token
    shared = {lists[t] for t in range(len(lists)) if side.content[t] and t in side.links}
    real = {lists[t] for t, relation in enumerate(side.relations) if relation == "conj"}
    elsewhere = {lemma.replace(".", "") for lemma in other.lemmas}
    bare = side.words.count(",") > 1 and not any(tag.startswith("V") for tag in side.tags)
    return [
        phrase
        for phrase in phrases
        if len(phrase) <= _LONGEST_ITEM
        and elsewhere.isdisjoint(side.lemmas[t].replace(".", "") for t in phrase if side.content[t])
        and side.reported.isdisjoint(phrase)
        and any(lists[t] in shared and (bare or lists[t] in real) for t in phrase)
    ]
