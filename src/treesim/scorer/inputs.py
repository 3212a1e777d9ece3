"""What is decided about a pair of texts before any model sees it."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace

from treesim.data.pairs import Pair, Scale
from treesim.errors import DataError
from treesim.text.foreign import doubt_about
from treesim.text.sentence import normalise


def as_pair(pair: object, number: int, languages: tuple[str, str]) -> Pair:
    if isinstance(pair, Pair):
        return pair
    ordered = isinstance(pair, Iterable) and not isinstance(pair, str | Mapping | Set)
    texts = list(pair) if ordered else []  # type: ignore[call-overload]
    if len(texts) != 2 or not all(isinstance(text, str) for text in texts):
        raise DataError(
            f"Pair {number} is {pair!r:.80}, not two strings. "
            'Give a list of pairs, as in [("first", "second")].'
        )
    try:
        "".join(texts).encode()
    except UnicodeEncodeError as error:
        raise DataError(
            f"Pair {number} holds bytes that were not decoded. Read it with the right encoding."
        ) from error
    return Pair(texts[0], texts[1], languages=languages)


def in_fixed_order(pairs: Sequence[Pair]) -> list[Pair]:
    """Each pair with its texts sorted, which makes any model symmetric at no cost."""
    return [
        replace(pair, first=pair.second, second=pair.first, languages=pair.languages[::-1])
        if normalise(pair.first) > normalise(pair.second)
        else pair
        for pair in pairs
    ]


def settled_score(pair: Pair, scale: Scale) -> float | None:
    """The top of the scale for identical texts, and the bottom when only one is empty."""
    first, second = normalise(pair.first), normalise(pair.second)
    return scale.high if first == second else None if first and second else scale.low


def text_flags(pair: Pair, english: bool) -> list[str]:
    flags = []
    for side, text in ("first", pair.first), ("second", pair.second):
        if doubt := "is empty" if not text.strip() else english and doubt_about(text):
            flags.append(f"The {side} text {doubt}.")
    return flags
