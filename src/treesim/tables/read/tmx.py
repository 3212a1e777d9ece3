"""Reads a TMX translation memory: a row for each unit and a column for each language."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException

from treesim.errors import DataError
from treesim.tables import limits
from treesim.tables.read.xml_stream import local_name, stream_elements
from treesim.tables.table import Row, Source, Style

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
# These hold the original document's formatting codes, not its words.
_CODES = ("bpt", "ept", "it", "ph", "ut")


def read_tmx(path: Path, name: str) -> Source:
    languages: dict[str, str] = {}  # codes ignore case; a column is named as it was first spelt
    declared = ""
    for unit, element in _elements(path, name):
        if local_name(element) == "header":
            declared = element.get("srclang", "").lower()
        for code in _texts(element):
            languages.setdefault(code.lower(), code)
        limits.check_width(len(languages), f"{name}, unit {unit}")
    # The source language comes first, even if only the header gives its region.
    codes = sorted(languages, key=lambda code: (code != declared, code[:2] != declared[:2]))

    def scan() -> Iterator[Row]:
        for unit, element in _elements(path, name):
            if local_name(element) == "tu":
                texts = {code.lower(): text for code, text in _texts(element).items()}
                yield Row(unit, [texts.get(code, "") for code in codes])

    names = [languages[code] for code in codes]
    return Source(name, scan, Style(".tmx", bom=True), names, unit="unit", main_column=0)


def _elements(path: Path, name: str) -> Iterator[tuple[int, Element]]:
    unit = 0
    try:
        with path.open("rb") as file:
            for element in stream_elements(
                file,
                ("header", "tu"),
                lambda: f"{name}, unit {unit + 1}",  # noqa: B023
            ):
                unit += local_name(element) == "tu"
                yield unit, element
    except DefusedXmlException as error:
        raise DataError(
            f"{name} declares XML entities, which are not safe to expand. Export it without them."
        ) from error
    except (ParseError, ValueError, LookupError) as error:
        raise DataError(
            f"{name} cannot be read as TMX ({error}). Export it again, in UTF-8."
        ) from error


def _texts(unit: Element) -> dict[str, str]:
    texts: dict[str, str] = {}
    for variant in unit.iterfind("{*}tuv"):
        code = column = variant.get(_LANGUAGE) or variant.get("lang") or "unknown"
        copies = 1
        while column.lower() in map(str.lower, texts):
            copies += 1
            column = f"{code} ({copies})"
        texts[column] = " ".join(map(_words, variant.iterfind("{*}seg")))
    return texts


def _words(segment: Element) -> str:
    pieces = []
    waiting: list[Element | str] = [segment]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            pieces.append(item)
        elif local_name(item) == "ph":
            pieces.append("\0")
        elif local_name(item) not in _CODES:
            pieces.append(item.text or "")
            for child in reversed(item):
                waiting += [child.tail or "", child]
    # A placeholder may be a line break, so the words on its two sides must not run together.
    text = ""
    for part in "".join(pieces).split("\0"):
        text += " " + part if text[-1:].strip() and part[:1].isalnum() else part
    return text
