"""Reads one sheet of an XLSX workbook.

openpyxl's read-only mode keeps every string and some of each row in memory, and cannot give a
formula and its value in one pass. So its parts are driven from here.
"""

import logging
import re
import tempfile
import warnings
import zlib
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import Element
from zipfile import BadZipFile

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS

from treesim.errors import DataError
from treesim.tables import limits
from treesim.tables.cells import cell_text, parse_number
from treesim.tables.read.headers import is_usual_name
from treesim.tables.read.xml_stream import local_name, stream_elements
from treesim.tables.table import Reading, Row, Source, Style

log = logging.getLogger(__name__)

SHEET_ROWS = 1_048_576
_DAMAGE = (BadZipFile, zlib.error, EOFError, SyntaxError, LookupError, ValueError, TypeError)
_NOTES = {
    "uncomputed": "formulas without a saved value, read as empty: %d, first in %s. To compute "
    "them, open and save the file in a spreadsheet program.",
    "error": "cells with an error such as #N/A, read as that text: %d, first in %s.",
}


def read_workbook(path: Path, name: str, reading: Reading, cleanup: ExitStack) -> Source:
    book = _open(path, name, cleanup)
    sheet = _choose_sheet(book, reading)
    book.unreported = sheet
    place = f"{name}, sheet {sheet!r}" if len(book.parts) > 1 else name
    style = Style(
        ".xlsx",
        bom=True,
        sheet=sheet,
        other_sheets=[other for other in book.parts if other != sheet and book.is_used(other)],
        has_formulas=book.has_formulas(sheet),
    )
    return Source(place, partial(book.rows, sheet), style, unit="row")


def used_sheets(path: Path) -> list[str]:
    with ExitStack() as cleanup:
        book = _open(path, str(path), cleanup)
        return [sheet for sheet in book.parts if book.is_used(sheet)]


def _open(path: Path, name: str, cleanup: ExitStack) -> "_Book":
    with _damage_reported(name), warnings.catch_warnings(action="ignore"):
        return _Book(cleanup.enter_context(path.open("rb")), name, cleanup)


