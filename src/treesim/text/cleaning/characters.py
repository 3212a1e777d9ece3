"""Characters that cannot be seen, and other forms of ordinary ones."""

import re
import unicodedata
from functools import cache

from treesim.text.edited import EditedText

# Unicode's other compatibility forms carry meaning: 10² is not 102, nor is 1½ 11/2.
_MERE_FORM = re.compile("<(compat|wide|narrow|font|small|noBreak|initial|medial|final|isolated)>")
_LOOK_ALIKES = {
    mark: plain
    for plain, marks in {"'": "‘’‚‛ʼʻ´", '"': "“”„‟", "-": "−‐‑‒﹣", "/": "⁄∕"}.items()
    for mark in marks
}
_INVISIBLE = re.compile("[\u034f\u115f\u1160\u180b-\u180d\u3164\ufe00-\ufe0f\uffa0]")
_FLAG = re.compile("🏴[\U000e0020-\U000e007f]+")
_UNUSUAL = re.compile(f"{_FLAG.pattern}|[^\\t-\\r -~]")
_WORD = re.compile(r"\S+")
_APOSTROPHE = re.compile(r"(?<=[^\W\d])[`′](?=(?:s|t|d|m|ll|re|ve)\b(?!`))", re.IGNORECASE)
# An ordinary space might part two numbers, but these only ever group one's digits.
_THOUSANDS = re.compile(r"(?<=\d)[\xa0\u2009\u202f](?=\d{3}(?!\d))")
_MINUS = re.compile(r"(?<![^\s(=])–(?=\d)")
# A word that a PDF broke at the end of a line.
_BROKEN_WORD = re.compile(r"(?<=[a-z]{2})-\r?\n(?=[a-z]{2})|\xad\r?\n")
# A rule or a leader says the same at any length.
_RULE = re.compile(r"([=\-_.*~#+!?])\1{10,}")


def clean_characters(text: EditedText) -> EditedText:
    if "\n" in text.text:
        text = text.replaced(_BROKEN_WORD, "")
    if not text.text.isascii():
        text = text.replaced(_THOUSANDS, "")
    text = text.replaced(_UNUSUAL, lambda match: _plain(match[0]))
    if not text.text.isascii() or "`" in text.text:
        text = text.replaced(_APOSTROPHE, "'").replaced(_MINUS, "-")
        if not unicodedata.is_normalized("NFC", text.text):
            text = text.replaced(_WORD, lambda match: unicodedata.normalize("NFC", match[0]))
    return text.replaced(_RULE, lambda match: match[0][:10])


@cache
def _plain(character: str) -> str:
    if len(character) > 1:  # a region's flag, which invisible tags spell
        return character
    if character in _LOOK_ALIKES:
        return _LOOK_ALIKES[character]
    if character.isspace():
        return "\n" if character in "\x85\u2028\u2029" else " "
    if unicodedata.category(character) in ("Cf", "Cc") or _INVISIBLE.match(character):
        return ""
    if unicodedata.category(character) == "Nd" and not character.isascii():
        return str(unicodedata.digit(character))
    if _MERE_FORM.match(unicodedata.decomposition(character)):
        plain = unicodedata.normalize("NFKC", character)
        return "".join(_LOOK_ALIKES.get(each, each) for each in plain)
    return character
