"""What a mail says, without its greeting, signature, notices and quoted replies.

Only what is recognised, in its usual place, is left out. Reply parsers cut off all that follows a
"Thanks" or a dash, which may be the question.
"""

import re
from collections.abc import Iterator

from treesim.text.edited import Span
from treesim.text.lexicons import mail as phrases
from treesim.text.lexicons.words import STOP_WORDS

_LONGEST_LINE = 200  # of a greeting, an attribution or a signature
_OWN_WORDS = 2  # a reply with fewer only points at the mail that it quotes
_LONGEST_MAIL = 20_000  # of one person. A longer text is a document, and is left whole
_DEEPEST = 5  # mails within mails


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.VERBOSE | re.MULTILINE)


def _spaced(text: str) -> str:
    return text.replace(" ", r"\ ")


_CAPITALISED = r"(?-i:[A-ZÀ-ÖØ-ÞĀ-Ž])(?:\.|[^\W\d_]*(?:['’-][^\W\d_]+)*)"
_NAME = rf"""(?:(?:Mrs?|Ms|Dr|Prof)\.\ )?{_CAPITALISED}
    (?:\ (?:(?:van|von|de[rnl]?|da|di|al|bin)\ )*{_CAPITALISED}){{0,3}}"""
_START = r"(?:^[ \t]*|(?<=[.!?])[ \t]+)"  # of a line or a sentence
_ADDRESSEE = rf"(?:{phrases.ADDRESSEE}|{_CAPITALISED})"

_HTML = _pattern(r"<br\ ?/?>|</(?:p|div)>")
_TAG = _pattern(r"</?(?:(br|p|div|blockquote|hr|tr)|span|font|[abiu]|strong|em)\b[^<>]*>|&nbsp;")
_PREFIX = _pattern(rf"(?:\s*(?:{phrases.SUBJECT_PREFIX}))+")
_GREETING = _pattern(
    rf"""\s*(?:(?P<word>{phrases.GREETING})
        (?: (?:,\ {_ADDRESSEE}|(?:\ {_ADDRESSEE}){{0,5}})\ *[,!:.]?\ *$
            | (?:\ {_ADDRESSEE}){{0,5}}(?:[,!:.]|\ [-–])\s
            | \ \w+[,!]\ *$ | \ (?=(?:i|my|we|our|the|can|could|how|please)\b) )
    | (?:{_CAPITALISED}|team|all),\ *$ )"""
)
_INTRODUCTION = _pattern(
    rf"""\s*(?:(?:this\ is|it['’]s|my\ name\ is|i\ am|i['’]m)\ {_NAME}(?:\ here)?|{_NAME}\ here)
    (?:\ (?:from|in|at)\ (?:the\ )?(?:{_NAME}|\w+)(?:\ team|\ department)?)?(?:[.,!]\s|\ *$)"""
)
_COURTESY = _pattern(rf"{_START}(?:{phrases.COURTESY})(?:[.!]+(?!\S)|,?\ *$)")
_FOOTER = _pattern(rf"{_START}(?:{phrases.FOOTER})[.!]?\ *$")
_FAREWELL = rf"(?:{phrases.CLOSING})(?:(?:[,.!]|\ and|\ &|\ /)\ (?:{phrases.CLOSING}))*"
_CLOSING = _pattern(
    rf"""{_START}{_FAREWELL}(?:[,.!]*\ *(?::-?\)\ *)?$ | (?:[,.!]+|\ [-–])\ (?={_CAPITALISED})
        | (?<!best)\ (?={_NAME}[.!]?\ *$))
    | ^\ *(?:--|—|_{{2,}})\ *$"""
)
_SIGNER = _pattern(rf"[-–—~/* ]*{_NAME}(?:[.!*]*|\ ?[,|(–-].*)")
_CONTACT = _pattern(r"\w@\w|www\.|https?://|\+?\d[\d ().-]{6,}\d|\bext\.?\ ?\d|\bx\d{3}")
_CONTACT_LABEL = _pattern(
    r"\W*(?:\w|tel\w*|ph(?:one)?|mob\w*|cell|fax|e-?mail|web\w*|office|direct|address|pronouns)\W*:"
)
_THIS_MAIL = _pattern(rf"\b(?:{phrases.THIS_MAIL})\b".replace(r"\ ", r"\s+"))
_CUE = _pattern(rf"\b(?:{phrases.NOTICE_CUES})\b".replace(r"\ ", r"\s+"))
_PERSONAL = _pattern(r"\?|\b(?:(?-i:I)|my|me|ich|je|cannot|can['’]t|won['’]t)\b")
_PARAGRAPH = re.compile(r"\S.*(?:\n[ \t]*\S.*)*")
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|\Z|(?=\n\W*[A-Z][a-z]*\b[ :]))", re.DOTALL)
_FIELD = rf"\ *\**(?:{_spaced(phrases.OTHER_FIELD)})\ ?:.*"
_EARLIER = _pattern(
    rf"""^[ _=-]*(?:begin\ )?(?:(?P<forwarded>{_spaced(phrases.FORWARDED)})
        |{_spaced(phrases.ORIGINAL)})[ :_=-]*$
    | ^\ *\**(?:{phrases.SENDER_FIELD})\ ?:.*(?:\n{_FIELD}){{2,}}
    | (?:{_START}(?:on|am|le|el|il|op|em|den)\ (?=.{{0,30}}\d).{{1,{_LONGEST_LINE}}}?
            (?:\n.{{0,80}}?)?
        | ^(?=.*@|.*\n(?:\ *\n)?\ *>)[^>\n].{{0,{_LONGEST_LINE}}}?)
        \b(?:{_spaced(phrases.WROTE)})\b[^:\n]{{0,80}}:(?=\ *$|\ >)"""
)
_QUOTE = re.compile(r"^ *>.*", re.MULTILINE)
_SECTION = _pattern(r"^\#{1,6}\ (.+)$(\s*_No\ response_)?")
_RULE = _pattern(r"^\ *[-_=*~]{3,}\ *$")
# One line has no furniture unless it has one of these, and most texts are such a line.
_SIGN = _pattern(
    rf"""\A\s*(?:{phrases.GREETING}|{phrases.SUBJECT_PREFIX}|my\ name|{phrases.COURTESY})
    | [.!?]\s+\S | <"""
)


