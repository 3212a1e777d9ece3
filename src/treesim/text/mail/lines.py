"""Reading a mail's lines, and blanking them out. No character ever changes its place."""

import re

from treesim.text.lexicons import mail as phrases
from treesim.text.lexicons.words import STOP_WORDS

LONGEST_LINE = 200  # of a greeting, an attribution or a signature
OWN_WORDS = 2  # a reply with fewer only points at the mail that it quotes


def compiled(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.VERBOSE | re.MULTILINE)


CAPITALISED = r"(?-i:[A-ZÀ-ÖØ-ÞĀ-Ž])(?:\.|[^\W\d_]*(?:['’-][^\W\d_]+)*)"
NAME = rf"""(?:\(?(?:Mrs?|Ms|Dr|Prof|Rev|Sg?t|Lt|Col|Capt|Engr?|Ing|i\.\ ?[AV])[.)]\ ){{0,2}}
    {CAPITALISED}
    (?:\ (?:(?:van|von|de[rnl]?|da|di|al|bin)\ )*{CAPITALISED}){{0,3}}"""
START = r"(?:^[ \t]*|(?<=[.!?])[ \t]+)"  # of a line or a sentence
PERSONAL = compiled(r"\?|\b(?:(?-i:I)|my|me|ich|je|cannot|can['’]t|won['’]t)\b")
PARAGRAPH = re.compile(r"\S.*(?:\n[ \t]*\S.*)*")
RULE = compiled(r"^\ *[-_=*~]{3,}\ *$")


def blanked(text: str, start: int = 0, stop: int | None = None) -> str:
    stop = len(text) if stop is None else stop
    blank = "\n".join(" " * len(line) for line in text[start:stop].split("\n"))
    return text[:start] + blank + text[stop:]


def cut(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: blanked(found[0]), text)


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def topics_of(text: str) -> set[str]:
    return set(words_of(text)) - STOP_WORDS - phrases.CHASING


def speaks(line: str) -> bool:
    line = re.sub(
        r"\S*(?:@|://|www\.)\S*|\b(?:IT|No\.|\d+ ?am|i\. ?[AV]\.|^Will\b|[A-Z]\.(?!S\b))", " ", line
    )
    negated_or_asks = re.search(r"(?i)\?|n['’]t\b|^\W*p\.? ?s\b", line)
    return bool(negated_or_asks) or not phrases.SPEAKING.isdisjoint(words_of(line))
