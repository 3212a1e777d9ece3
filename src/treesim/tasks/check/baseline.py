"""What changed since an earlier run. Rows are matched by an ID or by their texts."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from treesim.checking.inputs import Case
from treesim.checking.verdict import CORRECT, VERDICTS
from treesim.data.columns import describe_column, find_column
from treesim.errors import DataError
from treesim.tables.cells import name_key
from treesim.tables.table import Row, Table
from treesim.tasks.check.columns import Wanted, find_answer_columns
from treesim.tasks.check.roles import identity_column
from treesim.tasks.identity import person_columns

log = logging.getLogger(__name__)


class Record(NamedTuple):
    line: int
    identifier: str
    question: str
    references: tuple[str, ...]
    answer: str
    verdict: str | None
    shown: str  # the answer, with its line breaks

    @classmethod
    def of(cls, line: int, identifier: str, case: Case, verdict: str | None) -> "Record":
        references = tuple(sorted(map(as_saved, case.references)))
        texts = as_saved(case.question), references, as_saved(case.answer)
        return cls(line, as_saved(identifier), *texts, verdict, case.answer)


@dataclass
class Changes:
    """Each change is a row before and after."""

    name: str
    earlier: list[Record | None]  # for each row of this run
    gone: list[Record]
    worse: list[tuple[Record, Record]] = field(default_factory=list)
    better: list[tuple[Record, Record]] = field(default_factory=list)

    @property
    def new(self) -> int:
        return self.earlier.count(None)

    @property
    def unchanged(self) -> int:
        return len(self.earlier) - self.new - len(self.worse) - len(self.better)

    def note(self, number: int, now: Record) -> str | None:
        """How this row changed. A correct one that lost its reference is worse."""
        if (old := self.earlier[number]) is None:
            return "new"
        if (old.verdict == CORRECT) == (now.verdict == CORRECT):
            return None
        (self.better if now.verdict == CORRECT else self.worse).append((old, now))
        return "better" if now.verdict == CORRECT else "worse"


@dataclass(frozen=True)
class Baseline:
    name: str
    records: list[Record]
    id_columns: Sequence[int]  # in the table that is being checked
    id_named: bool  # by the user. A guessed one may be a row's number, or new in every run

    def record(self, row: Row, case: Case, verdict: str | None = None) -> Record:
        return Record.of(row.line, _identifier(row, self.id_columns), case, verdict)

    def compared(self, records: Sequence[Record]) -> Changes:
        earlier = match(self.records, records, self.id_named)
        matched = set(map(id, earlier))
        return Changes(self.name, earlier, [it for it in self.records if id(it) not in matched])


def read_baseline(earlier: Table, now: Table, wanted: Wanted, identifier: str | None) -> Baseline:
    keys = list(map(name_key, earlier.header or ()))
    verdicts = [column for column, key in enumerate(keys) if re.fullmatch(r"verdict\d*", key)]
    if not verdicts:
        raise DataError(
            f"{earlier.name} has no column 'verdict'. Give --baseline the output of an earlier "
            "treesim check, of a file with a header."
        )
    old, new = _id_columns(earlier, now, identifier)
    if new:
        named = " and ".join(describe_column(now, it) for it in new)
        log.info("Matching rows with %s by %s", earlier.name, named)
    columns, records = find_answer_columns(earlier, wanted), []
    for row in earlier.rows():
        verdict = verdict_in(earlier, row, verdicts[-1])
        records.append(Record.of(row.line, _identifier(row, old), columns.case(row), verdict))
    return Baseline(earlier.name, records, new, identifier is not None)


def verdict_in(table: Table, row: Row, column: int) -> str | None:
    if (verdict := row.cells[column].strip().lower() or None) not in (*VERDICTS, None):
        raise DataError(
            f"{table.where(row.line)}: the verdict is {verdict!r:.40}. Write "
            f"{', '.join(VERDICTS)}, or nothing."
        )
    return verdict


def match(old: Sequence[Record], new: Sequence[Record], trust_id: bool) -> list[Record | None]:
    """Unchanged rows first. Then less and less must be equal, if only one row a side is."""
    steps = ["identifier question references answer", "identifier question references"]
    steps += ["identifier question", "identifier"] if trust_id else ["question references answer"]
    steps += [] if trust_id else ["question references", "identifier question", "question"]
    left = dict(enumerate(old)), dict(enumerate(new))
    found: list[Record | None] = [None] * len(new)
    for names in map(str.split, steps):
        groups: dict[object, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side in 0, 1:
            for number, record in left[side].items():
                if getattr(record, names[-1]) or names[-1] == "answer":
                    groups[attrgetter(*names)(record)][side].append(number)
        for before, after in groups.values():
            if "answer" in names or len(before) == len(after) == 1:
                for a, b in zip(before, after, strict=False):
                    found[b] = left[0].pop(a)
                    del left[1][b]
    return found


def _id_columns(earlier: Table, now: Table, wanted: str | None) -> tuple[list[int], list[int]]:
    """Without one column that names a row, several may, as a first and a last name do."""
    if wanted is not None:
        return [find_column(earlier, wanted)], [find_column(now, wanted)]
    old, new = identity_column(earlier), identity_column(now)
    before, after = (list(map(name_key, it.header or ())) for it in (earlier, now))
    people = [at for at in person_columns(after) if after[at] in before]
    if old is None or new is None or (after[new] == "name" and new in people):  # and "Surname"
        return [before.index(after[at]) for at in people], people
    return [old], [new]


def _identifier(row: Row, columns: Sequence[int]) -> str:
    return " ".join(as_saved(row.cells[at]) for at in columns)


def as_saved(text: str) -> str:
    """Without what writing and reading a file may change: spaces, and the guard on a formula."""
    return " ".join(text.split()).lstrip("'").strip()
