"""Reads a TMX translation memory: a row for each unit."""

import re
from collections.abc import Iterator

from treesim.tables.read.memories.inline import Segment, read_segment
from treesim.tables.read.memories.units import Unit, as_source
from treesim.tables.read.memories.xml_file import XML_LANG, xml_elements
from treesim.tables.read.text_file import TextFile
from treesim.tables.read.xml_stream import children, local_name
from treesim.tables.table import Source

# TMX has no states, so tools keep theirs in properties.
_STATE = re.compile(r"(\bstate|status|confirmationlevel)$", re.IGNORECASE)


def read_tmx(file: TextFile) -> Source:
    return as_source(file, ".tmx", "unit", lambda: _units(file))


def _units(file: TextFile) -> Iterator[Unit]:
    count, source = 0, ""

    def where() -> str:
        return f"{file.name}, unit {count + 1}"

    for element, _ in xml_elements(file, "TMX", ("header", "tu"), where):
        if local_name(element) == "header":
            source = element.get("srclang", "")
            continue
        count += 1
        segments: list[tuple[str, Segment]] = []
        notes = children(element, "note")
        for variant in children(element, "tuv"):
            # TMX 1.1 wrote `lang`.
            code = variant.get(XML_LANG) or variant.get("lang")
            code = code or ("target" if segments else "source")
            segments += [(code, read_segment(each)) for each in children(variant, "seg")]
            notes += children(variant, "note")
        note = "\n".join(each.text for each in notes if each.text)
        props = element.iterfind(".//{*}prop")
        state = ", ".join(it.text for it in props if it.text and _STATE.search(it.get("type", "")))
        details = {"unit_id": element.get("tuid", ""), "state": state, "note": note}
        yield Unit(count, element.get("srclang") or source, segments, details)
