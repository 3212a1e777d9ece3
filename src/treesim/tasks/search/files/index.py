"""`treesim index`: a new index, more rows for one, or one rebuilt from its own texts."""

import logging
from pathlib import Path

from treesim.errors import ConfigError, DataError
from treesim.tables.write.writing import check_writable
from treesim.tasks.journal import journal_for
from treesim.tasks.search.files.sources import ModelChoice, TextColumn, whole_for
from treesim.tasks.search.index import folder as files
from treesim.tasks.search.index.index import Index, check_nothing_lost, stored_items
from treesim.tasks.search.index.origin import own_model
from treesim.tasks.search.items import Items

log = logging.getLogger(__name__)


def index_file(
    source: TextColumn, folder: Path, model: ModelChoice, add: bool, overwrite: bool, whole: bool
) -> None:
    files.check_replaceable(folder)
    check_writable(folder / files.CONTENTS)
    stored = Path(source.path).expanduser() if files.is_index(source.path) else None
    rebuilding = stored is not None and stored.resolve() == folder.resolve()
    if add and (overwrite or rebuilding):
        raise ConfigError("--add keeps an index's rows, so it can neither replace nor rebuild one.")
    earlier = Items.from_json_lines(b"", files.read_contents(folder)) if add else None
    name, seen = model.name, files.digest_in(folder)
    if stored:
        source.refuse_options()
        items = stored_items(stored)
        contents = files.read_contents(stored)
        name, whole = name or own_model(stored, contents["model"]), whole or contents["whole_text"]
    else:
        with source.open(translated=True, like=earlier) as (_, items):
            pass
    if earlier and earlier.language and items.language not in (None, earlier.language):
        raise DataError(
            f"The index {folder} is searched in the language {earlier.language}, and the texts of "
            f"{source.path} are in {items.language}. Give them an index of their own."
        )
    with files.writing(folder, wait=True):
        if rebuilding and files.digest_in(folder) != seen:
            items = stored_items(folder)
        if (folder / files.CONTENTS).exists() and not (add or overwrite or rebuilding):
            remedy = "Use --add to add the new rows to it, or --overwrite to replace it."
            check_nothing_lost(folder, items, remedy)
            name = name or own_model(folder, files.read_contents(folder)["model"])
        if add:
            whole_for(index := model.index(folder), whole)
        else:
            index = Index(name or "best", model.device, model.trust_code, whole or items.is_memory)
        held = (it.texts for it in items.rows if add and any(it.texts))
        repeated = sum(not index.collection.unknown([texts]) for texts in held)
        if repeated:
            log.warning("Rows whose text is in the index already, and is added again: %d", repeated)
        with journal_for(folder.resolve(), index.scorer) as journal:
            index.extend(items, journal)
            index.write(folder)
    counts = f"{len(items.rows):,}", folder, f"{len(index):,}"
    log.info("Rows indexed: %s. %s now holds %s, for %s", *counts, index.scorer.model.title)
