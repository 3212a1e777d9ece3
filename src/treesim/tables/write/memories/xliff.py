"""An XLIFF file's untranslated segments. A filled one gets a state that asks for review."""

import re
from collections.abc import Sequence
from functools import partial
from xml.etree.ElementTree import Element
from xml.sax.saxutils import escape

from treesim.tables.read.memories.inline import parts_of
from treesim.tables.read.memories.languages import normalise
from treesim.tables.read.memories.units import CUT_OTHERWISE, INDIRECT, KEPT, Unit
from treesim.tables.read.memories.xliff import UNITS, Pair, child, marked, placed_units
from treesim.tables.read.text_file import TextFile
from treesim.tables.read.xml_stream import local_name
from treesim.tables.write.memories.form import Code, Edits, Form, Hole, Slot, exact_text, newline_of
from treesim.tables.write.memories.xml_places import Document, end_tag, renamed, with_attributes

_REVIEW_1 = {"state": "needs-review-translation"}
# Version 2 has no such state, and `translated` would let the match pass for a person's work.
_REVIEW_2 = {"state": "initial", "subState": "treesim:needs-review"}
_SETTLED = re.compile(rf"final|signed-off|(?<!not )\bapproved|{INDIRECT}|{CUT_OTHERWISE}|{KEPT}")
_UNTOUCHED = re.compile(r"\bnew\b|needs-translation|initial|NotStarted")
_KINDS = dict.fromkeys(["start", "bpt", "bx", "sc", "sm"], "open")
_KINDS |= dict.fromkeys(["end", "ept", "ex", "ec", "em"], "close")
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def xliff_form(file: TextFile, language: str) -> Form:
    """`language` is that of the translations, for a file of version 2, which must then name it."""
    text, encoding = exact_text(file.path, file.encoding)
    filler = _Filler(Document(text, UNITS), language)
    found = placed_units(filler.document.found)
    slots = [filler.slot(unit, pair) for unit, pair in found if unit.is_row]
    return Form(".xlf", text, encoding, "xmlcharrefreplace", slots)


class _Filler:
    def __init__(self, document: Document, language: str) -> None:
        self.document, self.language, self.newline = document, language, newline_of(document.text)

    def slot(self, unit: Unit, pair: Pair) -> Slot | None:
        (_, source), *target = unit.segments
        (code, present), state = target[0] if target else ("", None), unit.details["state"]
        # Tools copy the source into a target that is still to be translated.
        stand_in = present and present.plain == source.plain and _UNTOUCHED.search(state)
        if (
            not source.plain
            or _SETTLED.search(state)
            or (present and present.plain and not stand_in)
        ):
            return None
        language = "" if code == "target" else normalise(code)
        return Slot(language, self._codes(pair), partial(self._edits, pair))

    def _codes(self, pair: Pair) -> list[Code]:
        assert pair.source is not None
        codes, at = [], 0
        for text, _, element, edge in parts_of(pair.source, pair.data):
            if element is not None:
                tag = self.document.start_tag(element)
                xml = {"start": tag, "end": end_tag(tag)}.get(edge) or self.document.whole(element)
                kind = _KINDS.get(edge or local_name(element), "")
                codes.append(Code(at, at + len(text), text, kind, xml))
            at += len(text)
        return codes

    def _edits(self, pair: Pair, pieces: Sequence[str | Code], _earlier: str) -> Edits:
        assert pair.source is not None
        is_2 = local_name(pair.holder) == "segment"
        inner = "".join(
            self._escaped(it, is_2) if isinstance(it, str) else it.element or escape(it.text)
            for it in pieces
        )
        if local_name(pair.source) != "source":
            return self._in_mark(pair, inner)
        hole, before, tag = self._target(pair.holder, {} if is_2 else _REVIEW_1)
        own = {hole: before + tag + inner + end_tag(tag)}
        if not is_2:
            return Edits(own, {})
        root = self.document.found[0][1][0]
        named = {} if root.get("trgLang") else self._retagged(root, {"trgLang": self.language})
        return Edits(own | self._retagged(pair.holder, _REVIEW_2), named)

    def _in_mark(self, pair: Pair, inner: str) -> Edits:
        """In version 1.2, the segments of a unit share one target."""
        document, cut = self.document, child(pair.holder, "seg-source")
        if pair.target is not None:
            tag, place = document.start_tag(pair.target), document.places[pair.target]
            own = {Hole(place.start, place.stop): tag + inner + end_tag(tag)}
            return Edits(own, self._retagged(child(pair.holder, "target"), _REVIEW_1))
        # A new target has the source's marks, empty, and all that lies between them.
        assert cut is not None
        hole, before, target = self._target(pair.holder, _REVIEW_1)
        shared, own, done = {}, {}, document.places[cut].inner_start
        for number, mark in enumerate(marked(cut).values()):
            tag, place = document.start_tag(mark), document.places[mark]
            gap = (before + target) * (not number) + document.text[done : place.start]
            shared[Hole(hole.start, hole.start, 3 * number)], done = gap + tag, place.stop
            shared[Hole(hole.start, hole.start, 3 * number + 2)] = end_tag(tag)
            if mark is pair.source:
                own[Hole(hole.start, hole.start, 3 * number + 1)] = inner
        rest = document.text[done : document.places[cut].inner_stop] + end_tag(target)
        return Edits(own, shared | {hole._replace(order=3 * len(shared)): rest})

    def _target(self, holder: Element, state: dict[str, str]) -> tuple[Hole, str, str]:
        """Where the target is or belongs, the indent that a new one needs, and its start tag."""
        document = self.document
        if (target := child(holder, "target")) is not None:
            place, tag = document.places[target], document.start_tag(target)
            return Hole(place.start, place.stop), "", with_attributes(tag, state)
        *_, last = (it for it in holder if local_name(it) in ("source", "seg-source"))
        place, tag = document.places[last], renamed(document.start_tag(last), "target")
        before = document.text[document.places[holder].inner_start : place.start]
        return (
            Hole(place.stop, place.stop),
            before[len(before.rstrip()) :],
            with_attributes(tag, state),
        )

    def _retagged(self, element: Element | None, values: dict[str, str]) -> dict[Hole, str]:
        assert element is not None
        start, stop, *_ = self.document.places[element]
        return {Hole(start, stop): with_attributes(self.document.start_tag(element), values)}

    def _escaped(self, text: str, is_2: bool) -> str:
        text = escape(text, {"\r": "&#13;"}).replace("\n", self.newline)
        return _FORBIDDEN.sub(lambda it: f'<cp hex="{ord(it[0]):04X}"/>' if is_2 else " ", text)
