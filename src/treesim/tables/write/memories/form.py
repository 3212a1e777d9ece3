"""A file to be translated, as a text with places that translations can fill."""

import codecs
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class Hole(NamedTuple):
    start: int
    stop: int
    order: int = 0  # among those in one place


class Code(NamedTuple):
    """A tag or placeholder, by its place in a segment as the readers give it."""

    start: int
    stop: int
    text: str
    kind: str = ""  # "open" or "close", if it is one of a pair
    element: str = ""  # its XML, unless it is only text


class Edits(NamedTuple):
    own: Mapping[Hole, str]
    shared: Mapping[Hole, str]  # other translations may need these too, as they do a fuzzy flag


class Slot(NamedTuple):
    """A segment that has no translation yet."""

    language: str  # "" if the file names none
    codes: Sequence[Code]  # those of its source that are elements
    # From the translation, and the source that it was made for if that is another.
    edits: Callable[[Sequence[str | Code], str], Edits]


@dataclass(frozen=True)
class Form:
    suffix: str  # the usual one for its format
    text: str
    encoding: str
    errors: str  # how to encode what the encoding lacks
    slots: Sequence[Slot | None]  # for each row of the file's table

    def encoded(self, text: str) -> bytes:
        return text.encode(self.encoding, self.errors)

    def can_hold(self, edits: Edits) -> bool:
        try:
            self.encoded("".join(edits.own.values()))
        except UnicodeEncodeError:
            return False
        return True

    def cut(self, edits: Iterable[Edits]) -> tuple[list[str], dict[Hole, int]]:
        """The text in parts, and the part that each hole of these edits is."""
        parts, places, done = list[str](), {}, 0
        for hole in sorted({hole for each in edits for hole in (*each.own, *each.shared)}):
            parts += [self.text[done : hole.start], self.text[hole.start : hole.stop]]
            places[hole], done = len(parts) - 1, hole.stop
        return [*parts, self.text[done:]], places

    def filled(self, edits: Sequence[Edits]) -> bytes:
        parts, places = self.cut(edits)
        for each in edits:
            for hole, text in (*each.shared.items(), *each.own.items()):
                parts[places[hole]] = text
        return self.encoded("".join(parts))


def exact_text(path: Path, encoding: str) -> tuple[str, str]:
    """With its own line ends and byte-order mark, and the encoding that gives its bytes back."""
    data, encoding = path.read_bytes(), codecs.lookup(encoding).name.removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if data.startswith(codecs.BOM_LE) else "-be"
    return data.decode(encoding, "surrogateescape"), encoding


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
