"""Reads a user's CSV, TSV or JSON Lines file into rows of text, with cells as they were typed."""

import csv
import io
import json
import logging
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from treesim.errors import DataError

log = logging.getLogger(__name__)

_DELIMITERS = "\t;,|"
_MISSING = ("na", "nan", "none", "null")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_QUOTED = re.compile(r'"([^"]|"")*"')


@dataclass(frozen=True, slots=True)
class Row:
    line: int  # where the row starts in its file, from 1
    cells: Sequence[str]


@dataclass(frozen=True)
class Table:
    path: Path
    header: Sequence[str] | None
    rows: Sequence[Row]  # at least one, all of one width

    @property
    def width(self) -> int:
        return len(self.rows[0].cells)


def read_table(path: str | Path, known_names: Collection[str] = ()) -> Table:
    """Read a table, taking its format from its content.

    The first row is a header if it holds one of `known_names`, or names a column of numbers.
    """
    path = Path(path).expanduser()
    text = _read_text(path)
    if path.suffix.lower() in (".json", ".jsonl", ".ndjson") or re.match(r'\s*\{\s*"', text):
        header, rows = _read_json_lines(path, text)
    else:
        header, rows = _split_header(path, _read_delimited(path, text), known_names)
    if not rows:
        raise DataError(f"{path} has no rows of data. Put one pair on each line.")
    return Table(path, header, _same_width(path, header, rows))


def name_key(name: str) -> str:
    """What is left of a column's name without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def parse_number(cell: str) -> float | None:
    """The number in a cell, with a decimal point or comma, or None if it holds something else."""
    cell = cell.strip().replace("\N{MINUS SIGN}", "-")
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def holds_numbers(rows: Sequence[Row], column: int) -> bool:
    """Whether at least half of a column's filled cells are numbers."""
    cells = [cell for row in rows for cell in row.cells[column : column + 1] if cell.strip()]
    return bool(cells) and 2 * sum(parse_number(cell) is not None for cell in cells) >= len(cells)


def _read_text(path: Path) -> str:
    remedy = "Save the file as UTF-8 text: CSV, TSV or JSON Lines."
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise DataError(
            f"Cannot read {path.absolute()}: {error.strerror}. Give the path of a CSV, TSV or "
            "JSON Lines file."
        ) from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise DataError(f"{path}, line {line}: this is not UTF-8. {remedy}") from error
    if "\0" in text:
        raise DataError(f"{path} is not UTF-8 text: it holds zero bytes. {remedy}")
    return text


def _read_json_lines(path: Path, text: str) -> tuple[Sequence[str] | None, list[Row]]:
    records = {}
    for line, source in enumerate(text.split("\n"), start=1):
        if not source.strip():
            continue
        remedy = "Write one whole JSON object on each line."
        try:
            records[line] = json.loads(source, parse_int=str, parse_float=str)
        except json.JSONDecodeError as error:
            raise DataError(f"{path}, line {line}: not JSON ({error.msg}). {remedy}") from error
        if not isinstance(records[line], dict):
            raise DataError(f"{path}, line {line}: not a JSON object. {remedy}")
    header = list(dict.fromkeys(name for record in records.values() for name in record))
    return header, [
        Row(line, [_json_cell(record.get(name)) for name in header])
        for line, record in records.items()
    ]


