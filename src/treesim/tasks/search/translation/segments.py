"""What a translator asks of a match beside its words: the same language, context and tags."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from treesim.tables.read.memories.languages import covers, fits, language_of
from treesim.tables.read.memories.units import CUT_OTHERWISE, INDIRECT, KEPT
from treesim.tables.write.memories.form import Code
from treesim.tasks.search.fuzzy import changes
from treesim.tasks.search.items import Items
from treesim.tasks.search.merging import quoted
from treesim.tasks.search.translation.codes import Tagged, code_flags
from treesim.text.parsing.sentence import normalise

# States that speak against reusing a target: PO's, XLIFF's, Trados's, memoQ's and our own.
UNFINISHED = re.compile(
    r"fuzzy|obsolete|needs-|\bnew\b|initial|suggestion|leveraged-mt|rejected|draft|unfinished"
    r"|(not ?|un)(started|translated|approved)|(pre|machine)translated|partiallyedited"
    rf"|fromfragments|{INDIRECT}|{CUT_OTHERWISE}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Segments:
    """The queries and the units of a memory, each by its position."""

    queries: Items
    units: Items

    def flags(self, query: int, unit: int, text: str) -> list[str]:
        """`text` is the one of the unit's texts that matched."""
        wanted, context = self.queries.targets(), self.queries.detail(query, "context")
        state, others = self.units.detail(unit, "state"), self._other_variants(unit)
        faults = {
            f"The target is in {' and '.join(others)}, not {' or '.join(wanted)}.": others,
            f"The unit is marked: {state}.": UNFINISHED.search(state),
            f"It has no translation into {' or '.join(wanted)}.": not self._translated(unit),
            "The target only copies the source.": self.is_copy(unit),
            "The context differs.": context
            and self.units.detail(unit, "context") not in ("", context),
            "The tags differ.": _tags(self.queries, query) != _tags(self.units, unit, text),
        }
        flags = [flag for flag, found in faults.items() if found]
        if self.units.is_memory:
            flags += code_flags(tagged(self.units, unit), tagged(self.queries, query))
        return list(dict.fromkeys(flags)) + self._conflict(query, unit, text)

    def distance(self, query: int, unit: int, text: str) -> tuple[bool, ...]:
        """Of the units with one source, the least is the likeliest to hold the translation."""
        queries, units = self.queries, self.units
        return (
            not self._translated(unit),
            bool(self._other_variants(unit)),
            self.is_copy(unit),
            queries.detail(query, "context") != units.detail(unit, "context"),
            queries.detail(query, "plural_form") != units.detail(unit, "plural_form"),
            _tags(queries, query) != _tags(units, unit, text),
            bool(UNFINISHED.search(units.detail(unit, "state"))),
            not any(covers(it, code) for it in queries.targets() for code in units.filled(unit)),
        )

    def _conflict(self, query: int, unit: int, text: str) -> list[str]:
        """Another translation of the same source, which nothing shows to be worse."""
        if len(holders := self._holders.get(text, ())) < 2:
            return []
        own, distance = self._targets(unit), self.distance(query, unit, text)
        for other in holders:
            theirs = self._targets(other)
            differing = [it for code, it in theirs.items() if own.get(code, it) != it]
            if differing and self.distance(query, other, text) <= distance:
                return [f"The memory also translates this source as {quoted(differing[0])}."]
        return []

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        """The units of a memory that have each source."""
        found: dict[str, list[int]] = {}
        for unit, row in enumerate(self.units.rows if self.units.languages else ()):
            for text in row.texts:
                found.setdefault(text, []).append(unit)
        return found

    def _targets(self, unit: int) -> dict[str, str]:
        """By their codes, the unit's translations that the queries could use."""
        units, wanted = self.units, self.queries.targets()
        searched = language_of(units.languages[units.column]) if units.languages else ""
        return {
            code: normalise(cell.text)
            for code, cell in zip(units.languages, units.cells(unit), strict=False)
            if code and cell.text.strip() and language_of(code) != searched
            if not wanted or code == "target" or any(fits(it, code) for it in wanted)
        }

    def is_copy(self, unit: int) -> bool:
        source = normalise(self.units.cells(unit)[self.units.column].text)
        meant = KEPT in self.units.detail(unit, "state") or not any(map(str.isalpha, source))
        return not meant and set(self._targets(unit).values()) == {source}

    def _other_variants(self, unit: int) -> list[str]:
        """The unit's codes of a wanted language that it has only in another region or script."""
        wanted, filled = self.queries.targets(), self.units.filled(unit)
        met = {language_of(it) for it in wanted for code in filled if fits(it, code)}
        unmet = set(map(language_of, wanted)) - met
        return [code for code in filled if language_of(code) in unmet]

    def _translated(self, unit: int) -> bool:
        wanted, filled = self.queries.targets(), self.units.filled(unit)
        if not (wanted and filled) or "target" in filled:  # a file may leave its language unnamed
            return True
        return not set(map(language_of, wanted)).isdisjoint(map(language_of, filled))


def tagged(items: Items, row: int, known: Sequence[Code] = ()) -> Tagged:
    """A row's searched text, with its codes."""
    plain, cell = next(filter(None, items.rows[row].texts), ""), items.cells(row)[items.column].text
    return Tagged.of(cell, plain, known) if items.is_memory and cell else Tagged.of(plain)


def _tags(items: Items, row: int, matched: str | None = None) -> int:
    """How many runs of inline tags were left out of the comparison."""
    texts, tagged = items.rows[row].texts, items.rows[row].cells[items.column].text
    plain = next(filter(None, texts), "")
    return 0 if not items.languages or tagged in (plain, matched) else len(changes(plain, tagged))
