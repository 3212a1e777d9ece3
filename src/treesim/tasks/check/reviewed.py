"""Takes the decisions in a review page's download into a new run."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from treesim.checking.inputs import Case
from treesim.checking.verdict import CORRECT, VERDICTS
from treesim.data.columns import find_column
from treesim.errors import DataError
from treesim.tables.cells import name_key, parse_flag, parse_number
from treesim.tables.table import Row, Table
from treesim.tasks.check.baseline import Record, as_saved, verdict_in
from treesim.tasks.check.columns import Wanted, download_columns, find_answer_columns
from treesim.tasks.check.decision import Decision
from treesim.tasks.check.sheets import Form, Sheet
from treesim.tasks.identity import lasting_columns, naming_columns

log = logging.getLogger(__name__)

_POINT = re.compile(r"(stated|missing|contradicted)\??: (.*?)(?: \([\d.]+ marks\))?", re.I)
_RENAMED = re.compile(r" \((input|form)\)$")


class _Answer(NamedTuple):
    record: Record  # its identifier is that of a form's cell
    names: tuple[str, ...]  # the cells that say whose it is
    cells: tuple[str, ...]  # all that both files have


@dataclass
class Review:
    """By the number of each answer in this run."""

    decisions: dict[int, Decision] = field(default_factory=dict)
    lapsed: dict[int, Decision] = field(default_factory=dict)  # made against another reference
    absent: int = 0  # decisions on answers that this run lacks

    def add(self, earlier: Table, wanted: Wanted, sheet: Sheet, identifier: str | None) -> None:
        """A later file's decision replaces an earlier one's."""
        decisions = list(_decisions(earlier))
        old, new = _answers(earlier, wanted, sheet, identifier)
        matches = dict(_matches(old, new))
        if not matches and {_whose(it) for it in old}.isdisjoint(map(_whose, new)):
            raise DataError(
                f"No row of {earlier.name} is in {sheet.table.name}, so it seems to be another "
                "job's review. If it is this one's, name the column that identifies a row with "
                "--id."
            )
        replaced = 0
        for at, decision in enumerate(decisions):
            if decision is None:
                continue
            if (number := matches.get(at)) is None:
                self.absent += 1
            elif _basis(old[at]) != _basis(new[number]):
                self.lapsed[number] = decision
            else:
                replaced += self.decisions.get(number, decision) != decision
                self.decisions[number] = decision
        self.lapsed = {at: it for at, it in self.lapsed.items() if at not in self.decisions}
        if replaced:
            log.warning("%s replaces %d decisions of an earlier file.", earlier.name, replaced)


def _whose(answer: _Answer) -> object:
    return answer.names, answer.record.question


def _basis(answer: _Answer) -> object:
    return answer.record.question, answer.record.references


def _decisions(table: Table) -> Iterator[Decision | None]:
    """A cell that was changed in a spreadsheet is a decision too."""
    keys = [re.sub(r"\d+$", "", name_key(name)) for name in table.header or ()]
    columns = {key: at for at, key in enumerate(keys)}  # ours stand after the user's
    if lacking := [name for name in ("verdict", "reviewed") if name not in columns]:
        raise DataError(
            f"{table.name} has no column {lacking[0]!r}. Give --reviewed a file that a review page "
            "of treesim check downloaded."
        )
    # Before there were marks, a column of that name was the user's.
    first = 0 if "checkermark" in columns else columns["verdict"]
    ours = {key: at for key, at in columns.items() if at >= first}
    overruled = 0
    for row in table.rows():
        cells = {key: row.texts[at].strip() for key, at in ours.items()}
        verdict, mark = verdict_in(table, row, ours["verdict"]), _mark(table, row, cells)
        is_reviewed = parse_flag(row.texts[columns["reviewed"]])
        is_marked = "checkermark" in cells and mark != parse_number(cells["checkermark"])
        is_changed = cells.get("checkerverdict", verdict or "").lower() != (verdict or "")
        if verdict is None or not (is_reviewed or is_marked or is_changed):
            yield None
            continue
        if is_changed and not is_marked:
            mark = None
        if is_marked and mark == (0 if verdict == CORRECT else 1):
            overruled, mark = overruled + 1, None
        points = map(_POINT.fullmatch, map(str.strip, cells.get("points", "").splitlines()))
        yield Decision(
            verdict, {" ".join(it[2].split()): it[1].lower() for it in points if it}, mark
        )
    if overruled:
        log.warning(
            "%s: %d of the marks contradict their verdict, which counts. For full marks, write "
            "%s, and for none, %s.",
            *(table.name, overruled, VERDICTS[0], VERDICTS[2]),
        )


def _mark(table: Table, row: Row, cells: dict[str, str]) -> float | None:
    if not (cell := cells.get("mark")):
        return None
    if (mark := parse_number(cell)) is None or not 0 <= mark <= 1:
        raise DataError(
            f"{table.where(row.line)}: the mark is {cell!r:.40}. Write a share from 0 to 1, as 0.5."
        )
    return mark


def _answers(
    earlier: Table, wanted: Wanted, sheet: Sheet, identifier: str | None
) -> tuple[list[_Answer], list[_Answer]]:
    own, theirs = list(map(name_key, sheet.other_names)), dict[str, int]()
    for at, name in enumerate(earlier.header or ()):
        key = name_key(bare := _RENAMED.sub("", name))
        theirs[key] = at if bare != name else theirs.get(key, at)
    shared = [at for at in lasting_columns(sheet.other_names) if own[at] in theirs]
    if identifier is None:
        naming = naming_columns(sheet.other_names)
    else:
        column = find_column(sheet.table, identifier)
        naming = [at for at, each in enumerate(sheet.shared) if each == column]
    if naming and not set(naming) & set(shared):
        raise DataError(
            f"{earlier.name} has no column {sheet.other_names[naming[0]]!r}, which tells whose "
            "each answer is. Give --reviewed the download with all its columns."
        )

    def answer(line: int, cell_id: str, case: Case, cells: Sequence[str]) -> _Answer:
        saved = dict(zip(shared, map(as_saved, cells), strict=True))
        names = tuple(saved[at] for at in naming if at in saved)
        return _Answer(Record.of(line, cell_id, case, None), names, tuple(saved.values()))

    columns = download_columns(earlier) or find_answer_columns(earlier, wanted)
    ids = [at for at, name in enumerate(earlier.header or ()) if name == "form_cell"]
    old = [
        answer(
            row.line,
            row.cells[ids[-1]] if ids and isinstance(sheet, Form) else "",
            columns.case(row),
            [row.cells[theirs[own[at]]] for at in shared],
        )
        for row in earlier.rows()
    ]
    new = [
        answer(it.row.line, sheet.cell_id(it), it.case, [it.others[at].text for at in shared])
        for it in sheet.entries()
    ]
    return old, new


def _matches(old: Sequence[_Answer], new: Sequence[_Answer]) -> Iterator[tuple[int, int]]:
    """The answer must be the same. Rows that are alike in every cell are paired in order."""
    steps = (
        lambda it: it.record.identifier and (it.record.identifier, it.record.answer),
        lambda it: (it.cells, _basis(it), it.record.answer),
        lambda it: (it.cells, it.record.question, it.record.answer),
        lambda it: (it.names, _basis(it), it.record.answer),
        lambda it: (it.names, it.record.question, it.record.answer),
    )
    left = dict(enumerate(old)), dict(enumerate(new))
    for step, key_of in enumerate(steps):
        groups: dict[object, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side in 0, 1:
            for at, each in left[side].items():
                if key := key_of(each):
                    groups[key][side].append(at)
        # With less to go by, a namesake anywhere in either file leaves it open whose a row is.
        copies = Counter(map(key_of, old)) | Counter(map(key_of, new))
        for key, (before, after) in groups.items():
            if step < 2 or copies[key] == 1:
                for a, b in zip(before, after, strict=False):
                    del left[0][a], left[1][b]
                    yield a, b
