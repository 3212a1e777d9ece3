"""Two texts that are the same apart from one detail, as two variants of a product are.

A score is high for such a pair, since nearly everything agrees. But nobody who rewords a text
changes only that, so the detail is likely to be the point.
"""

import re
import unicodedata
from collections import Counter
from itertools import product
from operator import le
from typing import NamedTuple

from treesim.text.lexicons.paraphrases import are_paraphrases
from treesim.text.lexicons.stems import root
from treesim.text.lexicons.words import STOP_WORDS
from treesim.text.rewriting.look_alikes import sound_alike
from treesim.text.rewriting.pair import without_contractions
from treesim.text.values.lexicon import unit_names

# An amount in accountants' brackets, a word, a minus sign at either end of one, or another mark.
_TOKEN = re.compile(
    r"\(\d[\d.,]*\)|[^\W_]+|'[a-z]{1,2}\b|(?<![\w-])-(?=\w)|(?<=\w)-(?![\w-])|[^\w\s-]"
)
# Courtesy and emphasis.
_PADDING = frozenset(
    """please pls kindly thanks thank hi hello hey dear re fw fwd yet still now already ever really
    actually simply exactly""".split()  # noqa: SIM905
)
_DIRECTIONS = frozenset({"up", "down", "off", "out", "over", "under", "above", "below"})
# Writers choose freely among the vague ones.
_VAGUE = frozenset({"in", "into", "on", "onto", "at", "of", "for", "to", "with", "about"})
_LINKS = _VAGUE | _DIRECTIONS | {"by", "from", "until", "before", "after", "within", "and", "or"}
_UNORDERED = frozenset({"and", "or", ",", "vs", "versus", "/", "&"})
_ARTICLES = frozenset({"a", "an", "the"})
_MOST_WORDS = 2  # without a counterpart: one in each text, or "Pro Max" in one
_MOST_BESIDE_CODE = 3  # if one of them is a code
_MOST_COMPARED = 20  # with more, they are no variants, and comparing would cost a square


class _Token(NamedTuple):
    text: str
    key: str
    is_code: bool  # it has a digit or an inner capital, or is a sign
    is_content: bool


def lone_difference(first: str, second: str, only_codes: bool = False) -> list[str]:
    """A doubt, if that is all that parts two texts whose notation and typos were evened out.

    With `only_codes`, an ordinary word more or less is no cause for one.
    """
    tokens = _tokens(first), _tokens(second)
    if not only_codes and (replaced := _replaced_link(*tokens)):
        return _told(replaced)
    ours, theirs = _unmatched(*tokens)
    own, other = ([it for it in side if it.is_content] for side in (ours, theirs))
    left = [*own, *other]
    if not left:
        return _exchanged(*tokens)
    shared = sum(it.is_content for it in tokens[0]) - len(own)
    # Other function words show a rewording, unless one comes with the detail: "on staging".
    linking = [sum(map(_is_function_word, side)) for side in (ours, theirs)]
    allowed = [bool(own) and not other, bool(other) and not own]
    is_lone = len(left) <= _MOST_WORDS and all(map(le, linking, allowed))
    is_code = any(it.is_code for it in left) and len(left) <= min(_MOST_BESIDE_CODE, shared + 1)
    if not (shared and (is_code or (is_lone and not only_codes))):
        return []
    return _told([" ".join(it.text for it in side) for side in (own, other) if side])


def _replaced_link(first: list[_Token], second: list[_Token]) -> list[str]:
    """The two small words, where "sign in" and "sign up" are all that differs."""
    words = [[it for it in side if it.text.isalnum()] for side in (first, second)]
    changed = [(a.text, b.text) for a, b in zip(*words, strict=False) if a.key != b.key]
    if len(words[0]) != len(words[1]) or len(changed) != 1:
        return []
    lower = set(map(str.lower, changed[0]))
    return list(changed[0]) if lower <= _LINKS and not lower <= _VAGUE else []


def _told(phrases: list[str]) -> list[str]:
    shown = sorted(f'"{each}"' for each in phrases)
    if len(shown) == 1:
        return [f"Only one of the texts has {shown[0]}, and little else differs."]
    return [f"One text has {shown[0]} and the other {shown[1]}, and little else differs."]


