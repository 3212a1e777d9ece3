"""Unlabelled corpora, streamed: the public pools, and a user's own files."""

import gzip
import hashlib
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from pathlib import Path

from treesim.errors import ConfigError, DataError
from treesim.resources.cache import file_sha256
from treesim.resources.download import checksum, fetch

_OPUS = "Helsinki-NLP/OPUS-MT-testsets/testsets"
_NTREX = "MicrosoftTranslator/NTREX/NTREX-128/newstest2019"
_TATOEBA = "tatoeba-test-v2021-08-07"
_CAPTIONS = "multi30k/dataset/data/task1/raw/train.en.gz"
_ARCHIVE_MEMBER = "spa-eng/spa.txt"


def _aligned(code: str, ntrex_code: str, *opus_sets: str) -> list[tuple[str, ...]]:
    flores = f"{_OPUS}/flores101_dataset/devtest"
    return [
        *((f"{_OPUS}/{name}.eng", f"{_OPUS}/{name}.{code}") for name in opus_sets),
        (f"{flores}/eng.devtest", f"{flores}/{code}.devtest"),
        (f"{_NTREX}-src.eng.txt", f"{_NTREX}-ref.{ntrex_code}.txt"),
    ]


# A source is two line-aligned files or one with two columns. English comes first in both.
_PARALLEL: dict[str, list[tuple[str, ...]]] = {
    "es": [
        *_aligned(
            "spa",
            "spa",
            "eng-spa/news-test2008",
            "eng-spa/newssyscomb2009",
            *(f"eng-spa/newstest{year}" for year in (2009, 2010, 2011)),
            f"eng-spa/{_TATOEBA}",
        ),
        ("Hoangduc212001/hoang/spa-eng.zip",),
    ],
    "ar": [
        *_aligned("ara", "arb", f"ara-eng/{_TATOEBA}", "eng-ara/tico19-test"),
        ("SamirMoustafa/nmt-with-attention-for-ar-to-en/ara_.txt",),
    ],
    "tr": [
        *_aligned(
            "tur",
            "tur",
            *(f"eng-tur/newstest{year}" for year in (2016, 2017, 2018)),
            f"eng-tur/{_TATOEBA}",
        ),
        ("devcem/NMT-on-PHP/tur.txt",),
    ],
}


def monolingual(language: str) -> Iterator[str]:
    """Each distinct sentence of the pools in en, es, ar or tr, in a fixed order."""
    column = 0 if language == "en" else 1
    lines = (line for path in _monolingual_files(language) for line in _pool_side(path, column))
    return (line for (line,) in _distinct((line,) for line in lines))


def unrestricted_english() -> Iterator[str]:
    """`monolingual("en")` without the captions, whose terms forbid commercial use."""
    paths = (path for path in _monolingual_files("en") if path != _CAPTIONS)
    return (line for (line,) in _distinct((it,) for path in paths for it in _pool_side(path, 0)))


def parallel(language: str) -> Iterator[tuple[str, str]]:
    """Each distinct (English, other) pair of the pools in es, ar or tr, in a fixed order."""
    rows = chain.from_iterable(
        zip(_pool_side(source[0], 0), _pool_side(source[-1], 1), strict=True)
        for source in _sources(language)
    )
    return ((english, other) for english, other in _distinct(rows))


def monolingual_identity(language: str) -> list[str]:
    """The checksums of the files behind `monolingual`. Nothing is fetched or read."""
    return [checksum(path) for path in _monolingual_files(language)]


def read_corpus(path: str | Path) -> Iterator[str]:
    """The lines of a UTF-8 file, plain or gzipped, that are not blank. Repeats stay."""
    return filter(None, _file_lines(_existing(path)))


def read_parallel(first: str | Path, second: str | Path) -> Iterator[tuple[str, str]]:
    """The pairs of lines of two aligned files that have text on both sides. Repeats stay."""
    sides = _file_lines(_existing(first)), _file_lines(_existing(second))
    for number, (left, right) in enumerate(zip_longest(*sides)):
        if left is None or right is None:
            shorter, longer = (first, second) if left is None else (second, first)
            raise DataError(
                f"{shorter} ends after line {number:,}, and {longer} goes on. "
                "Give two files in which each line translates the same line of the other."
            )
        if left and right:
            yield left, right


def corpus_identity(paths: Iterable[str | Path]) -> list[str]:
    """The checksums of a user's corpus files."""
    return [file_sha256(_existing(path)) for path in paths]


def _sources(language: str) -> list[tuple[str, ...]]:
    if language not in _PARALLEL:
        raise ConfigError(
            f"No built-in corpus pairs English with {language!r}. "
            f"Choose from {', '.join(_PARALLEL)}, or give corpus files of your own."
        )
    return _PARALLEL[language]


def _monolingual_files(language: str) -> list[str]:
    if language != "en":
        return [source[-1] for source in _sources(language)]
    english = [source[0] for sources in _PARALLEL.values() for source in sources]
    return [*dict.fromkeys(english), _CAPTIONS]


def _pool_side(path: str, column: int) -> Iterator[str]:
    file = fetch(path)
    if not any((path,) in sources for sources in _PARALLEL.values()):
        yield from _file_lines(file)
        return
    table = zipfile.Path(file, _ARCHIVE_MEMBER) if file.suffix == ".zip" else file
    with table.open("rb") as stream:
        for line in stream:
            yield " ".join(line.decode("utf-8-sig").split("\t")[column].split())


def _distinct(rows: Iterable[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    seen = set()
    for row in rows:
        key = hashlib.blake2b("\t".join(row).encode(), digest_size=12).digest()
        if all(row) and key not in seen:
            seen.add(key)
            yield row


def _existing(path: str | Path) -> Path:
    file = Path(path).expanduser()
    if not file.is_file():
        cause = "is a folder" if file.is_dir() else "does not exist"
        raise DataError(f"The corpus {path} {cause}. Name a text file with one sentence a line.")
    return file


def _file_lines(file: Path) -> Iterator[str]:
    """Every line, blank ones too, with its white space tidied. Only LF ends a line."""
    number, has_text = 0, False
    try:
        with file.open("rb") as raw:
            stream = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            for line in stream:
                number += 1
                text = " ".join(line.decode().removeprefix("\ufeff").split())
                has_text = has_text or bool(text)
                yield text
    except UnicodeDecodeError as error:
        raise DataError(
            f"Line {number:,} of the corpus {file} is not UTF-8. Convert the file, as with iconv."
        ) from error
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(
            f"The corpus {file} cannot be read past line {number:,} ({error}). "
            "Give a whole, readable file."
        ) from error
    if not has_text:
        raise DataError(f"The corpus {file} is empty. Give a file with one sentence a line.")
