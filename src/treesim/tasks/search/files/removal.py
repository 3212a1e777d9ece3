"""`treesim index --remove`: a file names rows of an index, which are taken out of it."""

import logging
from pathlib import Path

from treesim.errors import ConfigError, DataError
from treesim.tables.cells import name_key
from treesim.tables.read.reading import open_table
from treesim.tables.table import Table
from treesim.tables.write.writing import check_writable
from treesim.tasks.search.files.sources import ModelChoice, TextColumn
from treesim.tasks.search.index import folder as files
from treesim.tasks.search.items import Items, id_columns
from treesim.text.parsing.sentence import normalise

log = logging.getLogger(__name__)


def remove_rows(source: TextColumn, folder: Path, model: ModelChoice) -> None:
    layout = Items.from_json_lines(b"", files.read_contents(folder))
    check_writable(folder / files.CONTENTS)
    with open_table(source.path, source.reading, layout.names, one_column=True) as table:
        own, column = _columns(table, layout, source.column)
        cells = (row.cells if layout.is_memory else row.texts for row in table.rows())
        wanted = dict.fromkeys(filter(None, (normalise(row[own]) for row in cells)))
    name = layout.names[column]
    with files.writing(folder, wait=True):
        index = model.index(folder)
        held = [normalise(index.items.cells(row)[column].text) for row in range(len(index))]
        positions = [row for row, value in enumerate(held) if value in wanted]
        known = set(held)
        absent = [value for value in wanted if value not in known]
        if not positions:
            raise DataError(
                f"No row of the index {folder} has a value of {table.name} in its column {name}, "
                f"so nothing was removed. To go by another column, name it with --column."
            )
        index.remove(positions)
        index.write(folder)
    if absent:
        log.warning(
            "Values that no row has as its %s: %d, such as %.60r.", name, len(absent), absent[0]
        )
    counts = (
        f"{len(positions):,}",
        f"{len(wanted) - len(absent):,}",
        name,
        folder,
        f"{len(index):,}",
    )
    log.info("Rows removed: %s, for %s values of %s. %s now holds %s.", *counts)


def _columns(table: Table, index: Items, named: str | None) -> tuple[int, int]:
    """The column of the file, and that of the index, whose values name a row."""
    places = {name_key(name): at for at, name in enumerate(index.names)}
    if table.header is None and table.width == 1:
        shared = dict.fromkeys(places, 0)
    else:
        shared = {name_key(it): at for at, it in enumerate(table.header or ())}
        shared = {key: at for key, at in shared.items() if key in places}
    if named is not None:
        keys = [key for key in shared if key == name_key(named)]
    else:
        # Every file of segments numbers its own units from 1.
        ids = (
            [] if table.source.languages else [list(shared)[at] for at in id_columns(list(shared))]
        )
        keys = ids or [key for key in shared if places[key] == index.column] or list(shared)
    if len(keys) != 1:
        raise ConfigError(
            f"Cannot tell which column of {table.name} names the rows to remove. Give --column "
            f"with a name that the file and the index share. The index has: "
            f"{', '.join(index.names)}."
        )
    return shared[keys[0]], places[keys[0]]
