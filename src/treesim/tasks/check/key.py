"""Reads an answer key: a row for each question, or the form itself with the right answers."""

import difflib
import logging
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

from treesim.checking.inputs import Case
from treesim.data.columns import check_texts, describe_column, find_column, list_columns
from treesim.errors import DataError
from treesim.tables.cells import name_key, parse_number
from treesim.tables.read import headers
from treesim.tables.read.reading import open_table
from treesim.tables.table import Reading, Row, Table
from treesim.tasks.check import roles
from treesim.tasks.check.columns import Wanted, references_in
from treesim.tasks.check.questions import Kind, kind_of
from treesim.tasks.check.sheets import Form
from treesim.tasks.identity import PEOPLE

log = logging.getLogger(__name__)

_WEIGHTS = r"(max|maximum)?(points?|marks?|score)|weight|outof"


@contextmanager
def open_key(path: Path, reading: Reading, known: Collection[str]) -> Iterator[Table]:
    """Without a word on its header, which `read_form` settles by the form's questions."""
    with ExitStack() as files:
        headers.log.disabled = True
        try:
            key = files.enter_context(open_table(path, reading, known))
        finally:
            headers.log.disabled = False
        yield key


def read_form(
    form: Table, key: Table, reading: Reading, wanted: Wanted, asked: Sequence[str]
) -> Form:
    """`reading` is the key's. `asked` names the columns to mark, if the user did."""
    one_file = form.paths and key.paths and form.paths[0].samefile(key.paths[0])
    if one_file and form.source.style.sheet == key.source.style.sheet:
        raise DataError(
            "--key names the same table as the form. Name the key's own file, or name its sheet "
            "with --key-sheet."
        )
    form = _with_header(form)
    chosen = [column for each in asked for column in _columns_named(form, each)]
    names = set(map(_loosely, form.header or ())) - {""}
    overlaps = [
        sum(_loosely(row.cells[column]) in names for row in key.preview)
        for column in range(key.width)
    ]
    top = [_loosely(it) in names for it in key.header or key.preview[0].cells]
    if sum(top) > max(1, *overlaps) or all(top):
        cases, worths = _from_filled_form(form, _with_header(key), chosen), dict[int, float]()
    else:
        link = overlaps.index(max(overlaps)) if any(overlaps) or not any(top) else top.index(True)
        if reading.header_row is None and key.source.names is None:
            key = _with_every_question(key, form, link, wanted)
        cases, worths = _from_rows(form, key, link, wanted), _worths(form, key, link, wanted)
    if lacking := [describe_column(form, column) for column in chosen if column not in cases]:
        raise DataError(f"{key.name} has no answer to {lacking[0]}. Fill it in, or do not name it.")
    cases = {column: cases[column] for column in sorted(chosen or cases)}
    check_texts(form, list(cases))
    checked = Form(form, cases, [] if chosen else _unkeyed(form, cases, [Kind.QUESTION]), worths)
    rest = ", ".join(map(repr, checked.other_names)) or "none"
    log.info("%s: questions in the key: %d. Other columns: %s", form.name, len(cases), rest)
    return checked


def _columns_named(form: Table, wanted: str) -> Sequence[int]:
    ends = re.fullmatch(r"(\d+)-(\d+)", wanted)
    if (
        ends
        and wanted not in (form.header or ())
        and 1 <= int(ends[1]) <= int(ends[2]) <= form.width
    ):
        return range(int(ends[1]) - 1, int(ends[2]))
    return [find_column(form, wanted)]


def _unkeyed(form: Table, keyed: Collection[int], kinds: Collection[Kind]) -> list[str]:
    names = enumerate(form.header or ())
    return [name for at, name in names if at not in keyed and kind_of(name, form) in kinds]


def _with_header(table: Table) -> Table:
    """A form always has one, though whole questions do not look like the names of columns."""
    if table.header is not None:
        return table
    if table.count < 2:
        raise DataError(
            f"{table.name} has only one row. It needs the questions, and answers below."
        )
    first, *rest = table.preview
    return replace(
        table,
        header=first.cells,
        header_line=first.line,
        first_line=rest[0].line,
        count=table.count - 1,
        preview=rest,
    )


