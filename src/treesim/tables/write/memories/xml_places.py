"""An XML document's elements, each with the places of its tags in the text."""

import re
from collections.abc import Collection
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers.expat import ParserCreate

from treesim.tables.read.xml_stream import local_name

_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
_START_TAG = re.compile(rf"<[^\s/>]+(?:{_ATTRIBUTE.pattern})*\s*/?>")


class Place(NamedTuple):
    start: int
    inner_start: int
    inner_stop: int
    stop: int


class Document:
    """The text has been read once, so it is well formed and declares no entities."""

    def __init__(self, text: str, tags: Collection[str]) -> None:
        self.text, self.places = text, dict[Element, Place]()
        self.found: list[tuple[Element, list[Element]]] = []  # with `tags`, and their ancestors
        data, builder, parser = text.encode(), TreeBuilder(), ParserCreate("utf-8", "}")
        parents: list[Element] = []
        done = position = 0  # in bytes and in characters

        def here() -> int:
            nonlocal done, position
            position += len(data[done : parser.CurrentByteIndex].decode())
            done = parser.CurrentByteIndex
            return position

        def start(name: str, attributes: dict[str, str]) -> None:
            named = {_qualified(key): value for key, value in attributes.items()}
            element, tag = builder.start(_qualified(name), named), _START_TAG.match(text, here())
            assert tag
            self.places[element] = Place(tag.start(), *[tag.end()] * 3)
            if local_name(element) in tags and not any(local_name(it) in tags for it in parents):
                self.found.append((element, list(parents)))
            parents.append(element)

        def end(name: str) -> None:
            builder.end(_qualified(name))
            place = self.places[element := parents.pop()]
            if not text.endswith("/>", 0, place.stop):
                at = here()
                self.places[element] = place._replace(inner_stop=at, stop=text.index(">", at) + 1)

        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = builder.data
        parser.Parse(data, True)

    def whole(self, element: Element) -> str:
        return self.text[self.places[element].start : self.places[element].stop]

    def start_tag(self, element: Element) -> str:
        """Never an empty element's, so that contents can follow."""
        start, stop, *_ = self.places[element]
        return re.sub(r"\s*/>$", ">", self.text[start:stop])


def end_tag(start_tag: str) -> str:
    return f"</{start_tag[1:-1].split()[0]}>"


def with_attributes(start_tag: str, values: dict[str, str]) -> str:
    """The values need no escaping."""
    left = dict(values)
    kept = _ATTRIBUTE.sub(
        lambda it: f' {it[1]}="{left.pop(it[1])}"' if it[1] in left else it[0], start_tag
    )
    return kept[:-1] + "".join(f' {name}="{value}"' for name, value in left.items()) + ">"


def renamed(start_tag: str, name: str) -> str:
    """The start tag of a sibling, with the same prefix, namespaces and handling of space."""
    prefix, colon, _ = end_tag(start_tag)[2:].rpartition(":")
    found = _ATTRIBUTE.finditer(start_tag)
    kept = "".join(it[0] for it in found if it[1].startswith(("xmlns", "xml:space")))
    return f"<{prefix}{colon}{name}{kept}>"


def _qualified(name: str) -> str:
    return "{" * ("}" in name) + name