def message_of(text: str) -> str:
    """The text itself if it has no furniture, or nothing else."""
    if "\n" not in text and "\r" not in text and not _SIGN.search(text):
        return text
    plain = _plain(text)
    left = _without_furniture(plain, _DEEPEST)
    if left == plain or not any(map(str.isalnum, left)):
        return text
    # What lies between two kept words stays as typed, if nothing was taken from it.
    spans: list[Span] = []
    for word in re.finditer(r"\S+", left):
        joins = spans and not plain[spans[-1][1] : word.start()].strip(" \n>")
        spans.append((spans.pop()[0] if joins else word.start(), word.end()))
    return "\n".join(re.sub(r"\n(?: *>)+", "\n", text[start:stop]) for start, stop in spans)


def _plain(text: str) -> str:
    """With one kind of line break and of space. Here and below, no character changes its place."""
    text = re.sub(r"[^\S\n]", " ", text.replace("\r\n", " \n").replace("\r", "\n"))
    if not _HTML.search(text):
        return text

    def gap(tag: re.Match[str]) -> str:
        breaks = tag[1] and (tag[1].lower() != "div" or tag[0][1] == "/")
        return ("\n" if breaks else "").ljust(len(tag[0]))

    return _TAG.sub(gap, text)


def _blank(text: str, start: int = 0, stop: int | None = None) -> str:
    stop = len(text) if stop is None else stop
    blank = "\n".join(" " * len(line) for line in text[start:stop].split("\n"))
    return text[:start] + blank + text[stop:]


def _cut(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: _blank(found[0]), text)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _without_furniture(text: str, depth: int) -> str:
    if not (depth and (found := _EARLIER.search(text))):
        return _own(text)
    own, rest = text[: found.start()], _blank(text, 0, found.end())
    if rest.lstrip().startswith(">"):  # answers may stand between the quoted lines, or below
        own = _own(own + _cut(_QUOTE, rest)[len(own) :])
        lines = rest.split("\n")
        rest = "\n".join(
            it.replace(">", " ", 1) if _QUOTE.match(it) else _blank(it) for it in lines
        )
    else:
        own = _own(own).ljust(len(text))
    forwards = found["forwarded"] or re.search(r"(?im)^\W*subject:\W*fwd?:", found[0])
    if not forwards and len(set(_words(own)) - STOP_WORDS - phrases.CHASING) >= _OWN_WORDS:
        return own
    earlier = _without_furniture(rest, depth - 1)
    return "".join(b if a.isspace() else a for a, b in zip(own, earlier, strict=True))


def _own(text: str) -> str:
    """One person's words."""
    if len(text.strip()) > _LONGEST_MAIL:
        return text
    if prefix := _PREFIX.match(text):
        text = _blank(text, *prefix.span())
    for span in list(_notices(text)):
        text = _blank(text, *span)
    text = _SECTION.sub(_without_form, _cut(_FOOTER, text))
    greeted = False
    for _ in range(2):  # "Hi Jo, good morning."
        if (greeting := _GREETING.match(text)) and _is_greeting(greeting):
            text, greeted = _blank(text, *greeting.span()), True
    text = _cut(_COURTESY, text)
    if (named := _INTRODUCTION.match(text)) and (greeted or "name" in _words(named[0])):
        text = _blank(text, *named.span())
    signed = _without_signatures(text)
    text = _without_card(_cut(_RULE, text), greeted) if signed == text else signed
    return _cut(_RULE, text)


