"""Scoring every row of a table, in constant memory, on one rank or several."""

import json
import logging
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import IO

from treesim.data.columns import texts_in
from treesim.runtime.progress import hidden_bars, job_bar
from treesim.runtime.ranks import ProcessGroup
from treesim.scoring.scorer import Scorer
from treesim.tables.table import Row, Table
from treesim.tables.write.writing import write_extended
from treesim.tasks.batches import BATCH, BATCH_CHARACTERS, batch_size, warn_if_slow
from treesim.tasks.destination import column_name
from treesim.tasks.journal import Journal, journal_for
from treesim.tasks.score.cells import Cells, Extras, RowBatch, score_batch, usable_references
from treesim.text.batching import batched, bounded_batches
from treesim.text.untranslated import column_languages

log = logging.getLogger(__name__)

# What a rank is handed in a turn that has no batch for it.
_REST = False
# The rows from which the columns' languages are guessed.
_LANGUAGE_ROWS = 200


@dataclass
class RowScorer:
    """`columns` holds the text, then references or lists of them, of which the best counts.

    This runs on rank 0. The other ranks of `group` must call `assist`.
    """

    table: Table
    columns: Sequence[int]
    scorer: Scorer
    extras: Extras
    group: ProcessGroup

    def __post_init__(self) -> None:
        self.scorer = self.scorer.remembering(4 * BATCH)
        self.kept: list[tuple[Row, Cells]] = []  # only if a page will show them
        self.has_flags = bool(self.extras.reasons or self.extras.languages)
        self.pairs = self.most_references = 0
        for row in map(self._texts, self.table.rows()):
            count = len(usable_references(row))
            self.pairs, self.most_references = self.pairs + count, max(self.most_references, count)
            self.has_flags = self.has_flags or not count
        told = self.extras.languages or len(set(self.scorer.languages)) > 1
        # Only a shipped model is known to score alike whatever languages it is told.
        if self.scorer.version and not (told or self.scorer.model.reads_english):
            rows = map(self._texts, islice(self.table.rows(), _LANGUAGE_ROWS))
            sample = [[" ".join(texts) for texts in row] for row in rows]
            if found := column_languages(sample):
                log.info("The texts seem to be in %s and %s. If not, set --languages.", *found)
                self.extras = replace(self.extras, languages=found)

    def write(self, output: Path | None, raw_cells: bool) -> None:
        warn_if_slow(self.scorer, self.pairs)
        with journal_for(output, self.scorer) as journal, tempfile.TemporaryFile("w+") as spool:
            scored = self._once_columns_are_known(self.scored_rows(journal), spool)
            names = self.added_names()
            added = ([cells.get(name) for name in names] for cells in scored)
            write_extended(output, self.table, names, added, raw_cells=raw_cells)

    def added_names(self) -> list[str]:
        wanted = {
            "similarity": True,
            "similarity_low": self.extras.interval,
            "similarity_high": self.extras.interval,
            "best_reference": len(self.columns) > 2 or self.most_references > 1,
            "coverage_first": self.extras.coverage,
            "coverage_second": self.extras.coverage,
            "reasons": self.extras.reasons,
            "flags": self.has_flags,
        }
        return [name for name in wanted if wanted[name]]

    def scored_rows(self, journal: Journal) -> Iterator[Cells]:
        blank, doubted = _Tally(self.table), _Tally(self.table)
        with job_bar("Scoring", self.table.count, "rows") as bar:
            for rows, scored in self.scored_batches(journal):
                for row, cells in zip(rows, scored, strict=True):
                    if cells["flags"]:
                        (doubted if "similarity" in cells else blank).add(row, cells["flags"])
                    if self.extras.marks:
                        self.kept.append((row, cells))
                    yield cells
                bar.update(len(rows))
        blank.warn("have no score")
        doubted.warn("are flagged")

    def batches(self) -> Iterator[list[Row]]:
        def length(row: Row) -> int:
            return sum(len(row.texts[column]) for column in self.columns)

        pairs = batch_size(self.scorer)
        size = max(pairs // max(len(self.columns) - 1, self.most_references), 1)
        characters = BATCH_CHARACTERS * max(pairs // BATCH, 1)
        return bounded_batches(self.table.rows(), size, characters, length)

    def scored_batches(self, journal: Journal) -> Iterator[tuple[list[Row], list[Cells]]]:
        """The batches are the same for any number of ranks, and so is the journal."""
        names = [column_name(self.table, column) for column in self.columns]
        for turn in batched(self.batches(), self.group.size):
            options = self.extras, names, bool(self.table.header)
            work = [RowBatch(list(map(self._texts, rows)), *options) for rows in turn]
            keys = [[batch.rows, asdict(self.extras), names] for batch in work]
            results = list(map(journal.find, keys))
            if missing := [number for number, result in enumerate(results) if not result]:
                shares: list[RowBatch | bool] = [work[number] for number in missing]
                own = self.group.scatter(shares + [_REST] * (self.group.size - len(shares)))
                scored = self.group.gather(score_batch(self.scorer, own))
                for number, result in zip(missing, scored, strict=False):
                    journal.store(keys[number], result)
                    results[number] = result
            yield from zip(turn, map(json.loads, results), strict=True)

    def _once_columns_are_known(self, scored: Iterator[Cells], spool: IO[str]) -> Iterator[Cells]:
        """Only a flag adds its column, so the rows up to the first one wait in `spool`."""
        while not self.has_flags and (cells := next(scored, None)):
            print(json.dumps(cells), file=spool)
            self.has_flags = bool(cells["flags"])
        spool.seek(0)
        return chain(map(json.loads, spool), scored)

    def _texts(self, row: Row) -> list[list[str]]:
        cells = [[row.texts[self.columns[0]]]]
        for column in self.columns[1:]:
            cells.append(texts_in(self.table, row, column))
        return cells


def assist(scorer: Scorer, group: ProcessGroup) -> None:
    """Score the batches that rank 0 scatters, until it has no more."""
    scorer = scorer.remembering(4 * BATCH)
    with hidden_bars():
        while (batch := group.scatter()) is not None:
            group.gather(None if batch is _REST else score_batch(scorer, batch))


class _Tally:
    """Rows with a flag, counted for one warning at the end."""

    def __init__(self, table: Table) -> None:
        self.table, self.count, self.example = table, 0, ""

    def add(self, row: Row, flags: object) -> None:
        self.count += 1
        self.example = self.example or f"{self.table.where(row.line)}: {flags}"

    def warn(self, what: str) -> None:
        if self.count:
            log.warning("%s of the rows %s. %s", f"{self.count:,}", what, self.example)
