"""Moodle's report of a quiz's responses: a row for each attempt, and columns for each question."""

import re
from functools import cached_property

from treesim.checking.inputs import Case
from treesim.data.columns import check_texts
from treesim.errors import DataError
from treesim.tables.cells import name_key
from treesim.tables.table import Row, Table
from treesim.tasks.check.sheets import Form

_NOTHING = "-"


class Responses(Form):
    """Each attempt has its own questions and right answers, since a quiz may draw them."""

    def case(self, row: Row, column: int) -> Case:
        def text(name: str) -> str:
            at = self._places.get(name + self.key[column].question)
            return "" if at is None or row.texts[at].strip() == _NOTHING else row.texts[at]

        right = text("rightanswer")
        asked = text("question") or self.item(column)
        return Case(text("response"), (right,) if right.strip() else (), asked)

    def item(self, column: int) -> str:
        return f"Question {self.key[column].question}"

    @property
    def taken(self) -> list[int]:
        return list(self._places.values())

    @cached_property
    def _places(self) -> dict[str, int]:
        return _columns(self.table)


def read_responses(table: Table) -> Responses | None:
    """None if the table is no such report."""
    columns = _columns(table)
    numbers = [it.removeprefix("response") for it in columns if it.startswith("response")]
    if numbers and all(f"rightanswer{number}" in columns for number in numbers):
        check_texts(table, list(columns.values()))
        return Responses(table, {columns[f"response{it}"]: Case("", (), it) for it in numbers})
    if numbers and any(re.match(r"Grade/\d", name) for name in table.header or ()):
        raise DataError(
            f"{table.name} has Moodle's responses, but no right answers. Download it again with "
            '"right answer" ticked, or give them with --key FILE.'
        )
    return None


def _columns(table: Table) -> dict[str, int]:
    keys = enumerate(map(name_key, table.header or ()))
    return {key: at for at, key in keys if re.fullmatch(r"(question|response|rightanswer)\d+", key)}
