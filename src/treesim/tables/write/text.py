"""Writes CSV, TSV and JSON Lines, to a file or to standard output."""

import json
import logging
import math
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from treesim.tables.cells import BARE_DELIMITER, cell_text, guard, parse_number
from treesim.tables.table import Table
from treesim.tables.write.written import Result, added_text

log = logging.getLogger(__name__)

# Control characters but tab and line feed, and the marks that reorder what a terminal shows.
_ACTIVE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_BREAK = re.compile("[\t\r\n]")


def write_delimited(path: Path | None, result: Result) -> None:
    style, suffix = result.table.source.style, result.suffix
    same_format = suffix == style.suffix
    delimiter = (style.delimiter if same_format else None) or ("\t" if suffix == ".tsv" else ",")
    decimal = "," if delimiter == style.delimiter and _has_decimal_commas(result.table) else "."
    literal = same_format and style.literal_quotes and result.extends
    on_screen = path is None and sys.stdout.isatty()
    newline = "\n" if on_screen else style.newline
    # A CSV file does not name its delimiter, so nothing outside quotes may look like one.
    misleading = "" if delimiter == "\t" else rf"|{BARE_DELIMITER.pattern}|^[ <]"
    needs_quotes = re.compile(f'[\r\n"{re.escape(delimiter)}]|^\ufeff{misleading}')
    # In CSV and TSV, a ' before a formula is the guard already.
    starts, guarded = "=+-@\t\r" + ("" if style.guards else "'"), 0

    def encode(cell: str, quoted: bool) -> str:
        nonlocal guarded
        # A spreadsheet takes off the quotes that such a file holds as text.
        start = cell.lstrip('"') if literal else cell
        if not result.raw_cells and start[:1] in starts and guard(start) != start:
            guarded += 1
            cell = "'" + cell
        if literal:  # such a file cannot hold a break, and only an added cell can have one
            return _BREAK.sub(" ", cell)
        return '"' + cell.replace('"', '""') + '"' if quoted or needs_quotes.search(cell) else cell

    with _opened(path) as write:
        # The mark tells Excel that the file is UTF-8. Programs down a pipe seldom expect one.
        if style.bom and (path is not None or (same_format and not on_screen)):
            write("\ufeff")
        if same_format and style.declares_delimiter:
            write(f"sep={delimiter}{newline}")
        for line in result.lines:
            added = [
                added_text(value).replace(".", decimal if isinstance(value, float) else ".")
                for value in line.added
            ]
            cells = [*line.row.cells, *added]
            # Quotes around every cell tell a TSV row with a break from rows with stray quotes.
            quoted = delimiter == "\t" and bool(_BREAK.search("".join(cells)))
            write(delimiter.join(encode(cell, quoted) for cell in cells) + newline)
    if guarded:
        log.warning(
            "A ' was put in front of each cell that a spreadsheet would run as a formula (%d in "
            "all). To keep such cells as typed, add --raw-cells or write an .xlsx file.",
            guarded,
        )


def write_json_lines(path: Path | None, result: Result) -> None:
    with _opened(path) as write:
        for line in result.lines:
            typed = line.row.json
            if typed is None:
                write(_json_object(result.names, line.values) + "\n")
                continue
            added = _json_object(result.names[len(line.row.cells) :], line.added)
            members = [part[1:-1].strip() for part in (typed, added)]
            write("{" + ", ".join(filter(None, members)) + "}\n")


def _json_object(names: Sequence[str], values: Sequence[object]) -> str:
    record = dict(zip(names, map(_finite, values), strict=True))
    return json.dumps(record, ensure_ascii=False, default=cell_text)


def _finite(value: object) -> object:
    """JSON has neither NaN nor infinity."""
    if isinstance(value, float) and not math.isfinite(value):
        return cell_text(value) or None
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    return [_finite(item) for item in value] if isinstance(value, list | tuple) else value


def _has_decimal_commas(table: Table) -> bool:
    """Spreadsheets use semicolons where the comma is decimal, unless the numbers say otherwise."""
    numbers = [c for row in table.preview for c in row.cells if parse_number(c) is not None]
    # 1,000 and 1.000 could be either.
    marks = [cell for cell in numbers if not re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", cell.strip())]
    commas, points = (sum(mark in cell for cell in marks) for mark in ",.")
    delimiter = table.source.style.delimiter
    return delimiter != "," and (commas > points or (delimiter == ";" and not points))


@contextmanager
def _opened(path: Path | None) -> Iterator[Callable[[str], object]]:
    if path is None:
        yield _print
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            yield file.write


def _print(text: str) -> None:
    if sys.stdout.isatty():
        text = _ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    if hasattr(sys.stdout, "buffer"):  # UTF-8 whatever the locale; a notebook has no buffer
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())
    else:
        sys.stdout.write(text)
    sys.stdout.flush()
