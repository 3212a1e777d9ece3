"""Code, identifiers, operators and emoji, which differ unless they are the same."""

from collections import Counter

from treesim.differences.aligned_pair import AlignedPair, Side
from treesim.text.lexicons.emoji_senses import find_emoji
from treesim.text.values.value import EXACT, Value

_LABELS = {"code": "code", "identifier": "identifiers", "address": "addresses or files"}
_MIRRORED = str.maketrans("<>", "><")
_RELATED = 0.3  # the overlap below which two sentences differ in far more than a symbol
_SHORT = 6  # content words, in both sentences


def find_literals(aligned: AlignedPair) -> None:
    left, right = aligned.left, aligned.right
    kinds = {each.dimension for each in left.values}.intersection(EXACT)
    for dimension in sorted(kinds) if kinds and _related(aligned) else ():
        for a, b in zip(_own(left, right, dimension), _own(right, left, dimension), strict=False):
            ours, theirs = left.tokens_at(a.start, a.stop), right.tokens_at(b.start, b.stop)
            if aligned.is_reported(ours, theirs):
                continue
            if dimension != "operator":
                aligned.contrast("code", f"different {_LABELS[dimension]}", ours, theirs)
            elif not _turned_round(left, a, right, b):
                aligned.contrast("operator", "different operators", ours, theirs)


def _related(aligned: AlignedPair) -> bool:
    short = sum(aligned.left.content) + sum(aligned.right.content) <= _SHORT
    return short or not aligned.parsed or aligned.overlap >= _RELATED


def _own(side: Side, other: Side, dimension: str) -> list[Value]:
    """The values of this kind that the other sentence lacks, even as a plain word."""
    elsewhere = Counter(each.meanings[0] for each in other.values if each.dimension == dimension)
    words = set(other.sentence.words) if dimension != "operator" else set()
    own = []
    for value in side.values:
        written = side.text[value.start : value.stop]
        quoted = written.startswith("``") and "''" in side.text  # as typewriters quote
        if value.dimension == dimension and value.meanings[0].amount not in words and not quoted:
            if elsewhere[value.meanings[0]] <= 0:
                own.append(value)
            elsewhere[value.meanings[0]] -= dimension == "operator"
    return own


def _turned_round(left: Side, a: Value, right: Side, b: Value) -> bool:
    """Whether two comparisons are one, as "x < 10" and "10 > x" are."""
    operands = [
        (
            side.text[max(it.start - 40, 0) : it.start].split()[-1:],
            side.text[it.stop : it.stop + 40].split()[:1],
        )
        for side, it in ((left, a), (right, b))
    ]
    ends = [[word.strip(".,;?()") for each in side for word in each] for side in operands]
    mirrored = a.meanings[0].amount.translate(_MIRRORED) == b.meanings[0].amount
    return mirrored and ends[0] == ends[1][::-1]


def find_emoji_clashes(aligned: AlignedPair) -> None:
    """Approval against disapproval, or one thing against another. Two smiles agree."""
    left, right = aligned.left, aligned.right
    ours = list(find_emoji(left.text))
    theirs = list(find_emoji(right.text)) if ours else []
    own = [
        [each for each in side if (each.mood or each.words) not in elsewhere]
        for side, other in ((ours, theirs), (theirs, ours))
        for elsewhere in [{each.mood or each.words for each in other}]
    ]
    for a, b in zip(*own, strict=False):
        if bool(a.mood) == bool(b.mood):
            spans = left.tokens_at(a.start, a.stop), right.tokens_at(b.start, b.stop)
            aligned.contrast("emoji", "opposite emoji" if a.mood else "different emoji", *spans)
