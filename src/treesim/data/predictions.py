"""Files of predictions: a run's own, and another system's, lined up with the test pairs."""

import logging
import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from treesim.data.benchmarks.submissions import TASKS, InputFile, input_files
from treesim.data.columns import (
    KNOWN_NAMES,
    describe_column,
    find_column,
    guess_texts,
    list_columns,
)
from treesim.data.pairs import Dataset, Pair
from treesim.errors import DataError
from treesim.tables.cells import guard, holds_numbers, name_key, parse_number, unguard
from treesim.tables.read.reading import open_table
from treesim.tables.read.text_file import open_text
from treesim.tables.table import Reading, Table

log = logging.getLogger(__name__)

# The likeliest first: beside `predicted` or `similarity`, a `score` is usually the gold one.
_SCORE_NAMES = ("predicted", "prediction", "predictions", "pred", "similarity", "score")
_NUMBERS = re.compile(r"\s*([-+]?[\d.]+(e[-+]?\d+)?|nan)(\s+[\d.]+)?\s*", re.IGNORECASE)

Line = tuple[str, str]  # a score as written, and its place for messages
Texts = tuple[str, str]


def write_run_predictions(path: Path, table: pd.DataFrame) -> None:
    """A text that a spreadsheet would run as a formula gets a ' in front."""
    table = table.rename(columns=guard)
    texts = {name: it.map(guard) for name, it in table.items() if not is_numeric_dtype(it)}
    # A carriage return is quoted only if it is part of the line ending.
    newline = (
        "\r\n" if any("\r" in text for each in (texts, *texts.values()) for text in each) else "\n"
    )
    pd.DataFrame(dict(table.items()) | texts).to_csv(
        path, sep="\t", index=False, lineterminator=newline
    )


def read_run_predictions(path: Path) -> pd.DataFrame:
    """Every cell as text, since a sentence such as "NA" or "12" is still text."""
    table = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)
    return table.map(unguard).rename(columns=unguard)


def read_predictions(path: Path, data: Dataset, score_column: str | None = None) -> np.ndarray:
    """A score for each test pair, from a list of scores, a folder of such lists, or a table."""
    if not path.exists():
        raise DataError(f"There is no file or folder {path}. Correct predictions=.")
    files = input_files(data)
    inputs = [pair for file in files for pair in file.pairs] or data.test
    if path.is_dir():
        lines = _read_folder(path, files)
    elif score_column is None and _is_list(path):
        lines = _by_position(_read_list(path), inputs, str(path))
    else:
        lines = _read_table(path, inputs, score_column)
    return np.array([_score(*line) for line in lines])


def _score(text: str, place: str) -> float:
    score = parse_number(text)
    if score is None or not math.isfinite(score):
        raise DataError(f"{place}: {text[:40]!r} is not a score. Every test pair needs a number.")
    return score


def _read_folder(folder: Path, files: Sequence[InputFile]) -> list[Line]:
    if not files:
        raise DataError(
            f"{folder} is a folder, and a folder of predictions can be used only with "
            f"data={', '.join(TASKS)}. Name one file."
        )
    outputs = [
        path
        for path in sorted(folder.iterdir())
        if path.is_file() and not re.search(r"^\.|(^|\.)(gs|input)\.", path.name)
    ]
    lines = []
    for file in files:
        pattern = rf"(?<![a-z0-9]){re.escape(file.name)}(?![a-z0-9])"
        found = [path for path in outputs if re.search(pattern, path.name.lower())]
        if len(found) != 1:
            names = ", ".join(path.name for path in found) or "no file"
            raise DataError(
                f"{folder} has {names} for {file.name}. It needs one, such as {file.output_name}."
            )
        lines += _by_position(_read_list(found[0]), file.pairs, str(found[0]))
    return lines


def _is_list(path: Path) -> bool:
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as file:
        start = file.read(4096).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return bool(start and _NUMBERS.fullmatch(start.splitlines()[0].decode("latin-1")))


def _read_list(path: Path) -> list[Line]:
    """A blank line keeps its place. A confidence after the score is ignored, as SemEval did."""
    rows = [line.split() for line in open_text(path, str(path), Reading()).lines()]
    for number, row in enumerate(rows, start=1):
        if len(row) > 2:
            raise DataError(f"{path}, line {number}: expected a score, and at most a confidence.")
    if paired := [parse_number(row[0]) for row in rows if len(row) == 2]:
        whole = sorted(n for n in paired if n is not None and n.is_integer())
        if len(set(whole)) == len(paired) > 6 and np.median(np.diff(whole)) <= 2:
            raise DataError(
                f"{path} seems to start each line with a number for the pair, where the score "
                "should be. To read the second column, add score_column=2."
            )
    return [(row[0] if row else "", f"{path}, line {n}") for n, row in enumerate(rows, start=1)]


