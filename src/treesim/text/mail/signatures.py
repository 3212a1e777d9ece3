"""A mail's closing phrase, and the name, card and small print below it."""

import re
from collections.abc import Iterator

from treesim.text.edited import Span
from treesim.text.lexicons import mail as phrases
from treesim.text.lexicons.words import STOP_WORDS
from treesim.text.mail.lines import (
    CAPITALISED,
    LONGEST_LINE,
    NAME,
    OWN_WORDS,
    PARAGRAPH,
    PERSONAL,
    RULE,
    START,
    blanked,
    compiled,
    cut,
    speaks,
    topics_of,
    words_of,
)

_FAREWELL = rf"(?:{phrases.CLOSING})(?:(?:[,.!]|\ and|\ &|\ /)\ (?:{phrases.CLOSING}))*"
_CLOSING = compiled(
    rf"""{START}{_FAREWELL}(?:[^\w\n?]*$ | (?:[,.!]+|\ [-–])\ (?={CAPITALISED})
        | (?<!best)\ (?={NAME}[.!]?\ *$))
    | \ (?:thx|tia)\W*\Z
    | (?P<unsure>^\ *(?:--|—|_{{2,}}|[^\W\d][\w/&'’]*(?:\ [\w/&'’]+){{0,3}},
        | (?!best\ ){_FAREWELL}\ (?:/|und|et|y|en|e)(?:\ \w+){{1,5}},?
        | {_FAREWELL}\ ?[/|](?:\ ?\w+\b){{1,5}},?)\ *$)"""
)
_SIGNER = compiled(rf"[-–—~/* ]*{NAME}(?:[.!*]*|\ x+|\ ?[,|(–-].*)")
_CONTACT = compiled(r"\w@\w|www\.|https?://|\+?\d[\d ().-]{6,}\d|\bext\.?\ ?\d|\bx\d{3}")
_CONTACT_LABEL = compiled(
    r"""\W*(?:\w|t[eé]l\w*|ph(?:one)?|mob\w*|cell|fax|e-?mail|web\w*|office|direct|address|pronouns
    |desk|work|home|main|ddi?|switchboard|hotline|whatsapp|skype)\W*:"""
)
_COMPANY = compiled(rf"\b(?:{phrases.COMPANY_CUES}|{phrases.THIS_MAIL})\b|©")
_AFTERTHOUGHT = compiled(
    r"^\W*p\.?\ ?s\b|n['’]t\b|\b(?:also|too|still|btw|error|fail\w*|broken|down|wrong|missing)\b"
)
_OWN_NOTE = compiled(phrases.OWN_NOTES)
_SAYING = compiled(r"""["“].{20,}["”](?:\ ?[-–—~].{1,40})?""")
_PRONOUNS = r"(?: ?\((?i:she|he|they)(?:/\w+)+\))?"
_LINE = re.compile(r"\S.*")


def unsigned(text: str, greeted: bool) -> str:
    left = _without_signatures(text)
    return cut(RULE, left) if left != text else _without_card(cut(RULE, text), greeted)


def _is_card(line: str) -> bool:
    """Whether a line has only names, titles and contact details."""
    if len(line) > LONGEST_LINE or speaks(line):
        return False
    if re.match(r"[\w .#]+: *\S*\d", line) and not _CONTACT_LABEL.match(line):
        return False  # Order number: 1234
    words = re.findall(r"(?<!\S)[^\W\d_]{2,}(?![\w@]|\.\w|://)", line)
    lower = [it for it in words if it.islower() and it not in STOP_WORDS]
    return 3 * len(lower) <= len(words)


def _without_signatures(text: str) -> str:
    """Each closing phrase, and the name and card below it. A postscript stays."""
    for closing in list(_CLOSING.finditer(text)):
        start, stop = closing.span()
        if not text[:start].strip() or not text[start:stop].strip():
            continue
        is_guess = words_of(closing["unsure"] or "")
        if is_guess and (speaks(closing[0]) or _announces(text[:start], phrases.POINTING)):
            continue
        signer = _LINE.search(text, stop)
        if signer and _is_signer(signer[0].strip(), closing):
            text = _signed_off(text, start, signer.end())
        elif not (closing["unsure"] or (signer and "\n" not in text[stop : signer.start()])):
            text = blanked(text, start, stop)
    return text