def _with_every_question(key: Table, form: Table, link: int, wanted: Wanted) -> Table:
    """A row that names one of the form's questions is no header, however much it looks like one."""
    names = set(map(_loosely, form.header or ())) - {""}

    def is_heading(cell: str) -> bool:
        given = map(name_key, filter(None, (*wanted.references, wanted.question)))
        return headers.is_usual_name(cell) or roles.names_a_role(cell) or name_key(cell) in given

    def is_question(row: Row) -> bool:
        return _loosely(row.cells[link]) in names and not all(map(is_heading, row.cells))

    above = [
        row.with_width(key.width)
        for row in islice(key.source.scan(), key.first_line)
        if row.line < key.first_line and not row.is_empty
    ]
    if start := next(filter(is_question, above), None):
        rows = [*above[above.index(start) :], *key.preview]
        count = key.count + len(rows) - len(key.preview)
        return replace(
            key, header=None, header_line=0, first_line=start.line, count=count, preview=rows
        )
    first = key.preview[0]
    if key.header is None and not is_question(first) and all(map(is_heading, first.cells)):
        return _with_header(key)
    keyed = {_loosely(row.cells[link]) for row in key.rows()}
    left = _unkeyed(form, (), [Kind.QUESTION, Kind.LABEL, Kind.EITHER])
    if key.header and not any(map(is_heading, key.header)) and set(map(_loosely, left)) - keyed:
        raise DataError(
            f"{key.where(key.header_line)}: {form.name} has no column named "
            f"{key.header[link]!r}. If this is a question, write it as in the form's header. "
            f"If the row is the key's header, set --key-header-row {key.header_line}."
        )
    return key


def _from_filled_form(form: Table, key: Table, chosen: Sequence[int]) -> dict[int, Case]:
    _refuse_responses(form, key)
    cases, names = {}, {_loosely((form.header or ())[column]) for column in chosen}
    asked = []
    for column, name in enumerate(key.header or ()):
        references = [it for row in key.rows() for it in references_in(key, row, [column])]
        if references and (_loosely(name) in names if chosen else _may_ask(name, references, form)):
            cases[_column_for(form, name, key.name)] = Case("", tuple(references), name)
            asked.append(column)
    if not cases:
        raise DataError(
            f"{key.name} has no answer to any question. Fill in the right answers below the "
            "questions."
        )
    _refuse_other_rows(key, asked)
    if not chosen and (unsure := _unsure(form, cases)):
        sure = " ".join(f"--answer {at + 1}" for at in sorted(cases) if at not in unsure)
        raise DataError(
            f"Cannot tell whether {' or '.join(describe_column(form, it) for it in unsure)} in "
            f"{form.name} is a question, or says who answered and when. Name the columns to mark "
            f"with --answer, by name or position, as in --answer {min(cases) + 1}-{max(cases) + 1}"
            f"{f' or {sure}' if 0 < len(cases) - len(unsure) < 4 else ''}."
        )
    return cases


def _refuse_other_rows(key: Table, asked: Sequence[int]) -> None:
    """Every row counts as right, so one of points or of hints must not be among them."""

    def label(row: Row) -> str:
        return " ".join(it for at, it in enumerate(row.cells) if at not in asked).strip()

    def are_numbers(row: Row) -> bool:
        return len(asked) > 1 and all(roles.is_number(row.cells[at]) for at in asked)

    first, *rest = (row for row in key.rows() if any(row.cells[at].strip() for at in asked))
    for row in rest:
        own, usual = (re.sub(r"[\W\d_]", "", label(it).casefold()) for it in (row, first))
        if own not in ("", usual) or (not own and are_numbers(row) != are_numbers(first)):
            raise DataError(
                f"{key.where(row.line)}: cannot tell whether this row and {key.source.unit} "
                f"{first.line} both hold right answers, or one holds something else, such as "
                "points. Delete that one. If both are right, give them the same label, in a "
                "column with no heading."
            )


def _may_ask(name: str, references: Sequence[str], form: Table) -> bool:
    """No two people share the key's own name, so a `Name` that they do share may be asked for."""
    if kind_of(name, form) is not Kind.RECORD:
        return True
    same = [at for at, each in enumerate(form.header or ()) if name_key(each) == name_key(name)]
    return name_key(name) == "name" and any(_givers(form, at, references) > 1 for at in same)


def _unsure(form: Table, cases: dict[int, Case]) -> list[int]:
    """A short label is a question if someone gave the key's answer, unless it heads the form."""
    kinds = {column: kind_of(case.question, form) for column, case in sorted(cases.items())}
    first = next((column for column, kind in kinds.items() if kind is Kind.QUESTION), -1)

    def is_asked(column: int) -> bool:
        references = cases[column].references
        is_class = any(re.fullmatch(r"\d\d?\W?[A-Za-z]", each) for each in references)
        return column > first and not is_class and _givers(form, column, references) > 0

    return [
        column
        for column, kind in kinds.items()
        if kind is not Kind.QUESTION and not (kind is Kind.LABEL and is_asked(column))
    ]