def _is_greeting(found: re.Match[str]) -> bool:
    """Not "Hi, Outlook Is Down", nor the first line of a list."""
    if found["word"]:
        return not _speaks(found[0].replace(found["word"], "", 1).replace("IT", ""))
    return bool(re.match(r"\n *\n", found.string[found.end() :]))


def _without_form(section: re.Match[str]) -> str:
    is_label = set(_words(section[1])) <= STOP_WORDS | phrases.FORM_WORDS
    return _blank(section[0]) if is_label or section[2] else section[0]


def _notices(text: str) -> Iterator[Span]:
    """From the sentence that speaks of the mail to its paragraph's end, unless it is announced."""
    for paragraph in _PARAGRAPH.finditer(text):
        if not (named := _THIS_MAIL.search(text, *paragraph.span())):
            continue
        sentences = list(_SENTENCE.finditer(text, *paragraph.span()))
        start = next(it.start() for it in sentences if it.end() > named.start())
        if label := re.fullmatch(r"\W*[\w ]{0,30}(?i:notice|disclaimer|caution)\W*",
                                 text[paragraph.start() : start]):  # fmt: skip
            start -= len(label[0])
        stop = max((it.end() for it in sentences if _CUE.search(it[0])), default=start)
        if not _PERSONAL.search(text, stop, paragraph.end()) and text[:start].strip():
            stop = paragraph.end()
        cues = {it.lower() for it in _CUE.findall(text, start, stop)}
        announced = text[:start].rstrip().endswith((":", '"', "“")) or text[start] in "\"“'"
        if len(cues) >= 2 and not announced and not _PERSONAL.search(text, start, stop):
            yield start, stop


def _speaks(line: str) -> bool:
    line = re.sub(r"\S*(?:@|://|www\.)\S*|\b(?:IT|No\.|\d+ ?am|[A-Z]\.(?!S\b))", " ", line)
    negated_or_asks = re.search(r"(?i)\?|n['’]t\b|^\W*p\.? ?s\b", line)
    return bool(negated_or_asks) or not phrases.SPEAKING.isdisjoint(_words(line))


def _is_card(line: str) -> bool:
    """Whether a line has only names, titles and contact details."""
    if len(line) > _LONGEST_LINE or _speaks(line):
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
        signer = re.compile(r"\S.*").search(text, stop)
        if signer and _is_signer(signer[0].strip(), closing):
            stop = _end_of_card(text, signer.end())
        elif (signer and "\n" not in text[stop : signer.start()]) or not closing[0].strip("-—_ "):
            continue
        text = _blank(text, start, stop)
    return text


def _is_signer(line: str, closing: re.Match[str]) -> bool:
    # In a mail that lost its line breaks, the card follows the name at once.
    flat = closing[0].rstrip().endswith(",") and re.match(_NAME, line, re.VERBOSE)
    if line.isalpha() or re.fullmatch(_NAME, line, re.VERBOSE):
        return not _speaks(line)
    return _is_card(line) and bool(flat or _SIGNER.fullmatch(line))


def _end_of_card(text: str, stop: int) -> int:
    """Right below a name, a motto counts too. After a gap, a line with a figure may be a detail."""
    for paragraph in _PARAGRAPH.finditer(text, stop):
        attached = text.count("\n", stop, paragraph.start()) < 2
        has_contact = any(_CONTACT.search(it) for it in paragraph[0].split("\n")[1:])
        for line in re.compile(r"\S.*").finditer(text, *paragraph.span()):
            is_plain = attached or has_contact or _CONTACT_LABEL.match(line[0])
            is_card = _is_card(line[0]) and (is_plain or not re.search(r"\d", line[0]))
            is_motto = attached and not _speaks(line[0]) and not re.search(r"[:\d]", line[0])
            if not (is_card or (is_motto and not line[0].rstrip().endswith("."))):
                return stop
            stop = line.end()
    return stop


def _without_card(text: str, greeted: bool) -> str:
    """A last paragraph that starts with a name, where nothing announces someone's details."""
    *body, last = list(_PARAGRAPH.finditer(text)) or [None]
    if not (body and last and body[-1]) or not body[-1][0].rstrip().endswith((".", "?", "!")):
        return text
    name, *card = map(str.strip, last[0].split("\n"))
    if not (re.fullmatch(rf"[-–—~]? ?(?x:{_NAME})", name) and all(map(_is_card, [name, *card]))):
        return text
    if not phrases.ANNOUNCING.isdisjoint(_words(body[-1][0])):
        return text
    is_signature = greeted or name[0] in "–—~" or any(map(_CONTACT.search, card))
    return _blank(text, *last.span()) if is_signature else text