def _is_signer(line: str, closing: re.Match[str]) -> bool:
    # In a mail that lost its line breaks, the card follows the name at once.
    flat = closing[0].endswith(", ") and re.match(NAME, line, re.VERBOSE)
    if re.fullmatch(_FAREWELL, line, re.IGNORECASE | re.VERBOSE):
        return False
    # Some write their name in lower case too.
    is_casual = line.isalpha() or (closing[0].islower() and re.fullmatch(r"\w+ \w+", line))
    if (is_casual and not closing["unsure"]) or re.fullmatch(NAME, line, re.VERBOSE):
        return not speaks(line)
    return _is_card(line) and bool(flat or _SIGNER.fullmatch(line))


def _is_small_print(paragraph: str) -> bool:
    """A standing note on how to reach its writer."""
    asks = "?" in paragraph or _AFTERTHOUGHT.search(paragraph)
    return bool(_OWN_NOTE.search(paragraph)) and not asks


def _card(text: str, signed: int, start: int) -> Iterator[Span]:
    """What goes with the signature from `signed` to `start`. An afterthought stays."""
    for paragraph in PARAGRAPH.finditer(text, start):
        if _is_small_print(paragraph[0]):
            yield paragraph.span()
            continue
        attached = text.count("\n", start, paragraph.start()) < 2
        is_personal = PERSONAL.search(paragraph[0]) or _AFTERTHOUGHT.search(paragraph[0])
        # Few write on below their phone number, unless they have said that they will.
        is_past = (
            _CONTACT.search(text, signed, paragraph.start())
            and not (_AFTERTHOUGHT.search(paragraph[0]) or re.search(r"[\d?]", paragraph[0]))
            and not _announces(text[:signed], phrases.POINTING)
            and len(topics_of(text[:signed])) >= OWN_WORDS
        )
        if not attached and (is_past or (_COMPANY.search(paragraph[0]) and not is_personal)):
            yield paragraph.span()
            continue
        has_contact = any(_CONTACT.search(it) for it in paragraph[0].split("\n")[1:])
        for line in _LINE.finditer(text, *paragraph.span()):
            own = line[0].rstrip()
            # After a gap, a line with a figure may be an error or an order.
            is_plain = attached or has_contact or _CONTACT_LABEL.match(own)
            is_card = _is_card(own) and (is_plain or not re.search(r"\d", own))
            is_motto = not (speaks(own) or re.search(r"[:\d]|\.$", own))
            is_advert = _COMPANY.search(own) and not _AFTERTHOUGHT.search(own)
            is_saying = _SAYING.fullmatch(own) and not _AFTERTHOUGHT.search(own)
            if not (is_card or (attached and (is_motto or is_advert or is_saying))):
                return
            yield line.span()


def _announces(before: str, words: frozenset[str]) -> bool:
    """Whether what comes next may complete this text, as a list or an address would."""
    last = re.split(r"\n *\n", before.strip())[-1]
    return not last.endswith((".", "?", "!")) or not words.isdisjoint(words_of(last))


def _without_card(text: str, greeted: bool) -> str:
    """A paragraph that starts with a name, where nothing announces someone's details."""
    paragraphs = list(PARAGRAPH.finditer(text))
    last = max((it.start() for it in paragraphs if not _is_legal(it[0])), default=0)
    for paragraph in paragraphs[1:]:
        name, *card = map(str.strip, paragraph[0].split("\n"))
        signs_off = paragraph.start() >= last and (greeted or re.match(r"[–—~]|Mrs? |Ms ", name))
        # A dash, or small print below, shows a signature even after "Please send".
        is_sure = signs_off and (
            paragraph is not paragraphs[-1] or (name[0] in "-–—~" and not card)
        )
        if (
            re.fullmatch(rf"[-–—~/]? ?(?x:{NAME}){_PRONOUNS}", name)
            and (signs_off or any(map(_CONTACT.search, card)))
            and all(map(_is_card, [name, *card]))
            and not _announces(
                text[: paragraph.start()], phrases.POINTING if is_sure else phrases.ANNOUNCING
            )
        ):
            return _signed_off(text, *paragraph.span())
    return text


def _is_legal(paragraph: str) -> bool:
    is_theirs = _COMPANY.search(paragraph) and not PERSONAL.search(paragraph)
    return bool(is_theirs) or _is_small_print(paragraph)


def _signed_off(text: str, start: int, stop: int) -> str:
    for span in [(start, stop), *_card(text, start, stop)]:
        text = blanked(text, *span)
    return text
