"""Finds the columns of a table that hold the two texts and the label."""

import re
from collections.abc import Collection

from treesim.data.tables import Table, holds_numbers, name_key
from treesim.errors import DataError

_TEXT_NAMES = [("a", "b"), ("first", "second"), ("left", "right"), ("premise", "hypothesis")] + [
    (stem + one, stem + other)
    for stem in ("sentence", "sent", "text", "question", "s")
    for one, other in ("12", "ab")
]
_LABEL_NAMES = (
    *("gold", "label", "score", "similarity", "sim", "relatedness", "rating"),
    *("goldscore", "similarityscore", "relatednessscore"),
)
_IDENTIFIER = re.compile(r"(.*[\W_])?(id|idx|index)|row|no\.?|#|unnamed: \d+|", re.IGNORECASE)

# Names that show a first row to be a header.
KNOWN_NAMES = frozenset(_LABEL_NAMES).union(*_TEXT_NAMES)


def find_column(table: Table, wanted: str | int) -> int:
    """The index of a column given by its name, in any case, or by its position from 1."""
    wanted, header = str(wanted), table.header or ()
    matches = [index for index, name in enumerate(header) if name == wanted] or [
        index for index, name in enumerate(header) if name_key(name) == name_key(wanted)
    ]
    if len(matches) == 1:
        return matches[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= table.width:
        return int(wanted) - 1
    problem = "several columns" if matches else "no column"
    raise DataError(
        f"{table.path} has {problem} named {wanted!r}. Give a name, or a position from 1 to "
        f"{table.width}. Its columns are {list_columns(table)}."
    )


def guess_texts(table: Table, taken: Collection[int]) -> tuple[int, int] | None:
    """The two text columns, when names or contents leave no doubt."""
    keys = [name_key(name) for name in table.header or ()]
    named = [names for names in _TEXT_NAMES if all(keys.count(name) == 1 for name in names)]
    if len(named) == 1:
        return keys.index(named[0][0]), keys.index(named[0][1])
    texts = [
        column
        for column in _candidates(table, taken)
        if not holds_numbers(table.rows, column) and _name(table, column) not in _LABEL_NAMES
    ]
    if len(texts) > 2:
        texts = [column for column in texts if _holds_phrases(table, column)]
    return (texts[0], texts[1]) if len(texts) == 2 else None


def guess_label(table: Table, taken: Collection[int]) -> int | None:
    """The label column, when names or contents leave no doubt."""
    free = [column for column in range(table.width) if column not in taken]
    named = [column for column in free if _name(table, column) in _LABEL_NAMES]
    numeric = [column for column in _candidates(table, taken) if holds_numbers(table.rows, column)]
    labels = [column for column in named if column in numeric] or named or numeric
    return labels[0] if len(labels) == 1 else None


def describe_column(table: Table, column: int) -> str:
    name = table.header[column].strip() if table.header else ""
    return repr(name) if name else f"column {column + 1}"


def list_columns(table: Table) -> str:
    listed = ", ".join(describe_column(table, column) for column in range(table.width))
    return listed if table.header else f"{listed} (no header was found)"


def _name(table: Table, column: int) -> str:
    return name_key(table.header[column]) if table.header else ""


def _candidates(table: Table, taken: Collection[int]) -> list[int]:
    """The columns that are free, hold something and are not named as identifiers."""
    return [
        column
        for column in range(table.width)
        if column not in taken
        and any(row.cells[column].strip() for row in table.rows)
        and not (table.header and _IDENTIFIER.fullmatch(table.header[column].strip()))
    ]


def _holds_phrases(table: Table, column: int) -> bool:
    return 2 * sum(len(row.cells[column].split()) > 1 for row in table.rows) > len(table.rows)
