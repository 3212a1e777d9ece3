"""A segment's text with its inline tags, and without. Tools mix the tags of TMX and XLIFF."""

import re
from collections.abc import Mapping
from html import escape
from typing import NamedTuple
from xml.etree.ElementTree import Element

from treesim.tables.read.xml_stream import local_name

_CODES = {"bpt", "ept", "it", "ph", "ut"}  # they hold the document's own codes, not its words
_PAIRED = {"bpt", "ept", "bx", "ex", "sc", "ec", "sm", "em", "mrk"}
# Codes of HTML and RTF that end a line or a cell.
_BLOCK = re.compile(
    r"</?(br|p|div|li|d[dt]|t[dhr]|h\d)[\s/>]|\\(tab|par|line|cell)\b", re.IGNORECASE
)
_CODE_POINT = re.compile(r"0*(?!d[89a-f]..$)(10|[\da-f])?[\da-f]{1,4}", re.IGNORECASE | re.ASCII)

_GAP = "\0"  # where a code stood alone. It may be a line break, so it parts words
_SPACES = re.compile(r"[\x01-\x20]{2,}|[\x01-\x1f]")
_UNSPACED = "[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]"  # Thai, Lao, Chinese, Japanese
# Gaps that leave no space behind.
_CLOSED = re.compile(
    rf"""(?: (?<=[(\[{{¿¡]) | (?<=[ ]["'“‘„«»]) ) \0[ ]?  # after an opening mark
    | [ ]?\0 (?=[.,;:!?…)\]}}"'”“’»«]+ [ \0])  # before a closing one
    | (?<=\w[-/])\0 | \0(?=[-/'’][^\W\d])  # in a compound
    | (?<={_UNSPACED})\0 | \0(?={_UNSPACED})""",
    re.VERBOSE,
)


class Segment(NamedTuple):
    tagged: str = ""
    plain: str = ""


class Part(NamedTuple):
    """A stretch of a segment's text, or a code with the element that it stands for."""

    tagged: str
    plain: str
    element: Element | None = None
    edge: str = ""  # "start" or "end", if the element holds words and this is only that tag


def plain_text(text: str) -> str:
    """The words as a person would type them."""
    if _GAP in text:
        text = re.sub(r"\0[ \0]*\0", _GAP, _SPACES.sub(" ", f" {text} "))
        text = _CLOSED.sub("", text).replace(_GAP, " ")
    return _SPACES.sub(" ", text).strip()


def read_segment(root: Element | None, data: Mapping[str, str] | None = None) -> Segment:
    """`data` holds the native codes that XLIFF 2 keeps apart, by their ids."""
    if root is None:
        return Segment()
    if not len(root):
        return Segment(root.text or "", plain_text(root.text or ""))
    parts = parts_of(root, data or {})
    tagged, plain = "".join(it.tagged for it in parts), "".join(it.plain for it in parts)
    return Segment(tagged, plain_text(plain))


def parts_of(root: Element, data: Mapping[str, str]) -> list[Part]:
    parts: list[Part] = []
    waiting = _contents(root)  # a stack, as tags may nest deeper than Python recurses
    while waiting:
        item = waiting.pop()
        if isinstance(item, Part):
            parts.append(item)
        else:
            waiting += _expand(item, data)
    return parts


def _text(text: str | None) -> Part:
    return Part(text or "", text or "")


def _contents(element: Element) -> list[Element | Part]:
    """Its texts and children, last first."""
    items: list[Element | Part] = []
    for child in reversed(element):
        items += [_text(child.tail), child]
    return [*items, _text(element.text)]


def _expand(element: Element, data: Mapping[str, str]) -> list[Element | Part]:
    """What stands in an inline element's place, last first."""
    tag, kind = local_name(element), element.get("mtype", "")
    if tag == "cp" and _CODE_POINT.fullmatch(number := element.get("hex", "")):
        return [_text(chr(int(number, 16)))]
    # Trados and memoQ keep tracked changes and comments in marks of their own.
    if kind == "x-sdl-deleted" or element.get("{MQXliff}tctype") == "del":
        return []
    if kind == "seg" or kind.startswith(("x-sdl-", "x-mq-")):
        return _contents(element)
    attributes = (f' {k.rpartition("}")[2]}="{escape(v)}"' for k, v in element.items())
    written = f"<{tag}{''.join(attributes)}"
    if tag not in _CODES and (element.text or len(element) or "dataRefStart" in element.attrib):
        start = data.get(element.get("dataRefStart", ""), f"{written}>")
        end = data.get(element.get("dataRefEnd", ""), f"</{tag}>")
        return [_code(end, element, "end"), *_contents(element), _code(start, element, "start")]
    code = "".join(element.itertext()) or data.get(element.get("dataRef", ""), f"{written}/>")
    return [_code(code, element, alone=tag not in _PAIRED or element.get("isolated") == "yes")]


def _code(code: str, element: Element, edge: str = "", alone: bool = False) -> Part:
    return Part(code, _GAP if alone or _BLOCK.match(code) else "", element, edge)