def _givers(form: Table, column: int, references: Sequence[str]) -> int:
    right = set(map(_loosely, references))
    return sum(_loosely(row.cells[column]) in right for row in form.rows())


def _refuse_responses(form: Table, key: Table) -> None:
    """Every row of a key counts as right, so a copy of the responses would pass them all."""
    own, theirs = ([_loosely(name) for name in table.header or ()] for table in (key, form))
    shared = [name for name in own if name and name in theirs]
    people = [at for at, name in enumerate(own) if re.fullmatch(PEOPLE, name_key(name))]

    def contents(table: Table, names: list[str]) -> set[tuple[str, ...]]:
        columns = list(map(names.index, shared))
        return {tuple(_loosely(row.cells[at]) for at in columns) for row in table.rows()}

    given = contents(form, theirs)
    copies = given & contents(key, own)
    named = {re.sub(r"[\d\s]", "", "".join(row.cells[at] for at in people)) for row in key.rows()}
    # Where the form has no names, pupils may well give what two rows of a true key do.
    is_copy = len(copies) > 1 and (copies == given or any(named))
    if is_copy or len(named - {""}) > 1 or (copies == given and any(named)):
        raise DataError(
            f"{key.name} holds people's answers, like {form.name}, and every one would count as "
            "right. Give --key a file with only the right answers, and leave its names empty."
        )


def _from_rows(form: Table, key: Table, link: int, wanted: Wanted) -> dict[int, Case]:
    """`link` holds the names of the form's columns. Several rows may name one."""
    references = [find_column(key, name) for name in wanted.references]
    other = key.header[1 - link] if key.header and key.width == 2 else ""
    if not references and key.width == 2 and not re.fullmatch(_WEIGHTS, name_key(other)):
        references = [1 - link]
    try:
        references = references or roles.reference_columns(key, [link])
    except roles.ColumnError as error:
        remedy = "Name the key's columns of right answers with --reference, by name or position."
        raise DataError(f"{error.problem} {remedy}") from None
    question = (
        find_column(key, wanted.question)
        if wanted.question
        else roles.question_column(key, references)
    )
    check_texts(key, references)
    log.info(
        "%s: references in %s", key.name, ", ".join(describe_column(key, it) for it in references)
    )
    cases: dict[int, Case] = {}
    for row in key.rows():
        is_top = key.header is None and not cases
        remedy = f" If the row is a header, set --key-header-row {row.line}." * is_top
        column = _column_for(form, row.cells[link], key.where(row.line), remedy)
        earlier = cases[column].references if column in cases else ()
        asked = row.cells[link if question is None else question]
        cases[column] = Case("", earlier + references_in(key, row, references), asked)
    return cases


def _worths(form: Table, key: Table, link: int, wanted: Wanted) -> dict[int, float]:
    """Each question's marks, if the key has a column of them."""
    taken = [link, *(find_column(key, name) for name in wanted.references)]
    names = enumerate(map(name_key, key.header or ()))
    named = [at for at, name in names if re.fullmatch(_WEIGHTS, name) and at not in taken]
    worths: dict[int, float] = {}
    for row in key.rows() if named else ():
        if (worth := parse_number(cell := row.cells[named[0]])) is not None and worth > 0:
            worths[_column_for(form, row.cells[link], key.name)] = worth
        elif cell.strip():
            log.warning(
                "%s: %.40r is no number of marks above 0, so the reference decides what the "
                "question is worth.",
                *(key.where(row.line), cell),
            )
    return worths


def _column_for(form: Table, name: str, place: str, remedy: str = "") -> int:
    header = list(form.header or ())
    found = [at for at, each in enumerate(header) if each.strip() == name.strip()]
    found = found or [at for at, each in enumerate(header) if _loosely(each) == _loosely(name)]
    if not name.strip():
        raise DataError(f"{place}: the question is empty. Fill it in, or delete the row.")
    if len(found) == 1:
        return found[0]
    close = difflib.get_close_matches(name, header, n=1)
    hint = (
        f"The nearest is {close[0]!r}." if close and not found else f"It has {list_columns(form)}."
    )
    raise DataError(
        f"{place}: {form.name} has {'several columns' if found else 'no column'} named {name!r}. "
        f"Write each question in the key as it is written in the form's header. {hint}{remedy}"
    )


def _loosely(question: str) -> str:
    """Without case, spaces and punctuation, but 6 + 2 is not 6 - 2."""
    return re.sub(r"[\s?!:;'’\"“”]|[.,](?!\d)", "", question.casefold())
