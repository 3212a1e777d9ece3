"""Reads Parquet, a few rows at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from treesim.errors import DataError
from treesim.tables.cells import cell_text
from treesim.tables.table import Row, Source, Style


def read_parquet(path: Path, name: str) -> Source:
    with _opened(path, name) as file:
        schema = file.schema_arrow

    def scan() -> Iterator[Row]:
        line = 0
        with _opened(path, name) as file:
            for batch in file.iter_batches(batch_size=256, use_threads=False):
                for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    line += 1
                    yield Row(line, [cell_text(value) for value in values], values)

    return Source(name, scan, Style(".parquet", schema=schema), schema.names, unit="row")


@contextmanager
def _opened(path: Path, name: str) -> Iterator[pq.ParquetFile]:
    try:
        # Without a buffer size, a whole row group is read at once.
        with pq.ParquetFile(path, buffer_size=1 << 16, pre_buffer=False) as file:
            yield file
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise DataError(f"{name} cannot be read as Parquet ({error}). Export it again.") from error
