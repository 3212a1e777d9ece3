"""`treesim compare`: one pair, explained."""

import json
import logging
import os
import re
from pathlib import Path
from typing import Annotated

import typer

from treesim.cli.options import Device, Languages, Model, Trees, TrustCode, loader
from treesim.errors import DataError
from treesim.runtime.atomic import atomic_file
from treesim.runtime.console import clean_exit
from treesim.runtime.imports import no_collections

log = logging.getLogger(__name__)

_TABLE = re.compile(
    r"\S\.(csv|cvs|tsv|txt|xls[xmb]?|xslx|ods|jsonl?|ndjson|parquet|tmx|xlf|xliff)"
    r"(\.(gz|bz2|xz|zip))?\Z",
    re.IGNORECASE,
)
_ROOTED = re.compile(r"(\.{1,2}|~|[A-Za-z]:)[/\\]\w|/[\w.-]+/\w")
# With one of these, a few words that end in a file's name are a sentence.
_SENTENCE_WORDS = {"a", "an", "the", "i", "we", "it", "is", "as", "to", "in", "see", "open"}


def looks_like_a_path(argument: str) -> bool:
    words = argument.lower().split()
    if "://" in argument or argument != argument.strip():
        return False
    if not _TABLE.search(argument):
        return len(words) == 1 and bool(_ROOTED.match(argument))
    is_name = len(words) <= 3 and _SENTENCE_WORDS.isdisjoint(words)
    return is_name or bool(_ROOTED.match(argument))


def _text(argument: str) -> str:
    """Checked as it is parsed, so that a lone file name gets this advice too."""
    with clean_exit():
        try:
            argument.encode()
        except UnicodeEncodeError:
            raise DataError(
                f"The text {argument[:40]!r} holds bytes that this terminal's encoding cannot "
                "decode. Convert it to UTF-8."
            ) from None
        # Path.is_file raises for a text that is too long to be a name.
        exists = os.path.isfile(argument)  # noqa: PTH113
        if exists or looks_like_a_path(argument):
            found = "is a file" if exists else "looks like a path"
            raise DataError(
                f"'{argument}' {found}. `treesim compare` takes two texts; for files, use "
                "`treesim score FILE`. If you do mean this text, add a space at its end."
            )
    return argument


def compare(
    first: Annotated[str, typer.Argument(help="A sentence, in quotes.", callback=_text)],
    second: Annotated[str, typer.Argument(help="The one to compare it with.", callback=_text)],
    model: Model = "best",
    device: Device = "cpu",
    trust_code: TrustCode = False,
    trees: Trees = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write a page that draws both sentences' trees."),
    ] = None,
    languages: Languages = None,
) -> None:
    """Score one pair and say why, as in: treesim compare "The shop is open." "It is closed." """
    with no_collections():
        if html and html.exists() and not html.is_file():
            raise DataError(f"{html} is not an ordinary file. Give --html a name like pair.html.")
        from treesim.reports.compare.comparison import compare as compare_texts
        from treesim.reports.compare.terminal import print_comparison

        scorer = loader(model, device, trust_code, trees)()
        comparison = compare_texts(first, second, scorer, languages)
        if html:
            _write_page(html, comparison.to_html())
        if as_json:
            print(json.dumps(comparison.to_dict(), allow_nan=False))
        else:
            print_comparison(comparison)


def _write_page(path: Path, page: str) -> None:
    try:
        with atomic_file(path.expanduser()) as draft:
            draft.write_text(page, encoding="utf-8")
    except OSError as error:
        raise DataError(
            f"Cannot write {path}: {error.strerror}. "
            "Check the path, its permissions and free space."
        ) from error
    log.info("Wrote %s", path)
