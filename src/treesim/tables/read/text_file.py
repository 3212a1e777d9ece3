"""A file's bytes as lines of text."""

import codecs
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import filterfalse
from pathlib import Path
from typing import IO

import chardet

from treesim.errors import DataError
from treesim.tables import limits
from treesim.tables.table import Reading

log = logging.getLogger(__name__)

_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp874", "cp932", "cp949", "gb18030", "big5", *(f"cp{page}" for page in range(1250, 1258))),
)
_MARKS = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE
_SAMPLE_BYTES = 1 << 15
UNDECODED = "\ud800"  # no text holds it, so it can mark the line of a fault
codecs.register_error("treesim", lambda error: (UNDECODED, error.end))


@dataclass(frozen=True)
class TextFile:
    path: Path
    name: str
    encoding: str
    reading: Reading

    def open(self, newline: str | None = None) -> IO[str]:
        """`UNDECODED` stands in for bytes that the encoding does not allow."""
        return self.path.open(encoding=self.encoding, errors="treesim", newline=newline)

    def lines(self) -> Iterator[str]:
        """Each line with its own ending."""
        with self.open(newline="") as file:
            lines = iter(partial(file.readline, limits.MAX_ROW_BYTES + 1), "")
            for number, line in enumerate(lines, start=1):
                if "\0" in line:
                    raise DataError(
                        f"{self.name}, line {number}: this line contains a zero byte (NUL), which "
                        "is not text. Delete it, or, if the file is in UTF-16, set "
                        f"{self.reading.option('encoding', 'utf-16-le')}."
                    )
                if UNDECODED in line:
                    raise self.undecodable(number)
                if len(line) > limits.MAX_ROW_BYTES:
                    raise limits.row_too_large(f"{self.name}, line {number}")
                yield line.lstrip("\ufeff")  # files that were joined have a mark at each seam

    def undecodable(self, line: int) -> DataError:
        encoding = self.encoding.removesuffix("-sig").upper()
        return DataError(
            f"{self.name}, line {line}: this is not {encoding} text. Save the file as UTF-8, or "
            f"name its encoding, as in {self.reading.option('encoding', 'cp1251')}."
        )


def open_text(path: Path, name: str, reading: Reading) -> TextFile:
    sample = _sample(path)
    # A mark is surer than the option, which may be meant for another file of the same job.
    if reading.encoding is not None and not sample.startswith(_MARKS):
        return TextFile(path, name, _checked_encoding(reading), reading)
    encoding = chardet.detect(
        sample, max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS, compat_names=False
    )["encoding"]
    file = TextFile(path, name, encoding or "utf-8", reading)
    if not file.encoding.startswith("utf") and not sample.isascii():
        _report_code_page(file, sample)
    return file


def _report_code_page(file: TextFile, sample: bytes) -> None:
    option = partial(file.reading.option, "encoding")
    # A code page accepts nearly any bytes, so it would garble every accent of such a file.
    as_utf8 = sample.decode(errors="treesim")
    if 2 * as_utf8.count(UNDECODED) <= len(re.findall(r"[^\0-\x7f]", as_utf8)):
        raise DataError(
            f"{file.name} mixes UTF-8 with other bytes. To find the first line that is not UTF-8, "
            f"set {option('utf-8')}. If the file has another encoding, name that one."
        )
    words = re.split(r"[\s,;]", sample.decode(file.encoding, "replace"))
    log.warning(
        "%s is not UTF-8, so it was read as %s. One word reads %r. If that is wrong, set %s.",
        *(file.name, file.encoding.replace("cp125", "Windows-125")),
        *(next(filterfalse(str.isascii, words), words[0])[:40], option("NAME")),
    )


def _sample(path: Path) -> bytes:
    """Lines of ASCII say nothing about the encoding, and would drown the others."""
    sample = b""
    with path.open("rb") as file:
        while len(sample) <= _SAMPLE_BYTES and (line := file.readline(1000)):
            if not line.isascii() or b"\0" in line:
                sample += line
    return sample


def _checked_encoding(reading: Reading) -> str:
    try:
        "a".encode(str(reading.encoding))
    except (LookupError, UnicodeError):
        raise DataError(
            f"{reading.option('encoding', reading.encoding)} is not a known encoding. Common "
            "encodings are utf-8, utf-16, cp1252, cp1251 and shift_jis."
        ) from None
    name = codecs.lookup(str(reading.encoding)).name
    return f"{name}-le" if name in ("utf-16", "utf-32") else name  # it has no mark, as on Windows
