"""Reads JSON Lines: one object on each line, whose keys are the columns."""

import json
from collections.abc import Iterator
from typing import Any

from treesim.errors import DataError
from treesim.tables import limits
from treesim.tables.cells import cell_text
from treesim.tables.read.text_file import TextFile
from treesim.tables.table import Row, Source, Style

_NUMBERS_AS_TYPED = json.JSONDecoder(parse_float=str)


def read_json_lines(file: TextFile) -> Source:
    keys: dict[str, None] = {}
    for line, _, record in _records(file):
        keys.update(dict.fromkeys(record))
        limits.check_width(len(keys), f"{file.name}, line {line}")
    names = list(keys)

    def scan() -> Iterator[Row]:
        for line, text, record in _records(file):
            typed = _NUMBERS_AS_TYPED.decode(text)
            values = [record.get(name) for name in names]
            cells = [
                cell_text(typed[name] if isinstance(value, float) else value)
                for name, value in zip(names, values, strict=True)
            ]
            yield Row(line, cells, values, json=text)

    return Source(file.name, scan, Style(".jsonl"), names)


def _records(file: TextFile) -> Iterator[tuple[int, str, dict[str, Any]]]:
    for line, text in enumerate(map(str.strip, file.lines()), start=1):
        if text:
            yield line, text, _parse(text, f"{file.name}, line {line}")


def _parse(text: str, where: str) -> dict[str, Any]:
    remedy = "Write one whole JSON object on each line."
    try:
        record = json.loads(text)
        if "\\ud" in text.lower():
            json.dumps(record, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        raise DataError(
            f"{where}: {error.object[error.start]!r} is half of a character, as when a text is cut "
            "in the middle of an emoji. Delete it."
        ) from error
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else "too long or too deep"
        cause = "the start of an array" if text.startswith("[") else cause
        raise DataError(f"{where}: not JSON Lines ({cause}). {remedy}") from error
    if not isinstance(record, dict):
        raise DataError(f"{where}: not a JSON object. {remedy}")
    return record
