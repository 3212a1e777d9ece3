"""Marks by pupil or by category, with a column for each question."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from treesim.checking.verdict import Verdict
from treesim.data.columns import find_column
from treesim.errors import DataError
from treesim.tables.cells import name_key
from treesim.tables.write.written import Copied, Value, copied
from treesim.tasks.check.decision import half_up
from treesim.tasks.check.questions import Kind, kind_of
from treesim.tasks.check.sheets import Entry, Form, Sheet
from treesim.tasks.destination import column_name
from treesim.tasks.identity import naming_columns, person_columns

log = logging.getLogger(__name__)

MOST_QUESTIONS = 200  # that get a column each
_FIGURES = "total", "out_of", "percent", "answers", "correct", "to_read"


@dataclass
class Group:
    number: int
    cells: list[Copied]
    line: int  # of its first row
    marks: dict[int, int] = field(default_factory=dict)  # in thousandths, by question
    answers: Counter[int] = field(default_factory=Counter)
    correct: int = 0
    to_read: int = 0

    @property
    def label(self) -> str:
        return " ".join(filter(None, (it.text.strip() for it in self.cells))) or "(empty)"


@dataclass
class Totals:
    columns: Sequence[int]
    names: Sequence[str]
    named: bool  # by the user
    are_people: bool
    unit: str | None  # what a line counts, if each row of the file has a total of its own
    groups: dict[object, Group] = field(default_factory=dict)
    questions: dict[str, int] = field(default_factory=dict)
    worths: dict[int, float] = field(default_factory=dict)

    def add(self, entry: Entry, found: Verdict, to_read: bool) -> None:
        if (key := self._key(entry)) not in self.groups:
            cells = copied(entry.row)
            own = [cells[at] for at in self.columns]
            self.groups[key] = Group(len(self.groups), own, entry.row.line)
        group, question = (
            self.groups[key],
            self.questions.setdefault(entry.item, len(self.questions)),
        )
        self.worths[question] = max(self.worths.get(question, 0), entry.worth or found.worth)
        if found.mark is not None:
            group.marks[question] = group.marks.get(question, 0) + half_up(1000 * found.mark)
        group.answers[question] += 1
        group.correct += found.correct
        group.to_read += to_read

    def group_of(self, entry: Entry) -> Group:
        return self.groups[self._key(entry)]

    @property
    def is_useful(self) -> bool:
        """Names that merely label their rows, as those of tests do, have nothing to add up."""
        return (
            self.named
            or bool(self.unit)
            or any(it.answers.total() > 1 for it in self.groups.values())
        )

    @property
    def shown_questions(self) -> list[int]:
        return list(self.worths) if len(self.worths) <= MOST_QUESTIONS else []

    def table(self) -> tuple[list[str], list[list[Value]]]:
        """The header, and a row for each group in the order of the file."""
        notes, items = self.notes(), list(self.questions)
        asked = [
            items[at] + f" ({self.worths[at]:g} marks)" * (self.worths[at] != 1)
            for at in self.shown_questions
        ]
        own = [*[self.unit or ""] * bool(self.unit), *asked, *_FIGURES, *["note"] * any(notes)]
        taken = set(map(name_key, own))
        names = [f"{it} (input)" if name_key(it) in taken else it for it in self.names]
        rows: list[list[Value]] = [
            [*it.cells, *[it.line] * bool(self.unit), *self._figures(it), *[note] * any(notes)]
            for it, note in zip(self.groups.values(), notes, strict=True)
        ]
        return [*names, *own], rows

    def notes(self) -> list[str]:
        """What a person should know before copying each total."""
        namesakes = Counter(it.label for it in self.groups.values())

        def note(group: Group) -> str:
            if self.unit:
                shared = self.columns and namesakes[group.label] > 1
                return "Another row has this name." * bool(shared)
            if max(group.answers.values()) > 1:
                return "Has several answers to one question, so it may be several people."
            lacking = len(self.questions) - len(group.answers)
            return f"Has no row for {lacking:,} of the questions." * bool(lacking)

        return [note(it) * self.are_people for it in self.groups.values()]

    def _key(self, entry: Entry) -> object:
        cells = (" ".join(entry.row.texts[at].split()) for at in self.columns)
        return entry.row.line if self.unit else tuple(cells)

    def _figures(self, group: Group) -> list[Value]:
        """A total is the sum of the marks as they are shown, in hundredths."""
        earned = {at: half_up(it * self.worths[at] / 10) for at, it in group.marks.items()}
        most = sum(half_up(100 * it * self.worths[at]) for at, it in group.answers.items())
        total = sum(earned.values())
        return [
            *(_plain(earned[at] / 100) if at in earned else None for at in self.shown_questions),
            _plain(total / 100),
            _plain(most / 100),
            _plain(half_up(1000 * total / (most or 1)) / 10),
            group.answers.total(),
            group.correct,
            group.to_read,
        ]


def _plain(number: float) -> float:
    return int(number) if number.is_integer() else number


def totals_for(sheet: Sheet, by: Sequence[str], needed: bool) -> Totals | None:
    """Without `by`, the totals are those of the people that the file names, if it does."""
    table = sheet.table
    names = [column_name(table, column) for column in range(table.width)]
    columns = list(dict.fromkeys(find_column(table, it) for it in by))
    if not by:
        finder = naming_columns if isinstance(sheet, Form) else person_columns
        columns = [sheet.shared[at] for at in finder([names[it] for it in sheet.shared])]
        if not columns and not isinstance(sheet, Form):
            if needed:
                raise DataError(
                    f"Cannot tell which column of {table.name} names the pupil. Name it, or any "
                    "category, with --by."
                )
            return None
    chosen = [names[column] for column in columns]
    are_people = not by or bool(person_columns(chosen))
    if isinstance(sheet, Form):
        are_people = are_people or _names_people(sheet, columns, chosen)
        if by and not are_people:
            log.info("Adding up the rows of the form that have the same %s.", " and ".join(chosen))
    unit = table.source.unit if are_people and isinstance(sheet, Form) else None
    return Totals(columns, chosen, bool(by), are_people, unit)


def _names_people(form: Form, columns: Sequence[int], names: Sequence[str]) -> bool:
    """A name in any language is seldom shared, and a category such as a class mostly is."""
    kinds = {kind_of(name, form.table) for name in names}
    if Kind.RECORD in kinds or kinds == {Kind.EITHER} or set(columns) <= set(form.taken):
        return Kind.RECORD in kinds
    values = {tuple(row.texts[at].strip() for at in columns) for row in form.table.rows()}
    return 2 * len(values) > form.table.count
