"""Rank and dedupe from file to file. Every input is checked before a model is loaded."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from treesim.data.columns import check_texts, text_column
from treesim.scorer.scorer import Scorer
from treesim.tables.read.reading import open_table
from treesim.tables.table import Reading, Table
from treesim.tables.write.writing import write_extended, write_new
from treesim.tables.write.written import Value, copied
from treesim.tasks.destination import DIGITS, Destination, column_name
from treesim.tasks.journal import journal_for
from treesim.tasks.search.dedupe import Grouping
from treesim.tasks.search.rank import Ranking

log = logging.getLogger(__name__)


class CollectionReading(Reading):
    def option(self, name: str, value: object) -> str:
        return super().option(f"collection_{name}", value)


@dataclass(frozen=True)
class TextColumn:
    """A table with one column of texts."""

    path: str | Path
    reading: Reading
    column: str | None
    option: str = "--column"

    @contextmanager
    def open(self) -> Iterator[tuple[Table, list[str]]]:
        names = [self.column] if self.column else []
        with open_table(self.path, self.reading, names, one_column=True) as table:
            column = text_column(table, self.column, self.option)
            check_texts(table, [column])
            yield table, [row.cells[column] for row in table.rows()]


def rank_files(
    queries: TextColumn,
    collection: TextColumn,
    ranking: Ranking,
    load: Callable[[], Scorer],
    destination: Destination,
) -> None:
    """One row for each match, with all columns of both files. A query with none keeps a row."""
    with queries.open() as (asking, asked), collection.open() as (offering, offered):
        destination.check(asking, offering)
        if empty := sum(not text.strip() for text in offered):
            log.warning("%s: rows without a text, which match nothing: %d", offering.name, empty)
        scorer, items = load(), list(offering.rows())
        with journal_for(destination.path, scorer) as journal:
            results = ranking.run(asked, offered, scorer, journal)

            def rows() -> Iterator[list[Value]]:
                for row, text, matches in zip(asking.rows(), asked, results, strict=True):
                    for place, match in enumerate(matches, start=1):
                        item, score = items[match.index], round(match.score, DIGITS)
                        yield [*copied(row), place, score, *copied(item), item.line, None]
                    if not matches:
                        flag = "No match." if text.strip() else "Empty cell."
                        yield [*copied(row), *[None] * (offering.width + 3), flag]

            own, other = _names(asking, "query"), _names(offering, "text")
            other = [f"match_{name}" for name in other]
            names = [*own, "rank", "similarity", *other, "match_line", "flags"]
            write_new(destination.path, asking, names, rows(), raw_cells=destination.raw_cells)
    matched = sum(map(bool, results))
    log.info("%d of %d queries have a match, scored by %s", matched, len(results), scorer.title)


def dedupe_file(
    source: TextColumn, grouping: Grouping, load: Callable[[], Scorer], destination: Destination
) -> None:
    """Every row comes back, with its group."""
    with source.open() as (table, texts):
        destination.check(table)
        scorer = load()
        with journal_for(destination.path, scorer) as journal:
            groups = grouping.run(texts, scorer, journal)
            added: list[list[Value]] = [[None, None, None, None, None, "Empty cell."]] * len(texts)
            for number, group in enumerate(groups, start=1):
                size, leader = len(group.members), texts[group.representative]
                for row, score in zip(group.members, group.scores, strict=True):
                    keep = "yes" if row == group.representative else "no"
                    added[row] = [number, size, keep, leader, round(score, DIGITS), None]
            names = ["group", "group_size", "is_representative", "representative", "similarity"]
            names += [] if all(map(str.strip, texts)) else ["flags"]
            cells = (each[: len(names)] for each in added)
            write_extended(destination.path, table, names, cells, raw_cells=destination.raw_cells)
    repeats = sum(len(group.members) - 1 for group in groups)
    summary = "%d rows form %d groups: %d repeat an earlier row, scored by %s"
    log.info(summary, len(texts), len(groups), repeats, scorer.title)


def _names(table: Table, of_a_list: str) -> list[str]:
    if table.width == 1 and not table.header:
        return [of_a_list]
    return [column_name(table, column) for column in range(table.width)]
