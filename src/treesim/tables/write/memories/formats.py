"""Which files can be filled in, and under which names."""

from pathlib import Path

from treesim.errors import DataError
from treesim.tables.read.memories.formats import SUFFIXES
from treesim.tables.read.text_file import TextFile
from treesim.tables.table import Reading, Table
from treesim.tables.write.memories.form import Form
from treesim.tables.write.memories.po import po_form
from treesim.tables.write.memories.xliff import xliff_form


def is_memory_name(output: Path | None) -> bool:
    return output is not None and output.suffix.lower() in SUFFIXES


def can_be_filled(table: Table) -> bool:
    return table.source.style.suffix in (".xlf", ".po")


def check_format(output: Path, table: Table) -> None:
    suffix = table.source.style.suffix
    if not can_be_filled(table):
        raise DataError(
            f"{output} would be your own file with its matches filled in, and {table.name} is "
            "neither XLIFF nor PO. Give such a file, or write a table, as in -o matches.xlsx."
        )
    if SUFFIXES[output.suffix.lower()] is not SUFFIXES[suffix]:
        raise DataError(
            f"{table.name} keeps its format when it is filled in. Name the output "
            f"{output.with_suffix(suffix)}."
        )


def form_of(table: Table, language: str) -> Form:
    """`language` is that of the translations, if the file names none."""
    assert table.source.original
    path, encoding = table.source.original
    file = TextFile(path, table.name, encoding, Reading())
    form = po_form(file) if table.source.style.suffix == ".po" else xliff_form(file, language)
    table.source.check_unchanged()
    return form
