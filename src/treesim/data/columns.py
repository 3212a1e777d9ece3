"""Finds the columns of a table that hold the texts and the label."""

import ast
import json
import logging
import re
from collections.abc import Callable, Collection, Sequence
from itertools import chain, count
from typing import Any

from treesim.errors import DataError
from treesim.tables import limits
from treesim.tables.cells import (
    cell_text,
    holds_flags,
    holds_numbers,
    holds_phrases,
    holds_stamps,
    name_key,
)
from treesim.tables.chats import chat_texts
from treesim.tables.read.memories.languages import covers, language_of, normalise
from treesim.tables.table import Row, Table

log = logging.getLogger(__name__)

_TEXT_NAMES = [("a", "b"), ("first", "second"), ("left", "right"), ("premise", "hypothesis")] + [
    (stem + one, stem + other)
    for stem in ("sentence", "sent", "text", "question", "s")
    for one, other in ("12", "ab")
]
# A text, and what it is judged against.
_JUDGED_NAMES = [
    (text, reference)
    for text in ("answer", "studentanswer", "response", "candidate", "hypothesis", "prediction")
    for reference in ("reference", "referenceanswer", "modelanswer", "correctanswer", "expected")
]
_SINGLE_NAMES = ("text", "sentence", "query", "question")
_LABEL_NAMES = (
    *("gold", "label", "score", "similarity", "sim", "relatedness", "rating"),
    *("goldscore", "similarityscore", "relatednessscore"),
)
# These could name other things too, so their columns must hold numbers, or yes and no.
_VERDICT_NAMES = (
    *("duplicate", "isduplicate", "correct", "iscorrect", "match", "ismatch", "same", "similar"),
    *("grade", "mark", "marks", "points"),
)
_IDENTIFIER = re.compile(r"(.*[\W_])?(id|idx|index)|row|no\.?|#|unnamed: \d+|", re.IGNORECASE)

# Names that show a first row to be a header.
KNOWN_NAMES = frozenset(_LABEL_NAMES).union(*_TEXT_NAMES)


def text_columns(table: Table, wanted: Sequence[str] | None) -> list[int]:
    """The column of the text, then those of its references."""
    if wanted:
        columns = [find_column(table, name) for name in wanted]
        if len(set(columns)) < max(2, len(columns)):
            raise DataError(
                f"Name two or more different columns, as --columns A B. {table.name} has "
                f"{list_columns(table)}."
            )
        check_single(table, columns[:1])
        return columns
    if table.width == 1:
        raise DataError(
            f"{table.name} has only one column, and a pair needs two. If its columns are "
            "separated by another character, name it with --delimiter."
        )
    guess = guess_texts(table, ())
    if guess is None:
        raise DataError(
            f"{table.name}: cannot tell which two columns hold the texts among "
            f"{list_columns(table)}. Choose them with --columns A B, by name or by position from 1."
        )
    check_single(table, guess[:1])
    log.info("%s: comparing %s with %s", table.name, *(describe_column(table, c) for c in guess))
    return list(guess)


def text_column(table: Table, wanted: str | None, option: str = "--column") -> int:
    """The one column of texts. `option` is how the user would name it."""
    column = _text_column(table, wanted, option)
    check_single(table, [column])
    return column


def _text_column(table: Table, wanted: str | None, option: str) -> int:
    if wanted is not None:
        return find_column(table, wanted)
    if table.width == 1:
        return 0
    column = table.source.main_column
    if column is None:
        texts = _texts(table, (), most=1)
        if len(texts) > 1:
            texts = [column for column in texts if column_key(table, column) in _SINGLE_NAMES]
        if len(texts) != 1:
            raise DataError(
                f"{table.name}: cannot tell which column holds the texts among "
                f"{list_columns(table)}. Choose it with {option} NAME, or by position from 1."
            )
        column = texts[0]
    log.info(
        "%s: texts are in %s (%s changes that)", table.name, describe_column(table, column), option
    )
    return column


def search_columns(table: Table, wanted: str | None, option: str = "--column") -> list[int]:
    """The columns to search. In a memory, those of a whole language unless a region is named."""
    first, languages = text_column(table, wanted, option), table.source.languages
    if languages is None:
        return [first]
    code = language_of(languages[first]) if wanted is None else normalise(wanted)
    columns = _language_columns(table, code) or [first]
    return [columns[0], *(c for c in columns[1:] if "-" in code or c not in table.source.repeats)]


def check_texts(table: Table, columns: Sequence[int]) -> None:
    """Refuse a text that is too long to score, and an object."""
    for column in columns:
        for row in table.rows() if column in table.source.nested else ():
            texts_in(table, row, column)
        length, line = table.longest[column]
        if length > limits.MAX_TEXT_CHARACTERS:
            raise DataError(
                f"{table.where(line)}: the text in {describe_column(table, column)} has "
                f"{length:,} characters, and the limit is {limits.MAX_TEXT_CHARACTERS:,}. Split it "
                "into shorter texts."
            )


def check_single(table: Table, columns: Sequence[int]) -> None:
    """Refuse a list or an object where each cell must be one text."""
    for column in set(columns).intersection(table.source.nested):
        for row in table.rows():
            if row.values and isinstance(value := row.values[column], list | dict):
                raise DataError(
                    f"{table.where(row.line)}: {describe_column(table, column)} holds "
                    f"{'a list' if isinstance(value, list) else 'an object'} where one text is "
                    "needed. Put one text in each cell, or choose another column among "
                    f"{list_columns(table)}."
                )