class _Strings:
    """A workbook's shared strings, kept in a nameless temporary file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._ends = array("I", [0])

    def append(self, text: str) -> None:
        self._ends.append(self._ends[-1] + self._file.write(text.encode()))

    def __getitem__(self, index: int) -> str:
        self._file.seek(self._ends[index])
        return self._file.read(self._ends[index + 1] - self._ends[index]).decode()


class _Book:
    def __init__(self, file: IO[bytes], name: str, cleanup: ExitStack) -> None:
        self.name = name
        reader = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
        self._archive = cleanup.enter_context(reader.archive)
        size = sum(part.file_size for part in self._archive.infolist())
        if size > limits.MAX_WORKBOOK_BYTES:
            raise DataError(
                f"{name} unpacks to {size:,} bytes, and the limit is "
                f"{limits.MAX_WORKBOOK_BYTES:,}. Save the sheet as CSV."
            )
        reader.read_manifest()
        reader.read_workbook()
        apply_stylesheet(self._archive, reader.wb)
        self._workbook = reader.wb
        self._formats = [self._format(style.numFmtId) for style in reader.wb._cell_styles]
        sheets = list(reader.parser.find_sheets())
        self.parts = {sheet.name: link.target for sheet, link in sheets}
        self.hidden = {sheet.name for sheet, _ in sheets if sheet.state != "visible"}
        self.unreported: str | None = None  # the sheet whose odd cells are yet to be told of
        self._strings = _Strings(cleanup.enter_context(tempfile.TemporaryFile()))  # noqa: SIM115
        if listed := reader.package.find(SHARED_STRINGS):
            with self._archive.open(listed.PartName[1:]) as part:
                for item in stream_elements(part, ("si",), lambda: f"{name}, a cell's text"):
                    self._strings.append(_string(item))

    def is_used(self, sheet: str) -> bool:
        return "chartsheets/" in self.parts[sheet] or next(self.rows(sheet), None) is not None

    def has_formulas(self, sheet: str) -> bool:
        tail = b""
        with _damage_reported(self.name), self._archive.open(self.parts[sheet]) as part:
            while chunk := part.read(1 << 16):
                if re.search(rb"</(\w+:)?f>", tail + chunk):
                    return True
                tail = chunk[-32:]
        return False

    def rows(self, sheet: str) -> Iterator[Row]:
        """Every row up to the last that holds something."""
        book = self._workbook
        parser = WorkSheetParser(
            None, self._strings, True, book.epoch, book._date_formats, book._timedelta_formats
        )
        counts: Counter[str] = Counter()
        firsts: dict[str, str] = {}

        def note(kind: str, cell: Element) -> None:
            counts[kind] += 1
            firsts.setdefault(kind, cell.get("r") or f"row {parser.row_counter}")

        def where() -> str:
            return f"{self.name}, sheet {sheet!r}, row {parser.row_counter + 1}"

        last = 0
        with _damage_reported(self.name), self._archive.open(self.parts[sheet]) as part:
            for element in stream_elements(part, ("row",), where):
                row = self._row(parser, element, note)
                if row.cells:
                    if not last < row.line <= SHEET_ROWS:
                        raise ValueError(f"row {row.line} is out of place")
                    yield from (Row(line, []) for line in range(last + 1, row.line))
                    yield row
                    last = row.line
        if sheet == self.unreported:
            self.unreported = None
            for kind, count in counts.items():
                message = "%s, sheet %r: " + _NOTES[kind]
                log.warning(message, self.name, sheet, count, firsts[kind])

    def _row(
        self, parser: WorkSheetParser, element: Element, note: Callable[[str, Element], None]
    ) -> Row:
        parser.row_counter = int(float(element.get("r", parser.row_counter + 1)))
        parser.col_counter = 0
        filled: dict[int, tuple[Any, str | None]] = {}
        for child in element.iterfind("{*}c"):
            inline = child.find("{*}is")
            if inline is not None:
                child.remove(inline)  # openpyxl takes ten times as long over it
            cell = parser.parse_cell(child)
            value = cell["value"] if inline is None else _string(inline)
            if cell["data_type"] == "e":
                note("error", child)
            elif child.find(FORMULA_TAG) is not None and not _has_value(child):
                note("uncomputed", child)
            if value is not None and value != "":
                style = cell["style_id"] or 0
                number_format = self._formats[style] if style < len(self._formats) else None
                filled[cell["column"]] = value, number_format
        cells = [
            filled.get(column, (None, None)) for column in range(1, max(filled, default=0) + 1)
        ]
        values, formats = [cell[0] for cell in cells], [cell[1] for cell in cells]
        return Row(parser.row_counter, [_shown(*cell) for cell in cells], values, formats)

    def _format(self, index: int) -> str | None:
        if index >= BUILTIN_FORMATS_MAX_SIZE:
            return self._workbook._number_formats[index - BUILTIN_FORMATS_MAX_SIZE]
        return BUILTIN_FORMATS.get(index) if index else None


def _has_value(cell: Element) -> bool:
    return cell.get("t") == "str" or bool(cell.findtext(VALUE_TAG))


def _string(item: Element) -> str:
    """The text of a plain or partly formatted string, without its phonetic guides."""
    runs = (part for part in item if local_name(part) in ("t", "r"))
    text = "".join(run.findtext("{*}t", "") if len(run) else run.text or "" for run in runs)
    # This is how a workbook holds characters that XML cannot.
    return re.sub(r"_x(?![dD][89a-fA-F])([\da-fA-F]{4})_", lambda code: chr(int(code[1], 16)), text)


def _shown(value: object, number_format: str | None) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) and number_format and not number_format.strip("0"):
        return str(value).zfill(len(number_format))
    return f"{value:.15g}" if isinstance(value, float) else cell_text(value)


def _choose_sheet(book: _Book, reading: Reading) -> str:
    sheets = list(book.parts)
    if reading.sheet is not None:
        wanted = str(reading.sheet)
        for sheet in sheets:
            if sheet.strip().casefold() == wanted.strip().casefold():
                return sheet
        if wanted.isdecimal() and 1 <= int(wanted) <= len(sheets):
            return sheets[int(wanted) - 1]
        raise DataError(
            f"{book.name} has no sheet {wanted!r}. Set {reading.option('sheet', 'NAME')} to one "
            f"of {', '.join(map(repr, sheets))}, or to a number from 1."
        )
    starts = {sheet: list(islice(_filled(book.rows(sheet)), 20)) for sheet in sheets}
    filled = [sheet for sheet in sheets if starts[sheet]] or sheets[:1]
    best = max(filled, key=lambda sheet: (sheet not in book.hidden, *_table_signs(starts[sheet])))
    if len(filled) > 1:
        log.warning(
            "%s: reading the sheet %r. For another (%s), set %s.",
            *(book.name, best, ", ".join(repr(sheet) for sheet in filled if sheet != best)),
            reading.option("sheet", "NAME"),
        )
    return best


def _filled(rows: Iterator[Row]) -> Iterator[Row]:
    return (row for row in rows if not row.is_empty)


def _table_signs(rows: Sequence[Row]) -> tuple[bool, bool]:
    """Whether a sheet has a usual header, and two columns of text: cover sheets have neither."""
    texts = [[c for c in row.cells if c.strip() and parse_number(c) is None] for row in rows]
    has_header = any(
        sum(map(is_usual_name, cells)) >= min(2, len(cells)) > 0 for cells in texts[:5]
    )
    return has_header and len(rows) > 1, sum(len(cells) > 1 for cells in texts) > 1


@contextmanager
def _damage_reported(name: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, OSError) as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise DataError(
            f"{name} cannot be read as an XLSX workbook ({error}). Open it in a spreadsheet "
            "program and save it as .xlsx or CSV."
        ) from error
