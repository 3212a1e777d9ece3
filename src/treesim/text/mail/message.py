"""What a mail says, without its greeting, signature, notices and quoted replies.

Only what is recognised, in its usual place, is left out. Reply parsers cut off all that follows a
"Thanks" or a dash, which may be the question.
"""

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
    START,
    blanked,
    compiled,
    cut,
    speaks,
    topics_of,
    words_of,
)
from treesim.text.mail.signatures import unsigned

_LONGEST_MAIL = 20_000  # of one person. A longer text is a document, and is left whole
_DEEPEST = 5  # mails within mails


def _spaced(text: str) -> str:
    return text.replace(" ", r"\ ")


_ADDRESSEE = rf"(?:{phrases.ADDRESSEE}|{CAPITALISED})"
_HTML = compiled(r"<br\ ?/?>|</(?:p|div)>")
_TAG = compiled(r"</?(?:(br|p|div|blockquote|hr|tr)|span|font|[abiu]|strong|em)\b[^<>]*>|&nbsp;")
_PREFIX = compiled(rf"(?:\s*(?:{phrases.SUBJECT_PREFIX}))+")
_GREETING = compiled(
    rf"""\s*(?:(?P<word>{phrases.GREETING})
        (?: (?:,(?:\ (?:mrs?|ms|dr|prof)\.?)?\ {_ADDRESSEE}|(?:\ {_ADDRESSEE}){{0,5}})[^\w\n?]*$
            | (?:\ {_ADDRESSEE}){{0,5}}(?:[,!:.]|\ [-–])\s
            | \ \w+[,!]\ *$ | \ (?=(?:i|my|we|our|the|can|could|how|please)\b) )
    | (?:{CAPITALISED}|team|all),\ *$ )"""
)
_INTRODUCTION = compiled(
    rf"""\s*(?:(?:this\ is|it['’]s|my\ name\ is|i\ am|i['’]m)\ {NAME}(?:\ here)?|{NAME}\ here)
    (?:\ (?:from|in|at)\ (?:the\ )?(?:{NAME}|\w+)(?:\ team|\ department)?)?(?:[.,!]\s|\ *$)"""
)
_COURTESY = compiled(rf"{START}(?:{phrases.COURTESY})(?:[.!?]+(?!\S)|,?\ *$)")
_FOOTER = compiled(rf"{START}(?:{phrases.FOOTER})[.!]?\ *$")
_THIS_MAIL = compiled(rf"\b(?:{phrases.THIS_MAIL})\b".replace(r"\ ", r"\s+"))
_CUE = compiled(rf"\b(?:{phrases.NOTICE_CUES})\b".replace(r"\ ", r"\s+"))
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|\Z|(?=\n\W*[A-Z][a-z]*\b[ :]))", re.DOTALL)
_FIELD = rf"\ *\**(?:{_spaced(phrases.OTHER_FIELD)})\ ?:.*"
_EARLIER = compiled(
    rf"""^[ _=-]*(?:begin\ )?(?:(?P<forwarded>{_spaced(phrases.FORWARDED)})
        |{_spaced(phrases.ORIGINAL)})[ :_=-]*$
    | ^\ *\**(?:{phrases.SENDER_FIELD})\ ?:.*(?:\n{_FIELD}(?:\n\ .*@.*)*){{2,}}
    | (?:(?:{START}|^>\ )(?:on|am|le|el|il|op|em|den)\ (?=.{{0,30}}\d).{{1,{LONGEST_LINE}}}?
            (?:\n.{{0,80}}?)?
        | ^(?=.*@|.*\n(?:\ *\n)?\ *>)[^>\n].{{0,{LONGEST_LINE}}}?)
        \b(?:{_spaced(phrases.WROTE)})\b[^:\n]{{0,80}}:(?=\ *$|\ >)"""
)
_QUOTE = re.compile(r"^ *>.*", re.MULTILINE)
_SECTION = compiled(r"^\#{1,6}\ (.+)$(\s*_No\ response_)?")
# One line has no furniture unless it has one of these, and most texts are such a line.
_SIGN = compiled(
    rf"""\A\s*(?:{phrases.GREETING}|{phrases.SUBJECT_PREFIX}|my\ name|{phrases.COURTESY})
    | [.!?]\s+(?:{phrases.CLOSING}|{phrases.COURTESY}|{phrases.FOOTER}) | [<:]
    | \ (?:e-?mail|message|recipient|communication|transmission|thx|tia)\b"""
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
    """With one kind of line break and of space."""
    text = re.sub(r"[^\S\n]", " ", text.replace("\r\n", " \n").replace("\r", "\n"))
    if not _HTML.search(text):
        return text

    def gap(tag: re.Match[str]) -> str:
        breaks = tag[1] and (tag[1].lower() != "div" or tag[0][1] == "/")
        return ("\n" if breaks else "").ljust(len(tag[0]))

    return _TAG.sub(gap, text)


def _without_furniture(text: str, depth: int) -> str:
    if not (depth and (found := _EARLIER.search(text))):
        return _own(text)
    own, rest = text[: found.start()], blanked(text, 0, found.end())
    if rest.lstrip().startswith(">"):  # answers may stand between the quoted lines, or below
        own = _own(own + cut(_QUOTE, rest)[len(own) :])
        lines = rest.split("\n")
        rest = "\n".join(
            it.replace(">", " ", 1) if _QUOTE.match(it) else blanked(it) for it in lines
        )
    else:
        own = _own(own).ljust(len(text))
    forwards = found["forwarded"] or re.search(r"(?im)^\W*subject:\W*fwd?:", found[0])
    topics = topics_of(own)
    if not forwards and len(topics) >= OWN_WORDS:
        return own
    if (earlier := _without_furniture(rest, depth - 1)).strip() and not topics:
        return earlier
    return "".join(b if a.isspace() else a for a, b in zip(own, earlier, strict=True))


def _own(text: str) -> str:
    """One person's words."""
    if len(text.strip()) > _LONGEST_MAIL:
        return text
    if prefix := _PREFIX.match(text):
        text = blanked(text, *prefix.span())
    for span in list(_notices(text)):
        text = blanked(text, *span)
    text = _SECTION.sub(_without_form, cut(_FOOTER, text))
    greeted = False
    for _ in range(2):  # "Hi Jo, good morning."
        if (greeting := _GREETING.match(text)) and _is_greeting(greeting):
            text, greeted = blanked(text, *greeting.span()), True
    text, courtesies = _COURTESY.subn(lambda found: blanked(found[0]), text)
    if (named := _INTRODUCTION.match(text)) and (greeted or "name" in words_of(named[0])):
        text = blanked(text, *named.span())
    return unsigned(text, greeted or bool(courtesies))


def _is_greeting(found: re.Match[str]) -> bool:
    """Not "Hi, Outlook Is Down", nor the first line of a list."""
    if found["word"]:
        return not speaks(found[0].replace(found["word"], "", 1).replace("IT", ""))
    return bool(re.match(r"\n *\n", found.string[found.end() :]))


def _without_form(section: re.Match[str]) -> str:
    is_label = set(words_of(section[1])) <= STOP_WORDS | phrases.FORM_WORDS
    return blanked(section[0]) if is_label or section[2] else section[0]


def _notices(text: str) -> Iterator[Span]:
    """From the sentence that speaks of the mail to its paragraph's end, unless it is announced."""
    for paragraph in PARAGRAPH.finditer(text):
        if not (named := _THIS_MAIL.search(text, *paragraph.span())):
            continue
        sentences = list(_SENTENCE.finditer(text, *paragraph.span()))
        start = next(it.start() for it in sentences if it.end() > named.start())
        if label := re.fullmatch(r"\W*[\w ]{0,30}(?i:notice|disclaimer|caution)\W*",
                                 text[paragraph.start() : start]):  # fmt: skip
            start -= len(label[0])
        stop = max((it.end() for it in sentences if _CUE.search(it[0])), default=start)
        if not PERSONAL.search(text, stop, paragraph.end()) and text[:start].strip():
            stop = paragraph.end()
        cues = {it.lower() for it in _CUE.findall(text, start, stop)}
        announced = text[:start].rstrip().endswith((":", '"', "“")) or text[start] in "\"“'"
        if len(cues) >= 2 and not announced and not PERSONAL.search(text, start, stop):
            yield start, stop
