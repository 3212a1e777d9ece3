"""What the writer of each format is given."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from treesim.tables.cells import cell_text, is_blank
from treesim.tables.table import Row, Table


@dataclass(frozen=True, slots=True)
class Copied:
    """An input's cell in a new table, where it keeps its type."""

    text: str
    value: Any
    number_format: str | None


class Coloured(str):
    """A text that a workbook shows in stretches, each with its RGB colour or with none."""

    stretches: Sequence[tuple[str, str | None]] = ()

    @classmethod
    def of(cls, stretches: Iterable[tuple[str, str | None]]) -> Self:
        kept = [each for each in stretches if each[0]]
        made = cls("".join(text for text, _ in kept))
        made.stretches = kept
        return made


Value = str | float | int | Copied | None
NO_CELLS = Row(0, [])  # the input's part of a line that is all new


def copied(row: Row) -> list[Copied]:
    values = row.cells if row.values is None else row.values
    formats = row.number_formats or [None] * len(values)
    return list(map(Copied, row.cells, values, formats))


def added_text(cell: Value) -> str:
    return cell.text if isinstance(cell, Copied) else cell_text(cell)


@dataclass(slots=True)
class Line:
    row: Row  # from the input
    added: Sequence[Value]

    @property
    def texts(self) -> list[str]:
        return [*self.row.cells, *map(added_text, self.added)]

    @property
    def values(self) -> list[Any]:
        old = self.row.cells if self.row.values is None else self.row.values
        new = (cell.value if isinstance(cell, Copied) else cell for cell in self.added)
        return [*old, *(None if is_blank(value) else value for value in new)]

    @property
    def number_formats(self) -> list[str | None]:
        old = self.row.number_formats or [None] * len(self.row.cells)
        new = (cell.number_format if isinstance(cell, Copied) else None for cell in self.added)
        return [*old, *new]


@dataclass(frozen=True)
class Layout:
    """How a workbook that people will read shows the added columns, by their names."""

    widths: Mapping[str, int]
    fills: Mapping[str, Mapping[str, str]]  # an RGB colour for each text
    narrow: bool = False  # its columns hold figures, so their names are wrapped
    # The header and rows of a second sheet, if any. It is asked once the first is written.
    totals: Callable[[], tuple[Sequence[str], Sequence[Sequence[Value]]] | None] = lambda: None


TOTALS = Layout({"note": 45}, {}, narrow=True)


@dataclass(frozen=True)
class Result:
    table: Table  # whose manner the output follows
    names: Sequence[str]  # of all columns
    lines: Iterator[Line]  # with the header and titles, if the format has room for them
    suffix: str  # of the format to write
    extends: bool  # the table's own columns come first
    raw_cells: bool  # CSV and TSV get no guard against formulas
    layout: Layout | None
