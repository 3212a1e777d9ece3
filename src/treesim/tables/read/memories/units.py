"""Lays out translation units as a table: a column for each language, then their details."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from treesim.errors import DataError
from treesim.tables import limits
from treesim.tables.read.memories.inline import Segment
from treesim.tables.read.memories.languages import language_of, normalise
from treesim.tables.read.text_file import TextFile
from treesim.tables.table import Row, Source, Style

_DETAILS = ("unit_id", "context", "plural_form", "state", "note")  # `id` would be Indonesian
INDIRECT, CUT_OTHERWISE = "no direct translation", "target lacks segments"  # states of ours
KEPT = "do not translate"
_ABSENT = Segment()
_Column = tuple[str, int]  # a normalised code, and which of a unit's segments with that code


class Unit(NamedTuple):
    line: int
    source: str  # the code of its source language
    segments: Sequence[tuple[str, Segment]]  # each with its code as spelt
    details: Mapping[str, str]

    @property
    def is_row(self) -> bool:
        return any(segment.plain for _, segment in self.segments)


def as_source(
    file: TextFile, suffix: str, counted: str, read: Callable[[], Iterator[Unit]]
) -> Source:
    """`counted` is what `Unit.line` counts."""
    name = file.name

    def units() -> Iterator[Unit]:
        return (unit for unit in read() if unit.is_row)

    names: dict[_Column, str] = {}
    sources: Counter[str] = Counter()
    filled: set[str] = set()
    unshared: set[_Column] = set()  # these hold something that their language's column does not
    for unit in units():
        segments = _by_column(unit)
        for (code, nth), (spelt, _) in zip(segments, unit.segments, strict=True):
            names.setdefault((code, nth), spelt if nth == 1 else f"{spelt} ({nth})")
        leaders = _leaders(segments, unit.source).values()
        unshared.update(c for c in segments if segments[c].plain and c not in leaders)
        sources[language_of(normalise(unit.source))] += 1
        filled.update(detail for detail, value in unit.details.items() if value)
        limits.check_width(len(names), f"{name}, {counted} {unit.line}")
    if not names:
        raise DataError(f"{name} holds no text to translate. Check that it is the right file.")

    codes = Counter(language_of(code) for code, nth in names if nth == 1)
    main = max(codes, key=sources.__getitem__)
    # A language with several codes gets a column that has a segment in every row.
    shared = {(language, 1): language for language, count in codes.items() if count > 1}
    firsts = {language_of(code): (code, 1) for code, _ in names} | {c[0]: c for c in shared}
    columns = list(dict.fromkeys([firsts[main], *firsts.values(), *names]))
    details = [detail for detail in _DETAILS if detail in filled]

    def scan() -> Iterator[Row]:
        for unit in units():
            segments = _by_column(unit)
            if shared:
                for language, leader in _leaders(segments, unit.source).items():
                    segments[language, 1] = segments[leader]
            cells, plain = zip(*[segments.get(c, _ABSENT) for c in columns], strict=True)
            rest = [unit.details.get(detail, "") for detail in details]
            yield Row(unit.line, [*cells, *rest], plain=[*plain, *rest])

    return Source(
        name,
        scan,
        Style(suffix, bom=True),
        [*(shared.get(column) or names[column] for column in columns), *details],
        unit=counted,
        main_column=0,
        languages=[*(code for code, _ in columns), *[""] * len(details)],
        repeats={i for i in range(len(firsts), len(columns)) if columns[i] not in unshared},
        original=(file.path, file.encoding),
    )


def _by_column(unit: Unit) -> dict[_Column, Segment]:
    segments, counts = {}, dict[str, int]()
    for spelt, segment in unit.segments:
        code = normalise(spelt)
        counts[code] = counts.get(code, 0) + 1
        segments[code, counts[code]] = segment
    return segments


def _leaders(segments: Mapping[_Column, Segment], source: str) -> dict[str, _Column]:
    """The segment that stands for each language: the bare code's, the source's, or the first."""
    leaders: dict[str, _Column] = {}
    for code, nth in sorted(segments, key=lambda c: ("-" in c[0], c[0] != normalise(source))):
        if nth == 1 and segments[code, nth].plain:
            leaders.setdefault(language_of(code), (code, nth))
    return leaders
