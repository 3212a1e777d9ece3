"""Reads XLIFF 1.2 and 2: a row for each segment.

Only a unit's own children are read, since suggested translations hold sources and targets too.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from treesim.tables.read.memories.inline import read_segment
from treesim.tables.read.memories.units import CUT_OTHERWISE, INDIRECT, KEPT, Unit, as_source
from treesim.tables.read.memories.xml_file import XML_LANG, xml_elements
from treesim.tables.read.text_file import TextFile
from treesim.tables.read.xml_stream import children, local_name
from treesim.tables.table import Source

UNITS = ("trans-unit", "unit")


class Pair(NamedTuple):
    holder: Element  # of the `source` and `target` elements
    source: Element | None  # one of those, or a segment's mark
    target: Element | None
    state: str | None
    data: Mapping[str, str] = {}  # native codes, by their ids


def read_xliff(file: TextFile) -> Source:
    return as_source(file, ".xlf", "segment", lambda: _units(file))


def _units(file: TextFile) -> Iterator[Unit]:
    count = 0

    def where() -> str:
        return f"{file.name}, segment {count + 1}"

    for unit, _ in placed_units(xml_elements(file, "XLIFF", UNITS, where)):
        count = unit.line
        yield unit


def placed_units(found: Iterable[tuple[Element, list[Element]]]) -> Iterator[tuple[Unit, Pair]]:
    """`found` are the units' elements, each with its ancestors."""
    count = 0
    for unit, parents in found:
        inherited = {key: value for each in (*parents, unit) for key, value in each.items()}
        notes = [*children(unit, "note"), *unit.iterfind("{*}notes/{*}note")]
        details = {
            "unit_id": unit.get("id", ""),
            "context": "\n".join(filter(None, _contexts(unit))),
            "note": "\n".join(filter(None, ("".join(note.itertext()).strip() for note in notes))),
        }
        for pair in _pairs_2(unit) if local_name(unit) == "unit" else _pairs_1(unit):
            count += 1
            source = _language(pair.holder, "source", inherited, "srcLang") or "source"
            target = _language(pair.holder, "target", inherited, "trgLang")
            segments = [(source, read_segment(pair.source, pair.data))]
            if (translation := read_segment(pair.target, pair.data)).plain or target:
                segments.append((target or "target", translation))
            # Each unit of a merged group holds only a part of the group's translation.
            direct = _attribute(child(pair.holder, "target"), "equiv-trans")
            merged = inherited.get("merged-trans") == "yes"
            states = [
                pair.state,
                INDIRECT * (direct == "no" or (merged and direct is None)),
                {"yes": "approved", "no": "not approved"}.get(unit.get("approved", "")),
                KEPT * (inherited.get("translate") == "no"),
            ]
            state = ", ".join(filter(None, states))
            yield Unit(count, source, segments, {**details, "state": state}), pair


def _language(holder: Element, side: str, inherited: dict[str, str], name_2: str) -> str | None:
    own = _attribute(child(holder, side), XML_LANG)
    return own or inherited.get(f"{side}-language") or inherited.get(name_2)


def _contexts(unit: Element) -> Iterator[str | None]:
    yield unit.get("resname") or unit.get("name")
    for group in children(unit, "context-group"):
        if group.get("purpose") != "location":
            yield from (context.text for context in group)


def _pairs_1(unit: Element) -> Iterator[Pair]:
    target = child(unit, "target")
    state = _attribute(target, "state") or unit.get("{MQXliff}status")
    if state not in ("translated", "signed-off", "final"):  # else it only tells the target's origin
        state = ", ".join(filter(None, [state, _attribute(target, "state-qualifier")]))
    sources, targets = marked(child(unit, "seg-source")), marked(target)
    # A target that is not cut in the same way can be paired only with the whole source.
    if not sources or targets.keys() - sources.keys() or not (targets or _is_empty(target)):
        yield Pair(unit, child(unit, "source"), target, state)
        return
    trados = {each.get("id"): each.get("conf") for each in unit.iterfind("{*}seg-defs/{*}seg")}
    for mid, source in sources.items():
        # Trados numbers the halves of a split segment `1_x0020_a` here, and `1 a` there.
        own = trados.get(mid.replace("_x0020_", " "))
        # A missing segment may have been left for later, or merged into another.
        states = [own or state, CUT_OTHERWISE * (0 < len(targets) < len(sources))]
        yield Pair(unit, source, targets.get(mid), ", ".join(filter(None, states)))


def marked(element: Element | None) -> dict[str, Element]:
    marks = [] if element is None else element.iterfind(".//*[@mtype='seg']")
    return {mark.get("mid", str(place)): mark for place, mark in enumerate(marks)}


def _pairs_2(unit: Element) -> Iterator[Pair]:
    data = {
        each.attrib["id"]: read_segment(each).tagged
        for each in unit.iterfind("{*}originalData/{*}data[@id]")
    }
    codes = {each.get("id"): each for each in unit.iterfind("*/{*}source//*")}
    for copy in unit.iterfind(".//*[@copyOf]"):  # it has the native code of what it copies
        original = codes.get(copy.get("copyOf"), copy)
        copy.attrib.update({k: v for k, v in original.items() if k.startswith("dataRef")})
    for segment in children(unit, "segment"):
        source, target = (child(segment, side) for side in ("source", "target"))
        yield Pair(segment, source, target, segment.get("state"), data)


def _is_empty(element: Element | None) -> bool:
    return not read_segment(element).plain


def child(element: Element, tag: str) -> Element | None:
    return next(iter(children(element, tag)), None)


def _attribute(element: Element | None, name: str) -> str | None:
    return None if element is None else element.get(name)
