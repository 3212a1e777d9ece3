"""Reads a gettext PO or POT file: a row for each message, and for each of its plural forms.

Like msgfmt, it reads tokens. polib and Babel read lines, so they refuse or misread valid files.
"""

import gettext
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from treesim.errors import DataError
from treesim.tables import limits
from treesim.tables.read.memories.inline import Segment, plain_text
from treesim.tables.read.memories.units import Unit, as_source
from treesim.tables.read.text_file import UNDECODED, TextFile
from treesim.tables.table import Source

TOKEN = re.compile(
    r"""(?P<obsolete>\#~(?!\|)) | \#~?(?P<comment>.*) | "(?P<string>[^"\\]*(?:\\.[^"\\]*)*)"
    | (?P<keyword>msg[a-z_]+|domain) | (?P<index>[][]|[0-9]+) | (?P<other>[^\s\ufeff].*)""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"""\\(?:([0-7]{1,3})|x([0-9a-fA-F]+)|([abfnrtv"'\\]))""")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_STARTS = ("msgid", "msgctxt", "domain")
_NEXT = {"msgctxt": ("msgid",), "msgid": ("msgstr", "msgid_plural")}


@dataclass
class _Entry:
    comments: list[str]
    obsolete: bool
    lines: dict[str, int] = field(default_factory=dict)  # by keyword
    texts: dict[str, str] = field(default_factory=dict)

    @property
    def header(self) -> str | None:
        is_header = not self.texts["msgid"] and "msgctxt" not in self.texts
        return self.texts.get("msgstr", "") if is_header else None


def read_po(file: TextFile) -> Source:
    return as_source(file, ".po", "line", lambda: (unit for unit, *_ in placed_units(file)))


def declared_charset(file: TextFile) -> str | None:
    with suppress(DataError):  # a fault is reported once the file's encoding is known
        header = next(filter(None, (entry.header for entry in _entries(file))), "")
        if found := re.search(r"charset=(?!CHARSET)([\w.-]+)", header):
            return found[1]
    return None


def placed_units(file: TextFile) -> Iterator[tuple[Unit, int, str]]:
    """Each with its entry's place among all that have a msgid, and its translation's keyword."""
    source, target, one = "source", "", "msgstr[0]"
    for place, entry in enumerate(_entries(file)):
        texts, comments = entry.texts, entry.comments
        if entry.header is not None:
            header = dict(re.findall(r"(?m)^([\w-]+):[ \t]*(\S.*?)\s*$", entry.header))
            source = header.get("X-Source-Language", "source")
            target = header.get("Language") or header.get("X-Language", "")
            one = _form_for_one(header.get("Plural-Forms", ""))
            continue
        fuzzy = any(re.match(r"[,!](.*[\s,])?fuzzy([\s,]|$)", each) for each in comments)
        states = ["fuzzy"] * fuzzy + ["obsolete"] * entry.obsolete
        notes = (each.removeprefix(".").strip() for each in comments if each[:1] not in ",!:|")
        details = {
            "context": texts.get("msgctxt", ""),
            "state": ", ".join(states),
            "note": "\n".join(filter(None, notes)),
        }
        for original, form in _pairings(entry, one):
            segments = [(source, Segment(texts[original], plain_text(texts[original])))]
            if target or texts[form]:
                segments.append((target or "target", Segment(texts[form], plain_text(texts[form]))))
            line = entry.lines["msgid" if original == "msgid" else form]
            yield Unit(line, source, segments, {**details, "plural_form": form[7:-1]}), place, form


def _pairings(entry: _Entry, one: str) -> list[tuple[str, str]]:
    """Which original each translation is of, by their keywords."""
    if "msgstr" in entry.lines:
        return [("msgid", "msgstr")]
    forms = [keyword for keyword in entry.lines if keyword.startswith("msgstr")]
    one = one if one in forms else forms[0]
    others = [form for form in forms if form != one] or [one]  # Japanese has one form for both
    return [("msgid", one), *(("msgid_plural", form) for form in others)]


def _form_for_one(rule: str) -> str:
    """It is not always the first: Arabic starts with the form for none."""
    try:
        return f"msgstr[{gettext.c2py(rule.partition('plural=')[2].partition(';')[0])(1)}]"
    except (ValueError, ArithmeticError):  # a template has no rule yet
        return "msgstr[0]"


def _unescape(escape: re.Match[str]) -> str:
    """A number stands for a byte, which waits as a surrogate until its text is whole."""
    if letter := escape[3]:
        return _CONTROLS.get(letter, letter)
    byte = int(escape[1] or escape[2], 8 if escape[1] else 16) % 256
    return bytes([byte]).decode("ascii", "surrogateescape")


def _tokens(file: TextFile) -> Iterator[tuple[int, str, str]]:
    """Each token's line, kind and text. A backslash at the end of a line joins the next to it."""
    joined = ""
    with file.open() as text:
        for number, line in enumerate(
            iter(partial(text.readline, limits.MAX_ROW_BYTES + 1), ""), 1
        ):
            joined += line.removesuffix("\\\n")
            if len(joined) > limits.MAX_ROW_BYTES:
                raise limits.row_too_large(f"{file.name}, line {number}")
            if not line.endswith("\\\n"):
                for token in TOKEN.finditer(joined):
                    kind = str(token.lastgroup)
                    if kind != "comment" and UNDECODED in token[0]:
                        raise file.undecodable(number)
                    yield number, kind, token[kind].replace(UNDECODED, "\ufffd")
                joined = ""


def _entries(file: TextFile) -> Iterator[_Entry]:
    encoding = "utf-8" if file.encoding.startswith("utf") else file.encoding
    entry, comments, strings = _Entry([], False), list[str](), list[str]()
    expected: tuple[str, ...] = _STARTS
    keyword, start, obsolete, size, number = "", 0, 0, 0, 0

    def fault(problem: str) -> DataError:
        return DataError(f"{file.name}, line {number}: this is not valid PO, as {problem}.")

    def keep_text() -> None:
        if keyword and not strings:
            raise fault(f"{keyword} has no quoted text after it. Add one")
        if keyword:
            raw = "".join(strings).encode(encoding, "surrogateescape")
            entry.texts[keyword] = raw.decode(encoding, "backslashreplace")

    for number, kind, text in _tokens(file):
        size += len(text)
        if size > limits.MAX_ROW_BYTES:
            raise limits.row_too_large(f"{file.name}, line {number}")
        if kind == "obsolete":
            obsolete = number
        elif kind == "comment":
            comments.append(text)
        elif kind == "keyword":
            keep_text()
            keyword, start, strings = text, number, []
        elif kind == "index" and keyword and not strings:
            keyword += str(int(text)) if text.isdigit() and len(text) < 9 else text
        elif kind != "string" or not keyword:
            raise fault(
                f"{text[:40]!r} is not a keyword with a quoted text. Close each text on its own "
                'line, write a quote inside it as \\", and start a comment with #'
            )
        else:
            if not strings:  # the keyword is whole
                if keyword not in expected:
                    raise fault(
                        f"it has {keyword} where {' or '.join(expected)} belongs. Correct it"
                    )
                if "domain" in expected and keyword in _STARTS:
                    if "msgid" in entry.texts:
                        yield entry
                    entry, comments, size = _Entry(comments, obsolete == start), [], len(text)
                entry.lines[keyword] = start
                forms = len(entry.lines) - 2 - ("msgctxt" in entry.lines)
                plural = (f"msgstr[{forms}]", *_STARTS * bool(forms))
                expected = _NEXT.get(keyword, plural if "msgid_plural" in entry.lines else _STARTS)
            strings.append(_ESCAPE.sub(_unescape, text))
    keep_text()
    if "domain" not in expected:
        raise fault(f"it ends before the last message's {expected[0]}. Copy or export it again")
    if "msgid" in entry.texts:
        yield entry
