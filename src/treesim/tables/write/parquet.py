"""Writes Parquet.

A column's type is known only after its last row, so batches wait in a temporary file, each with
its values and with their text.
"""

import logging
import tempfile
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from treesim.tables.write.written import Line, Result

log = logging.getLogger(__name__)

_BATCH_ROWS = 2048
_MISFITS = (pa.ArrowException, OverflowError, TypeError, ValueError)


def write_parquet(path: Path, result: Result) -> None:
    given = result.table.source.style.schema if result.extends else None
    types: list[Any] = [*(given.types if given else ())]
    fixed = len(types)
    types += [pa.null()] * (len(result.names) - fixed)
    with tempfile.TemporaryFile() as spool:
        sizes = []
        while lines := list(islice(result.lines, _BATCH_ROWS)):
            sizes.append(_spool_batch(spool, lines, types, fixed))
        if mixed := [name for name, kind in zip(result.names, types, strict=True) if kind is None]:
            log.warning("Written as text, for want of one type: %s", ", ".join(map(repr, mixed)))
        schema = pa.schema(
            zip(
                result.names, [pa.string() if kind is None else kind for kind in types], strict=True
            ),
            metadata=given.metadata if given else None,
        )
        spool.seek(0)
        with pq.ParquetWriter(path, schema) as writer:
            for size in sizes:
                batch = pa.ipc.open_stream(spool.read(size)).read_next_batch()
                columns = [
                    _as_type(batch.column(2 * index), batch.column(2 * index + 1), kind)
                    for index, kind in enumerate(types)
                ]
                writer.write_batch(pa.record_batch(columns, schema=schema))


def _spool_batch(spool: IO[bytes], lines: Sequence[Line], types: list[Any], fixed: int) -> int:
    """Store the lines, widen `types` to hold them (None where nothing does) and give their size."""
    arrays = []
    all_values = zip(*(line.values for line in lines), strict=True)
    all_texts = zip(*(line.texts for line in lines), strict=True)
    for index, (values, texts) in enumerate(zip(all_values, all_texts, strict=True)):
        pairs = zip(values, texts, strict=True)
        as_text = pa.array([None if value is None else text for value, text in pairs], pa.string())
        try:
            typed = pa.array(values, types[index] if index < fixed else None)
            types[index] = _common_type(types[index], typed.type)
        except _MISFITS:
            typed, types[index] = as_text, None
        arrays += [typed, as_text]
    batch = pa.record_batch(arrays, names=[str(index) for index in range(len(arrays))])
    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, batch.schema) as writer:
        writer.write_batch(batch)
    return spool.write(stream.getvalue())


def _common_type(one: Any, other: Any) -> Any:
    if one is None or "struct<>" in str(other):  # Parquet cannot hold an object with no keys
        return None
    schemas = [pa.schema([("column", kind)]) for kind in (one, other)]
    return pa.unify_schemas(schemas, promote_options="permissive").types[0]


def _as_type(typed: pa.Array, as_text: pa.Array, kind: Any) -> pa.Array:
    if kind is None:
        return as_text
    return typed if typed.type == kind else pa.array(typed.to_pylist(), kind)
