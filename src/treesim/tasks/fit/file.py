"""From a file of labelled pairs to a saved model. Inputs are checked before a model is loaded."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from treesim.data.columns import (
    KNOWN_NAMES,
    check_texts,
    describe_column,
    find_column,
    guess_label,
    list_columns,
    text_columns,
)
from treesim.data.pairs import Pair
from treesim.errors import DataError, ModelError
from treesim.resources.model_folder import INDEX, SHIPPED, check_replaceable, find_model
from treesim.scorer.adaptation import Adaptation, adapt
from treesim.scorer.loading import load_scorer
from treesim.tables.read.reading import open_table
from treesim.tables.table import Reading, Table
from treesim.tasks.fit.labels import Entry, read_labels

log = logging.getLogger(__name__)


def fit_file(
    path: Path,
    reading: Reading,
    model: str,
    folder: Path,
    *,
    columns: Sequence[str] | None,
    label: str | None,
    scale: Sequence[float] | None,
    positive_from: float | None,
    device: str = "cpu",
    trust_code: bool = False,
) -> Adaptation:
    """Adapt `model` to the file's labels, and save the result in `folder`."""
    _check_destination(folder, model)
    names = KNOWN_NAMES.union(columns or (), [label] if label else [])
    with open_table(path, reading, names) as table:
        first, second = text_columns(table, columns)
        check_texts(table, [first, second])
        labels = _label_column(table, label, (first, second))
        entries = [
            Entry(row.line, Pair(row.cells[first], row.cells[second]), row.cells[labels])
            for row in table.rows()
        ]
    labelled = read_labels(entries, table.source.unit, scale, positive_from)
    base = load_scorer(model, device=device, trust_code=trust_code)
    pairs = [replace(pair, languages=base.languages) for pair in labelled.pairs]
    adaptation = adapt(base, replace(labelled, pairs=pairs))
    adaptation.scorer.save(folder)
    return adaptation


def default_folder(path: Path) -> Path:
    return Path("adapted-model" if str(path) == "-" else f"{path.stem}-model")


def _check_destination(folder: Path, model: str) -> None:
    place = folder.resolve()
    for kept in model, *SHIPPED:
        if place.is_relative_to(find_model(kept).resolve()):
            raise ModelError(f"Saving in {folder} would alter the model {kept}. Name a new folder.")
    if place == Path.cwd():
        raise ModelError("A model cannot replace the working folder. Name a new folder with -o.")
    check_replaceable(folder)
    parent = next(parent for parent in place.parents if parent.exists())
    if not (parent.is_dir() and os.access(parent, os.W_OK | os.X_OK)):
        raise ModelError(
            f"{folder} cannot be made, because {parent} is not a folder that you may write in. "
            "Name another place with -o."
        )
    if (folder / INDEX).exists():
        log.info("The new model will replace the one in %s.", folder)


def _label_column(table: Table, wanted: str | None, texts: tuple[int, int]) -> int:
    if wanted is not None:
        if (column := find_column(table, wanted)) in texts:
            raise DataError(
                f"{describe_column(table, column)} cannot be both a text and the label. "
                "Name the texts with --columns, and another column with --label."
            )
        return column
    guess = guess_label(table, texts)
    if guess is None and (guess := _percentage_column(table, texts)) is None:
        raise DataError(
            f"It is not clear which column of {table.name} holds the labels. Name it with "
            f"--label. The columns are {list_columns(table)}."
        )
    log.info("Taking the labels from %s.", describe_column(table, guess))
    return guess


def _percentage_column(table: Table, texts: tuple[int, int]) -> int | None:
    columns = [
        column
        for column in range(table.width)
        if column not in texts
        and 2 * sum(row.cells[column].rstrip().endswith("%") for row in table.preview)
        > len(table.preview)
    ]
    return columns[0] if len(columns) == 1 else None
