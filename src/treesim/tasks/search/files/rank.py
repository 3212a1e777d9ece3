"""`treesim rank`: one row for each match, with all columns of both files."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from treesim.runtime.progress import job_bar
from treesim.scoring.scorer import Scorer
from treesim.tables.table import Table
from treesim.tables.write.memories.form import Form
from treesim.tables.write.memories.formats import check_format, is_memory_name
from treesim.tables.write.writing import check_replaceable, write_new
from treesim.tables.write.written import Value
from treesim.tasks.batches import BATCH
from treesim.tasks.destination import DIGITS, Destination
from treesim.tasks.journal import Journal, journal_for
from treesim.tasks.score.cells import Cells, Extras, RowBatch, score_batch
from treesim.tasks.search import fuzzy
from treesim.tasks.search.dedupe import Grouping
from treesim.tasks.search.files.filling import check_no_work_lost, form_for, write_filled
from treesim.tasks.search.files.sources import ModelChoice, TextColumn, first_texts, whole_for
from treesim.tasks.search.index.folder import is_index
from treesim.tasks.search.items import Items
from treesim.tasks.search.rank import Match, Ranking
from treesim.tasks.search.texts import compared
from treesim.tasks.search.translation.offers import Offer, offer_of
from treesim.tasks.search.translation.segments import Segments
from treesim.text.batching import batched

log = logging.getLogger(__name__)

_SIDES = ["query", "match"]


@dataclass(frozen=True)
class Ranked:
    """What a run found."""

    name: str
    unit: str  # what a query's line counts
    scorer: Scorer
    queries: Items
    items: Items
    matches: list[list[Match]]
    details: dict[tuple[str, str], Cells]  # by a query and its match, where they were asked for
    with_diff: bool
    whole: bool  # whether a mail's furniture was compared too
    threshold: float  # from which a match is a good one
    form: Form | None  # the queries' file, if translations can be put into it
    guarded: bool  # whether a ' before a formula in a query's cell is a guard

    def flags(self, query: int, text: str, match: Match) -> str:
        flags = [self.details[text, match.text]["flags"]] if self.details else list(match.flags)
        flags += self._segments.flags(query, match.index, match.text)
        return " ".join(flags).strip()

    @cached_property
    def offers(self) -> list[list[Offer]]:
        """For a memory's matches, whose details were asked for."""
        offer, asked = partial(offer_of, self._segments, self.form), first_texts(self.queries)
        return [
            [offer(row, it, self.details[text, it.text]["kinds"]) for it in self.matches[row]]
            for row, text in enumerate(asked)
        ]

    @cached_property
    def _segments(self) -> Segments:
        return Segments(self.queries, self.items)


def rank_files(
    queries: TextColumn,
    collection: TextColumn,
    ranking: Ranking,
    model: ModelChoice,
    destination: Destination,
    explain: bool = False,
) -> Ranked:
    """A query with no match keeps a row. An output named like a memory is filled in instead."""
    filled = destination.path if is_memory_name(destination.path) else None
    ranking = replace(ranking, fuzzy=True) if filled else ranking
    with ExitStack() as stack:
        table, asking = stack.enter_context(queries.open("query"))
        if filled:
            check_format(filled, table)
        check = partial(_check_filled, filled, destination) if filled else destination.check
        check(table)
        if filled and not destination.overwrite:
            check_no_work_lost(filled, table)
        asked, index = first_texts(asking), None
        if is_index(collection.path):
            collection.refuse_options()
            index = model.index(collection.path)
            items = index.items
        else:
            offering, items = stack.enter_context(
                collection.open(translated=True, like=asking if asking.language else None)
            )
            check(offering)
        form = form_for(table, asking, items, bool(filled)) if filled or explain else None
        scorer = model.scorer() if index is None else index.scorer
        items = items.preferring(asking.targets())
        _warn_of_languages(asking, items, scorer)
        journal = stack.enter_context(journal_for(destination.path, scorer))
        if index is None:
            # To a translator, a greeting is a text like any other.
            whole = ranking.whole or ranking.fuzzy or asking.is_memory or items.is_memory
            ranking = replace(ranking, whole=whole)
            searched = ranking.collect([it.texts for it in items.rows], len(asked), scorer, journal)
        else:
            searched, whole = index.collection, whole_for(index, ranking.whole)
        distance = Segments(asking, items).distance if items.languages else None
        results = ranking.search(asked, searched, journal, distance)
        pairs = [(text, it.text) for text, own in zip(asked, results, strict=True) for it in own]
        details = {}
        if explain or ranking.fuzzy:
            said = {pair: (compared(pair[0], whole), compared(pair[1], whole)) for pair in pairs}
            found = _details(list(said.values()), scorer, ranking.fuzzy, journal)
            details = {pair: found[it] for pair, it in said.items()}
        ranked = Ranked(
            table.name,
            table.source.unit,
            scorer,
            asking,
            items,
            results,
            details,
            ranking.fuzzy,
            whole,
            Grouping(ranking.floor, None).threshold_for(scorer),
            form,
            table.source.style.guards,
        )
        if filled and form:
            write_filled(
                filled,
                form,
                ranked.offers,
                ranked.threshold,
                lambda row: f"{ranked.unit} {asking.rows[row].line}",
                lambda row, at: ranked.flags(row, asked[row], results[row][at]),
            )
            return ranked
        names, rows = laid_out(ranked)
        write_new(destination.path, table, names, rows, raw_cells=destination.raw_cells)
    _summarise(ranked)
    return ranked


