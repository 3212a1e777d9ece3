"""Scoring every row of a table, in constant memory."""

import json
import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import numpy as np

from treesim.data.pairs import Pair
from treesim.data.tables.table import Row, Table
from treesim.data.tables.writing import write_extended
from treesim.features.family import Findings
from treesim.progress import job_bar
from treesim.scorer.inputs import text_flags
from treesim.scorer.scorer import Scorer
from treesim.tasks.batches import BATCH, batched, warn_if_slow
from treesim.tasks.journal import Journal, journal_for
from treesim.text.words import is_content

log = logging.getLogger(__name__)

Cells = dict[str, str | float]

DIGITS = 3
# A batch of long texts is cut short, so that its memory stays near that of any other.
BATCH_CHARACTERS = 200_000


@dataclass(frozen=True)
class Extras:
    interval: bool = False
    reasons: bool = False
    coverage: bool = False


@dataclass
class RowScorer:
    """`columns` holds the text, then one or more references, of which the best counts."""

    table: Table
    columns: Sequence[int]
    scorer: Scorer
    extras: Extras

    def __post_init__(self) -> None:
        self.scorer = self.scorer.remembering(4 * BATCH)

    def write(self, output: Path | None, raw_cells: bool) -> None:
        warn_if_slow(self.scorer, self.table.count * (len(self.columns) - 1))
        names = self.added_names()
        with journal_for(output, self.scorer) as journal:
            added = ([cells.get(name) for name in names] for cells in self.scored_rows(journal))
            write_extended(output, self.table, names, added, raw_cells=raw_cells)

    def added_names(self) -> list[str]:
        wanted = {
            "similarity": True,
            "similarity_low": self.extras.interval,
            "similarity_high": self.extras.interval,
            "best_reference": len(self.columns) > 2,
            "coverage_first": self.extras.coverage,
            "coverage_second": self.extras.coverage,
            "reasons": self.extras.reasons,
            "flags": self.extras.reasons or not all(map(self._references, self.table.rows())),
        }
        return [name for name in wanted if wanted[name]]

    def scored_rows(self, journal: Journal) -> Iterator[Cells]:
        blank, doubted = _Tally(), _Tally()
        with job_bar("Scoring", self.table.count, "rows") as bar:
            for rows in self.batches():
                for row, cells in zip(rows, self.score_batch(rows, journal), strict=True):
                    if cells["flags"]:
                        (doubted if "similarity" in cells else blank).add(row, cells["flags"])
                    yield cells
                bar.update(len(rows))
        blank.warn("have no score")
        doubted.warn("are flagged" if self.extras.reasons else "have flags, which --reasons adds")

    def batches(self) -> Iterator[list[Row]]:
        for rows in batched(self.table.rows(), max(BATCH // (len(self.columns) - 1), 1)):
            start = size = 0
            for end, row in enumerate(rows, start=1):
                size += sum(len(row.cells[column]) for column in self.columns)
                if size > BATCH_CHARACTERS or end == len(rows):
                    yield rows[start:end]
                    start, size = end, 0

    def score_batch(self, rows: Sequence[Row], journal: Journal) -> list[Cells]:
        texts = [[row.cells[column] for column in self.columns] for row in rows]
        inputs = [texts, asdict(self.extras), list(map(self._name, self.columns))]
        return json.loads(journal.keep(inputs, partial(self._compute, rows)))

    def _compute(self, rows: Sequence[Row]) -> bytes:
        references = [self._references(row) for row in rows]
        pairs = [
            self._pair(row, column)
            for row, columns in zip(rows, references, strict=True)
            for column in columns
        ]
        estimates = iter(self.scorer.estimate(pairs))
        results: list[Cells] = []
        chosen: dict[int, Pair] = {}
        for place, (row, columns) in enumerate(zip(rows, references, strict=True)):
            if not columns:
                empty = [self._name(each) for each in self.columns if not row.cells[each].strip()]
                results.append({"flags": f"Empty cell in {', '.join(empty)}."})
                continue
            own = np.array([next(estimates) for _ in columns])
            best = int(own[:, 0].argmax())
            names = "similarity", "similarity_low", "similarity_high"
            results.append(dict(zip(names, own[best].round(DIGITS).tolist(), strict=True)))
            results[place]["best_reference"] = self._name(columns[best])
            chosen[place] = self._pair(row, columns[best])
        for place, found in zip(chosen, self._findings(list(chosen.values())), strict=True):
            results[place] |= _describe(found)
        return json.dumps(results).encode()

    def _findings(self, pairs: Sequence[Pair]) -> list[Findings]:
        if self.extras.reasons or self.extras.coverage:
            return self.scorer.findings(pairs)
        english = self.scorer.reads_english
        return [Findings(flags=text_flags(pair, english)) for pair in pairs]

    def _references(self, row: Row) -> list[int]:
        """The reference columns that can be scored in this row."""
        filled = [column for column in self.columns if row.cells[column].strip()]
        return filled[1:] if filled[:1] == [self.columns[0]] else []

    def _pair(self, row: Row, reference: int) -> Pair:
        texts = row.cells[self.columns[0]], row.cells[reference]
        return Pair(*texts, languages=self.scorer.languages)

    def _name(self, column: int) -> str:
        return column_name(self.table, column)


def column_name(table: Table, column: int) -> str:
    return (table.header[column].strip() if table.header else "") or f"column_{column + 1}"


def _describe(found: Findings) -> Cells:
    cells: Cells = {
        "reasons": "; ".join(difference.description for difference in found.differences),
        "flags": " ".join(found.flags),
    }
    for side, name in enumerate(("coverage_first", "coverage_second")):
        content = {at for at, word in enumerate(found.tokens[side]) if is_content(word)}
        if words := content or set(range(len(found.tokens[side]))):
            linked = {link[side] for link in found.links}
            cells[name] = round(len(words & linked) / len(words), DIGITS)
    return cells


class _Tally:
    """Rows with a flag, counted for one warning at the end."""

    def __init__(self) -> None:
        self.count, self.example = 0, ""

    def add(self, row: Row, flags: object) -> None:
        self.count += 1
        self.example = self.example or f"Line {row.line}: {flags}"

    def warn(self, what: str) -> None:
        if self.count:
            log.warning("%s of the rows %s. %s", f"{self.count:,}", what, self.example)