def texts_in(table: Table, row: Row, column: int) -> list[str]:
    """The cell's text, or each item of its list."""
    cell = row.texts[column]
    if "[" not in cell and "{" not in cell and column not in table.source.nested:
        return [cell]
    value = cell if row.values is None else row.values[column]
    items: list[Any] = value if isinstance(value, list) else _listed(cell) or [value]
    if len(replies := chat_texts(value) or []) == 1:
        return replies
    if replies or any(isinstance(item, dict | list | tuple) for item in items):
        held = "several replies" if replies else "an object or a nested list"
        raise DataError(
            f"{table.where(row.line)}: {describe_column(table, column)} holds {held}. Give a text, "
            "or a list of texts."
        )
    return [cell] if items == [value] else list(map(cell_text, items))


def _listed(cell: str) -> list[str] | None:
    """A list of strings as JSON or pandas writes it. "[1, 2]" may be one answer, so it stays."""
    if not re.fullmatch(r"\[\s*(['\"].*['\"]\s*)?\]", cell := cell.strip(), re.DOTALL):
        return None
    parsers: list[Callable[[str], Any]] = [json.loads, ast.literal_eval]
    for parse in parsers:
        try:
            items = parse(cell)
        except (ValueError, SyntaxError, RecursionError):
            continue
        # NumPy writes no commas, and Python would join its strings into one.
        joined = len(items) == 1 and re.search(r"['\"]\s+['\"]", cell)
        return None if joined or not all(isinstance(it, str) for it in items) else items or [""]
    return None


def find_column(table: Table, wanted: str | int) -> int:
    """The index of a column given by its name, in any case, or by its position from 1."""
    wanted, header = str(wanted), table.header or ()
    key = name_key(wanted)
    matches = [index for index, name in enumerate(header) if name == wanted] or [
        index for index, name in enumerate(header) if key and name_key(name) == key
    ]
    matches = matches or _language_columns(table, normalise(wanted))[:1]  # `en` finds `en-GB`
    if len(matches) == 1:
        return matches[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= table.width:
        return int(wanted) - 1
    problem = "several columns" if matches else "no column"
    raise DataError(
        f"{table.name} has {problem} named {wanted!r}. Give a name, or a position from 1 to "
        f"{table.width}. Its columns are {list_columns(table)}."
    )


def guess_texts(table: Table, taken: Collection[int]) -> tuple[int, int] | None:
    """The two text columns, when names or contents leave no doubt."""
    if (languages := table.source.languages) is not None:
        left_out = {*taken, *table.source.repeats}
        texts = [column for column, code in enumerate(languages) if code and column not in left_out]
        return (texts[0], texts[1]) if len(texts) == 2 else None
    keys = [name_key(name) for name in table.header or ()]
    named = [names for names in _TEXT_NAMES if all(keys.count(name) == 1 for name in names)]
    named = named or [
        (text, reference)
        for text, reference in _JUDGED_NAMES
        # Beside `reference 2`, the user must say which references count.
        if keys.count(text) == keys.count(reference) == sum(reference in key for key in keys) == 1
    ]
    if len(named) == 1:
        return keys.index(named[0][0]), keys.index(named[0][1])
    # Lists are references, so they come last.
    texts = sorted(_texts(table, taken, most=2), key=lambda column: column in table.source.nested)
    return (texts[0], texts[1]) if len(texts) == 2 else None


def guess_label(table: Table, taken: Collection[int]) -> int | None:
    """The column of numbers, or of yes and no, when names or contents leave no doubt."""
    free = [column for column in range(table.width) if column not in taken]
    named = [column for column in free if column_key(table, column) in _LABEL_NAMES]
    numeric = [c for c in _candidates(table, taken) if holds_numbers(table.preview, c)]
    flags = [column for column in _candidates(table, taken) if holds_flags(table.preview, column)]
    verdicts = [column for column in numeric + flags if column_key(table, column) in _VERDICT_NAMES]
    labels = [c for c in named if c in numeric] or named or verdicts or numeric or flags
    return labels[0] if len(labels) == 1 else None


def free_name(name: str, taken: Collection[str]) -> str:
    """`name`, or `name_2` and so on if another column could be mistaken for it."""
    keys = {name_key(each) or each for each in taken}
    names = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(each for each in names if (name_key(each) or each) not in keys)


def describe_column(table: Table, column: int) -> str:
    name = table.header[column].strip() if table.header else ""
    return repr(name) if name else f"column {column + 1}"


def list_columns(table: Table) -> str:
    listed = ", ".join(describe_column(table, column) for column in range(table.width))
    return listed if table.header else f"{listed} (no header was found)"


def _language_columns(table: Table, code: str) -> list[int]:
    return [c for c, each in enumerate(table.source.languages or ()) if covers(code, each)]


def column_key(table: Table, column: int) -> str:
    return name_key(table.header[column]) if table.header else ""


def _candidates(table: Table, taken: Collection[int]) -> list[int]:
    """The columns that are free, hold something and are not named as identifiers."""
    return [
        column
        for column in range(table.width)
        if column not in taken
        and any(row.cells[column].strip() for row in table.preview)
        and not (table.header and _IDENTIFIER.fullmatch(table.header[column].strip()))
    ]


def _texts(table: Table, taken: Collection[int], most: int) -> list[int]:
    """The columns of words, or just those of phrases if there would be more than `most`."""
    rows = table.preview
    texts = [
        column
        for column in _candidates(table, taken)
        if holds_phrases(rows, column, words=1)
        and not (holds_numbers(rows, column) or holds_flags(rows, column))
        and not holds_stamps(rows, column)
        and (column_key(table, column) not in _LABEL_NAMES or holds_phrases(rows, column, words=3))
    ]
    return [c for c in texts if holds_phrases(rows, c)] if len(texts) > most else texts
