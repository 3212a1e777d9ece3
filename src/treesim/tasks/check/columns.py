"""Finds the answers, references and questions of a table, and reads them from its rows."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from treesim.checking.inputs import Case
from treesim.data.columns import check_texts, describe_column, find_column
from treesim.data.columns import texts_in as texts_in
from treesim.errors import DataError
from treesim.tables.cells import name_key
from treesim.tables.table import Row, Table
from treesim.tasks.check import roles

log = logging.getLogger(__name__)

_DOWNLOADED = ["question", "answer", "reference", "verdict", "reviewed", "checkerverdict"]


@dataclass(frozen=True)
class Wanted:
    """The columns that the user named."""

    answer: str | None = None
    references: Sequence[str] = ()
    question: str | None = None

    @property
    def names(self) -> list[str]:
        """Those that show a first row to be a header."""
        usual = ["answer", "reference", "question", "groundtruth", "completion", "gold", "verdict"]
        return [*usual, *filter(None, (self.answer, *self.references, self.question))]


@dataclass(frozen=True)
class AnswerColumns:
    table: Table
    answer: int
    references: Sequence[int]
    question: int | None

    @property
    def taken(self) -> list[int]:
        return [self.answer, *self.references, *([] if self.question is None else [self.question])]

    def case(self, row: Row) -> Case:
        """A list in the answer's cell is one answer, with several items."""
        question = (
            "" if self.question is None else " ".join(texts_in(self.table, row, self.question))
        )
        typed = row.values is not None and not isinstance(row.values[self.answer], str)
        answer = (
            ", ".join(texts_in(self.table, row, self.answer)) if typed else row.texts[self.answer]
        )
        return Case(answer, references_in(self.table, row, self.references), question)


def find_answer_columns(table: Table, wanted: Wanted) -> AnswerColumns:
    if not (wanted.answer or wanted.references) and (own := download_columns(table)):
        return own
    answer = None if wanted.answer is None else find_column(table, wanted.answer)
    references = [find_column(table, name) for name in wanted.references]
    question = None if wanted.question is None else find_column(table, wanted.question)
    taken = [column for column in (answer, *references, question) if column is not None]
    if len(set(taken)) < len(taken):
        raise DataError(
            "One column is named twice. The answer, the references and the question must be "
            "different columns."
        )
    if answer is None:
        answer = roles.answer_column(table, taken)
    references = references or roles.reference_columns(table, [*taken, answer], answer)
    if wanted.answer is None and not wanted.references:
        roles.check_direction(table, answer, references)
    if question is None:
        question = roles.question_column(table, [*taken, answer, *references])
    columns = AnswerColumns(table, answer, references, question)
    check_texts(table, columns.taken)
    return columns


def download_columns(table: Table) -> AnswerColumns | None:
    """A review page's download has the texts as they were checked, beside the file's own."""
    keys = list(map(name_key, table.header or ()))
    starts = [at for at in range(len(keys)) if keys[at : at + len(_DOWNLOADED)] == _DOWNLOADED]
    return AnswerColumns(table, starts[-1] + 1, [starts[-1] + 2], starts[-1]) if starts else None


def announce(columns: AnswerColumns) -> None:
    table = columns.table
    references = " or ".join(describe_column(table, column) for column in columns.references)
    given = "with no question (--question names one)"
    if columns.question is not None:
        given = f"given {describe_column(table, columns.question)}"
    answer = describe_column(table, columns.answer)
    log.info("%s: checking %s against %s, %s", table.name, answer, references, given)


def references_in(table: Table, row: Row, columns: Sequence[int]) -> tuple[str, ...]:
    return tuple(
        text for column in columns for text in texts_in(table, row, column) if text.strip()
    )
