"""`treesim dedupe`: every row comes back, with its group."""

import logging
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from treesim.scoring.scorer import Scorer
from treesim.tables.write.writing import write_extended
from treesim.tables.write.written import Value
from treesim.tasks.batches import Scored
from treesim.tasks.destination import DIGITS, Destination
from treesim.tasks.journal import journal_for
from treesim.tasks.search.dedupe import Grouping
from treesim.tasks.search.files.rank import match_cells, match_names
from treesim.tasks.search.files.sources import ModelChoice, TextColumn, first_texts, whole_for
from treesim.tasks.search.items import Items
from treesim.tasks.search.merging import Tie, quoted, vetted
from treesim.tasks.search.rank import Match, Ranking
from treesim.tasks.search.texts import compared, messages

log = logging.getLogger(__name__)

NAMES = ["group", "group_size", "is_representative", "representative", "similarity"]


@dataclass(frozen=True)
class Grouped:
    """What a run found. Positions beyond the file's rows stand for rows of the index."""

    name: str
    unit: str  # what a row's line counts
    guarded: bool  # whether a ' before a formula in a cell is a guard
    scorer: Scorer
    threshold: float
    items: Items
    texts: list[str]
    messages: list[str]  # what was compared of each
    ties: list[Tie | None]
    index_names: list[str]  # of the index's columns
    index_cells: list[list[Value]]  # of each of its rows that is among the texts

    def held_back(self) -> list[int]:
        return [
            row for row, tie in enumerate(self.ties) if tie and tie.is_held_back(self.threshold)
        ]

    def flags(self, row: int) -> str:
        """Of the pair that put the row in its group, or that a doubt kept from doing so."""
        if not (tie := self.ties[row]) or tie.scored.score < self.threshold:
            return "" if self.texts[row] else "Empty cell."
        return " ".join(tie.scored.flags) if tie.joins(self.threshold) else self.why_apart(tie)

    def why_apart(self, tie: Tie) -> str:
        rows, score = self.items.rows, tie.scored.score
        place = f"{self.unit} {rows[tie.leader].line}" if tie.leader < len(rows) else "the index"
        held = f"Not merged with {quoted(self.messages[tie.leader])} in {place}"
        return " ".join([f"{held}, though it scores {score:.2f}.", *tie.scored.flags])


def dedupe_file(
    source: TextColumn,
    grouping: Grouping,
    model: ModelChoice,
    destination: Destination,
    folder: Path | None = None,
) -> Grouped:
    """A row that matches one of the index in `folder` joins that, and the rest are grouped."""
    with source.open() as (table, items):
        destination.check(table)
        index, texts = None if folder is None else model.index(folder), first_texts(items)
        scorer = model.scorer() if index is None else index.scorer
        threshold = grouping.threshold_for(scorer)
        whole = (
            whole_for(index, grouping.whole)
            if index is not None
            else grouping.whole or items.is_memory
        )
        said = messages(texts, whole) if index is None else [compared(it, whole) for it in texts]
        with journal_for(destination.path, scorer) as journal:
            closest: dict[int, Match] = {}
            if index is not None:
                ranking = Ranking(1, None, grouping.candidates, threshold=threshold)
                found = ranking.search(texts, index.collection, journal)
                closest = {row: matches[0] for row, matches in enumerate(found) if matches}
            known = {
                row for row, it in closest.items() if _scored(it).merit(threshold) >= threshold
            }
            rest = ["" if row in known else text for row, text in enumerate(said)]
            ties = grouping.ties(rest, scorer, journal)
            linked = _tie_to_index(texts, ties, closest, threshold)
            said += [compared(text, whole) for text in texts[len(said) :]]
            other = [] if index is None else match_names(index.items)
            indexed = (
                [] if index is None else [match_cells(index.items, it, other) for it in linked]
            )
            grouped = Grouped(
                table.name,
                table.source.unit,
                table.source.style.guards,
                scorer,
                threshold,
                items,
                texts,
                said,
                vetted(said, ties, scorer, threshold),
                other,
                indexed,
            )
            names, rows = _laid_out(grouped, index is not None)
            write_extended(destination.path, table, names, rows, raw_cells=destination.raw_cells)
    _summarise(grouped, index is not None)
    return grouped


def _scored(match: Match) -> Scored:
    return Scored(match.score, match.flags, match.doubts)


def _tie_to_index(
    texts: list[str], ties: list[Tie | None], closest: Mapping[int, Match], threshold: float
) -> list[int]:
    """Tie each text to its closest indexed row, if it has no better tie. Returns those rows.

    Their texts are appended. A tie under the threshold lets the review page lower that.
    """
    places: dict[int, int] = {}
    for row, match in closest.items():
        tie, scored = ties[row], _scored(match)
        if tie is None or tie.scored.merit(threshold) < scored.merit(threshold):
            if places.setdefault(match.index, len(texts)) == len(texts):
                texts.append(match.text)
            ties[row] = Tie(places[match.index], scored)
    return list(places)


def _joined(grouped: Grouped) -> list[Tie]:
    """A representative is tied to itself."""
    alone = Scored(grouped.scorer.scale.high)
    return [
        tie if tie and tie.joins(grouped.threshold) else Tie(row, alone)
        for row, tie in enumerate(grouped.ties)
    ]


def _laid_out(grouped: Grouped, with_index: bool) -> tuple[list[str], list[list[Value]]]:
    joined, texts = _joined(grouped), grouped.texts
    sizes = Counter(tie.leader for tie in joined if texts[tie.leader])
    numbers = {leader: number for number, leader in enumerate(sizes, start=1)}
    flags = list(map(grouped.flags, range(len(joined))))
    flagged, unmatched = any(flags), ["no", *[None] * len(grouped.index_names)]

    def cells(row: int, tie: Tie) -> list[Value]:
        leader, keep = tie.leader, "yes" if tie.leader == row else "no"
        own: list[Value] = [None] * len(NAMES)
        if texts[row]:
            score = round(tie.scored.score, DIGITS)
            own = [numbers[leader], sizes[leader], keep, texts[leader], score]
        if with_index:
            place = leader - len(joined)
            own += unmatched if place < 0 else ["yes", *grouped.index_cells[place]]
        return own + [flags[row] or None] * flagged

    names = [*NAMES, *["in_index", *grouped.index_names] * with_index, *["flags"] * flagged]
    return names, [cells(row, tie) for row, tie in enumerate(joined)]


def _summarise(grouped: Grouped, with_index: bool) -> None:
    leaders = [tie.leader for tie in _joined(grouped)]
    groups = len({leader for leader in leaders if grouped.texts[leader]})
    repeats = [row for row, leader in enumerate(leaders) if leader != row]
    known = sum(leader >= len(leaders) for leader in leaders)
    also = f", and {known} a row of the index" * with_index
    summary = "%d rows form %d groups: %d repeat an earlier row%s, scored by %s"
    log.info(summary, len(leaders), groups, len(repeats) - known, also, grouped.scorer.model.title)
    for rows, what in (
        (list(filter(grouped.flags, repeats)), "Merged rows with a flag"),
        (grouped.held_back(), "Near matches that a doubt kept apart, for you to decide"),
    ):
        if rows:
            place = f"{grouped.unit} {grouped.items.rows[rows[0]].line}"
            log.warning(
                "%s: %d. The first is in %s: %s", what, len(rows), place, grouped.flags(rows[0])
            )
