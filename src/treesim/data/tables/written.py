"""What the writer of each format is given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from treesim.data.tables.cells import cell_text, is_blank
from treesim.data.tables.table import Row, Table

Value = str | float | int | None


@dataclass(frozen=True, slots=True)
class Line:
    row: Row  # from the input
    added: Sequence[Value]

    @property
    def texts(self) -> list[str]:
        return [*self.row.cells, *map(cell_text, self.added)]

    @property
    def values(self) -> list[Any]:
        old = self.row.cells if self.row.values is None else self.row.values
        return [*old, *(None if is_blank(value) else value for value in self.added)]


@dataclass(frozen=True)
class Result:
    table: Table  # whose manner the output follows
    names: Sequence[str]  # of all columns
    lines: Iterator[Line]  # with the header and titles, if the format has room for them
    extends: bool  # the table's own columns come first
