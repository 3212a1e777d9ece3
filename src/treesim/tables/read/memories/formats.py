"""Tells a memory's format, and the encoding that it declares, from its first bytes."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from treesim.errors import DataError
from treesim.tables.read.memories.po import read_po
from treesim.tables.read.memories.tmx import read_tmx
from treesim.tables.read.memories.xliff import read_xliff
from treesim.tables.read.text_file import TextFile, open_text
from treesim.tables.table import Reading, Source

SUFFIXES = {
    ".tmx": read_tmx,
    **dict.fromkeys((".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"), read_xliff),
    **dict.fromkeys((".po", ".pot"), read_po),
}
# Atomic groups, because Python 3.11.2, which Debian 12 has, matches possessive ones wrongly.
_ROOT = rb"(?>(?s:\s|<!--.*?-->|<[?!][^>]*>|\]>)*)<(\w+:)?%b[\s/>]"
_SIGNATURES = {
    _ROOT % b"tmx": read_tmx,
    _ROOT % b"xliff": read_xliff,
    rb'(?>(?:\s|#[^\r\n]*)*)msg(id|ctxt) *"': read_po,
}
_DECLARATION = re.compile(
    rb"""\A<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)|^"Content-Type:.*charset=(?!CHARSET)([\w.-]+)""",
    re.MULTILINE,
)
_WIDE_STARTS = {b"<\0": "utf-16-le", b"\0<": "utf-16-be", b"#\0": "utf-16-le", b"m\0": "utf-16-le"}


def memory_reader(text: bytes, suffix: str) -> Callable[[TextFile], Source] | None:
    """`text` is the start of a file, without zero bytes or a byte-order mark."""
    readers = (reader for start, reader in _SIGNATURES.items() if re.match(start, text))
    return next(readers, SUFFIXES.get(suffix))


def open_declared(path: Path, name: str, reading: Reading, start: bytes) -> TextFile:
    """`start` is the file's first bytes. A byte-order mark or the user's option overrides it."""
    encoding = reading.encoding or _WIDE_STARTS.get(start[:2])
    if not encoding and (match := _DECLARATION.search(start)):
        declared = (match[1] or match[2]).decode()
        try:
            # A declaration that reads as ASCII is not in UTF-16, whatever it says.
            encoding = declared if "<".encode(declared) == b"<" else None
        except (LookupError, UnicodeError):
            raise DataError(
                f"{name} declares the encoding {declared}, which treesim does not know. Name the "
                f"right one, as in {reading.option('encoding', 'cp1252')}."
            ) from None
    return open_text(path, name, replace(reading, encoding=encoding or "utf-8"))
