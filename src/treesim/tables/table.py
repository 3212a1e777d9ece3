"""A user's file as rows of text, whatever its format."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The second sheet of a checked workbook, which is never the one to read.
TOTALS_SHEET = "Totals (treesim)"


@dataclass(frozen=True)
class Reading:
    """What the user says about a file. Whatever is None is taken from the file itself."""

    sheet: str | None = None
    delimiter: str | None = None
    encoding: str | None = None
    header_row: int | None = None  # the header's line, or 0 if there is none
    config_group: str | None = None  # messages say `data.sheet=2` instead of `--sheet 2`

    def option(self, name: str, value: object) -> str:
        """A setting as the user would type it."""
        if self.config_group:
            return f"{self.config_group}.{name}={value}"
        return f"--{name.replace('_', '-')} {value}"


@dataclass(slots=True)  # a frozen one takes three times as long to make
class Row:
    line: int  # where the row starts in its file, from 1
    cells: Sequence[str]
    values: Sequence[Any] | None = None  # in formats that have types
    number_formats: Sequence[str | None] | None = None  # in a workbook
    json: str | None = None  # the line as typed, in JSON Lines
    plain: Sequence[str] | None = None  # the cells without inline tags, or the ' before a formula

    @property
    def texts(self) -> Sequence[str]:
        """The cells as they are to be compared."""
        return self.cells if self.plain is None else self.plain

    @property
    def is_empty(self) -> bool:
        return not any(map(str.strip, self.cells))

    def with_width(self, width: int) -> "Row":
        if len(self.cells) == width:
            return self

        def fit(items: Sequence[Any] | None, filler: object) -> Any:
            return None if items is None else [*items[:width], *[filler] * (width - len(items))]

        values, formats = fit(self.values, None), fit(self.number_formats, None)
        return Row(self.line, fit(self.cells, ""), values, formats, self.json, fit(self.plain, ""))


@dataclass(frozen=True)
class Style:
    """How a file was written, so that its output can follow suit."""

    suffix: str  # the usual one for its format
    delimiter: str | None = None
    newline: str = "\n"
    bom: bool = False
    literal_quotes: bool = False  # it holds quotes, and they are text
    declares_delimiter: bool = False  # in a first line such as `sep=;`
    sheet: str | None = None
    left_behind: str = ""  # what a workbook holds beside the values that were read
    batches: Callable[[], Iterator[Any]] | None = None  # Parquet's columns, as they are stored

    @property
    def guards(self) -> bool:
        """Whether a ' before a formula is only there to keep a spreadsheet from running it."""
        return self.suffix in (".csv", ".tsv")


@dataclass(frozen=True)
class Source:
    """What the reader of one format offers."""

    name: str  # for messages
    scan: Callable[[], Iterator[Row]]  # every row, with titles, header and empty rows
    style: Style
    names: Sequence[str] | None = None  # of columns, where the format itself gives them
    unit: str = "line"  # what `Row.line` counts
    main_column: int | None = None  # a translation memory's source language
    # In a translation memory, each column's code ("en-US"): "source" or "target" if the file
    # names none, and "" for a column that holds no segments.
    languages: Sequence[str] | None = None
    repeats: Collection[int] = ()  # regions' columns that add nothing to their language's own
    original: tuple[Path, str] | None = None  # a memory's unpacked file, and its encoding
    nested: Collection[int] = ()  # columns in which some cell is a list or an object
    check_unchanged: Callable[[], None] = lambda: None  # raises if the file was saved again

    def where(self, line: int) -> str:
        """A row's place, for messages."""
        return f"{self.name}, {self.unit} {line}"


@dataclass(frozen=True)
class Table:
    source: Source
    paths: Sequence[Path]  # none for standard input
    header: Sequence[str] | None
    header_line: int  # 0 if no row of the file is a header
    first_line: int  # of data; titles and the header are above it
    width: int
    count: int  # rows of data; at least one
    preview: Sequence[Row]  # the first few hundred of them
    longest: Sequence[tuple[int, int]]  # for each column, its longest cell's length and line

    @property
    def name(self) -> str:
        return self.source.name

    def rows(self) -> Iterator[Row]:
        """The rows of data, read afresh from the file."""
        return (row.with_width(self.width) for row in self.source.scan() if self.is_data(row))

    def is_data(self, row: Row) -> bool:
        return row.line >= self.first_line and not row.is_empty

    def where(self, line: int) -> str:
        return self.source.where(line)