def _tokens(text: str) -> list[_Token]:
    found: list[_Token] = []
    for place, word in enumerate(_TOKEN.findall(without_contractions(text))):
        lower = word.lower()
        if found and found[-1].text.isdigit() and word in unit_names("en"):
            found.append(_Token(word, f" {word}", True, True))  # Tb is not TB
        elif word[-1].isalnum() or word[1:]:
            is_letter = len(word) == 1 and word.isupper() and word != "I" and place > 0
            is_code = is_letter or any(it.isdigit() or it.isupper() for it in word[1:])
            is_code = (is_code or word.isdigit()) and lower not in _PADDING
            is_empty = lower in _PADDING or (lower in STOP_WORDS and lower not in _DIRECTIONS)
            found.append(_Token(word, root(lower), is_code, is_code or not is_empty))
        else:
            is_sign = word in "-*#%‰" or unicodedata.category(word) in ("Sm", "Sc")
            found.append(_Token(word, word, is_sign, is_sign))
    return found


def _is_function_word(token: _Token) -> bool:
    return not token.is_content and token.text.lower() in STOP_WORDS - _ARTICLES


def _unmatched(first: list[_Token], second: list[_Token]) -> tuple[list[_Token], list[_Token]]:
    """Each text's tokens that the other lacks, in whatever form, spelling or spacing."""
    ours, theirs = _beyond(first, second), _beyond(second, first)
    if ours and theirs and len(ours) + len(theirs) <= _MOST_COMPARED:
        ours, theirs = _unjoined(ours, theirs, first)
        theirs, ours = _unjoined(theirs, ours, second)
        for a, b in product(list(ours), list(theirs)):
            words = a.text.lower(), b.text.lower()
            are_words = a in ours and b in theirs and not (a.is_code or b.is_code)
            if are_words and (are_paraphrases(*words) or _are_spellings(*words)):
                ours.remove(a)
                theirs.remove(b)
    return ours, theirs


def _are_spellings(word: str, other: str) -> bool:
    return min(len(word), len(other)) > 3 and sound_alike(word, other)


def _beyond(tokens: list[_Token], others: list[_Token]) -> list[_Token]:
    counts, found = Counter(it.key for it in others), []
    for token in tokens:
        counts[token.key] -= 1
        if counts[token.key] < 0:
            found.append(token)
    return found


def _unjoined(
    ours: list[_Token], theirs: list[_Token], text: list[_Token]
) -> tuple[list[_Token], list[_Token]]:
    """Without "log in" where the other text has "login"."""
    words, wholes = [it for it in text if it.text.isalnum()], {it.key: it for it in theirs}
    for size in 2, 3:
        for parts in zip(*(words[at:] for at in range(size)), strict=False):
            joined = "".join(it.text for it in parts).lower()
            if (
                all(it in ours for it in parts)
                and not joined.isdigit()
                and (whole := wholes.get(root(joined)))
            ):
                ours = [it for it in ours if it not in parts]
                theirs = [it for it in theirs if it != whole]
    return ours, theirs


def _exchanged(first: list[_Token], second: list[_Token]) -> list[str]:
    """As in "from savings to checking", where the words stay and their roles change."""
    words = [
        [it for it in side if it.is_content or it.key in _UNORDERED or _is_function_word(it)]
        for side in (first, second)
    ]
    if len(words[0]) != len(words[1]):
        return []
    places = [at for at, (a, b) in enumerate(zip(*words, strict=True)) if a.key != b.key]
    if len(places) != 2:
        return []
    a, b = (words[0][at] for at in places)
    between = {it.key for it in words[0][places[0] + 1 : places[1]]}
    swapped = [b.key, a.key] == [words[1][at].key for at in places]
    if not (
        swapped and a.is_content and b.is_content and between and between.isdisjoint(_UNORDERED)
    ):
        return []
    shown = sorted((a.text, b.text))
    return [f'"{shown[0]}" and "{shown[1]}" have changed places, and little else differs.']
