"""Transformers' states on disk, so that families, runs and a sweep's jobs read an input once."""

import hashlib
import sqlite3
import weakref
from collections.abc import Generator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout
from tokenizers import Encoding

from treesim.encoders.transformer import Reduce, Transformer, whole
from treesim.errors import ResourceError
from treesim.resources.cache import require_writable
from treesim.resources.database import open_database
from treesim.runtime.progress import track

# Raise this when stored values change. They take too long to make anew at every change of code.
STATES_VERSION = 1
LOGITS = -1  # in the place of a layer's number
# About this many tokens are read, and then written, at once. A killed run loses no more.
CHUNK_TOKENS = 8000
# A temporary store goes to disk beyond this size.
MEMORY_KIB = 64_000
_LOCKS = 64
_TABLE = "states (name, layer, array, PRIMARY KEY (name, layer))"


class StateStore:
    """One model's logits, and its states rounded to half precision, by layer and input.

    An input is known by its tokens. With no `path`, the store lasts as long as this object.
    """

    def __init__(self, path: Path | None, description: str) -> None:
        self.path, self.description = path, description
        if path is None:
            # SQLite deletes a database that has no name. Any thread may be the one to close it.
            self._temporary = sqlite3.connect("", check_same_thread=False)
            self._temporary.execute(f"PRAGMA cache_size = -{MEMORY_KIB}")
            self._temporary.execute(f"CREATE TABLE {_TABLE}")
            weakref.finalize(self, self._temporary.close)

    def run(
        self,
        transformer: Transformer,
        inputs: Sequence[Encoding],
        reduce: Reduce = whole,
        layers: Sequence[int] = (),
    ) -> list[Any]:
        """As `transformer.run`, which it calls only for the inputs that are not stored."""
        self.fill(transformer, inputs, layers := layers or transformer.layers)
        outputs = self.outputs(inputs, _parts(transformer, layers))
        return list(
            map(reduce, outputs if transformer.classifies else map(np.stack, outputs), inputs)
        )

    def fill(
        self, transformer: Transformer, inputs: Sequence[Encoding], layers: Sequence[int]
    ) -> None:
        """Store `layers`, and a classifier's logits. A pass also stores the usual layers."""
        wanted, layers = _parts(transformer, layers), sorted({*layers, *transformer.layers})
        named = {_name(tokens): tokens for tokens in inputs}
        # Jobs with the same inputs get the same chunks, whatever is stored when each starts.
        names = sorted(named, key=lambda name: (len(named[name]), name))
        numbers = np.cumsum([len(named[name]) for name in names]) // CHUNK_TOKENS
        by_number: dict[int, list[str]] = {}
        for number, name in zip(numbers.tolist(), names, strict=True):
            by_number.setdefault(number, []).append(name)
        chunks = list(by_number.values())
        # A job first passes over the chunks that others are reading, and then waits for them.
        for wait in False, True:
            chunks = [chunk for chunk in chunks if self._lacking(chunk, wanted)]
            for chunk in track(chunks, self.description):
                with suppress(Timeout), self._lock(chunk[0], wait):
                    lacking = {name: named[name] for name in self._lacking(chunk, wanted)}
                    self._add(transformer, lacking, layers)

    def outputs(
        self, inputs: Sequence[Encoding], parts: Sequence[int]
    ) -> Generator[list[Any], None, None]:
        """For each input in turn, an array for each of `parts`, which `fill` has stored."""
        query = "SELECT array FROM states WHERE name = ? AND layer = ?"
        with self._open() as database:
            for tokens, name in zip(inputs, map(_name, inputs), strict=True):
                rows = [database.execute(query, [name, part]).fetchall() for part in parts]
                yield [
                    np.frombuffer(array, "<f4")
                    if part == LOGITS
                    else np.frombuffer(array, "<f2").reshape(len(tokens), -1).astype(np.float32)
                    for part, [(array,)] in zip(parts, rows, strict=True)
                ]

    def _lacking(self, names: Sequence[str], parts: Sequence[int]) -> list[str]:
        query = "SELECT layer FROM states WHERE name = ?"
        with self._open() as database:
            held = ({part for (part,) in database.execute(query, [name])} for name in names)
            return [name for name, own in zip(names, held, strict=True) if set(parts) - own]

    def _add(
        self, transformer: Transformer, inputs: dict[str, Encoding], layers: Sequence[int]
    ) -> None:
        parts = _parts(transformer, layers)

        def packed(output: Any, _: Encoding) -> list[bytes]:
            if not all(np.abs(array).max() <= np.finfo(np.float16).max for array in output):
                raise ResourceError(
                    f"The model in {transformer.folder} has states that are too large for half "
                    "precision. Use another layer, or another model."
                )
            kinds = ("<f4" if part == LOGITS else "<f2" for part in parts)
            return [array.astype(kind).tobytes() for array, kind in zip(output, kinds, strict=True)]

        outputs = transformer.run(list(inputs.values()), packed, layers)
        rows = (
            (name, part, array)
            for name, arrays in zip(inputs, outputs, strict=True)
            for part, array in zip(parts, arrays, strict=True)
        )
        with self._open() as database:
            database.executemany("INSERT OR IGNORE INTO states VALUES (?, ?, ?)", rows)

    def _open(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._temporary if self.path is None else open_database(self.path, _TABLE)

    def _lock(self, name: str, wait: bool) -> AbstractContextManager[Any]:
        """The system releases it if its holder is killed."""
        if self.path is None:
            return nullcontext()
        require_writable(path := self.path.with_suffix(".locks") / str(int(name, 16) % _LOCKS))
        return FileLock(path, blocking=wait)


def _parts(transformer: Transformer, layers: Sequence[int]) -> list[int]:
    return [LOGITS] * transformer.classifies + list(layers)


def _name(tokens: Encoding) -> str:
    return hashlib.sha256(np.array([tokens.ids, tokens.type_ids], "<i4").tobytes()).hexdigest()[:32]
