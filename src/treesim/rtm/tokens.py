"""Tokens for the RTM features, which use no parser."""

import re
import unicodedata

NUMBER = "<num>"

_TOKEN = re.compile(
    r"(?P<number>(?:(?<![\w)])[-+−])?[%٪]?\d+(?:[.,:/٫٬]\d+)*(?!\w)[%٪]?)"
    # \w leaves out combining marks, without which words of many scripts fall apart.
    r"|[\w\u0300-\u036f\u0900-\u0963\u0980-\u0dff]+|[^\w\s]"
)
# Vowel marks and the stretching stroke are optional in Arabic, and these letters interchange.
_ARABIC = str.maketrans(
    "أإآٱٳىة", "ااااايه", "".join(map(chr, [*range(0x064B, 0x0660), 0x0670, 0x0640]))
)
# The article, with any conjunction or preposition that is written onto it.
_ARABIC_ARTICLE = re.compile(r"\b([وف]?(?:[بك]?ال|لل))(?=\w{2})")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\ufeff]")


def fold(text: str, language: str) -> str:
    """Lower case, without the marks that do not change a word."""
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).replace("İ", "i")
    if language == "tr":
        text = text.replace("I", "ı")
    return text.lower() if text.isascii() else text.lower().translate(_ARABIC)


def tokenise(text: str, language: str, prefix: int | None = None) -> list[str]:
    """Folded words and marks, with one label for every numeric expression.

    `prefix` cuts words to that many letters, a stemmer that works in any suffixing language.
    """
    text = fold(text, language)
    if language == "ar":
        text = _ARABIC_ARTICLE.sub(r"\1 ", text)
    return [NUMBER if match["number"] else match[0][:prefix] for match in _TOKEN.finditer(text)]
