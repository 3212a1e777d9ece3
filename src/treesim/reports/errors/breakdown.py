"""A system's test figures for each group of pairs, as the report and wandb show them."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from treesim.errors import ConfigError
from treesim.metrics.measures import auc, pearson
from treesim.reports.errors.traits import DEPTH, LENGTH, NEGATED, TRAITS
from treesim.tables.cells import name_key, parse_number

log = logging.getLogger(__name__)

MOST_GROUPS = 20
_ALL, _EMPTY = "all pairs", "(empty)"
_TITLES = {LENGTH: "words in the longer text", DEPTH: "tree depth", NEGATED: "negation"}
_NEGATED = {0: "neither text", 1: "one text", 2: "both texts"}

# By what they divide and by name, the rows that each group holds.
Groups = dict[tuple[str, str], np.ndarray]


def column_named(name: str, columns: Iterable[str]) -> str | None:
    alike = [each for each in columns if name_key(each) == name_key(name)]
    return name if name in alike else next(iter(alike), None)


def require_columns(names: Iterable[str], columns: Sequence[str]) -> None:
    for name in names:
        if (found := column_named(name, columns)) is None:
            raise ConfigError(
                f"The test pairs have no column {name!r} by which to break down the errors. "
                f"Choose from {', '.join(columns)}."
            )
        renamed = rf"{re.escape(found)}_[2-9]"
        if others := [each for each in columns if re.fullmatch(renamed, each, re.IGNORECASE)]:
            log.warning(
                "The errors are broken down by %r. A column of yours whose name was taken is now "
                "%s. Name that if you meant it.",
                found,
                " or ".join(map(repr, others)),
            )


def groups_of(pairs: pd.DataFrame, by: Sequence[str]) -> Groups:
    """`pairs` has the columns of `predictions.tsv`. A name in `by` that it lacks is left out."""
    named = filter(None, (column_named(name, pairs) for name in by))
    groups = {(_ALL, "all"): np.arange(len(pairs))}
    for column in dict.fromkeys([*(name for name in TRAITS if name in pairs), *named]):
        taken = column in (_ALL, *_TITLES.values())
        title = f"{column} (your column)" if taken else _TITLES.get(column, column)
        groups |= {(title, name): rows for name, rows in _divided(column, pairs[column])}
    return groups


def breakdown(
    groups: Groups, gold: np.ndarray, seeds: np.ndarray, test: Mapping[str, Any]
) -> pd.DataFrame:
    """`seeds` has a row of scores for each run, and each figure is their mean.

    `test` is a run's own figures, which show what can be said of these labels.
    """
    name, measure = ("auc", auc) if "auc" in test else ("pearson", pearson)
    records = []
    for (title, group), rows in groups.items():
        record = {"by": title, "group": group, "pairs": len(rows)}
        record[name] = float(np.mean([measure(scores[rows], gold[rows]) for scores in seeds]))
        if test.get("mae") is not None:
            errors = seeds[:, rows] - gold[rows]
            record |= {"mae": np.abs(errors).mean(), "bias": errors.mean()}
        records.append(record)
    return pd.DataFrame(records)


def _divided(column: str, values: pd.Series) -> Iterator[tuple[str, np.ndarray]]:
    codes, distinct = pd.factorize(values)
    texts = ["" if (text := str(each).strip()) == _EMPTY else text for each in distinct]
    cells = np.array(texts, object)[codes]
    numbers = np.array([parse_number(text) if text else None for text in texts], float)[codes]
    filled = cells != ""
    if not np.isfinite(numbers[filled]).all():
        yield from _by_name(cells)
    elif column == NEGATED:
        yield from ((_NEGATED[it], np.flatnonzero(numbers == it)) for it in np.unique(numbers))
    elif filled.any():
        yield from _by_number(numbers, cells, column in TRAITS)
    if not filled.all():
        yield _EMPTY, np.flatnonzero(~filled)


def _by_name(cells: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    names = pd.Series(cells[cells != ""]).value_counts(sort=False)
    names = names.sort_values(ascending=False, kind="stable").index
    shown = MOST_GROUPS - (len(names) > MOST_GROUPS)
    for name in names[:shown]:
        yield name, np.flatnonzero(cells == name)
    if len(rest := names[shown:]):
        yield f"({len(rest):,} others)", np.flatnonzero(pd.Series(cells).isin(rest))


def _by_number(
    numbers: np.ndarray, cells: np.ndarray, in_quarters: bool
) -> Iterator[tuple[str, np.ndarray]]:
    """A few distinct numbers may be codes, so each is a group."""
    tops = np.unique(known := numbers[~np.isnan(numbers)])
    if in_quarters or len(tops) > MOST_GROUPS:
        tops = np.unique(np.quantile(known, [0.25, 0.5, 0.75, 1], method="lower"))
    places = np.searchsorted(tops, numbers)
    for place in range(len(tops)):
        rows = np.flatnonzero(places == place)
        ends = dict.fromkeys(rows[[numbers[rows].argmin(), numbers[rows].argmax()]])
        yield " to ".join(cells[list(ends)]), rows
