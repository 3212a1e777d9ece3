"""Reads one sheet of a workbook into memory.

python-calamine gives the values and merged cells of every format. Only openpyxl shows number
formats, formulas and errors, and only in ordinary XLSX.
"""

import logging
import warnings
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, is_zipfile

import openpyxl
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from treesim.errors import DataError
from treesim.tables import limits
from treesim.tables.cells import cell_text, parse_number
from treesim.tables.read.headers import is_usual_name
from treesim.tables.read.opendocument import merged_ranges
from treesim.tables.table import TOTALS_SHEET, Reading, Row, Source, Style

log = logging.getLogger(__name__)

_Cells = dict[int, tuple[Any, str | None]]  # a row's values and number formats, by column from 0


def read_workbook(path: Path, name: str, reading: Reading) -> Source:
    try:
        if is_zipfile(path):
            with ZipFile(path) as archive:
                size = sum(part.file_size for part in archive.infolist())
            limits.check_unpacked(size, name, "Save the sheet as CSV.")
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            title, others = _choose_sheet(book, name, reading)
            sheet = book.get_sheet_by_name(title)
            name = f"{name}, sheet {title!r}" if len(book.sheet_names) > 1 else name
        merged = sheet.merged_cell_ranges
        merged = merged_ranges(path, title) if merged is None else merged
    except (CalamineError, BadZipFile, OSError, SyntaxError, ValueError) as error:
        remedy = "Open it in a spreadsheet program, and save it as .xlsx or CSV with no password."
        if "Cell limit" in str(error):
            remedy = "Press Ctrl+End on each sheet, and delete the cells far outside its table."
        raise DataError(f"{name} cannot be read as a workbook ({error}). {remedy}") from error
    grid: dict[int, _Cells] = {
        row: {column: (_whole(value), None) for column, value in enumerate(line) if value != ""}
        for row, line in enumerate(sheet.to_python(skip_empty_area=False))
    }
    lost = _add_details(grid, path, name, title)
    # A merged cell applies to each row that it spans, unless the row has nothing else.
    for (top, left), (bottom, _) in merged:
        for row in range(top + 1, min(bottom + 1, len(grid))):
            if grid[row] and left in grid[top]:
                grid[row][left] = grid[top][left]
    rows = [_row(row + 1, cells) for row, cells in grid.items()]
    if TOTALS_SHEET in others:
        others.remove(TOTALS_SHEET)
        lost.append("its totals")
    lost += [f"the other sheets ({', '.join(map(repr, others))})"] if others else []
    style = Style(".xlsx", bom=True, sheet=title, left_behind=" and ".join(lost))
    return Source(name, lambda: iter(rows), style, unit="row")


def _add_details(grid: dict[int, _Cells], path: Path, name: str, sheet: str) -> list[str]:
    """Add what openpyxl sees, and say what the sheet has that an output will not."""
    try:
        cells = _cells(path, sheet, saved_values=False)
        formulas = {at: cell.coordinate for at, cell in cells.items() if cell.data_type == "f"}
        cells = _cells(path, sheet, saved_values=True) if formulas else cells
    except Exception:  # openpyxl has no error of its own for a format that it does not know
        log.warning(
            "%s: only its values can be read. Numbers lose their formats, and errors such as #N/A "
            "become empty cells. To keep both, save it as an ordinary Excel workbook (.xlsx).",
            name,
        )
        return ["any formulas or number formats"]
    if uncomputed := [place for at, place in formulas.items() if at not in cells]:
        log.warning(
            "%s: formulas that have no saved value were read as empty cells (%d in all, the first "
            "in %s). To compute them, open the file in a spreadsheet program and save it.",
            *(name, len(uncomputed), uncomputed[0]),
        )
    if errors := [cell.coordinate for cell in cells.values() if cell.data_type == "e"]:
        message = "%s: errors such as #N/A were read as text (%d in all, the first in %s)."
        log.warning(message, name, len(errors), errors[0])
    for (row, column), cell in cells.items():
        value, (text, _) = cell.value, grid.get(row, {}).get(column, ("", None))
        # openpyxl garbles Excel's escapes, and calamine trims spaces that are not marked as kept.
        if cell.data_type == "s" and ("_x" in value or "x005F_" in str(text)):
            value = text
        if value not in (None, ""):
            code = None if cell.number_format == "General" else cell.number_format
            grid.setdefault(row, {})[column] = value, code
    return ["its formulas"] if formulas else []


def _cells(path: Path, title: str, saved_values: bool) -> dict[tuple[int, int], Any]:
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(file, read_only=True, data_only=saved_values)
        book[title].reset_dimensions()  # some programs state them wrongly
        return {
            (cell.row - 1, cell.column - 1): cell
            for row in book[title].rows
            for cell in row
            # "str" is a formula that gave an empty text.
            if (cell.value is not None or cell.data_type == "str") and cell.number_format
        }


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _row(line: int, cells: _Cells) -> Row:
    typed = [cells.get(column, (None, None)) for column in range(max(cells, default=-1) + 1)]
    values, formats = [value for value, _ in typed], [code for _, code in typed]
    return Row(line, list(map(_shown, values, formats)), values, formats)


def _shown(value: object, number_format: str | None) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) and number_format and not number_format.strip("0"):
        return str(value).zfill(len(number_format))
    return f"{value:.15g}" if isinstance(value, float) else cell_text(value)


def _choose_sheet(book: CalamineWorkbook, name: str, reading: Reading) -> tuple[str, list[str]]:
    """The sheet to read, and the others that hold something."""
    sheets, signs, used = book.sheet_names, {}, []
    for sheet in book.sheets_metadata:
        if start := book.get_sheet_by_name(sheet.name).to_python(nrows=40):
            signs[sheet.name] = sheet.visible == SheetVisibleEnum.Visible, *_table_signs(start)
        if start or sheet.typ != SheetTypeEnum.WorkSheet:
            used.append(sheet.name)
    if reading.sheet is not None:
        keys = {str(number): sheet for number, sheet in enumerate(sheets, start=1)}
        keys |= {sheet.strip().casefold(): sheet for sheet in reversed(sheets)}
        if (best := keys.get(str(reading.sheet).strip().casefold())) is None:
            raise DataError(
                f"{name} has no sheet {str(reading.sheet)!r}. Set {reading.option('sheet', 'NAME')}"
                f" to one of {', '.join(map(repr, sheets))}, or to its position, such as 1."
            )
    else:
        signs.pop(TOTALS_SHEET, None)
        best = max(signs or sheets[:1], key=lambda sheet: signs.get(sheet, ()))
        if rest := ", ".join(repr(sheet) for sheet in signs if sheet != best):
            message = "%s: the sheet %r was chosen. To read another one (%s), set %s."
            log.warning(message, name, best, rest, reading.option("sheet", "NAME"))
    return best, [sheet for sheet in used if sheet != best]


def _table_signs(start: Sequence[Collection[Any]]) -> tuple[bool, bool]:
    """Whether a sheet has a usual header, and two columns of text: cover sheets have neither."""
    rows = [cells for row in start if (cells := [c for c in map(cell_text, row) if c.strip()])]
    texts = [[cell for cell in cells if parse_number(cell) is None] for cells in rows]
    has_header = any(sum(map(is_usual_name, row)) >= min(2, len(row)) > 0 for row in texts[:5])
    return has_header and len(rows) > 1, sum(len(row) > 1 for row in texts) > 1