def _check_filled(output: Path, destination: Destination, table: Table) -> None:
    check_replaceable(output, [table], destination.overwrite)


def _warn_of_languages(queries: Items, items: Items, scorer: Scorer) -> None:
    if queries.language and items.language not in (None, queries.language):
        log.warning(
            "The queries are in the language %s, and %s compares them with texts in %s.",
            *(queries.language, scorer.name, items.language),
        )


def _summarise(ranked: Ranked) -> None:
    """Without a floor every query has matches, so only the good ones are counted."""
    scorer, percent, least = ranked.scorer, 100 * fuzzy.USUAL_FLOOR, ranked.threshold

    def good(text: str, match: Match) -> bool:
        near = ranked.with_diff and ranked.details[text, match.text]["match_percent"] >= percent
        return near or match.score >= least

    asked = zip(first_texts(ranked.queries), ranked.matches, strict=True)
    log.info(
        "%d of %d queries have a match of at least %.3g%s, scored by %s",
        sum(any(good(text, it) for it in matches) for text, matches in asked),
        *(len(ranked.matches), least, f" or {percent:g}%" * ranked.with_diff, scorer.model.title),
    )
    flagged = [
        f"{ranked.unit} {ranked.queries.rows[row].line}: {flags}"
        for row, text in enumerate(first_texts(ranked.queries))
        for match in ranked.matches[row]
        if good(text, match) and (flags := ranked.flags(row, text, match))
    ]
    if flagged:
        log.warning(
            "Of those matches, %d are flagged. The first is for %s", len(flagged), flagged[0]
        )


def laid_out(ranked: Ranked) -> tuple[list[str], Iterator[list[Value]]]:
    queries, items, with_diff = ranked.queries, ranked.items, ranked.with_diff
    own = ["rank", "similarity", *["match_percent", "diff", "reasons"] * with_diff]
    other = match_names(items)

    def rows() -> Iterator[list[Value]]:
        for row, (text, matches) in enumerate(
            zip(first_texts(queries), ranked.matches, strict=True)
        ):
            for place, match in enumerate(matches, start=1):
                details = ranked.details[text, match.text] if with_diff else {}
                scored = [place, round(match.score, DIGITS), *(details[it] for it in own[2:])]
                flags = ranked.flags(row, text, match) or None
                yield [*queries.cells(row), *scored, *match_cells(items, match.index, other), flags]
            if not matches:
                flag = "No match." if text.strip() else "Empty cell."
                yield [*queries.cells(row), *[None] * (len(own) + len(other)), flag]

    return [*queries.names, *own, *other, "flags"], rows()


def match_names(items: Items) -> list[str]:
    several = len({row.file for row in items.rows}) > 1
    return [f"match_{name}" for name in (*items.names, "line", *["file"] * several)]


def match_cells(items: Items, row: int, names: Sequence[str]) -> list[Value]:
    cells: list[Value] = [*items.cells(row), items.rows[row].line, items.rows[row].file or None]
    return cells[: len(names)]


def _details(
    pairs: Sequence[tuple[str, str]], scorer: Scorer, with_diff: bool, journal: Journal
) -> dict[tuple[str, str], Cells]:
    details: dict[tuple[str, str], Cells] = {}
    with job_bar("Explaining", len(distinct := dict.fromkeys(pairs)), "matches") as bar:
        for batch in batched(distinct, BATCH):
            work = RowBatch(
                [[[a], [b]] for a, b in batch], Extras(reasons=True, marks=True), _SIDES, True
            )
            stored = journal.keep([_SIDES, batch], partial(score_batch, scorer, work))
            details |= dict(zip(batch, json.loads(stored), strict=True))
            bar.update(len(batch))
    for (query, match), cells in details.items() if with_diff else ():
        flags = [*fuzzy.warnings(match, query, cells["kinds"]), cells["flags"]]
        cells["flags"], cells["match_percent"] = (
            " ".join(flags).strip(),
            fuzzy.percentage(query, match),
        )
        cells["diff"] = fuzzy.word_diff(match, query) if cells["match_percent"] < 100 else ""
    return details
