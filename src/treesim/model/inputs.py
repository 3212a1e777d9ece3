"""What is decided about a pair of texts before any model sees it."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

from treesim.data.languages import checked_languages
from treesim.data.pairs import Pair
from treesim.errors import DataError
from treesim.text.foreign import doubt_about
from treesim.text.parsing.parser import check_lengths
from treesim.text.untranslated import untranslated_flag
from treesim.text.vectors.table import WordVectors

FOR_NO_TEXT = 'Give "" for no text: in pandas, .fillna("").astype(str) does that.'


def as_list(given: Any, role: str, kind: str, width: int) -> list[Any]:
    """The caller's items. A data frame gives its rows, where iterating would give its names."""
    pandas = sys.modules.get("pandas")  # whoever has a frame has imported it, which is slow
    if pandas and isinstance(given, pandas.DataFrame):
        if given.shape[1] != width:
            example = 'frame["text"]' if width == 1 else 'frame[["first", "second"]]'
            raise DataError(
                f"The data frame of the {role} has the columns {list(given.columns)!r:.200}. "
                f"Select {width}, as in {example}."
            )
        return list(given.iloc[:, 0] if width == 1 else given.itertuples(index=False, name=None))
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise DataError(f"Give the {role} as a list of {kind}, not {given!r:.80}.")
    return list(given)


def as_pairs(pairs: object, languages: Sequence[str]) -> list[Pair]:
    if isinstance(pairs, str):
        second = languages if isinstance(languages, str) else "another text"
        raise DataError(
            f"Give a list of pairs, even for one pair, as in [({pairs!r:.40}, {second!r:.40})]."
        )
    listed, codes = as_list(pairs, "pairs", "pairs of strings", 2), checked_languages(languages)
    return [as_pair(pair, number, codes) for number, pair in enumerate(listed, start=1)]


def as_pair(pair: object, number: int, languages: tuple[str, str]) -> Pair:
    if isinstance(pair, Pair):
        return pair
    ordered = isinstance(pair, tuple | list) or (
        isinstance(pair, Iterable) and not isinstance(pair, str | Mapping | Set)
    )
    texts = list(pair) if ordered else []  # type: ignore[call-overload]
    if len(texts) != 2 or not all(isinstance(text, str) for text in texts):
        remedy = 'Give a list of pairs, as in [("first", "second")].'
        if len(texts) == 2:
            remedy = FOR_NO_TEXT
        raise DataError(f"Pair {number} is {pair!r:.80}, not two strings. {remedy}")
    check_decoded("".join(texts), f"Pair {number}")
    return Pair(texts[0], texts[1], languages=languages)


def checked_texts(texts: Iterable[str], role: str) -> list[str]:
    listed = as_list(texts, role, "strings", 1)
    for number, text in enumerate(listed):
        place = f"Item {number} of the {role}"
        if not isinstance(text, str):
            raise DataError(f"{place} is {text!r:.80}, not a string. {FOR_NO_TEXT}")
        check_decoded(text, place)
    check_lengths(listed)
    return listed


def check_decoded(text: str, place: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise DataError(
            f"{place} holds bytes that were not decoded. Read it with the right encoding."
        ) from error


def in_fixed_order(pairs: Sequence[Pair]) -> list[Pair]:
    """Each pair with its texts sorted, which makes any model symmetric at no cost."""
    return [pair.mirrored() if pair.first > pair.second else pair for pair in pairs]


def text_flags(pair: Pair, vectors: WordVectors | None) -> Iterator[str]:
    """What the texts alone give reason to doubt. An English model has `vectors`."""
    for side, text in ("first", pair.first), ("second", pair.second):
        if doubt := "is empty" if not text.strip() else vectors and doubt_about(text, vectors):
            yield f"The {side} text {doubt}."
    if flag := untranslated_flag(*pair.typed, pair.languages):
        yield flag
