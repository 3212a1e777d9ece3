"""Writes a table back with added columns, or writes a new one."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import chain
from pathlib import Path

from treesim.errors import DataError
from treesim.runtime.atomic import atomic_file
from treesim.tables.cells import cell_text, name_key
from treesim.tables.table import Row, Table
from treesim.tables.write.text import write_delimited, write_json_lines
from treesim.tables.write.written import NO_CELLS, Layout, Line, Result, Value

log = logging.getLogger(__name__)

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".parquet")
_RECORD_SUFFIXES = (".jsonl", ".parquet")  # these have no room for a title or a header row


def check_output(output: Path | None, inputs: Sequence[Table], overwrite: bool) -> None:
    """Refuse, before any work is done, an output that cannot or must not be written."""
    if output is None:
        return
    output = Path(output).expanduser()
    if output.is_dir():
        raise DataError(f"{output} is a folder. Name a file, such as {output / 'scored.csv'}.")
    if _format_of(output) == ".parquet":
        import_module("treesim.tables.write.parquet")  # its library is optional
    check_replaceable(output, inputs, overwrite)


def check_replaceable(output: Path, inputs: Sequence[Table], overwrite: bool) -> None:
    for table in inputs:
        if not any(
            output.exists() and path.exists() and output.samefile(path) for path in table.paths
        ):
            continue
        if not overwrite:
            raise DataError(
                f"{output} is also an input. Choose another name, or add --overwrite to replace it."
            )
        if lost := table.source.style.left_behind:
            raise DataError(f"Replacing {output} would lose {lost}. Write to another file.")
        if table.source.style.sheet is not None:
            log.warning(
                "%s will be replaced, and will lose its colours, fonts and comments.", output
            )
    check_writable(output)


def check_writable(output: Path) -> None:
    folder = next(parent for parent in output.resolve().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
        raise DataError(
            f"Cannot write {output}: {folder} is not a writable folder. Choose another folder."
        )
    if output.exists() and not (output.is_file() and os.access(output, os.W_OK)):
        raise DataError(f"Cannot replace {output}: it is not a writable file. Choose another name.")


def write_extended(
    output: Path | None,
    table: Table,
    names: Sequence[str],
    added: Iterable[Sequence[Value]],
    *,
    raw_cells: bool = False,
    layout: Layout | None = None,
) -> None:
    """Write all of `table`, with one item of `added` beside each row of `table.rows()`."""
    suffix = _format_for(output, table)
    if suffix == ".xlsx" and (lost := table.source.style.left_behind):
        log.warning("%s will contain the values of %s, but not %s.", output, table.name, lost)
    old_names = table.header or [""] * table.width
    names = _free_names(names, old_names)
    if table.header is None and suffix not in _RECORD_SUFFIXES:
        log.info(
            "%s has no header, so the output has none. The added columns are: %s.",
            table.name,
            ", ".join(names),
        )
    lines = _extended_lines(table, names, iter(added), suffix in _RECORD_SUFFIXES)
    _write(output, Result(table, [*old_names, *names], lines, suffix, True, raw_cells, layout))


def write_new(
    output: Path | None,
    like: Table,
    names: Sequence[str],
    rows: Iterable[Sequence[Value]],
    *,
    raw_cells: bool = False,
    layout: Layout | None = None,
) -> None:
    """Write a new table, in the manner of the file `like`."""
    suffix = _format_for(output, like)
    names = _free_names(names, ())
    header = [] if suffix in _RECORD_SUFFIXES else [names]
    lines = (Line(NO_CELLS, values) for values in chain(header, rows))
    _write(output, Result(like, names, lines, suffix, False, raw_cells, layout))


def _extended_lines(
    table: Table, names: Sequence[str], added: Iterator[Sequence[Value]], records_only: bool
) -> Iterator[Line]:
    if table.source.names is not None and not records_only:
        yield Line(Row(0, table.source.names), names)
    for row in table.source.scan():
        if table.is_data(row):
            values = next(added, None)
            if values is None or len(values) != len(names):
                raise ValueError(f"Expected {len(names)} added cells for row {row.line}: {values}")
            yield Line(row.with_width(table.width), values)
        elif table.source.names is not None:
            yield Line(row, [None] * len(names))
        elif records_only:
            continue
        elif row.line == table.header_line:
            yield Line(row.with_width(table.width), names)
        else:
            yield Line(row, [])
    # This also lets a generator run to its end, where it may report or tidy up.
    if next(added, None) is not None:
        raise ValueError(f"More than {table.count} rows of added cells.")


def _write(output: Path | None, result: Result) -> None:
    if result.suffix in _RECORD_SUFFIXES:
        result = replace(result, names=_keys(result.names, result.table))
    if output is None:
        _write_format(None, result)
        return
    with atomic_file(Path(output).expanduser()) as draft:
        _write_format(draft, result)
        result.table.source.check_unchanged()


def _write_format(path: Path | None, result: Result) -> None:
    if result.suffix == ".jsonl":
        write_json_lines(path, result)
    elif path is None or result.suffix in (".csv", ".tsv"):
        write_delimited(path, result)
    elif result.suffix == ".xlsx":
        from treesim.tables.write.workbook import write_workbook

        write_workbook(path, result)
    else:
        from treesim.tables.write.parquet import write_parquet

        write_parquet(path, result)


def _format_of(output: Path) -> str:
    suffix = Path(output).suffix.lower()
    if suffix not in _SUFFIXES:
        raise DataError(
            f"Cannot tell which format to write from the name {output}. End the name with one of "
            f"{', '.join(_SUFFIXES)}."
        )
    return suffix


def _format_for(output: Path | None, table: Table) -> str:
    if output is not None:
        return _format_of(output)
    suffix = table.source.style.suffix
    return suffix if suffix in (".tsv", ".jsonl") else ".csv"


def _free_names(names: Sequence[str], old_names: Sequence[str]) -> list[str]:
    taken = {name_key(name) or name for name in old_names}
    free = []
    for name in map(cell_text, names):
        chosen, copies = name, 1
        while (name_key(chosen) or chosen) in taken:
            copies += 1
            chosen = f"{name}_{copies}"
        if chosen != name:
            log.warning("The column %r already exists, so the new one is named %r.", name, chosen)
        taken.add(name_key(chosen) or chosen)
        free.append(chosen)
    return free


def _keys(names: Sequence[str], table: Table) -> list[str]:
    """Records need a name of its own for each column, even where the file had none."""
    keys: dict[str, None] = {}
    for position, name in enumerate(names, start=1):
        key = name if name or table.source.names is not None else f"column_{position}"
        while key in keys or (key != name and key in names):
            key = f"{key}_{position}"
        keys[key] = None
    return list(keys)
