"""A data set made of the user's own files of labelled pairs."""

import logging
import math
import re
from collections.abc import Sequence
from dataclasses import replace

from treesim.data.columns import (
    KNOWN_NAMES,
    check_single,
    check_texts,
    describe_column,
    find_column,
    free_name,
    guess_label,
    guess_texts,
    list_columns,
)
from treesim.data.languages import checked_languages, sides_in_order
from treesim.data.overlap import remove_overlap
from treesim.data.pairs import Dataset, Pair, Scale, gold_scores
from treesim.errors import DataError
from treesim.tables.cells import parse_number
from treesim.tables.read.reading import open_table
from treesim.tables.table import Reading, Row, Table

log = logging.getLogger(__name__)

_NAME_COLUMNS = "data.columns=[A,B,LABEL]"

Columns = dict[str, list[str]]


def load_files(
    train: str | None,
    val: str | None,
    test: str | None,
    low: float,
    high: float,
    columns: Sequence[str] | None = None,
    domain_column: str | None = None,
    languages: Sequence[str] = ("en", "en"),
    order_sides: bool = False,
    sheet: str | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
) -> Dataset:
    """Read the files that are given, and take validation and test pairs out of training.

    `columns` are the two texts and the label, by name or by position from 1.
    """
    if train is None and val is None and test is None:
        raise DataError("No file was given. Set data.train=FILE to train, or data.test=FILE.")
    if columns is not None and (isinstance(columns, str) or len(columns) != 3):
        raise DataError(f"Name two text columns and a label, as {_NAME_COLUMNS}, not {columns}.")
    scale = _checked_scale(low, high)
    codes = checked_languages(languages)
    reading = Reading(sheet, delimiter, encoding, header_row, config_group="data")
    known_names = KNOWN_NAMES.union(map(str, columns or ()))

    def read(path: str | None) -> tuple[list[Pair], Columns]:
        if path is None:
            return [], {}
        with open_table(str(path), reading, known_names) as table:
            pairs, others = _read_pairs(table, scale, columns, domain_column)
        pairs = [replace(pair, languages=codes) for pair in pairs]
        return sides_in_order(pairs) if order_sides else pairs, others

    (all_train, _), (val_pairs, _), (test_pairs, others) = map(read, (train, val, test))
    train_pairs = remove_overlap(all_train, [*val_pairs, *test_pairs])
    if all_train and not train_pairs:
        raise DataError(
            f"Every pair of {train} is also a validation or test pair, which leaves nothing to "
            "train on. Give data.val and data.test other pairs, or leave them out."
        )
    removed = len(all_train) - len(train_pairs)
    return Dataset(
        "file",
        scale,
        train_pairs,
        val_pairs,
        test_pairs,
        overlap_removed=removed,
        test_columns=others,
    )


def _checked_scale(low: object, high: object) -> Scale:
    if isinstance(low, int | float) and isinstance(high, int | float) and 0 < high - low < math.inf:
        return Scale(float(low), float(high))
    raise DataError(
        f"data.low={low} and data.high={high} are not a scale. Give two numbers, the lower first."
    )


def _read_pairs(
    table: Table, scale: Scale, columns: Sequence[str] | None, domain_column: str | None
) -> tuple[list[Pair], Columns]:
    """The pairs, and the cells of the columns that hold neither a text nor the label."""
    domain = None if domain_column is None else find_column(table, domain_column)
    first, second, label = chosen = _choose_columns(table, columns, domain)
    check_single(table, [first, second])
    check_texts(table, [first, second])
    log.info(
        "%s: %d pairs, with texts in %s and %s and labels in %s",
        table.name,
        table.count,
        *(describe_column(table, column) for column in chosen),
    )
    pairs: list[Pair] = []
    others: dict[int, list[str]] = {it: [] for it in range(table.width) if it not in chosen}
    for row in table.rows():
        texts = _cell(table, row, first, "text"), _cell(table, row, second, "text")
        source = "" if domain is None else _cell(table, row, domain, "domain")
        gold = _label(table, row, label, scale)
        pairs.append(Pair(*texts, gold, subset=source or "all", domain=source))
        for column, cells in others.items():
            cells.append(row.texts[column])
    _warn_if_scale_is_too_wide(table.name, pairs, scale)
    header = [name.strip() for name in table.header or [""] * table.width]
    named: Columns = {}
    for column, cells in others.items():
        if header[column] or any(cells):
            named[free_name(header[column] or f"column {column + 1}", named)] = cells
    return pairs, named


def _choose_columns(table: Table, columns: Sequence[str] | None, domain: int | None) -> list[int]:
    if columns is not None:
        chosen = [find_column(table, column) for column in columns]
        if len(set(chosen)) < len(chosen):
            raise DataError(f"{columns} repeats a column. Name three, as {_NAME_COLUMNS}.")
        return chosen
    taken = [] if domain is None else [domain]
    texts = guess_texts(table, taken)
    label = None if texts is None else guess_label(table, [*taken, *texts])
    if texts is None or label is None:
        missing = "two texts" if texts is None else "label"
        raise DataError(
            f"{table.name}: cannot tell where to find the {missing} among {list_columns(table)}. "
            f"Each row needs two texts and a number: set {_NAME_COLUMNS}, by name or by position "
            "from 1."
        )
    return [*texts, label]


def _cell(table: Table, row: Row, column: int, role: str) -> str:
    cell = row.texts[column].strip()
    if not cell:
        setting = "data.domain_column=NAME" if role == "domain" else _NAME_COLUMNS
        raise DataError(
            f"{table.where(row.line)}: the {role} in {describe_column(table, column)} is "
            f"empty. Fill it in, delete the row, or choose another column with {setting}."
        )
    return cell


def _label(table: Table, row: Row, column: int, scale: Scale) -> float:
    cell = _cell(table, row, column, "label")
    subject = f"{table.where(row.line)}: the label {cell!r}"
    label = parse_number(cell)
    if label is None:
        raise DataError(
            f"{subject} in {describe_column(table, column)} is not a number. Correct it, or "
            f"choose another column with {_NAME_COLUMNS}."
        )
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell) and label * 1000 <= scale.high:
        raise DataError(
            f"{subject} could be {label:g} or {label * 1000:g}. Write it without a comma."
        )
    if not scale.low <= label <= scale.high:
        raise DataError(
            f"{subject} is off the scale of {scale.low:g} to {scale.high:g}. Correct it, or give "
            "your scale with data.low=LOWEST data.high=HIGHEST."
        )
    return label


def _warn_if_scale_is_too_wide(path: str, pairs: Sequence[Pair], scale: Scale) -> None:
    """Labels from 0 to 1 fit the default scale too, and would pass unnoticed."""
    labels = gold_scores(pairs)
    if len(labels) >= 10 and labels.max() - labels.min() <= (scale.high - scale.low) / 4:
        log.warning(
            "%s: labels run only from %g to %g on a scale of %g to %g. If yours is another "
            "scale, set data.low= and data.high=.",
            *(path, labels.min(), labels.max(), scale.low, scale.high),
        )
