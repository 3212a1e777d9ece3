"""Reads a gettext PO or POT file: a row for each message, and for each of its plural forms."""

import gettext
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from treesim.errors import DataError
from treesim.tables import limits
from treesim.tables.read.memories.inline import Segment, plain_text
from treesim.tables.read.memories.units import Unit, as_source
from treesim.tables.read.text_file import TextFile
from treesim.tables.table import Source

_STRING = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"')
_LINE = re.compile(
    rf"(?P<keyword>msg[a-z_]+(?:\[\d+\])?)?(?P<strings>(?:\s*{_STRING.pattern})*)\s*(?:#.*)?"
)
_ESCAPES = re.compile(r"""(?:\\(?:[abfnrtv"'\\]|[0-3][0-7]{2}|[0-7]{1,2}|x[0-9a-fA-F]{2}))+""")
_STARTS = ("msgid", "msgctxt")
_NEXT = {"": _STARTS, "msgctxt": ("msgid",), "msgid": ("msgstr", "msgid_plural"), "msgstr": _STARTS}


@dataclass
class _Entry:
    comments: list[str]
    obsolete: bool
    lines: dict[str, int] = field(default_factory=dict)  # by keyword
    strings: dict[str, list[str]] = field(default_factory=dict)


def read_po(file: TextFile) -> Source:
    return as_source(file.name, ".po", "line", lambda: _units(file))


def _units(file: TextFile) -> Iterator[Unit]:
    source, target, one = "source", "", "msgstr[0]"
    encoding = "utf-8" if file.encoding.startswith("utf") else file.encoding
    for entry in _entries(file):
        texts = {key: _unescape("".join(each), encoding) for key, each in entry.strings.items()}
        if not texts["msgid"] and "msgctxt" not in texts:
            header = dict(re.findall(r"(?m)^([\w-]+):[ \t]*(\S.*?)\s*$", texts.get("msgstr", "")))
            source = header.get("X-Source-Language", "source")
            target = header.get("Language") or header.get("X-Language", "")
            one = _form_for_one(header.get("Plural-Forms", ""))
            continue
        flags = [f.strip() for c in entry.comments if c[:2] == "#," for f in c[2:].split(",")]
        states = ["fuzzy"] * ("fuzzy" in flags) + ["obsolete"] * entry.obsolete
        notes = (c[1:].removeprefix(".").strip() for c in entry.comments if c[1:2] not in ",:|")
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
            yield Unit(line, source, segments, {**details, "plural_form": form[7:-1]})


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


def _unescape(text: str, encoding: str) -> str:
    def decode(run: re.Match[str]) -> str:
        escaped = run[0].encode().decode("unicode_escape").encode("latin-1")
        return escaped.decode(encoding, "backslashreplace")  # numbers stand for bytes

    return _ESCAPES.sub(decode, text)


def _entries(file: TextFile) -> Iterator[_Entry]:
    entry, comments = _Entry([], False), list[str]()
    last, expected, size, number = "", _NEXT[""], 0, 0

    def fault(problem: str) -> DataError:
        return DataError(f"{file.name}, line {number}: this is not valid PO, as {problem}.")

    for number, typed in enumerate(file.lines(), start=1):
        size += len(typed)
        if size > limits.MAX_ROW_BYTES:
            raise limits.row_too_large(f"{file.name}, line {number}")
        line = re.sub(r"^#~(?=\|)", "#", typed.strip()).removeprefix("#~").lstrip()
        if not line or line.startswith("#"):
            comments.append(line)
            continue
        match = _LINE.fullmatch(line)
        if not match or not (match["keyword"] or last):
            raise fault(
                f"{line[:40]!r} is not a keyword with a quoted text. Close each text on its own "
                'line, write a quote inside it as \\", and start a comment with #'
            )
        if keyword := match["keyword"]:
            if keyword not in expected:
                raise fault(f"it has {keyword} where {' or '.join(expected)} belongs. Correct it")
            if keyword in _STARTS and last != "msgctxt":
                if last:
                    yield entry
                entry = _Entry(comments, obsolete=typed.lstrip().startswith("#~"))
                comments, size = [], len(typed)
            last, entry.lines[keyword], entry.strings[keyword] = keyword, number, []
            forms = len(entry.lines) - 2 - ("msgctxt" in entry.lines)
            expected = _NEXT.get(keyword) or (f"msgstr[{forms}]", *_STARTS * bool(forms))
        entry.strings[last] += _STRING.findall(match["strings"])
    if "msgctxt" not in expected:
        raise fault(f"it ends before the last message's {expected[0]}. Copy or export it again")
    if last:
        yield entry
