"""The answers of a file, whether it has one in each row or is a form with one in each column."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from treesim.checking.inputs import Case
from treesim.resources.fingerprint import fingerprint
from treesim.tables.chats import chat_texts
from treesim.tables.table import Row, Table
from treesim.tables.write.written import Copied, copied
from treesim.tasks.check.columns import AnswerColumns, texts_in
from treesim.tasks.check.questions import COMPANION
from treesim.tasks.destination import column_name
from treesim.tasks.identity import lasting_columns

_BLANK = Copied("", None, None)


class Entry(NamedTuple):
    row: Row
    case: Case
    others: list[Copied]  # the cells that are not checked, such as a student's name
    item: str  # what a table of totals calls the question
    worth: float | None = None  # the question's marks, if a key has a column for them


@dataclass(frozen=True)
class Rows:
    columns: AnswerColumns

    @property
    def table(self) -> Table:
        return self.columns.table

    @property
    def count(self) -> int:
        return self.table.count

    @property
    def other_names(self) -> list[str]:
        return [column_name(self.table, column) for column in self.shared]

    def entries(self) -> Iterator[Entry]:
        for row in self.table.rows():
            cells = copied(row)
            case = self.columns.case(row)
            if chat_texts(case.answer):  # a chat that was saved as text, as in a CSV file
                case = case._replace(answer=texts_in(self.table, row, self.columns.answer)[0])
            cell = references_cell(case.references)
            item = case.question.strip() or (f"Reference: {cell}" if cell else "No question")
            yield Entry(row, case, [cells[column] for column in self.shared], item)

    def cell_id(self, entry: Entry) -> str:
        return ""

    @cached_property
    def shared(self) -> list[int]:
        return [column for column in range(self.table.width) if column not in self.columns.taken]


@dataclass(frozen=True)
class Form:
    table: Table
    key: dict[int, Case]  # by column, without an answer
    unkeyed: Sequence[str] = ()  # questions of the form that the key leaves out
    worths: Mapping[int, float] = field(default_factory=dict)  # by column

    @property
    def count(self) -> int:
        return self.table.count * len(self.key)

    @property
    def other_names(self) -> list[str]:
        return [*(column_name(self.table, column) for column in self.shared), *self._beside]

    def entries(self) -> Iterator[Entry]:
        for row in self.table.rows():
            cells = copied(row)
            for column in self.key:
                own = [
                    cells[it[column]] if column in it else _BLANK for it in self._beside.values()
                ]
                others = [*(cells[it] for it in self.shared), *own]
                case, worth = self.case(row, column), self.worths.get(column)
                yield Entry(row, case, others, self.item(column), worth)

    def item(self, column: int) -> str:
        return column_name(self.table, column)

    def cell_id(self, entry: Entry) -> str:
        """Tells namesakes' answers apart by the rest of their rows, wherever those stand."""
        cells = sorted(filter(None, (entry.row.texts[at].strip() for at in self._lasting)))
        return f"c{fingerprint([entry.item, cells])[:12]}"  # a spreadsheet sees no number

    @cached_property
    def _lasting(self) -> list[int]:
        return lasting_columns(self.table.header or ())

    def case(self, row: Row, column: int) -> Case:
        listed = row.values is not None and isinstance(row.values[column], list | dict)
        texts = texts_in(self.table, row, column) if listed else [row.texts[column]]
        return self.key[column]._replace(answer=", ".join(texts))

    @property
    def taken(self) -> list[int]:
        return list(self.key)

    @cached_property
    def _beside(self) -> dict[str, dict[int, int]]:
        """For a name such as "Points", each question's column "Points - QUESTION"."""
        header = [name.strip() for name in self.table.header or ()]
        questions = {header[column]: column for column in self.key}
        found: dict[str, dict[int, int]] = {}
        for column, name in enumerate(header):
            if (parts := COMPANION.fullmatch(name)) and column not in self.key:
                label, question = parts[1] or parts[4], parts[2] or parts[3]
                if question in questions:
                    found.setdefault(label, {}).setdefault(questions[question], column)
        return found

    @cached_property
    def shared(self) -> list[int]:
        taken = {*self.taken, *(it for each in self._beside.values() for it in each.values())}
        return [column for column in range(self.table.width) if column not in taken]


Sheet = Rows | Form


def references_cell(references: Sequence[str]) -> str:
    """As `check` reads it back."""
    return (
        json.dumps(references, ensure_ascii=False) if len(references) > 1 else "".join(references)
    )
