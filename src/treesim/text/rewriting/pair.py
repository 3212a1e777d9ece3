"""Two cleaned texts, rewritten so that notation, case and typos no longer part them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from treesim.resources.pipeline import Pipeline
from treesim.text.cleaning.capitals import borrow_case
from treesim.text.cleaning.pair import Texts
from treesim.text.edited import EditedText, Splice
from treesim.text.language import language_of
from treesim.text.lexicons.emoji_senses import find_emoji, may_hold_emoji
from treesim.text.lexicons.nomenclature import are_other_symbols
from treesim.text.plain import RECENT, letter_runs
from treesim.text.rewriting.look_alikes import look_alikes
from treesim.text.rewriting.spellings import british_spellings
from treesim.text.rewriting.typos import missing_apostrophes, typos
from treesim.text.values.notation import common_notation
from treesim.text.values.reader import read_values

_TOKEN = re.compile(r"\w+|[^\w\s\"`]")
_INFORMAL = ("nope", "nah", "yep", "yup", "yeah")
_INFORMAL_ANSWER = re.compile(rf"\b(?:{'|'.join([*_INFORMAL, *map(str.title, _INFORMAL)])})\b")
# After these prefixes a hyphen can make another word, as in "re-sign".
_HYPHENATED = re.compile(r"(?<!\S)(?!(?i:re|co|un)-)[A-Za-z]+-[A-Za-z]{2,}(?=[.,;:!?]*(?!\S))")
_CONTRACTIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not"}
_CONTRACTIONS |= {"'re": " are", "'ve": " have", "'m": " am", "'ll": " will", " & ": " and "}
_CONTRACTION = re.compile("|".join(_CONTRACTIONS), re.IGNORECASE)
_ASKING = re.compile(
    r"(?i)(?:wh(?:at|ich|o|om|ose|en|ere|y)|how|am|is|are|was|were|do|does|did|has|have|can|could"
    r"|may|must|shall|should|will|would)(?:n?'t)?\b"
)


def rewrite_pair(
    texts: Texts, english: bool, pipeline: Pipeline = "large", noting: bool = True
) -> tuple[Texts, list[str], list[str]]:
    """With notes on the typos that were corrected, and on what stays in doubt.

    Unless `english`, each text's language is detected. Unless `noting`, doubts may be missed.
    """
    a, b = texts
    if a.text == b.text:
        languages = ["en", "en"]
    else:
        languages = ["en" if english else language_of(each.text) for each in texts]
    a, b = borrow_case(a, b.text), borrow_case(b, a.text)
    a, b = _formal(a, languages[0]), _formal(b, languages[1])
    a, b = _joined(a, b.text), _joined(b, a.text)
    if languages == ["en", "en"]:
        a, b = (
            it.spliced(british_spellings(it.text, other.text)) for it, other in ((a, b), (b, a))
        )
    # A misspelt text is often taken for another language, so the other's is what counts.
    mended = (
        list(typos(a.text, b.text, languages[1], pipeline if english else None)),
        list(typos(b.text, a.text, languages[0], pipeline if english else None)),
    )
    notes = [
        f'"{text.text[start:stop]}" was read as "{word}".'
        for text, splices in zip((a, b), mended, strict=True)
        for start, stop, word in splices
    ]
    a, b = a.spliced(mended[0]), b.spliced(mended[1])
    doubts = look_alikes(a.text, b.text) if noting and languages == ["en", "en"] else []
    if may_hold_emoji(a.text + b.text):
        a, b = a.spliced(_emoji_words(a.text, b.text)), b.spliced(_emoji_words(b.text, a.text))
    values = read_values(a.text, languages[0]), read_values(b.text, languages[1])
    if any(values):
        splices, guesses = common_notation((a.text, b.text), values, english)
        a, b, doubts = a.spliced(splices[0]), b.spliced(splices[1]), doubts + guesses
    return (a, b), sorted(set(notes)), sorted(set(doubts))


def _formal(text: EditedText, language: str) -> EditedText:
    if language != "en":
        return text
    text = text.spliced(missing_apostrophes(text.text))
    if letter_runs(text.text).isdisjoint(_INFORMAL):
        return text
    return text.replaced(_INFORMAL_ANSWER, _plain_answer)


def _joined(text: EditedText, other: str) -> EditedText:
    """A compound loses its hyphen where the other text has it as one word."""
    if "-" not in text.text:
        return text
    words = letter_runs(other)
    return text.spliced(
        Splice(*match.span(), match[0][0] + whole[1:])
        for match in _HYPHENATED.finditer(text.text)
        if (whole := match[0].replace("-", "").lower()) in words and match[0] not in other
    )


def _plain_answer(match: re.Match[str]) -> str:
    return match[0][0] + ("o" if match[0][0] in "nN" else "es")


def _emoji_words(text: str, other: str) -> Iterator[Splice]:
    """Where both texts have emoji, each stays beside its words, for the rules to compare."""
    ours = list(find_emoji(text))
    theirs = {each.words for each in find_emoji(other)} if ours else set()
    for start, stop, words, mood in ours:
        if words in theirs or not theirs:
            # A smile at the end adds nothing to the same words.
            spare = mood > 0 and not theirs and len(ours) == 1 and not text[stop:].strip(" .!")
            spare = spare and text[:start].strip(" .!").lower() == other.strip(" .!").lower()
            yield Splice(start, stop, "" if spare and start else f" {words} ")
        else:
            picture = text[start:stop] if text[start] == ":" else text[start : min(start + 2, stop)]
            yield Splice(start, stop, f" {words} {picture} ")


def without_contractions(text: str) -> str:
    if "'" not in text and "&" not in text and "cannot" not in text.lower():
        return text
    return _CONTRACTION.sub(lambda match: _CONTRACTIONS[match[0].lower()], text)


@lru_cache(RECENT)
def wording_key(text: str) -> tuple:
    """Equal for texts that differ only in spaces, quotes, contractions, initials and their end."""
    # By itself, a letter may be a symbol: 1 T of sugar is not 1 t. Nor is Bb bb.
    tokens = [
        each[0].lower() + each[1:]
        if (len(each) > 1 or not place or each in "IA") and not _is_genotype(each)
        else each
        for place, each in enumerate(_TOKEN.findall(without_contractions(text)))
    ]
    while (
        len(tokens) > 1
        and tokens[-1] in ".!?。"
        and not (tokens[-1] == "!" and tokens[-2].isdigit())
    ):
        tokens.pop()
    return tuple(tokens)


def _is_genotype(word: str) -> bool:
    return word[0].isupper() and are_other_symbols(word, word[0].lower() + word[1:])


def same_but_for_notation(first: str, second: str) -> bool:
    if abs(len(first) - len(second)) > 8 + len(first) // 5:
        return False
    if letter_runs(without_contractions(first)) != letter_runs(without_contractions(second)):
        return False
    if wording_key(first) != wording_key(second) or _only_one_asks(first, second):
        return False
    meanings = [[each.meanings for each in read_values(text)] for text in (first, second)]
    in_code = any(each[0].dimension in ("operator", "code") for each in meanings[0])
    return meanings[0] == meanings[1] and not (in_code and first.count('"') != second.count('"'))


def _only_one_asks(first: str, second: str) -> bool:
    """People leave out a question mark where the words ask by themselves."""
    ends = {first[-1:], second[-1:]}
    return "?" in ends and len(ends) > 1 and ("." in ends or not _ASKING.match(first))
