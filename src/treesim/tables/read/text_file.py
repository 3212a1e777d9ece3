"""A file's bytes as lines of text."""

import codecs
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from treesim.errors import DataError
from treesim.tables import limits
from treesim.tables.table import Reading

log = logging.getLogger(__name__)

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_UNDECODED = re.compile("[\ud800-\udfff]")
_DECODED = re.compile("[^\0-\x7f\ud800-\udfff]")


@dataclass(frozen=True)
class TextFile:
    path: Path
    name: str
    encoding: str
    reading: Reading

    def lines(self) -> Iterator[str]:
        """Each line with its own ending."""
        for number, line in enumerate(self.unchecked_lines(), start=1):
            if "\0" in line:
                raise DataError(
                    f"{self.name}, line {number}: holds a zero byte (NUL), which text never does. "
                    f"Delete it, or set {self.reading.option('encoding', 'utf-16-le')} if that is "
                    "the file's encoding."
                )
            if not line.isascii() and _UNDECODED.search(line):
                raise self.undecodable(number)
            # Files that were joined end to end have a mark at each seam.
            yield line.lstrip("\ufeff")

    def unchecked_lines(self) -> Iterator[str]:
        number = 0
        with self.path.open(encoding=self.encoding, errors="surrogateescape", newline="") as file:
            try:
                while line := file.readline(limits.MAX_ROW_BYTES + 1):
                    number += 1
                    if limits.is_too_large([line if line.isascii() else _UNDECODED.sub("?", line)]):
                        raise limits.row_too_large(f"{self.name}, line {number}")
                    yield line
            except UnicodeError as error:
                raise self.undecodable(number + 1) from error

    def undecodable(self, line: int) -> DataError:
        encoding = self.encoding.removesuffix("-sig").upper()
        return DataError(
            f"{self.name}, line {line}: this is not {encoding} text. Save the file as UTF-8, or "
            f"name its encoding, as in {self.reading.option('encoding', 'cp1251')}."
        )


def open_text(path: Path, name: str, reading: Reading) -> TextFile:
    with path.open("rb") as file:
        start = file.read(4096)
    # A mark is surer than the option, which may be meant for another file of the same job.
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return TextFile(path, name, encoding, reading)
    if reading.encoding is not None:
        return TextFile(path, name, _checked_encoding(reading), reading)
    for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if 2 * high_bytes.count(0) > len(high_bytes):
            return TextFile(path, name, encoding, reading)
    return _utf8_or_windows(TextFile(path, name, "utf-8", reading))


def _checked_encoding(reading: Reading) -> str:
    try:
        "a".encode(str(reading.encoding))
    except (LookupError, UnicodeError):
        raise DataError(
            f"{reading.option('encoding', reading.encoding)} is not a known encoding. Usual ones "
            "are utf-8, utf-16, cp1252, cp1251 and shift_jis."
        ) from None
    return codecs.lookup(str(reading.encoding)).name


def _utf8_or_windows(utf8: TextFile) -> TextFile:
    """Windows-1252 decodes nearly any bytes, so it is taken only where it gives Western words."""
    first_fault, example, is_western = 0, "", True
    for number, line in enumerate(utf8.unchecked_lines(), start=1):
        if "\0" in line:
            return utf8  # no text at all, as reading it will report
        if line.isascii():
            continue
        faulty = [word for word in re.split(r"[\s,;]", line) if _UNDECODED.search(word)]
        if faulty and not first_fault:
            first_fault, example = number, faulty[0][:40]
        # Some real UTF-8 means a damaged or mixed file, and long runs mean another alphabet.
        if (not faulty and _DECODED.search(line)) or re.search("[\udcc0-\udcff]{4}", line):
            is_western = False
        if first_fault and not is_western:
            raise utf8.undecodable(first_fault)
    if not first_fault:
        return utf8
    log.warning(
        "%s is not UTF-8, and was read as Windows-1252: line %d has %r. If that is wrong, set %s.",
        *(utf8.name, first_fault),
        example.encode(errors="surrogateescape").decode("cp1252", errors="replace"),
        utf8.reading.option("encoding", "NAME"),
    )
    return TextFile(utf8.path, utf8.name, "cp1252", utf8.reading)
