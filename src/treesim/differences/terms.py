"""Terms to which vectors are nearly blind, so that only their spelling tells them apart."""

from collections import defaultdict

from treesim.differences.aligned_pair import AlignedPair, Side
from treesim.text.lexicons.nomenclature import are_other_terms
from treesim.text.rewriting.look_alikes import are_other_labels


def find_terms(aligned: AlignedPair) -> None:
    """Those that differ in an ending or a capital, wherever they stand."""
    left, right = aligned.left, aligned.right
    words = [{word: t for t, word in enumerate(side.sentence.words)} for side in (left, right)]
    by_opening = defaultdict(list)
    for other in sorted(words[1].keys() - words[0].keys()):
        by_opening[other[:3].lower()].append(other)
    for word in sorted(words[0].keys() - words[1].keys()):
        for other in by_opening.get(word[:3].lower(), ()):
            ours, theirs = [words[0][word]], [words[1][other]]
            if are_other_terms(word, other) and not aligned.is_reported(ours, theirs):
                aligned.contrast("term", "different terms", ours, theirs)


def find_labels(aligned: AlignedPair) -> None:
    """Names that have no capital to show it, between the same two words."""
    if not aligned.parsed:  # the text may be in any language
        return
    left, right = aligned.left, aligned.right
    theirs = _own_words(right, left)
    for place, i in _own_words(left, right).items():
        if (j := theirs.get(place)) is None or aligned.is_reported([i], [j]):
            continue
        if are_other_labels(left.sentence.words[i], right.sentence.words[j]):
            aligned.contrast("term", "different terms", [i], [j])
            aligned.name_case("unlisted")


def _own_words(side: Side, other: Side) -> dict[tuple[str, str], int]:
    """The tokens whose word the other sentence lacks, by their neighbours."""
    elsewhere = set(other.words) - {"a"}  # it is an article too
    tokens = (token for token, word in enumerate(side.words) if word not in elsewhere)
    return {(side.word(token - 1), side.word(token + 1)): token for token in tokens}