def _by_position(lines: Sequence[Line], inputs: Sequence[Pair], name: str) -> list[Line]:
    """The lines of the scored pairs, whether or not the unscored ones have lines too."""
    scored = [row for row, pair in enumerate(inputs) if pair.gold is not None]
    filled = max((row + 1 for row, (text, _) in enumerate(lines) if text), default=0)
    if filled <= len(inputs) <= len(lines):
        return [lines[row] for row in scored]
    if filled == len(scored):
        return list(lines[:filled])
    whole = f", or for all {len(inputs):,} input lines" if len(inputs) > len(scored) else ""
    raise DataError(
        f"{name} has {filled:,} scores. It needs one for each of the {len(scored):,} test "
        f"pairs{whole}, in order. Check that data= names the data that was scored."
    )


def _read_table(path: Path, inputs: Sequence[Pair], wanted: str | None) -> list[Line]:
    known_names = KNOWN_NAMES.union(_SCORE_NAMES, [wanted] if wanted else [])
    with open_table(path, Reading(), known_names) as table:
        column = _score_column(table) if wanted is None else find_column(table, wanted)
        texts = guess_texts(table, [column])
        rows = list(table.rows())
    log.info(
        "%s: scores are in %s, and are matched to the test pairs by %s",
        *(table.name, describe_column(table, column), "their texts" if texts else "position"),
    )
    lines = [(row.cells[column].strip(), table.where(row.line)) for row in rows]
    if texts is None:
        return _by_position(lines, inputs, table.name)
    keys = [_key(row.texts[texts[0]], row.texts[texts[1]]) for row in rows]
    if keys == [_key(pair.first, pair.second) for pair in inputs]:
        return _by_position(lines, inputs, table.name)
    return _by_texts(lines, keys, [pair for pair in inputs if pair.gold is not None], table.name)


def _score_column(table: Table) -> int:
    names = [name_key(name) for name in table.header or [""] * table.width]
    numeric = [column for column in range(table.width) if holds_numbers(table.preview, column)]
    for name in _SCORE_NAMES:
        # A stray word in such a column should be reported, not lead to another column.
        if names.count(name) == 1:
            column = names.index(name)
            if any(parse_number(row.cells[column]) is not None for row in table.preview):
                return column
    unnamed = [column for column in numeric if names[column] not in (*KNOWN_NAMES, "id", "pairid")]
    if len(unnamed) != 1:
        raise DataError(
            f"{table.name}: cannot tell which column holds the system's scores among "
            f"{list_columns(table)}. Set score_column, to a name or a position from 1."
        )
    return unnamed[0]


def _by_texts(
    lines: Sequence[Line], keys: Sequence[Texts], test: Sequence[Pair], name: str
) -> list[Line]:
    offered: dict[Texts, list[Line]] = defaultdict(list)
    for key, line in zip(keys, lines, strict=True):
        offered[key].append(line)
    wanted = [_key(pair.first, pair.second) for pair in test]
    wanted = [key if key in offered else (key[1], key[0]) for key in wanted]
    if missing := [pair for pair, key in zip(test, wanted, strict=True) if key not in offered]:
        raise DataError(
            f"{name} lacks {len(missing):,} of the {len(test):,} test pairs, such as "
            f"{missing[0].first[:80]!r} with {missing[0].second[:80]!r}. Add them, or remove the "
            "text columns to match by position."
        )
    needed = Counter(wanted)
    for key, count in needed.items():
        if len(offered[key]) != count and len({text for text, _ in offered[key]}) > 1:
            raise DataError(
                f"{offered[key][0][1]}: this pair appears again with a different score. Keep one "
                "row."
            )
    if extra := sum(key not in needed for key in keys):
        log.warning("%s: %d rows are not test pairs, and are ignored.", name, extra)
    # A pair that the test set repeats takes its rows in turn.
    return [offered[key].pop(0) if len(offered[key]) > 1 else offered[key][0] for key in wanted]


def _key(first: str, second: str) -> Texts:
    return " ".join(first.split()), " ".join(second.split())


def without_intervals(scores: np.ndarray) -> np.ndarray:
    """The three columns of a score and its interval, for a system that has no interval."""
    return np.column_stack([scores, np.full((len(scores), 2), np.nan)])
