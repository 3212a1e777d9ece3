"""`treesim rank -o OUT.xlf`: the segments' own file, with the best matches filled in."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from treesim.errors import ConfigError, DataError
from treesim.runtime.atomic import atomic_file
from treesim.tables.read.reading import open_table
from treesim.tables.table import Table
from treesim.tables.write.memories.form import Form
from treesim.tables.write.memories.formats import can_be_filled, form_of
from treesim.tasks.search.items import Items
from treesim.tasks.search.translation.offers import Offer, taken, usual_language
from treesim.tasks.search.translation.segments import UNFINISHED

log = logging.getLogger(__name__)

_LISTED = 10  # segments that the console names


def form_for(table: Table, queries: Items, units: Items, needed: bool) -> Form | None:
    """None, unless it is `needed`, if the file cannot be filled in from these units."""
    language, offered, fault = usual_language(queries, units), units.targets(), ""
    if not units.is_memory:
        fault = "the collection is no memory. Give a TMX, XLIFF or PO file, or an index of one"
    elif queries.column:
        fault = "--column names another language than its source. Leave that out"
    elif not (language or queries.targets()) and (offered or table.source.style.suffix == ".xlf"):
        has = f", and the memory has {', '.join(offered)}" * bool(offered)
        fault = (
            f"it names no target language{has}. Set its target-language or trgLang, or in PO its "
            "Language, as msginit does"
        )
    if fault and needed:
        raise DataError(f"{table.name} cannot be filled in, because {fault}.")
    return form_of(table, language) if can_be_filled(table) and not fault else None


def check_no_work_lost(output: Path, table: Table) -> None:
    """The output is meant to be edited, so a second run must not replace a person's work."""
    if not output.is_file():
        return
    with suppress(DataError), open_table(output, one_column=True) as earlier:
        if lost := _finished(earlier) - _finished(table):
            raise ConfigError(
                f"{output} has finished translations that {table.name} lacks: {len(lost):,}. "
                "Choose another name, or add --overwrite to replace it."
            )


def _finished(table: Table) -> set[tuple[str, ...]]:
    """The source and target of each row that no longer asks for review."""
    names, codes = list(table.header or ()), table.source.languages or ()
    rows = (it.texts for it in table.rows())
    done = (
        it for it in rows if "state" not in names or not UNFINISHED.search(it[names.index("state")])
    )
    pairs = (
        tuple(text for code, text in zip(codes, it, strict=False) if code and text) for it in done
    )
    return {it for it in pairs if len(it) > 1}


def write_filled(
    output: Path,
    form: Form,
    offers: Sequence[Sequence[Offer]],
    threshold: float,
    place: Callable[[int], str],
    flags: Callable[[int, int], str],
) -> None:
    """`place` names a segment, and `flags` gives those of one of its matches."""
    edits, notes, waiting = [], [], [row for row, slot in enumerate(form.slots) if slot]
    for row in waiting:
        own = offers[row]
        if (at := taken(own, threshold)) is not None and (found := own[at].edits):
            edits.append(found)
            notes += [f"{place(row)}: {flags(row, at)}"] * bool(flags(row, at))
        elif good := [it for it in own if it.is_near or it.score >= threshold]:
            notes.append(f"{place(row)}: Its match was not filled in. {good[0].objection}")
    with atomic_file(output) as draft:
        draft.write_bytes(form.filled(edits))
    log.info(
        "Wrote %s. Filled in and marked for review: %d of %d segments without a translation.",
        *(output, len(edits), len(waiting)),
    )
    if notes:
        more = [f"and {len(notes) - _LISTED:,} more, which --html shows"] * (len(notes) > _LISTED)
        log.warning("Check these first:\n  %s", "\n  ".join([*notes[:_LISTED], *more]))
