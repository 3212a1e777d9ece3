"""Writes an XLSX workbook in which text is always text.

A layout makes it ready to read, with a frozen header, filters, wrapped text and colours.
"""

import datetime
import logging
import math
import re
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

from openpyxl.styles.numbers import builtin_format_id
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from treesim.errors import DataError
from treesim.tables.table import TOTALS_SHEET
from treesim.tables.write.written import NO_CELLS, TOTALS, Coloured, Line, Result

log = logging.getLogger(__name__)

SHEET_ROWS, _CELL_CHARACTERS = 1_048_576, 32_767
_REMEDY = "Write a .csv, .tsv, .jsonl or .parquet file instead."
_NARROWEST, _WIDEST, _WIDEST_UNWRAPPED = 12, 45, 60
_WRAPPED = {"text_wrap": True, "valign": "top"}
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]")
_TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd h:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "h:mm:ss",
    datetime.timedelta: "[hh]:mm:ss",
}


def write_workbook(path: Path, result: Result) -> None:
    table = result.table
    if result.extends:  # refuse now what would otherwise fail after hours of scoring
        length, line = max(table.longest)
        if length > _CELL_CHARACTERS:
            raise _too_long(table.where(line), length)
        # Titles and empty rows count too, but only a file near the limit is worth another pass.
        rows = table.count if table.count < SHEET_ROWS // 2 else sum(1 for _ in table.source.scan())
        _check_rows(rows + (table.source.names is not None))
    # OpenDocument allows names that Excel does not.
    title = re.sub(r"[][:*?/\\]", " ", table.source.style.sheet or "")[:31].strip("'")
    with tempfile.TemporaryDirectory(prefix="treesim-", ignore_cleanup_errors=True) as folder:
        book = Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        _fill(book, book.add_worksheet(title), result)
        if result.layout and title != TOTALS_SHEET and (totals := result.layout.totals()):
            lines = (Line(NO_CELLS, values) for values in (totals[0], *totals[1]))
            second = replace(result, names=totals[0], lines=lines, extends=False, layout=TOTALS)
            _fill(book, book.add_worksheet(TOTALS_SHEET), second)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def _check_rows(rows: int) -> None:
    if rows > SHEET_ROWS:
        raise DataError(f"The output is over a sheet's limit of {SHEET_ROWS:,} rows. {_REMEDY}")


def _too_long(where: str, length: int) -> DataError:
    return DataError(
        f"{where}: a cell has {length:,} characters, but XLSX allows only {_CELL_CHARACTERS:,}. "
        f"{_REMEDY}"
    )


def _fill(book: Workbook, sheet: Any, result: Result) -> None:
    @cache
    def style(code: str | None, **look: object) -> Any:
        # A built-in format follows the reader's locale only if it is given by its number.
        # XlsxWriter takes the number 0, which is General, for the format of whole numbers.
        return book.add_format({"num_format": builtin_format_id(code) or code or "General", **look})

    def look(column: int, text: str) -> dict[str, object]:
        if result.layout is None or awaits_header:  # a title runs on across the columns
            return {}
        if row == header:
            return {**_WRAPPED, "bold": True}
        colour = fills[column].get(text) if column < len(fills) else None
        return {**_WRAPPED, "bg_color": f"#{colour[-6:]}"} if colour else _WRAPPED

    def write_coloured(row: int, column: int, value: Coloured, cell: Any) -> int:
        fonts = [
            {"font_color": f"#{colour}", "bold": True} if colour else {}
            for _, colour in value.stretches
        ]
        if len(fonts) == 1:  # a rich string must have several stretches
            return sheet.write_string(row, column, value, style(None, **_WRAPPED, **fonts[0]))
        own = zip(fonts, value.stretches, strict=True)
        parts = [it for font, (text, _) in own for it in (style(None, **font), text)]
        return sheet.write_rich_string(row, column, *parts, cell)

    fills, awaits_header = _set_columns(sheet, result), result.table.header or not result.extends
    row, header, escaped = 0, None, 0
    for row, line in enumerate(result.lines):
        _check_rows(row + 1)
        if awaits_header and line.added:
            awaits_header, header = False, row
        cells = zip_longest(line.values, line.texts, line.number_formats)
        for column, (value, text, code) in enumerate(cells):
            if not text:
                continue
            if isinstance(value, Coloured) and value.stretches and not _CONTROL.search(text):
                write = write_coloured
            elif _has_cell_type(value):
                code = code or next(
                    (c for k, c in _TIME_FORMATS.items() if isinstance(value, k)), None
                )
                write = sheet.write
            else:
                escaped += bool(_CONTROL.search(text))
                write, value = sheet.write_string, text
            if fault := write(row, column, value, style(code, **look(column, text))):
                if fault == -1:
                    raise DataError(f"The output has more columns than a sheet holds. {_REMEDY}")
                raise _too_long(f"Row {row + 1} of the output", len(text))
    if result.layout is not None and header is not None:
        sheet.freeze_panes(header + 1, 0)
        sheet.autofilter(header, 0, row, len(result.names) - 1)
    if escaped:
        log.warning(
            "Some cells contain control characters (%d in all). XLSX stores these as codes such as "
            "_x001B_, and some programs show the codes.",
            escaped,
        )


def _set_columns(sheet: Any, result: Result) -> list[Mapping[str, str]]:
    """Set the columns' widths, and give each one's colours. Without a layout there are none."""
    own = [length + 2 for length, _ in result.table.longest] if result.extends else []
    if (layout := result.layout) is None:
        for column, width in enumerate(own):
            sheet.set_column(column, column, min(max(width, _NARROWEST), _WIDEST_UNWRAPPED))
        return []
    if layout.narrow:  # not every program fits a row to its wrapped text
        sheet.set_row(0, 15 * min(1 + max(map(len, result.names)) // (_WIDEST // 2 - 4), 6))
    added = [re.sub(r"_\d+$", "", name) for name in result.names[len(own) :]]
    widths = [*own, *(layout.widths.get(name, 0 if own or layout.narrow else 20) for name in added)]
    for column, (name, width) in enumerate(zip(result.names, widths, strict=True)):
        heading = min(len(name) + 4, _WIDEST // 2) if layout.narrow else len(name) + 4
        sheet.set_column(column, column, min(max(width, heading, _NARROWEST), _WIDEST))
    return [*[{}] * len(own), *(layout.fills.get(name, {}) for name in added)]


def _has_cell_type(value: object) -> bool:
    """Whether a cell can hold the value itself without changing it."""
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, int | Decimal):
        return len(Decimal(value).as_tuple().digits) <= 15
    if isinstance(value, datetime.date | datetime.time):
        return getattr(value, "tzinfo", None) is None and getattr(value, "year", 1900) >= 1900
    return isinstance(value, datetime.timedelta)