def _json_cell(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _read_delimited(path: Path, text: str) -> list[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    delimiter = _find_delimiter(text)
    if delimiter != "\t":
        return _read_quoted(path, text, delimiter)
    # Most TSV files treat quotes as text, and one stray quote would swallow the rows after it.
    # So quotes are syntax only where the file shows that they are.
    lines = enumerate(text.split("\n"), start=1)
    plain = [Row(line, source.split("\t")) for line, source in lines if source.strip()]
    if _is_rectangular(plain) and not _quotes_are_syntax(plain):
        return plain
    try:
        quoted = _read_quoted(path, text, delimiter)
    except DataError:
        return plain
    swallowed_row = any("\n" in cell and "\t" in cell for row in quoted for cell in row.cells)
    return plain if swallowed_row else quoted


def _find_delimiter(text: str) -> str:
    """The delimiter that cuts the most of the first lines into the same number of cells."""
    lines = [line for line in text.split("\n", 200)[:200] if line.strip()]
    # Sentences hold commas but hardly ever tabs.
    if 2 * sum("\t" in line.strip() for line in lines) > len(lines):
        return "\t"

    def regularity(delimiter: str) -> tuple[int, int]:
        rows = csv.reader(lines, delimiter=delimiter)
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    return max(_DELIMITERS, key=regularity)


def _read_quoted(path: Path, text: str, delimiter: str) -> list[Row]:
    # Typed files often put a space between a delimiter and the quote that opens a cell.
    spaced = re.search(rf'"{re.escape(delimiter)} +"', text) is not None
    spaced = spaced or text.count(delimiter) == text.count(delimiter + " ")
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=spaced
    )
    rows, line = [], 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f"{path}, line {line}: a quoted cell does not end properly ({error}). Put quotes "
            'around the whole cell and double those inside it (""), or use tabs between cells.'
        ) from error
    return rows


def _is_rectangular(rows: Sequence[Row]) -> bool:
    return len({len(row.cells) for row in rows}) <= 1


def _quotes_are_syntax(rows: Sequence[Row]) -> bool:
    """Whether a spreadsheet or CSV library wrote these tab-separated rows."""
    quoted = [cell for row in rows for cell in row.cells if '"' in cell]
    escaped = any('""' in cell for cell in quoted)
    return all(map(_QUOTED.fullmatch, quoted)) and (escaped or len(quoted) >= len(rows))


def _split_header(
    path: Path, rows: list[Row], known_names: Collection[str]
) -> tuple[Sequence[str] | None, list[Row]]:
    """The header, if there is one, and the rows below it. Titles may stand above a header."""
    if not rows:
        return None, []
    known = {name_key(name) for name in known_names}
    usual = Counter(map(_filled, rows)).most_common(1)[0][0]
    for start, row in enumerate(rows):
        if _is_header(row, rows[start + 1 :], known):
            for title in rows[:start]:
                log.warning("%s, line %d: skipped as a title above the header.", path, title.line)
            return row.cells, rows[start + 1 :]
        if _filled(row) >= usual:
            break
    return None, rows


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _is_header(row: Row, below: Sequence[Row], known: Collection[str]) -> bool:
    names = [cell.strip() for cell in row.cells if cell.strip()]
    if len(names) < 2:
        return False
    if names == [str(index) for index in range(len(names))]:  # pandas' names for unnamed columns
        return True
    if any(parse_number(name) is not None for name in names):
        return False
    if sum(name_key(name) in known for name in names) >= 2:
        return True
    # A first pair with a label such as "n/a" must be reported, not lost as a header.
    has_data = any(
        len(name.split()) > 3 or name[-1] in ".?!" or name_key(name) in _MISSING for name in names
    )
    return not has_data and any(
        cell.strip() and holds_numbers(below, column) for column, cell in enumerate(row.cells)
    )


def _same_width(path: Path, header: Sequence[str] | None, rows: Sequence[Row]) -> list[Row]:
    """Pad short rows. A long row is refused, since its cells may have shifted."""
    widths = Counter(len(row.cells) for row in rows)
    width = len(header) if header is not None else widths.most_common(1)[0][0]
    for row in rows:
        if any(cell.strip() for cell in row.cells[width:]):
            raise DataError(
                f"{path}, line {row.line}: {len(row.cells)} cells where the table has {width} "
                "columns. Put double quotes around a cell that holds the delimiter."
            )
    return [Row(row.line, [*row.cells, *[""] * width][:width]) for row in rows]
