"""A PO file's empty messages. A filled one is fuzzy, and names its match as msgmerge would."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from treesim.tables.read.memories.languages import normalise
from treesim.tables.read.memories.po import TOKEN, placed_units
from treesim.tables.read.memories.units import Unit
from treesim.tables.read.text_file import TextFile
from treesim.tables.write.memories.form import Code, Edits, Form, Hole, Slot, exact_text, newline_of

_ESCAPES = str.maketrans(
    dict(zip('\\"\a\b\f\n\r\t\v', (f"\\{it}" for it in '\\"abfnrtv'), strict=True))
)
# A template has no charset yet, and UTF-8 holds all of ASCII.
_NARROW = re.compile(r"(?<=charset=)(?:CHARSET|(?:US-)?ASCII)\b", re.IGNORECASE)


@dataclass
class _Entry:
    start: int  # of its first keyword
    comments: list[re.Match[str]]
    strings: dict[str, Hole] = field(default_factory=dict)  # by keyword


def po_form(file: TextFile) -> Form:
    text, encoding = exact_text(file.path, file.encoding)
    entries, newline, header = list(_entries(text)), newline_of(text), {}
    first = entries[0].strings
    is_header = text[first["msgid"].start :].startswith('""') and "msgstr" in first
    if is_header and (narrow := _NARROW.search(text, *first["msgstr"][:2])):
        header = {Hole(*narrow.span()): "UTF-8"}
        encoding = "utf-8" if encoding == "ascii" else encoding

    def slot(unit: Unit, entry: _Entry, keyword: str, is_first: bool) -> Slot | None:
        (_, source), *target = unit.segments
        state = unit.details["state"]
        if "obsolete" in state or not source.plain or any(it.plain for _, it in target):
            return None
        flag = {} if "fuzzy" in state else _fuzzy(text, entry, newline)
        fill = partial(_edits, text, newline, entry, keyword, is_first, header | flag)
        return Slot(normalise(target[0][0]) if target else "", (), fill)

    slots, last = [], -1
    for unit, place, keyword in placed_units(file):
        if unit.is_row:
            slots.append(slot(unit, entries[place], keyword, place != last))
        last = place
    return Form(".po", text, encoding, "surrogateescape", slots)


def _entries(text: str) -> Iterator[_Entry]:
    """The file has been read once, so it is valid."""
    joined = re.sub(r"\\\r?\n", lambda it: " " * len(it[0]), text).replace("\r", "\n")
    entry, comments, keyword = _Entry(0, []), list[re.Match[str]](), ""
    for token in TOKEN.finditer(joined):
        if token.lastgroup == "comment":
            comments.append(token)
        elif token.lastgroup == "keyword":
            if token[0] in ("msgctxt", "domain") or (token[0] == "msgid" and keyword != "msgctxt"):
                yield from [entry] * ("msgid" in entry.strings)
                entry, comments = _Entry(token.start(), comments), []
            keyword = token[0]
        elif token.lastgroup == "index":
            keyword += str(int(token[0])) if token[0].isdigit() else token[0]
        elif token.lastgroup == "string":
            start = entry.strings[keyword].start if keyword in entry.strings else token.start()
            entry.strings[keyword] = Hole(start, token.end())
    yield from [entry] * ("msgid" in entry.strings)


def _fuzzy(text: str, entry: _Entry, newline: str) -> dict[Hole, str]:
    if flags := [it.start() + 2 for it in entry.comments if it[0].startswith("#,")]:
        return {Hole(flags[-1], flags[-1]): " fuzzy,"}
    at = next((it.start() for it in entry.comments if it[0].startswith("#|")), entry.start)
    return {Hole(at, at): _line(text, at, "#, fuzzy", newline)}


def _line(text: str, at: int, line: str, newline: str) -> str:
    return newline * (text[at - 1 : at] not in "\r\n\ufeff") + line + newline


def _edits(
    text: str,
    newline: str,
    entry: _Entry,
    keyword: str,
    is_first: bool,
    shared: dict[Hole, str],
    pieces: Sequence[str | Code],
    earlier: str,
) -> Edits:
    translation = "".join(it if isinstance(it, str) else it.text for it in pieces)
    lines = re.findall(r"[^\n]*\n|[^\n]+", translation)
    own = {entry.strings[keyword]: newline.join(map(_quoted, [""] * (len(lines) != 1) + lines))}
    if earlier and is_first and not any(it[0].startswith("#|") for it in entry.comments):
        previous = _line(text, entry.start, f"#| msgid {_quoted(earlier)}", newline)
        own[Hole(entry.start, entry.start, 1)] = previous
    return Edits(own, shared)


def _quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'
